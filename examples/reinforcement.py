"""Play the game as a Gymnasium, a PettingZoo and a vector environment, with random actions."""

from neatbots.rl import deathmatch_v0

env = deathmatch_v0.single_env(settings={"session.seconds": 30})
observation, info = env.reset(seed=0)
total, truncated = 0.0, False
while not truncated:
    observation, reward, terminated, truncated, info = env.step(env.action_space.sample())
    total += reward
print(f"one agent: a return of {total:.1f}")

many = deathmatch_v0.parallel_env(agents=4, settings={"session.seconds": 30, "session.opponents": []})
observations, infos = many.reset(seed=0)
while many.agents:
    actions = {agent: many.action_space(agent).sample() for agent in many.agents}
    observations, rewards, terminations, truncations, infos = many.step(actions)
print("four agents' deaths:", [info["deaths"] for info in infos.values()])

batch = deathmatch_v0.vector_env(64)
observations, infos = batch.reset(seed=0)
for _ in range(300):  # A match that has ended restarts automatically.
    observations, rewards, terminations, truncations, infos = batch.step(batch.action_space.sample())
print("64 matches at once:", observations.shape, "and for a critic", batch.state().shape)
