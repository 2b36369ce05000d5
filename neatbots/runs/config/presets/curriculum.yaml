# The bot of the preset `reflex`, trained on one task at a time: getting about, aiming, and then fighting.
#
# Laster's thesis proposes this, after the game NERO. The generations after the last stage are played as in `reflex`.
stages:
  # Get about. There are no opponents, and the fitness rewards only exploring.
  - generations: 15
    session: {seconds: 20, genomes: 6, opponents: []}
    fitness: {points_visited: 1.5, pickups: 1, wall_bumps: -0.5}
  # Aim. The map is small and has hazards, the bot starts with a gun, and its targets hardly shoot back.
  - generations: 25
    map: DM-Caldera
    session: {seconds: 20, opponents: [random, random, random], loadout: [minigun, minigun_ammo]}
    fitness: {damage_dealt: 0.1, frags: 10, facing_seconds: 3, points_visited: 1, wall_bumps: -0.5, misses: -0.1}
  # Fight. These opponents aim, but badly.
  - generations: 30
    session: {seconds: 30, opponents: [native2, native3, native4]}
