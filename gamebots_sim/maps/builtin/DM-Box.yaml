version: 1
name: DM-Box
about: One bare room, for drills. It has no weapons.

rooms:
  box: {x: [-700, 700], y: [-450, 450], z: [0, 400]}

starts:
  - [-550, 0, 0, 0]
  - [550, 0, 0, 180]

# Rocket ammo under each start, so that the built-in bot `coach`, which never moves, can keep firing.
items:
  rocket_ammo: [[-550, 10, 0], [-550, -10, 0], [-560, 0, 0], [-540, 0, 0], [550, 10, 0], [550, -10, 0], [560, 0, 0], [540, 0, 0]]
