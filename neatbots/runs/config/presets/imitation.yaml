# A bot whose actions can all be inferred by watching a player, for learning from recordings.
#
# `neatbots record` uses these sensors and motors for a player that has no signals of its own, such as a person or a
# scripted bot. `neatbots imitate` trains a network on that recording, and this preset with `--from IMITATOR.json` goes
# on evolving the network by NEAT. See docs/how-to/imitate.md.
generations: 40
sensors:
  - target
  - condition
  - ammo
  - terrain_rays: {yaws: [-90, -45, -15, 15, 45, 90], pitches: [0]}
  - way: {to: [weapon]}
  - way: {to: [health]}
  - way: {to: [enemy]}
motors:
  - move
  - turn
  - pitch
  - fire: {threshold: 0.5}
  - jump: {threshold: 0.5}
  - weapon_bids: {loaded_only: true}
population: {size: 60}
neat: {mutate_rate: 0.05, mutate_power: 0.1, replace_rate: 0, delete_link_rate: 0, max_links: 0, link_cost: 0, mixing: 0}
