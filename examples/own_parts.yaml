preset: reflex
sensors: [constants, target, way, {crowd: {many: 3}}]
motors: [move, turn, pitch, {fire: {threshold: 0.1}}, about_turn]
fitness: {damage_margin: 0.05, frags: 10, facing_seconds: 1.5, points_visited: 1}
