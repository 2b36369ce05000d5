"""The pages that are served to a browser: the viewer, the game and the judging of clips."""
