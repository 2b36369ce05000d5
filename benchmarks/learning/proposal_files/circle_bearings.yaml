# The thesis's pickup directions, 0 to 1 round the circle, in place of the signed way.
sensors:
  - constants
  - target
  - {pickup_paths: {pickups: [minigun, flak_cannon, health]}}
  - condition
motors:
  - move
  - turn
  - pitch
  - range
  - {fire: {threshold: 0.1}}
  - {weapon_bids: {weapons: [assault_rifle, shock_rifle, link_gun, minigun, flak_cannon, rocket_launcher, lightning_gun], loaded_only: true}}
