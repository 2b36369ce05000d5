"""The simulator as Gymnasium and PettingZoo environments, for reinforcement learning.

This package needs the extra `rl`. Importing it registers the environments as `neatbots/Deathmatch-v0`.

Start with `deathmatch_v0.py`, which offers every public name. `episodes.py` draws each episode's match, and `agents.py`
connects a learner's actions to the simulator.
"""

import gymnasium
import pettingzoo

_MODULE = "neatbots.rl.deathmatch_v0"
gymnasium.register("neatbots/Deathmatch-v0", f"{_MODULE}:single_env", vector_entry_point=f"{_MODULE}:vector_env")
if hasattr(pettingzoo, "register"):  # Its older releases have no registry.
    pettingzoo.register("parallel", "neatbots/Deathmatch-v0", f"{_MODULE}:parallel_env")
