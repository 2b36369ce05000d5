"""Records what a player senses and does, for a network to imitate."""
