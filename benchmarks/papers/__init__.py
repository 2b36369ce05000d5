"""How the published bots, as we rebuilt them, compare with what their papers report."""
