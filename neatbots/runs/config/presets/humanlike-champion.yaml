# The run that made the built-in bot `humanlike-champion`: the preset `humanlike`, with a longer refinement on more
# levels. Jitter, hopping and spinning cost it reward, since they give a bot away in a fight. They cost no fitness, or
# evolution would settle for standing still. It needs the extra `refine`. See docs/results/champions.md.
preset: humanlike
generations: 206
validation: {every: 32}
refinement:
  sensors+: [surroundings]
  # This adds no motor. Refinement usually adds crouching and single jumps, which a network uses as no person would.
  motors: [move]
  opponents: [hunter, hunter7, native5, native7]
  reward: {humanness: 2, jitter_seconds: -1, jumps: -0.2, dodges: -0.1, spinning_seconds: -2}
  crowds: {maps: [DM-Foundry, DM-Foundry, generated, compact]}
  ppo: {cooling: 1540, last_noise: 0.4}
