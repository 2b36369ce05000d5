"""A match in real time, which players join and leave. The mock server and the browser game are built on it.

Start with `host.py`.
"""
