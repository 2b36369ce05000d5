"""The mock server's end of each kind of connection."""
