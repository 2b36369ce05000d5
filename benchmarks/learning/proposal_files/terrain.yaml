# Area-averaged terrain and rear rays added.
sensors:
  - constants
  - target
  - {way: {to: [busy_place, weapon, enemy, health, armor]}}
  - condition
  - terrain_areas
  - rear_rays
