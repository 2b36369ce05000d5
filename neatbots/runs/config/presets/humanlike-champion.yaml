# The run that made the built-in bot `humanlike-champion`: the preset `humanlike`, four times as long, on more levels
# and against stronger opponents. Jitter, hopping and spinning cost it reward, since they give a bot away in a fight.
# They cost no fitness, or evolution would settle for standing still. It needs the extra `refine`. See
# docs/results/champions.md.
preset: humanlike
generations: 520
generated_levels: 24
validation: {every: 32}
refinement:
  sensors+: [surroundings]
  # Refinement usually adds crouching and single jumps too, which a network uses as no person would.
  motors:
    - weapon_bids:
        weapons:
          [assault_rifle, bio_rifle, shock_rifle, link_gun, minigun, flak_cannon, rocket_launcher, lightning_gun, sniper_rifle]
        loaded_only: true
  opponents: [hunter7, native7]
  reward: {humanness: 3, jitter_seconds: -1.5, jumps: -0.2, spinning_seconds: -2}
  crowds: {maps: [DM-Foundry, DM-Foundry, DM-Foundry, generated, compact]}
  ppo: {cooling: 5936, first_noise: 0.7, last_noise: 0.2, trace_decay: 0.85}
