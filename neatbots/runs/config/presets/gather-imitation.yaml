# The sensors and motors with which Qualls and Russomanno's agents for Defend and Gather imitate a player.
#
# A recording of Defend and Gather holds these eight inputs and four outputs. See docs/explanation/published-bots.md.
preset: gather
sensors: [four_sides]
motors: [thrusters]
stages: []
