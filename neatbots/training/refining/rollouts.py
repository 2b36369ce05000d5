"""Plays matches in which a dense genome explores, and records what it sensed, did and earned in each tick."""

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

# The critic's hints about a step: whether an enemy is in view, that enemy's health plus armor, the time, and the length
# of a tick.
OWN_HINTS = 4
LONGEST_SIGNAL = 10.0  # Inputs are clamped to this, since a user's sensor may give values that upset the gradients.


class Batch(NamedTuple):
    """Matches on one level with the same number of seats, of which the first few are the learner's.

    With one seat, the learner plays alone and is judged for humanness.
    """

    matches: Sequence[Match]
    learners: int
    hints: Sequence[float]  # Further hints, which tell the critic who the opponent is.
    exploration: Exploration
    reward: Mapping[str, float]


def _most_ticks(match: Match) -> int:
    return int(match.seconds / match.conditions.batch_period) + 1


def roll_out(batch: Batch) -> tuple[Experience, list[Result]]:
    """Play a batch, and return the experience and the results. An episode is one learner's seat in one match."""
    matches = batch.matches
    seats = len(matches[0].seats)
    learner = matches[0].seats[0]
    level = load_level(matches[0].map)
    external = (replace(learner, player=EXTERNAL),) * batch.learners
    hosted = [replace(match, seats=external + match.seats[batch.learners :]) for match in matches]
    session = UnwatchedSession(level, hosted, CompositePlayer)
    size = len(session.percepts)
    player = NetworkPlayer(level.graph, size, learner.player)
    limiter = Limiter(size)
    orders = new_orders(size)
    inputs = player.sensors.signals
    outputs = player.sensors.motor_signals
    base = outputs.copy()  # The evolved network's outputs, before the layers add to them.
    columns = Columns.of(len(player.sensors.names), OWN_HINTS + len(batch.hints), len(player.motors.names))
    starts = tuple(part.start for part in columns[1:])

    is_learner = np.arange(size) % seats < batch.learners
    shape = is_learner.sum(), max(map(_most_ticks, matches))  # [episode, tick]
    steps = np.empty((*shape, columns.action.stop), np.float32)
    tallies = np.empty(shape, TALLY)
    noise = np.empty((*shape, len(player.motors.names)))
    counts = np.zeros(len(steps), np.int64)
    record = steps, tallies, counts, np.cumsum(is_learner) - 1
    is_alone = seats == 1
    samples = np.zeros(shape if is_alone else 0, SAMPLE)
    for episode, row in enumerate(np.flatnonzero(is_learner).tolist()):
        match = matches[row // seats]
        seed = derive_seed(match.seed, row % seats)
        ticks = _most_ticks(match)
        session.set_needs(row, player.seat(row, learner.player, seed))
        limiter.seat(row, learner.player, seed)
        noise[episode, :ticks] = batch.exploration.draw_noise(ticks, np.random.default_rng(seed))
        steps[episode, :, columns.hints][:, OWN_HINTS - 1 :] = (4 * match.conditions.batch_period - 1, *batch.hints)

    is_limited = limiter.limited.any()
    scales = batch.exploration.scales
    signals = inputs, base, outputs
    seen = session.observe()
    while not session.finished:
        rows = seen.rows[is_learner[seen.rows]]
        percepts = limiter.narrow(seen.percepts, rows) if is_limited else seen.percepts
        if is_alone:
            for name in ("location", "yaw"):
                samples[name][rows, counts[rows]] = percepts[name][rows]
        player.sensors.read(percepts, rows)
        player.networks.activate(inputs, outputs, rows)
        np.copyto(base, outputs)
        player.layers.add_to(inputs, outputs, rows)
        _explore(record, starts, noise, scales, signals, seen.percepts, session.roster.tallies, seats, rows)
        player.motors.drive(percepts, orders, rows)
        if is_limited:
            limiter.shake(orders, rows)
        seen = session.step(orders)

    results = [session.result(number) for number in range(len(matches))]
    if not is_alone:
        return _experience(batch, steps, tallies, counts, 0.0), results
    chances = judge_ticks([own[:count] for own, count in zip(samples, counts)], matches[0].seed)
    results = [replace(result, humanness=own.mean(keepdims=True)) for result, own in zip(results, chances)]
    return _experience(batch, steps, tallies, counts, np.concatenate(chances) * BATCH_PERIOD), results


def _experience(batch: Batch, steps: Array, tallies: Array, counts: Array, humanness: Array | float) -> Experience:
    """Turn the recorded tables into experience, with rewards scaled so that the heaviest term has a weight of 1."""
    kept = np.arange(steps.shape[1]) < counts[:, None]
    heaviest = max(map(abs, batch.reward.values())) or 1.0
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
    """Add the noise to these rows' outputs, and record the step."""
    steps, step_tallies, counts, episode_of = record
    hints, at_base, at_mean, at_action = starts
    inputs, base, outputs = signals
    for row in rows:
        episode = episode_of[row]
        tick = counts[episode]
        step = steps[episode, tick]
        step_tallies[episode, tick] = tallies[row]
        counts[episode] += 1
        percept = percepts[row]
        enemy = nearest_player(percept)
        fighting = int(enemy != NOBODY)
        for number in range(hints):
            step[number] = min(max(inputs[row, number], -LONGEST_SIGNAL), LONGEST_SIGNAL)
        foe = percepts[row - row % seats + percept.players[max(enemy, 0)].id]
        step[hints] = fighting
        step[hints + 1] = fighting * (foe.health + foe.armor) / FULL_HEALTH
        step[hints + 2] = min(percept.time / 60.0, 2.0)
        for number in range(at_mean - at_base):
            step[at_base + number] = base[row, number]
            step[at_mean + number] = outputs[row, number]
            outputs[row, number] += scales[fighting, number] * noise[episode, tick, number]
            step[at_action + number] = outputs[row, number]
