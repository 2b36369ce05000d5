# The thesis's enemy arcs in place of signed bearings to a target.
sensors:
  - constants
  - enemy_arcs
  - {way: {to: [busy_place, weapon, enemy, health, armor]}}
  - condition
