"""Motors that were made for one of the published bots. Most are scripts that leave some choices to a genome."""
