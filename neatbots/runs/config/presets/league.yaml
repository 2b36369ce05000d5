# A strong all-round bot: the evolution of the preset `default`, followed by refinement.
#
# After generation 60, gradients (PPO) go on training the champion, in a league of fixed opponents and its own past
# selves. It needs the extra `refine`. See docs/how-to/refine-a-bot.md.
preset: default
generations: 140
refinement: {after: 60}
