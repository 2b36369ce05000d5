"""The motors that belong to one published bot. Most are scripts that leave some choices to a genome."""
