# Qualls and Russomanno's eight inputs and four outputs, which `record` and `fight --save` note in Defend and Gather.
preset: gather
sensors: [four_sides]
motors: [thrusters]
stages: []
