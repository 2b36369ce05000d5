"""Keeps the champion by tests against fixed opponents, since fitness won among changing rivals is only relative."""

from collections.abc import Sequence
from typing import Any

from evolution.optimiser import Genome
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.play.match import Conditions, Match
from neatbots.arenas.arena import Arena
from neatbots.config.schema import Config
from neatbots.storage.bots import Bot

Champion = dict[str, Any]  # "genome", "generation", and "record": totals over all its tests, or None before the first
Record = dict[str, float]
NO_RECORD = {"matches": 0, "frags": 0.0, "deaths": 0.0, "opponent_frags": 0.0}


def untested(genome: Genome, generation: int) -> Champion:
    return {"genome": genome, "generation": generation, "record": None}


def frag_ratio(record: Record) -> float:
    return record["frags"] / max(record["opponent_frags"], 1.0)


def frags_per_death(record: Record) -> float:
    return record["frags"] / max(record["deaths"], 1.0)


def rating(record: Record) -> float:
    """The lesser of the two, so that neither hiding nor charging blindly makes a champion."""
    return min(frag_ratio(record), frags_per_death(record))


def contest(
    holder: Champion,
    challengers: Sequence[Genome],
    generation: int,
    config: Config,
    opponent: Bot,
    map_name: str,
    arena: Arena,
) -> tuple[Champion, Record]:
    """The new champion, and the record of the best challenger. The holder plays again, so its luck wears off."""
    rules = config.validation
    entrants = [untested(genome, generation) for genome in challengers] + [holder] * (holder["record"] is not None)
    conditions = Conditions(**{name: sum(ends) / 2 for name, ends in config.variation})
    matches = [
        Match(
            map_name,
            derive_seed(config.seed, "validation", generation, number),
            rules.seconds,
            (
                Bot("candidate", config.layout().describe(entrant["genome"])).seat(),
                *[opponent.seat()] * rules.opponents,
            ),
            conditions,
        )
        for entrant in entrants
        for number in range(rules.matches)
    ]
    records = [dict(entrant["record"] or NO_RECORD) for entrant in entrants]
    for number, result in sorted(arena.play(matches), key=lambda done: done[0]):
        record, tallies = records[number // rules.matches], result.tallies
        record["matches"] += 1
        record["frags"] += int(tallies["frags"][0])
        record["deaths"] += int(tallies["deaths"][0])
        # Of a native bot only the score is known.
        record["opponent_frags"] += float(tallies["score" if opponent.seat().native else "frags"][1:].mean())
    winner = max(range(len(entrants)), key=lambda place: rating(records[place]))
    return entrants[winner] | {"record": records[winner]}, max(records[: len(challengers)], key=rating)
