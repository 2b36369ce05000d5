"""UT^2's JUDGE module, which decides whom to judge in a blind match, when, and whether as a person or a bot.

It is never told who is who. It knows only what the outcomes of its own verdicts have shown.
"""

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
# The chance per second of judging an opponent, for each second that the opponent has been in view. It rises from the
# first value to the second over the match.
EARLY_RATE, LATE_RATE = 0.002, 0.04
TRYING_SECONDS = 6.0
LEAST_CHANCE = 0.1  # People and bots are only roughly equal in number, so the bot is never quite sure.

JUDGE = record(
    rng_state=np.int64,
    life=INT,
    suspect=INT,  # One more than the id of the opponent being judged, or 0 for nobody.
    guess=INT,
    until=REAL,
    fired=BOOL,  # Whether the bot fired the judging gun in the last tick.
    contact=(REAL, MAX_PLAYERS),  # The seconds for which each opponent has been in view.
    known=(INT, MAX_PLAYERS),
)


@inner
def learn(judge: Record, percept: Record) -> None:
    """Note what the last verdict revealed, and add to the time for which each opponent has been in view.

    A right verdict kills its target, and a wrong one kills the judge without damage, so either shows what the target
    was.
    """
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
    """Estimate the chance that an unjudged opponent is a person, if half of all players (itself included) are."""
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
    """Return whether the bot is judging this foe, after a random draw of whether to start.

    `foe` is an index into `players`, or NOBODY. `match_seconds` is 0 in a match with no judging gun.
    """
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
    """Switch to the judging gun, and fire it in the mode that stands for the bot's guess."""
    ask_for_weapon(request, percept, order, LINK_GUN)
    order.trigger = Trigger.RELEASE.value
    judge.fired = percept.weapon == LINK_GUN
    if judge.fired:
        shoot_at_player(order, SECONDARY if judge.guess == HUMAN else PRIMARY, enemy)
