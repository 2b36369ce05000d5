"""The simulator behind the real protocol. Start with `server.MockServer`."""
