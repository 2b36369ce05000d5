"""The data that passes between players and a game, whether that game is a server or the simulator."""
