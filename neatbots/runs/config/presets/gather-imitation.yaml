# Qualls and Russomanno's eight inputs and four outputs, which recordings of Defend and Gather hold.
preset: gather
sensors: [four_sides]
motors: [thrusters]
stages: []
