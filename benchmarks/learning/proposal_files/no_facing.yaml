# No reward for facing the enemy.
fitness: {frags: 10, damage_dealt: 0.1, deaths: -4, misses: -0.15, points_visited: 1, wall_bumps: -0.5}
