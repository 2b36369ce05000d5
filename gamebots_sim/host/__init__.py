"""A match in real time, which players join and leave. The mock server is built on it."""
