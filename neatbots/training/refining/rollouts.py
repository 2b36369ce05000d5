"""Plays matches in which a dense genome explores, and keeps what it sensed, did and earned in each tick."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evolution.exploration import Columns, Experience, Exploration
from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.level.catalogue import BATCH_PERIOD, FULL_HEALTH
from gamebots_client.play.match import EXTERNAL, Match, Result
from gamebots_client.play.orders import new_orders
from gamebots_client.play.percepts import NOBODY, nearest_player
from gamebots_client.play.tallies import TALLY
from gamebots_sim.maps.loading import load_level
from gamebots_sim.session import UnwatchedSession
from neatbots.fitness import HUMANNESS
from neatbots.players.composite import CompositePlayer
from neatbots.players.limiter import Limiter
from neatbots.players.network import NetworkPlayer
from neatbots.recordings.humanness.features import SAMPLE
from neatbots.recordings.humanness.objective import judge_ticks

# The critic is told whether an enemy is in view, that enemy's health and armor, the time, and the length of a tick.
OWN_HINTS = 4
LONGEST_SIGNAL = 10.0  # A user's sensor may give numbers that would upset the gradients.


class Batch(NamedTuple):
    """Matches on one level with the same number of seats, of which the first few are the learner's.

    With one seat, the learner plays alone and is judged for humanness.
    """

    matches: Sequence[Match]
    learners: int
    hints: Sequence[float]  # These tell the critic whom it is playing.
    exploration: Exploration
    reward: Mapping[str, float]


def roll_out(batch: Batch) -> tuple[Experience, list[Result]]:
    matches, learners, seats = batch.matches, batch.learners, len(batch.matches[0].seats)
    level, learner = load_level(matches[0].map), matches[0].seats[0]
    external = (replace(learner, player=EXTERNAL),) * learners
    session = UnwatchedSession(
        level, [replace(match, seats=external + match.seats[learners:]) for match in matches], CompositePlayer
    )
    size, ticks = (
        len(session.percepts),
        int(max(match.seconds / match.conditions.batch_period for match in matches)) + 1,
    )
    player, orders, is_learner = (
        NetworkPlayer(level.graph, size, learner.player),
        new_orders(size),
        np.arange(size) % seats < learners,
    )
    inputs, outputs = player.sensors.signals, player.sensors.motor_signals
    columns = Columns.of(len(player.sensors.names), OWN_HINTS + len(batch.hints), len(player.motors.names))
    steps = np.empty((is_learner.sum(), ticks, columns.action.stop), np.float32)
    tallies, counts = np.empty(steps.shape[:2], TALLY), np.zeros(len(steps), np.int64)
    noise, episode_of = np.empty((*steps.shape[:2], len(player.motors.names))), np.cumsum(is_learner) - 1
    for episode, row in enumerate(np.flatnonzero(is_learner).tolist()):
        match = matches[row // seats]
        seed, own_ticks = derive_seed(match.seed, row % seats), int(match.seconds / match.conditions.batch_period) + 1
        session.set_needs(row, player.seat(row, learner.player, seed))
        noise[episode, :own_ticks] = batch.exploration.draw_noise(own_ticks, np.random.default_rng(seed))
        steps[episode, :, columns.hints][:, OWN_HINTS - 1 :] = (4 * match.conditions.batch_period - 1, *batch.hints)
    limiter, samples = Limiter(size), np.zeros(steps.shape[:2] if seats == 1 else 0, SAMPLE)
    for row in np.flatnonzero(is_learner).tolist():
        limiter.seat(row, learner.player, derive_seed(matches[row // seats].seed, row % seats))
    is_limited = limiter.limited.any()
    starts, base = tuple(part.start for part in columns[1:]), outputs.copy()
    seen = session.observe()
    while not session.finished:
        rows = seen.rows[is_learner[seen.rows]]
        percepts = limiter.narrow(seen.percepts, rows) if is_limited else seen.percepts
        for name in ("location", "yaw") if len(samples) else ():
            samples[name][rows, counts[rows]] = percepts[name][rows]
        player.sensors.read(percepts, rows)
        player.networks.activate(inputs, outputs, rows)
        np.copyto(base, outputs)
        player.layers.add_to(inputs, outputs, rows)
        record = steps, tallies, counts, episode_of
        _explore(
            record,
            starts,
            noise,
            batch.exploration.scales,
            (inputs, base, outputs),
            seen.percepts,
            session.roster.tallies,
            seats,
            rows,
        )
        player.motors.drive(percepts, orders, rows)
        if is_limited:
            limiter.shake(orders, rows)
        seen = session.step(orders)
    results = [session.result(number) for number in range(len(matches))]
    if not len(samples):
        return _experience(batch, steps, tallies, counts, 0.0), results
    chances = judge_ticks([own[:count] for own, count in zip(samples, counts)], matches[0].seed)
    results = [replace(result, humanness=own.mean(keepdims=True)) for result, own in zip(results, chances)]
    return _experience(batch, steps, tallies, counts, np.concatenate(chances) * BATCH_PERIOD), results


def _experience(batch: Batch, steps: Array, tallies: Array, counts: Array, humanness: Array | float) -> Experience:
    """Rewards are scaled so that the heaviest term has a weight of 1."""
    kept, heaviest = np.arange(steps.shape[1]) < counts[:, None], max(map(abs, batch.reward.values())) or 1.0
    tallied = (weight / heaviest * tallies[name][kept] for name, weight in batch.reward.items() if name != HUMANNESS)
    rewards = np.diff(sum(tallied, np.zeros(counts.sum())), append=0.0)[: counts.sum()]
    rewards += batch.reward.get(HUMANNESS, 0.0) / heaviest * humanness
    return Experience(steps[kept], rewards, counts[counts > 0].tolist())


@kernel
def _explore(
    record: tuple[Array, ...],
    starts: tuple[int, ...],
    noise: Array,
    scales: Array,
    signals: tuple[Array, ...],
    percepts: Array,
    tallies: Array,
    seats: int,
    rows: Array,
) -> None:
    """Add the noise to the outputs, and write the step down."""
    steps, step_tallies, counts, episode_of = record
    (hints, at_base, at_mean, at_action), (inputs, base, outputs) = starts, signals
    for row in rows:
        episode, percept = episode_of[row], percepts[row]
        tick, enemy = counts[episode], nearest_player(percept)
        step, mode = steps[episode, tick], int(enemy != NOBODY)
        step_tallies[episode, tick], counts[episode] = tallies[row], tick + 1
        for number in range(hints):
            step[number] = min(max(inputs[row, number], -LONGEST_SIGNAL), LONGEST_SIGNAL)
        foe = percepts[row - row % seats + percept.players[max(enemy, 0)].id]
        step[hints], step[hints + 1] = mode, mode * (foe.health + foe.armor) / FULL_HEALTH
        step[hints + 2] = min(percept.time / 60.0, 2.0)
        for number in range(at_mean - at_base):
            step[at_base + number], step[at_mean + number] = base[row, number], outputs[row, number]
            outputs[row, number] += scales[mode, number] * noise[episode, tick, number]
            step[at_action + number] = outputs[row, number]
