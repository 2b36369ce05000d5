"""The mock server's messages, from the state of a match."""
