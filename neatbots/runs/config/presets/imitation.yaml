# What `neatbots record` notes of a player that has no signals of its own: all these motors can be inferred from sight.
# With `--from PUPIL.json`, NEAT goes on from a network that `neatbots imitate` has taught.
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
