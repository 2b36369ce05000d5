# A configuration that uses the sensor, the motor and the fitness term of own_parts.py.
preset: reflex
sensors: [constants, target, way, {crowd: {many: 3}}]
motors: [move, turn, pitch, {fire: {threshold: 0.1}}, about_turn]
fitness: {damage_margin: 0.05, frags: 10, facing_seconds: 1.5, points_visited: 1}
