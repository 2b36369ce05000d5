"""The nine inputs of Uman, Clowdus and Weeks's fighter."""

from functools import partial

import numpy as np

from gamebots_client.behaviours import threats
from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import REAL, Array, record
from gamebots_client.level.catalogue import BODY_RADIUS, MAX_HEALTH, SHIELD_GUN
from gamebots_client.play.percepts import NOBODY, nearest_player
from sensors.bank import Reader, Sensor, SensorBank

REACH = 1500.0  # In UU. A distance signal is 1 from here on, and also when there is nothing in view.
TOUCHING = 3 * BODY_RADIUS
RECENT = 0.75  # In seconds.

SIGNALS = ("distance", "foe_hit", "hurt", "health", "shielding", "shot_distance", "touching", "last_action", "bias")
RECENT_HITS = record(dealt_until=REAL, taken_until=REAL)


class Duel(Sensor, name="duel"):
    """The nine inputs of the duelling bot, for use with the `duelist` motor.

    Signals:
        duel.distance (0 to 1): The distance to the nearest enemy in view, divided by 1,500 UU. It is 1 with none.
        duel.foe_hit (0 or 1): Whether the bot hit an enemy in the last 0.75 s.
        duel.hurt (0 or 1): Whether the bot was hurt in the last 0.75 s.
        duel.health (0 to 1): The bot's health divided by 199, the most that it can have.
        duel.shielding (0 or 1): Whether the bot is holding up the Shield Gun's shield.
        duel.shot_distance (0 to 1): The distance to the next projectile that threatens the bot, divided by 1,500 UU. It
            is 1 with none.
        duel.touching (0 or 1): Whether an enemy in view is within 75 UU.
        duel.last_action (0 to 1): Which motor signal was highest in the previous tick, from 0 for the first signal to 1
            for the last.
        duel.bias (1): Always 1.

    Origin:
        The duel paper.
    """

    def signals(self) -> list[str]:
        """Return the names of the paper's nine inputs."""
        return [f"duel.{name}" for name in SIGNALS]

    def reader(self, bank: SensorBank) -> Reader:
        """Ask for projectiles, and return the reader, which remembers recent hits and reads the last outputs."""
        bank.need(projectiles=True)
        return partial(_read, bank.memory(RECENT_HITS), bank.motor_signals[:, : max(len(bank.motor_names), 1)])


@kernel
def _read(memories: Array, actions: Array, percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        percept = percepts[row]
        hits = memories[row]
        last = 0
        if percept.news.hit_enemy:
            hits.dealt_until = percept.time + RECENT
        if percept.news.hurt:
            hits.taken_until = percept.time + RECENT
        foe = nearest_player(percept)
        shot = threats.incoming_shot(percept)
        distance = np.inf if foe == NOBODY else threats.distance_to(percept, foe)
        for action in range(actions.shape[1]):
            if actions[row, action] > actions[row, last]:
                last = action
        out[row, 0] = min(distance / REACH, 1.0)
        out[row, 1] = percept.time < hits.dealt_until
        out[row, 2] = percept.time < hits.taken_until
        out[row, 3] = percept.health / MAX_HEALTH
        out[row, 4] = percept.weapon == SHIELD_GUN and percept.alt_firing
        out[row, 5] = 1.0 if shot == threats.NO_SHOT else min(percept.projectiles.nearest[shot].distance / REACH, 1.0)
        out[row, 6] = distance < TOUCHING
        out[row, 7] = last / max(actions.shape[1] - 1, 1)
        out[row, 8] = 1.0
