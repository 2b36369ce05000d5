"""Trains a policy by Stable-Baselines3's PPO on 64 matches at once, and saves it as a bot file.

pip install -e ".[sb3]"
python examples/stable_baselines.py [STEPS]
neatbots eval ppo.json
neatbots play ppo.json --server mock --seconds 60
"""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv, VecNormalize

from neatbots.rl import deathmatch_v0


class AsVecEnv(VecEnv):
    """Adapts our Gymnasium vector environment to the interface of Stable-Baselines3, which resets within the step."""

    def __init__(self, env: deathmatch_v0.vector_env) -> None:
        self.env = env
        super().__init__(env.num_envs, env.single_observation_space, env.single_action_space)

    def reset(self) -> np.ndarray:
        """Start every match, and return the first observations."""
        return self.env.reset(seed=self._seeds)[0]

    def step_async(self, actions: np.ndarray) -> None:
        """Keep the actions for `step_wait`."""
        self.actions = actions

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        """Play one tick. A match only ever ends by running out of time, so each end is reported as a truncation."""
        observations, rewards, _, ends, infos = self.env.step(self.actions)
        told = [
            {"terminal_observation": infos["final_obs"][number], "TimeLimit.truncated": True} if ended else {}
            for number, ended in enumerate(ends)
        ]
        return observations, rewards, ends, told

    def close(self) -> None:
        """Close the environment."""
        self.env.close()

    def get_attr(self, attr_name: str, indices: object = None) -> list[Any]:
        """Return an attribute of the environment, once for each match."""
        return [getattr(self.env, attr_name)] * self.num_envs

    def set_attr(self, attr_name: str, value: object, indices: object = None) -> None:
        """Set an attribute of the environment, which all the matches share."""
        setattr(self.env, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: object = None, **kwargs: Any) -> list[Any]:
        """Call a method of the environment, and return its result once for each match."""
        return [getattr(self.env, method_name)(*args, **kwargs)] * self.num_envs

    def env_is_wrapped(self, wrapper_class: type, indices: object = None) -> list[bool]:
        """Report that no match has a wrapper of its own."""
        return [False] * self.num_envs


def train(env: deathmatch_v0.vector_env, steps: int, seed: int = 0) -> PPO:
    """Train a policy for this many steps in all, and return the model."""
    torch.set_num_threads(1)  # The network is too small to gain from more.
    # Only the rewards are normalised, so that the policy sees the same signals as a bot would.
    scaled = VecNormalize(AsVecEnv(env), norm_obs=False, gamma=0.95)
    options = {"n_steps": 64, "batch_size": 1024, "n_epochs": 4, "gamma": 0.95, "learning_rate": 1e-3}
    return PPO("MlpPolicy", scaled, policy_kwargs={"log_std_init": -1.0}, seed=seed, **options).learn(steps)


def layers_of(model: PPO) -> Sequence[tuple[np.ndarray, np.ndarray]]:
    """Return the weights and biases of the layers that compute the mean action. The policy has tanh between them."""
    modules = [*model.policy.mlp_extractor.policy_net, model.policy.action_net]
    linear = [module for module in modules if isinstance(module, torch.nn.Linear)]
    return [(layer.weight.detach().cpu().numpy(), layer.bias.detach().cpu().numpy()) for layer in linear]


if __name__ == "__main__":
    steps = int(sys.argv[1]) if sys.argv[1:] else 2_000_000
    env = deathmatch_v0.vector_env(64, autoreset_mode="SameStep")
    origin = {"library": "Stable-Baselines3's PPO", "steps": steps, "seed": 0}
    model = train(env, steps)
    # Given the environment with its wrappers, save_policy checks that none changes observations or actions.
    deathmatch_v0.save_policy("ppo.json", model.get_env(), layers_of(model), activation="tanh", origin=origin)
    print("Wrote ppo.json. Next: neatbots eval ppo.json")
