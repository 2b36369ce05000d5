"""Records a match in the simulator as a replay. Recording only reads, so it does not change the match."""

from dataclasses import asdict

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.play.match import Match, Result
from gamebots_client.play.modes import DEATHMATCH, USUAL_TEAM_SIZE, ModeName
from gamebots_sim.level import Level
from gamebots_sim.maps.loading import load_level
from gamebots_sim.session import SimSession
from neatbots.players.bot_files import Bot
from neatbots.players.composite import CompositePlayer
from neatbots.players.lineups import numbered
from neatbots.players.match_settings import MatchSettings
from neatbots.recordings.replays.frames import Camera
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
    """Build a match to watch. Its seed is derived so that it is not one that training or an evaluation plays."""
    settings = MatchSettings(opponents=opponents, seconds=seconds, mode=mode, team_size=team_size)
    map_name = map_name or settings.game.default_map
    return settings.match(numbered(settings.line_up(bot, against, map_name)), map_name, derive_seed("watching", seed))


def record_match(match: Match) -> tuple[Replay, Result]:
    """Play a match in the simulator, and return its replay and its result."""
    session = SimSession(load_level(match.map), [match], CompositePlayer)
    replay = film(session)
    session.advance(match.seconds)
    return replay, session.result()


def empty_replay(match: Match, level: Level) -> Replay:
    """Return a replay with no frames yet, stamped with the match's settings and seed."""
    players = [seat.name for seat in match.seats]
    settings = {"map": match.map, "seconds": match.seconds, "mode": match.mode, "players": players}
    return Replay(level, provenance=stamp(settings | asdict(match.conditions), [match.seed]), mode=match.mode)


def film(session: SimSession) -> Replay:
    """Start recording a session that has one match, and return the replay, which gains a frame at each decision."""
    (match,) = session.matches
    seats = dict(enumerate(match.seats))
    camera = Camera()
    replay = empty_replay(match, session.level)
    for seat in seats:
        if signals := session.signals(seat):
            rays = list(session.needs(seat).rays)
            replay.signal_names[seat] = SignalNames(signals.sensor_names, signals.motor_names, rays)

    def take_frame(percepts: Array, orders: Array, rows: Array) -> None:
        signals = {}
        for seat, names in replay.signal_names.items():
            if last := session.signals(seat):
                signals[seat] = np.concatenate([last.sensors, last.motors, percepts["rays"][seat, : len(names.rays)]])
        logs = tuple((seat, line) for seat in rows.tolist() for line in session.roster.take_log(seat))
        replay.frames.append(camera.take(session.snapshot(), seats)._replace(signals=signals, logs=logs))

    session.listen(take_frame)
    return replay
