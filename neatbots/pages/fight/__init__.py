"""People in the game, through a browser: `neatbots fight`, and the page of `neatbots serve`."""
