"""UT^2's JUDGE module: whom to judge, when, and as what. It knows only what its own verdicts have shown."""

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import BOOL, INT, REAL, Record, record
from gamebots_client.kernels.rng import draw
from gamebots_client.kernels.vectors import clamp
from gamebots_client.level.catalogue import BATCH_PERIOD, LINK_GUN
from gamebots_client.play.orders import Trigger, ask_for_weapon
from gamebots_client.play.percepts import MAX_PLAYERS, NOBODY, has_died
from motors.papers.scripted_orders import PRIMARY, SECONDARY, shoot_at_player

UNKNOWN, BOT, HUMAN = 0, 1, 2
# For each second that it has seen an opponent, this is its chance in a second of judging it, at the start and the end.
EARLY_RATE, LATE_RATE = 0.002, 0.04
TRYING_SECONDS = 6.0
LEAST_CHANCE = 0.1  # The counts of people and bots are only roughly equal, so it is never quite sure.

JUDGE = record(
    rng_state=np.int64,
    life=INT,
    suspect=INT,  # This is one more than the id of the opponent that it is judging, or zero.
    guess=INT,
    until=REAL,
    fired=BOOL,  # It had the trigger of the judging gun pulled in the last tick.
    contact=(REAL, MAX_PLAYERS),  # It has had each opponent in view for this many seconds.
    known=(INT, MAX_PLAYERS),
)


@inner
def learn(judge: Record, percept: Record) -> None:
    """A right verdict kills its target, and a wrong one kills the judge with no damage. Either shows who it was."""
    suspect = judge.suspect - 1
    died = judge.life != percept.life
    if judge.fired and percept.news.hit_enemy and has_died(percept, suspect):
        judge.known[suspect] = judge.guess
    elif judge.fired and died and not percept.news.hurt:
        judge.known[suspect] = BOT + HUMAN - judge.guess
    if died or percept.time > judge.until or has_died(percept, suspect):
        judge.suspect = 0
    judge.life = percept.life
    judge.fired = False
    for player in percept.players[: percept.player_count]:
        judge.contact[player.id] += BATCH_PERIOD


@inner
def chance_of_human(judge: Record) -> float:
    """Half of the players that it has met, itself among them, are taken to be people."""
    players = 1
    humans = 0
    bots = 1
    for other in range(MAX_PLAYERS):
        players += judge.contact[other] > 0
        humans += judge.known[other] == HUMAN
        bots += judge.known[other] == BOT
    return clamp((players / 2 - humans) / max(players - humans - bots, 1), LEAST_CHANCE, 1 - LEAST_CHANCE)


@inner
def is_judging(judge: Record, percept: Record, foe: int, match_seconds: float) -> bool:
    if foe == NOBODY or match_seconds == 0:
        return False
    other = percept.players[foe].id
    late = min(percept.time / match_seconds, 1.0)
    rate = judge.contact[other] * (EARLY_RATE + (LATE_RATE - EARLY_RATE) * late**2)
    if judge.suspect == 0 and judge.known[other] == UNKNOWN and draw(judge) < rate * BATCH_PERIOD:
        judge.suspect = other + 1
        judge.until = percept.time + TRYING_SECONDS
        judge.guess = HUMAN if draw(judge) < chance_of_human(judge) else BOT
    return bool(judge.suspect == other + 1)


@inner
def use_judging_gun(judge: Record, request: Record, percept: Record, enemy: Record, order: Record) -> None:
    ask_for_weapon(request, percept, order, LINK_GUN)
    order.trigger = Trigger.RELEASE.value
    judge.fired = percept.weapon == LINK_GUN
    if judge.fired:
        shoot_at_player(order, SECONDARY if judge.guess == HUMAN else PRIMARY, enemy)
