"""Finds our environment inside its wrappers, and refuses those that change what a policy sees or does.

A bot gives its network the sensors' signals as they are, and the network's outputs go straight to the motors. So a
policy that learned behind such a wrapper would play differently as a bot.
"""

import re
from collections.abc import Iterator
from typing import Any

from gymnasium.vector import AsyncVectorEnv

from neatbots.errors import BadInput
from neatbots.rl.episodes import Episodes
from neatbots.rl.wrapper_trial import change_made_by

LIBRARIES = ("gymnasium", "pettingzoo", "stable_baselines3", "supersuit")
# These library classes never change observations or actions, whatever their options. They are accepted without a trial,
# since some of them write files, open windows or take another kind of array.
HARMLESS = {
    # These check, limit, restart or record episodes.
    *("PassiveEnvChecker", "OrderEnforcing", "OrderEnforcingWrapper", "AssertOutOfBoundsWrapper", "VecCheckNan"),
    *("TimeLimit", "Autoreset", "RecordEpisodeStatistics", "Monitor", "VecMonitor", "DictInfoToList"),
    *("RenderCollection", "HumanRendering", "RecordVideo", "RecordVideoParallel", "VecVideoRecorder"),
    # These change only rewards.
    *("NormalizeReward", "TransformReward", "ClipReward", "ClipRewardEnv", "gym_reward_lambda", "aec_reward_lambda"),
    # Our observations are flat already, and we clip actions ourselves.
    *("FlattenObservation", "ClipAction"),
    # These give the same numbers through another interface.
    *("ArrayConversion", "NumpyToTorch", "parallel_to_aec_wrapper", "aec_to_parallel_wrapper"),
    *("MarkovVectorEnv", "SB3VecEnvWrapper", "SyncVectorEnv", "DummyVecEnv", "ConcatVecEnv"),
}
# A wrapper keeps what it wraps in one of these attributes.
WRAPS_ONE = ("env", "venv", "par_env", "aec_env")
WRAPS_MANY = ("envs", "vec_envs")
IF_HARMLESS = "If it changes neither observations nor actions, give save_policy the same environment without it"


def episodes_behind(env: Any) -> Episodes:
    """Return the configuration of the environment that lies under these wrappers.

    Raises BadInput if a wrapper changes observations or actions, or if that cannot be ruled out.
    """
    first, *others = _episodes_under(env)
    if any(other.layout.as_data() != first.layout.as_data() for other in others):
        raise BadInput("these environments differ in their sensors or motors; give save_policy one of them")
    return first


def _episodes_under(env: Any) -> list[Episodes]:
    # A wrapper may answer for the attributes of what it wraps, so only the object's own are read.
    attributes = getattr(env, "__dict__", {})
    if isinstance(attributes.get("episodes"), Episodes):
        return [attributes["episodes"]]
    if isinstance(env, AsyncVectorEnv) or "remotes" in attributes:
        return _episodes_in_processes(env)
    for name in (*WRAPS_ONE, *WRAPS_MANY):
        if name not in attributes:
            continue
        inner_envs = attributes[name] if name in WRAPS_MANY else [attributes[name]]
        found = [episodes for inner in inner_envs for episodes in _episodes_under(inner)]
        if not _is_known_harmless(env):
            _refuse_if_it_changes(env, inner_envs, found[0])
        return found
    raise BadInput(
        f"save_policy finds none of our environments in {type(env).__name__}; give it the environment that you wrapped"
    )


def _is_known_harmless(wrapper: Any) -> bool:
    kind = type(wrapper)
    return kind.__module__.partition(".")[0] in LIBRARIES and kind.__name__ in HARMLESS


def _layers(env: Any) -> Iterator[Any]:
    """Yield this environment and everything that it wraps."""
    yield env
    for name, value in vars(env).items():
        if name in WRAPS_ONE:
            yield from _layers(value)
        elif name in WRAPS_MANY:
            for inner in value:
                yield from _layers(inner)


def _refuse_if_it_changes(wrapper: Any, inner_envs: list[Any], episodes: Episodes) -> None:
    name = type(wrapper).__name__
    if len(inner_envs) > 1:
        raise BadInput(f"save_policy cannot tell what {name} does; give it one of the environments inside it")
    try:
        change = change_made_by(wrapper, list(_layers(inner_envs[0])), episodes.layout.names())
    except Exception as error:  # A wrapper may be anybody's code, and may hold what cannot be copied.
        raise BadInput(f"a copy of the wrapper {name} could not be tested ({error!r}). {IF_HARMLESS}") from error
    if change:
        raise BadInput(
            f"the wrapper {name} changes {change}, and a bot has no wrappers, so it would not play as the policy does. "
            "Train the policy without it"
        )


def _episodes_in_processes(env: Any) -> list[Episodes]:
    """Judge the wrappers in other processes by their names, which Gymnasium prints as <Outer<Inner<single_env>>>."""
    descriptions = env.call("__str__") if isinstance(env, AsyncVectorEnv) else env.env_method("__str__")
    for description in descriptions:
        names = re.findall(r"<(\w+)", description)
        if "single_env" not in names:
            raise BadInput(f"save_policy finds none of our environments in {description}")
        for name in names[: names.index("single_env")]:
            if name not in HARMLESS:
                raise BadInput(
                    f"the wrapper {name} may change observations or actions, and cannot be tested in another process. "
                    + IF_HARMLESS
                )
    return list(env.get_attr("episodes"))
