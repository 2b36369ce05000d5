"""How like a person a bot moves: the features, a classifier of them, and humanness as an objective of training."""
