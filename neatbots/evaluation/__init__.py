"""How good a bot is: trials against other bots, tournaments, and comparisons of training runs."""
