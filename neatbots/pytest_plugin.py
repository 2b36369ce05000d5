"""The fixtures that neatbots gives to every pytest run."""
