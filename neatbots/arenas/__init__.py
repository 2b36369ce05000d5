"""Where matches are played: in the simulator, or on a server."""
