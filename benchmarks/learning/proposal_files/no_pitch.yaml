# No pitch motor, as in the thesis.
motors:
  - move
  - turn
  - range
  - {fire: {threshold: 0.1}}
  - {wishes: {to: [busy_place, weapon, enemy, health, armor]}}
  - {weapon_bids: {weapons: [assault_rifle, shock_rifle, link_gun, minigun, flak_cannon, rocket_launcher, lightning_gun], loaded_only: true}}
