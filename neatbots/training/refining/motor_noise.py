"""The exploration noise that each kind of motor gets while a bot is refined."""

from typing import NamedTuple

import numpy as np

from evolution.exploration import ALWAYS, Choice, Exploration
from motors import Motor, following, internal, movement, weapons
from motors.bank import Button
from motors.humanlike import gait
from neatbots.players.layout import Layout


class _Noise(NamedTuple):
    calm: float  # The noise's scale with no enemy in view. `fighting` is its scale with one.
    fighting: float
    step_size: float
    keeping: float = 0.0


USUAL = _Noise(0.3, 0.3, 0.3)
BUTTON = _Noise(0.1, 0.15, 0.3)
# Aiming is spoiled by a degree or two, and a weapon or a goal shows its worth only if it is kept for some seconds.
NOISES: dict[type[Motor], _Noise] = {
    movement.Turn: _Noise(0.12, 0.03, 0.04),
    movement.OpposingTurn: _Noise(0.1, 0.025, 0.04),
    movement.Pitch: _Noise(0.05, 0.025, 0.02),
    movement.MoveMotor: _Noise(0.2, 0.45, 0.6, 0.5),
    following.Follow: _Noise(0.15, 0.25, 0.4, 0.8),
    weapons.Range: _Noise(0.15, 0.15, 0.15),
    weapons.Fire: _Noise(0.02, 0.12, 0.1, 0.5),
    weapons.WeaponBids: _Noise(0.18, 0.18, 0.5, 0.92),
    internal.Wishes: _Noise(0.2, 0.2, 0.5, 0.9),
    gait.Gait: _Noise(0.4, 0.4, 0.5, 0.95),
}
# A bid counts only while its matching input is positive: `bid.minigun` needs `loaded.minigun`, for example.
GATES: dict[type[Motor], tuple[str, str]] = {
    weapons.WeaponBids: ("bid.", "loaded."),
    internal.Wishes: ("wish.", "goal."),
}


def exploration_of(layout: Layout) -> Exploration:
    """Return the noise of each of these motors' signals, and the choices that some of them make together."""
    inputs = list(layout.names().inputs)
    noises: list[_Noise] = []
    choices = []
    for motor in map(Motor.named, layout.motors):
        outputs = tuple(range(len(noises), len(noises) + len(motor.signals())))
        noises += [NOISES.get(type(motor), BUTTON if isinstance(motor, Button) else USUAL)] * len(outputs)
        if type(motor) in GATES:
            gates = [name.replace(*GATES[type(motor)]) for name in motor.signals()]
            choices.append(Choice(outputs, tuple(inputs.index(gate) if gate in inputs else ALWAYS for gate in gates)))
        elif isinstance(motor, Button) and motor.is_built_in():
            choices.append(Choice(outputs, (ALWAYS,) * len(outputs), motor.threshold))
    calm, fighting, step_sizes, keeping = np.array(noises).T
    return Exploration(np.array([calm, fighting]), keeping, step_sizes, tuple(choices))
