# The strongest bot: the evolution of the preset `default`, followed by refinement.
#
# After generation 120, gradients (PPO) go on training the champion, in a league of fixed opponents and its own past
# selves. It needs the extra `refine`. See docs/how-to/refine-a-bot.md.
preset: default
generations: 200
refinement: {after: 120}
