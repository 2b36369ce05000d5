# The bot of the preset `reflex`, evolved by real-time NEAT.
#
# The whole population plays one continuous match, and its worst bot is replaced every 2 s. A generation is one session
# of that match, after which the run is saved.
generations: 30
population:
  optimiser: rtneat
  size: 24
  replace_every: 2
  least_age: 20
session:
  seconds: 600
  opponents: [hunter, hunter, hunter]
neat:
  survival: 0.5
  link_cost: 0.7
validation:
  every: 3
