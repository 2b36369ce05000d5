"""Records of play, and what is made from them.

`replays` stores matches to watch, and `demonstrations` stores a player's senses and actions for imitation. `people`
reads people's play and keeps judges' votes, and `humanness` measures how much a bot moves like a person.
"""
