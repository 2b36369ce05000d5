"""What stays fixed during a match.

`catalogue.py` numbers the weapons and pickups, `weapon_traits.py` says what bots may know about each weapon, and
`navgraph.py` holds the level's nav graph.
"""
