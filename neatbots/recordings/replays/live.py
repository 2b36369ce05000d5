"""Follows a server live through its control port, which reports positions and scores, but no shots or health."""

import logging
from typing import Any

import numpy as np
from twisted.internet.task import deferLater

from gamebots_client.errors import GameBotsError, Refused
from gamebots_client.kernels.vectors import from_rotator_units, wrap
from gamebots_client.level.catalogue import weapon_of
from gamebots_client.net.address import Address
from gamebots_client.net.control import ControlConnection
from gamebots_client.play.modes import BLUE, NO_TEAM, RED, mode_of
from gamebots_client.play.percepts import MAX_PLAYERS, NOBODY
from gamebots_client.protocol import commands, messages
from gamebots_client.world.view import FLAG_STATES
from gamebots_sim.errors import MapError
from gamebots_sim.level import Level
from gamebots_sim.maps.loading import builtin_maps, flag_levels, load_level
from gamebots_sim.snapshot import POSE, FlagStatus, GameStatus
from neatbots.arenas.mapping.scanner import read_outline
from neatbots.recordings.replays.frames import UNKNOWN, Frame
from neatbots.recordings.replays.inference import with_inferred_effects
from neatbots.recordings.replays.replay import Replay

log = logging.getLogger(__name__)

KEPT_FRAMES = 6000  # Ten minutes, at the control port's ten batches a second.
RETRY_PAUSE = 1.0


class _Slots:
    """Gives each player a slot that stays the same while others come and go, since colours and kills go by slot."""

    def __init__(self) -> None:
        self._ids: list[str] = []

    def line_up(self, players: list[messages.PlayerInView]) -> list[messages.PlayerInView | None]:
        """Return the player in each slot, or None for one who has left. A slot is reused only if all are taken."""
        present = {player.id: player for player in players}
        for newcomer in [one for one in present if one not in self._ids]:
            free = [slot for slot, one in enumerate(self._ids) if one not in present]
            if free and len(self._ids) >= MAX_PLAYERS:
                self._ids[free[0]] = newcomer
            else:
                self._ids.append(newcomer)
        return [present.get(one) for one in self._ids]


class LiveFeed:
    """Records a running server, for a viewer to show.

    Args:
        reactor: Twisted's reactor.
        address: The server.
        levels: The levels that can be drawn, besides the built-in ones. Of any other, only the nav graph is shown.

    Attributes:
        replay: The latest frames. It grows as batches arrive, and is replaced at each reconnection, as after a map
            change.
        is_connected: Whether the server is answering. It is False once a lost connection could not be opened again.
    """

    replay: Replay

    def __init__(self, reactor: Any, address: Address, levels: list[Level]) -> None:
        self._reactor = reactor
        self._address = address
        self._levels = {
            level.name.lower(): level for level in (*map(load_level, builtin_maps() | flag_levels()), *levels)
        }
        self._batch: list[messages.Message] = []
        self._control: ControlConnection | None = None
        self._slots = _Slots()
        self.is_connected = True

    async def connect(self) -> None:
        """Open a control connection, find the level, and start an empty `replay` that its batches are added to."""
        control = await ControlConnection.open(self._reactor, self._address)
        try:
            game = (await control.handshake()).game
            level = self._levels.get(game.level.lower())
            if level is None:
                log.info("Only the nav graph of %s is shown; give its map file with `map=`.", game.level)
                outline = await read_outline(self._reactor, self._address)
                level = outline.level
                level.links = outline.links
        except BaseException:
            control.abort()
            raise
        self.replay = Replay(level, mode=mode_of(game.gametype).name)
        self._batch = []  # A lost connection may have left half a batch.
        self._slots = _Slots()
        if not self.is_connected:
            log.info("%s is back, on %s.", self._address, game.level)
        self.is_connected = True
        self._control = control
        control.listeners.append(self._hear)
        control.send(commands.StartPlayers())

    async def follow(self) -> None:
        """Reconnect whenever the connection is lost, until this is cancelled or the server refuses us."""
        try:
            while True:
                await deferLater(self._reactor, RETRY_PAUSE)
                try:
                    if self._control is None or self._control.lost:
                        await self.connect()
                except Refused:
                    raise
                except (GameBotsError, MapError):
                    if self.is_connected:
                        log.warning("%s is not answering. The view goes on as soon as it is back.", self._address)
                    self.is_connected = False
        finally:
            if self._control:
                self._control.abort()

    def _hear(self, message: messages.Message) -> None:
        if isinstance(message, messages.PlayerInView | messages.Score | messages.TeamScore | messages.FlagInfo):
            self._batch.append(message)
        elif isinstance(message, messages.BatchEnd):
            frame = _frame_of_batch(self._batch, message.time, self.replay.level, self._slots)
            self._batch = []
            frames = self.replay.frames
            frames.append(with_inferred_effects(frame, frames[-1] if frames else None))
            del frames[:-KEPT_FRAMES]


def _frame_of_batch(batch: list[messages.Message], time: float, level: Level, slots: _Slots) -> Frame:
    scores = {line.id: line for line in batch if isinstance(line, messages.Score)}
    team_scores = {line.team: line.score for line in batch if isinstance(line, messages.TeamScore)}
    players = slots.line_up([line for line in batch if isinstance(line, messages.PlayerInView) and not line.spectator])
    poses = np.zeros(len(players), POSE)
    poses["health"] = UNKNOWN
    poses["grounded"] = True
    for pose, player in zip(poses, players):
        if player is None:
            continue
        score = scores.get(player.id, messages.Score())
        pose["location"] = player.location
        pose["pitch"], pose["yaw"] = (wrap(from_rotator_units(angle)) for angle in player.rotation[:2])
        pose["alive"] = player.has("weapon")
        pose["weapon"] = weapon_of(player.weapon)
        pose["crouched"] = player.crouched
        pose["firing"] = player.firing > 0
        pose["score"], pose["deaths"] = score.score, score.deaths
    status = None
    if team_scores:
        teams = [player.team if player and player.team in (RED, BLUE) else NO_TEAM for player in players]
        totals = [team_scores.get(RED, 0), team_scores.get(BLUE, 0)]
        status = GameStatus(teams, [0] * len(teams), totals, 0, [], "", _flags_of(batch, players))
    names = [player.name if player else "" for player in players]
    return Frame(time, names, poses, items=np.ones(len(level.items), bool), game_status=status)


def _flags_of(batch: list[messages.Message], players: list[messages.PlayerInView | None]) -> tuple[FlagStatus, ...]:
    """Return the red and the blue flag, or nothing unless the batch has both."""
    slots = {player.id: slot for slot, player in enumerate(players) if player}
    flags = {
        line.team: FlagStatus(FLAG_STATES[line.state.lower()].value, slots.get(line.holder, NOBODY), line.location)
        for line in batch
        if isinstance(line, messages.FlagInfo) and line.state.lower() in FLAG_STATES
    }
    return (flags[RED], flags[BLUE]) if RED in flags and BLUE in flags else ()
