# High-level motors in place of direct control.
motors:
  - tactics
  - {fire: {threshold: 0.1}}
  - {weapon_bids: {weapons: [assault_rifle, shock_rifle, link_gun, minigun, flak_cannon, rocket_launcher, lightning_gun], loaded_only: true}}
sensors:
  - constants
  - target
  - condition
