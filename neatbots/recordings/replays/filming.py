"""Records a match in the simulator. It only reads, so the match is the same as when nobody watches."""

from dataclasses import asdict
from typing import Any

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.play.match import Match, Result
from gamebots_client.play.modes import DEATHMATCH, USUAL_TEAM_SIZE, ModeName
from gamebots_sim.maps.loading import load_level
from gamebots_sim.session import SimSession
from neatbots.players.bot_files import Bot
from neatbots.players.composite import CompositePlayer
from neatbots.players.lineups import numbered
from neatbots.players.match_settings import MatchSettings
from neatbots.recordings.replays.frames import frame_of
from neatbots.recordings.replays.replay import Replay, SignalNames
from neatbots.runs.stamps import stamp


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
    settings = MatchSettings(opponents=opponents, seconds=seconds, mode=mode, team_size=team_size)
    map_name = map_name or settings.game.default_map
    return settings.match(numbered(settings.line_up(bot, against, map_name)), map_name, derive_seed("watching", seed))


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
