"""Centres the signed motors, which turn or move in both directions, on the middle of the network's output range."""

from gamebots_client.play.guards import warn_once
from gamebots_client.play.parts import PartSpec
from motors import Motor
from motors.bank import Signed
from neatbots.runs.config.schema import Config

FROM_0_TO_1 = {"sigmoid", "gauss", "hat"}
FROM_0_UP = {"relu", "abs", "square", "softplus", "exp"}  # These have no upper bound, and so no middle to centre on.


def centred(config: Config) -> Config:
    """Return the configuration with its signed motors centred on 0.5, if every activation runs from 0 to 1.

    A motor whose `centre` is given keeps it. If a motor can then still go in only one direction, a warning says so.
    """
    if config.population.genome != "neat":
        return config
    activations = set(config.neat.choices("activation"))
    if activations <= FROM_0_TO_1:
        roles = {
            name: role.model_copy(update={"motors": role.motors and [*map(_centred_on_half, role.motors)]})
            for name, role in config.roles.items()
        }
        config = config.model_copy(update={"motors": [*map(_centred_on_half, config.motors)], "roles": roles})
    motors = [Motor.named(spec) for one in config.populations() for spec in one.motors]
    one_way = [name for motor in motors if isinstance(motor, Signed) and motor.centre == 0 for name in motor.signals()]
    if one_way and (positive := sorted(activations & (FROM_0_TO_1 | FROM_0_UP))):
        warn_once(
            f"an output with the activation {' or '.join(positive)} is never negative, so {', '.join(one_way)} can go "
            "only one way with it. Use tanh or clamped, or give those motors a centre, as in {turn: {centre: 0.5}}"
        )
    return config


def _centred_on_half(spec: PartSpec) -> PartSpec:
    name, options = (spec, {}) if isinstance(spec, str) else next(iter(spec.items()))
    return {name: {"centre": 0.5} | options} if isinstance(Motor.named(spec), Signed) else spec
