"""Follows a server through its control port, which tells where players are and their scores, but no shots or health."""

import logging
from typing import Any

import numpy as np
from twisted.internet.task import deferLater

from gamebots_client.errors import GameBotsError, Refused
from gamebots_client.kernels.vectors import from_rotator_units, wrap
from gamebots_client.level.catalogue import weapon_of
from gamebots_client.net.address import Address
from gamebots_client.net.control import ControlConnection
from gamebots_client.play.modes import BLUE, NO_TEAM, RED
from gamebots_client.protocol import commands, messages
from gamebots_sim.errors import MapError
from gamebots_sim.level import Level
from gamebots_sim.maps.loading import builtin_maps, load_level
from gamebots_sim.snapshot import GameStatus
from neatbots.arenas.mapping.scanner import read_outline
from neatbots.recordings.replays.frames import POSE, UNKNOWN, Frame
from neatbots.recordings.replays.inference import with_inferred_effects
from neatbots.recordings.replays.replay import Replay

log = logging.getLogger(__name__)

KEPT_FRAMES = 6000  # These are ten minutes.
RETRY_PAUSE = 1.0


class LiveFeed:
    """`replay` grows as batches come, and is replaced when the map changes."""

    replay: Replay

    def __init__(self, reactor: Any, address: Address, levels: list[Level]) -> None:
        self._reactor, self._address = reactor, address
        self._levels = {level.name.lower(): level for level in (*map(load_level, builtin_maps()), *levels)}
        self._batch: list[messages.Message] = []
        self._control: ControlConnection | None = None

    async def connect(self) -> None:
        control = await ControlConnection.open(self._reactor, self._address)
        try:
            name = (await control.handshake()).game.level
            if (level := self._levels.get(name.lower())) is None:
                log.info("Only the nav graph of %s is shown; give its map file with --map.", name)
                outline = await read_outline(self._reactor, self._address)
                level, level.links = outline.level, outline.links
        except BaseException:
            control.abort()
            raise
        self.replay, self._control = Replay(level), control
        control.listeners.append(self._hear)
        control.send(commands.StartPlayers())

    async def follow(self) -> None:
        try:
            while True:
                await deferLater(self._reactor, RETRY_PAUSE)
                try:
                    if self._control is None or self._control.lost:
                        await self.connect()
                except (GameBotsError, MapError) as fault:
                    if isinstance(fault, Refused):
                        raise
        finally:
            if self._control:
                self._control.abort()

    def _hear(self, message: messages.Message) -> None:
        if isinstance(message, messages.Player | messages.Score | messages.TeamScore):
            self._batch.append(message)
        elif isinstance(message, messages.BatchEnd):
            batch, self._batch = self._batch, []
            scores = {line.id: line for line in batch if isinstance(line, messages.Score)}
            players = [line for line in batch if isinstance(line, messages.Player) and not line.spectator]
            poses = np.zeros(len(players), POSE)
            for pose, one in zip(poses, players):
                score = scores.get(one.id, messages.Score())
                pose["location"], pose["alive"], pose["weapon"] = one.location, one.has("weapon"), weapon_of(one.weapon)
                pose["pitch"], pose["yaw"] = (wrap(from_rotator_units(angle)) for angle in one.rotation[:2])
                pose["health"], pose["score"], pose["deaths"] = UNKNOWN, score.score, score.deaths
                pose["crouched"], pose["grounded"], pose["firing"] = one.crouched, True, one.firing > 0
            nothing, items = np.zeros((0, 2, 3)), np.ones(len(self.replay.level.items), bool)
            frame = Frame(message.time, [one.name for one in players], poses, nothing, nothing[:, 0], items, {})
            if totals := {line.team: line.score for line in batch if isinstance(line, messages.TeamScore)}:
                teams = [one.team if one.team in (RED, BLUE) else NO_TEAM for one in players]
                standing = [totals.get(RED, 0), totals.get(BLUE, 0)]
                frame = frame._replace(contest=GameStatus(teams, [0] * len(teams), standing, 0, [], ""))
            frames = self.replay.frames
            frames.append(with_inferred_effects(frame, frames[-1] if frames else None))
            del frames[:-KEPT_FRAMES]
