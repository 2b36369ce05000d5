"""Recording what a player senses and does, and teaching a network to do the same."""
