# The same arcs, bleeding into each other.
sensors:
  - constants
  - {enemy_arcs: {bleed: 10}}
  - {way: {to: [busy_place, weapon, enemy, health, armor]}}
  - condition
