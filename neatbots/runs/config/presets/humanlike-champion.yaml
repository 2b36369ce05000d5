# The run that made the built-in bot `humanlike-champion`. It needs the extra `refine`. See docs/results/champions.md.
#
# NEAT evolves a fighter from random genomes as in `marathon`, but with the fitted gait and the limits of `humanlike`.
# Gradients (PPO) then train it to fight better and to pass for a person. Jitter, hopping and spinning cost it fitness
# and reward, since they give a bot away in a fight.
preset: marathon
generations: 420
generated_levels: 24
motors+:
  - gait
  - limits: {reaction: 0.25, fov: 100, drift: 1, overshoot: 0.1, own_aim: 1}
fitness+: {jitter_seconds: -1, jumps: -0.3, spinning_seconds: -2}
validation: {every: 40}
stages+:
  # Any link may be added. The gait's signals wait until now, so that it runs as it was fitted while fighting is learnt.
  - generations: 30
    signals: ["*"]
refinement:
  after: 120
  sensors+: [surroundings]
  # Refinement usually adds crouching and single jumps too, which a network uses as no person would.
  motors:
    - weapon_bids:
        weapons: [assault_rifle, bio_rifle, shock_rifle, link_gun, minigun, flak_cannon, rocket_launcher, lightning_gun,
          sniper_rifle]
        loaded_only: true
  # Against native7 alone it learns to beat that one bot, but does worse against others, and jitters more.
  opponents: [hunter7, native7]
  past_selves: 0
  reward: {humanness: 3, jitter_seconds: -1.5, jumps: -0.6, dodges: -0.2, spinning_seconds: -2}
  duels: {batches: 0}
  crowds: {maps: [DM-Foundry, DM-Foundry, DM-Foundry, generated, compact]}
  ppo: {cooling: 4200, first_noise: 0.7, last_noise: 0.2, trace_decay: 0.85}
