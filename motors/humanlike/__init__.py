"""Motors that move as people do."""
