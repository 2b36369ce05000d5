# Terms added for being or firing empty, needed pickups, inventory and boredom.
fitness: {frags: 10, damage_dealt: 0.1, deaths: -4, misses: -0.15, points_visited: 1, wall_bumps: -0.5, facing_seconds: 1.5,
  empty_seconds: -0.5, dry_firing_seconds: -0.5, needed_pickups: 1, inventory_seconds: 1, bored_seconds: -0.5}
