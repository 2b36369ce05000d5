"""The wire protocol, with no I/O: lines, typed messages and typed commands."""
