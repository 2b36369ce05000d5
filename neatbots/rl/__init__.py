"""The simulator as environments for reinforcement learning. Needs the extra `rl`."""

import gymnasium

gymnasium.register("neatbots/Deathmatch-v0", entry_point="neatbots.rl.deathmatch_v0:single_env")
