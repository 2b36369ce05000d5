# Decaying copies, motor feedback, internal state and scent added.
sensors:
  - constants
  - target
  - {way: {to: [busy_place, weapon, enemy, health, armor]}}
  - condition
  - {decaying: {of: condition}}
  - {feedback: {motors: [turn, strafe]}}
  - state
  - scent
motors:
  - move
  - turn
  - pitch
  - range
  - {fire: {threshold: 0.1}}
  - {wishes: {to: [busy_place, weapon, enemy, health, armor]}}
  - {weapon_bids: {weapons: [assault_rifle, shock_rifle, link_gun, minigun, flak_cannon, rocket_launcher, lightning_gun], loaded_only: true}}
  - state
