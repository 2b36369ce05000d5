"""Records a match in the simulator. It only reads, so the match is the same as when nobody watches."""

from typing import cast

import numpy as np

from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.kernels.vectors import along, facing
from gamebots_client.play.match import Match, Result
from gamebots_sim.host import probes
from gamebots_sim.maps.loading import DEFAULT_MAP, load_level
from gamebots_sim.session import SimSession
from gamebots_sim.state.game import eye
from gamebots_sim.weapons.tables import MODES, Firing
from neatbots.players.composite import CompositePlayer
from neatbots.players.network import NetworkPlayer
from neatbots.storage.bots import Bot
from neatbots.views.replay import POSE, Frame, Replay, SignalNames


def fresh_match(bot: Bot, against: Bot, opponents: int, map_name: str | None, seconds: float, seed: int) -> Match:
    seats = (bot.seat(), *[against.seat(name=f"{against.name} {number + 1}") for number in range(opponents)])
    return Match(map_name or DEFAULT_MAP, derive_seed("watching", seed), seconds, seats)


def record_match(match: Match) -> tuple[Replay, Result]:
    session = SimSession(load_level(match.map), [match], CompositePlayer)
    players, game, names = (
        cast(CompositePlayer, session.roster.player),
        session.games[0],
        [seat.name for seat in match.seats],
    )
    networks = {row: player for row in range(len(names)) if isinstance(player := players.player_of(row), NetworkPlayer)}
    replay = Replay(session.level)
    for row, player in networks.items():
        replay.minds[row] = SignalNames(player.sensors.names, player.motors.names, list(player.sensors.needs.rays))

    def signals_of(row: int) -> Array:
        bank = networks[row].sensors
        return np.concatenate(
            [
                bank.signals[row, :-1],
                bank.motor_signals[row, :-1],
                session.percepts["rays"][row, : len(bank.needs.rays)],
            ]
        )

    def take_frame(*_: Array) -> None:
        pawns, poses, time = game["pawns"][: len(names)], np.zeros(len(names), POSE), float(game["time"])
        for name in ("location", "yaw", "alive", "health", "score", "deaths"):
            poses[name] = pawns[name]
        poses["weapon"], poses["firing"] = (
            pawns["arms"]["weapon"],
            pawns["arms"]["fired_at"] > time - match.conditions.batch_period,
        )
        beams = [_beam(session, pawn) for pawn in pawns[poses["firing"] & poses["alive"]] if _is_hitscan(pawn)]
        shots = game["projectiles"]["location"][: game["projectile_count"]].copy()
        there = game["items"]["back_at"][: game["item_count"]] <= time
        signals = {row: signals_of(row) for row in networks}
        replay.frames.append(
            Frame(round(time, 2), names, poses, np.array(beams).reshape(-1, 2, 3), shots, there, signals)
        )

    session.listen(take_frame)
    session.advance(match.seconds)
    return replay, session.result()


def _is_hitscan(pawn: Record) -> bool:
    return bool(MODES["firing"][pawn["arms"]["weapon"], max(pawn["controller"]["trigger"], 0)] == Firing.HITSCAN)


def _beam(session: SimSession, pawn: Record) -> Array:
    """Along its view, which snaps to each shot."""
    probe = np.zeros(1, probes.PROBE)[0]
    probe["start"], probe["end"], probe["actors"] = (
        eye(pawn),
        along(eye(pawn), facing(pawn["yaw"], pawn["pitch"]), 5000.0),
        True,
    )
    probes.probe_line(session.games[0], session.level.geometry, probe, int(pawn["slot"]))
    return np.array([probe["start"], probe["location"]])
