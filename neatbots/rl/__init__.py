"""The simulator as environments for reinforcement learning. Needs the extra `rl`."""
