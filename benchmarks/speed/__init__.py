"""How fast neatbots is, and how much memory it takes."""
