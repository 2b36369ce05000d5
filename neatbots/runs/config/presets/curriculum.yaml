# One task at a time, as the thesis proposes after NERO. The last generations are the default preset's.
stages:
  # Get about: alone with other genomes, and paid only for covering ground.
  - generations: 15
    session: {seconds: 20, genomes: 6, opponents: []}
    fitness: {points_visited: 1.5, pickups: 1, wall_bumps: -0.5}
  # Aim: a small map with hazards, a gun in hand, and targets that hardly shoot back.
  - generations: 25
    map: DM-Caldera
    session: {seconds: 20, opponents: [random, random, random], loadout: [minigun, minigun_ammo]}
    fitness: {damage_dealt: 0.1, frags: 10, facing_seconds: 3, points_visited: 1, wall_bumps: -0.5, misses: -0.1}
  # Fight: opponents that aim, but badly.
  - generations: 30
    session: {seconds: 30, opponents: [native2, native3, native4]}
