"""Takes bots and matches out of neatbots, in formats that other programs read."""
