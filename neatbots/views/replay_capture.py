"""Records a match in the simulator. It only reads, so the match is the same as when nobody watches."""

from dataclasses import asdict
from typing import Any

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.play.match import Match, Result
from gamebots_client.play.modes import DEATHMATCH, GATHER, USUAL_TEAM_SIZE, ModeName
from gamebots_sim.maps.loading import DEFAULT_MAP, GATHER_MAP, load_level
from gamebots_sim.session import SimSession
from neatbots.arenas.lineups import line_up, numbered, usual_conditions
from neatbots.players.composite import CompositePlayer
from neatbots.storage.bots import Bot
from neatbots.storage.tables import stamp
from neatbots.views.frames import frame_of
from neatbots.views.replay import Replay, SignalNames


def fresh_match(
    bot: Bot,
    against: Bot,
    opponents: int,
    map_name: str | None,
    seconds: float,
    seed: int,
    mode: ModeName = DEATHMATCH,
    team_size: int = USUAL_TEAM_SIZE,
) -> Match:
    venue = map_name or (GATHER_MAP if mode == GATHER else DEFAULT_MAP)
    if mode == DEATHMATCH:
        seats = (bot.seat(), *[against.seat(name=f"{against.name} {number + 1}") for number in range(opponents)])
    else:
        seats = numbered(line_up(mode, bot, against, team_size, opponents, venue))
    return Match(venue, derive_seed("watching", seed), seconds, seats, usual_conditions(mode), mode)


def record_match(match: Match) -> tuple[Replay, Result]:
    session = SimSession(load_level(match.map), [match], CompositePlayer)
    replay = film(session)
    session.advance(match.seconds)
    return replay, session.result()


def provenance_of_match(match: Match) -> dict[str, Any]:
    settings = {"map": match.map, "seconds": match.seconds, "mode": match.mode}
    seats = {"players": [seat.name for seat in match.seats]}
    return stamp(settings | seats | asdict(match.conditions), [match.seed])


def film(session: SimSession) -> Replay:
    """The replay grows as the session's one match is played."""
    (match,) = session.matches
    replay, names = Replay(session.level, provenance=provenance_of_match(match)), [seat.name for seat in match.seats]
    for seat in range(len(names)):
        if signals := session.signals(seat):
            replay.minds[seat] = SignalNames(signals.sensor_names, signals.motor_names, list(session.needs(seat).rays))

    effects_seen = 0

    def take_frame(percepts: Array, orders: Array, rows: Array) -> None:
        nonlocal effects_seen
        seen = session.snapshot()
        signals = {
            seat: np.concatenate([last.sensors, last.motors, percepts["rays"][seat, : len(mind.rays)]])
            for seat, mind in replay.minds.items()
            if (last := session.signals(seat))
        }
        logs = tuple((seat, line) for seat in rows.tolist() for line in session.roster.take_log(seat))
        replay.frames.append(frame_of(seen, names, effects_seen)._replace(signals=signals, logs=logs))
        effects_seen = seen.effect_count

    session.listen(take_frame)
    return replay
