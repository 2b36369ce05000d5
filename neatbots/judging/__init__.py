"""How good a bot is: evaluation, tournaments and comparisons of training runs."""
