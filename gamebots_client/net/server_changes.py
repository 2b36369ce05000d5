"""Records the settings that we change on somebody's server in order to play matches, and restores them afterwards."""

import logging
import math
from typing import NamedTuple, Protocol

from gamebots_client.net.control import ControlConnection
from gamebots_client.play.modes import MODES, ModeName, mode_of
from gamebots_client.protocol import commands, messages

log = logging.getLogger(__name__)

NO_LIMIT = 1_000_000  # A control connection cannot turn the limits off, so it sets this many points or minutes.


class MatchLimits(NamedTuple):
    """The score and the real minutes at which a server ends a match. Zero means that there is no such limit."""

    goal_score: int = 0
    minutes: int = 0

    @classmethod
    def of(cls, game: messages.GameInfo) -> "MatchLimits":
        """Read a game's limits. One that we have raised to NO_LIMIT counts as no limit.

        A team game reports the time that is left, which falls below NO_LIMIT, so anything over half of that counts as
        raised.
        """
        limits = (game.goal_score, math.ceil(game.minutes))
        return cls(*[limit if 0 < limit < NO_LIMIT / 2 else 0 for limit in limits])

    def in_words(self, mode: ModeName) -> str:
        """Return the limits of a game as a phrase, such as "25 frags or 120 minutes"."""
        named = [f"{limit} {unit}" for limit, unit in zip(self, (MODES[mode].points, "minutes")) if limit]
        return " or ".join(named)


class LimitNotes(Protocol):
    """Stores a server's own limits outside this process, so that a later one can restore them if this one is killed."""

    def read(self, mode: ModeName) -> MatchLimits:
        """Return the limits that were stored for this game, or zeros if there are none."""

    def write(self, mode: ModeName, limits: MatchLimits) -> None:
        """Store the limits for this game. Limits that are all zero remove the note."""


class ServerChanges:
    """Remembers one server's map, pause, limits and speed from before our first match, until they are restored."""

    def __init__(self, notes: LimitNotes | None = None) -> None:
        self.limits = MatchLimits()  # The original values of the limits that are raised at present.
        self.speed_changed = False
        self._notes = notes
        self._found: messages.GameInfo | None = None

    @property
    def are_pending(self) -> bool:
        """Whether the server has been prepared for matches, and not yet restored."""
        return self._found is not None

    async def prepare(self, control: ControlConnection, game: messages.GameInfo) -> bool:
        """Resume the game if it is paused, and raise the limits that would end a match early.

        Args:
            control: The connection to the server.
            game: The game as that connection's handshake described it.

        Returns:
            Whether a limit was raised. That takes effect only when the game is next restarted or reloaded.
        """
        mode = mode_of(game.gametype).name
        if self._found is None:
            self.limits = self._left_raised(game)
            self._found = game
        if game.game_paused or game.bots_paused:
            control.send(commands.Pause(pause_all=False, pause_bots=False))
        present = MatchLimits.of(game)
        if not any(present):
            return False
        if MODES[mode].has_teams and present.minutes:
            # A team game reports only the time that is left, which equals the whole limit just after a restart.
            await control.restart()
            present = MatchLimits.of((await control.handshake()).game)
        own = MatchLimits(present.goal_score or self.limits.goal_score, present.minutes or self.limits.minutes)
        if own != self.limits:
            ending = own.in_words(mode)
            log.info("%s ends a match at %s. That is lifted for now, and put back afterwards.", control.address, ending)
        self._remember(mode, own)
        # A limit that is off stays untouched, since it could not be turned off again.
        control.send(_set_limits(MatchLimits(*[NO_LIMIT if limit else 0 for limit in present])))
        return True

    def _left_raised(self, game: messages.GameInfo) -> MatchLimits:
        """Return the limits that an earlier process raised and never restored, unless the owner has reset them."""
        noted = self._notes.read(mode_of(game.gametype).name) if self._notes else MatchLimits()
        return MatchLimits(
            noted.goal_score if game.goal_score >= NO_LIMIT / 2 else 0,
            noted.minutes if game.minutes >= NO_LIMIT / 2 else 0,
        )

    def _remember(self, mode: ModeName, limits: MatchLimits) -> None:
        self.limits = limits
        if self._notes:
            self._notes.write(mode, limits)

    async def put_back(self, control: ControlConnection, maps: list[str]) -> str | None:
        """Restore the server's speed, limits, map and pause.

        Args:
            control: The connection to the server.
            maps: The names of the server's maps.

        Returns:
            None when everything is restored. If the map had to be changed, its name: call this again once it has
            loaded.
        """
        found = self._found
        if found is None:
            return None
        if self.speed_changed:
            control.send(commands.SetGameSpeed(speed=1))
        if any(self.limits):
            control.send(_set_limits(self.limits))
            await control.restart()  # Our matches' scores and time would otherwise count towards the limits.
        # The answer also shows that the server has read all that was sent.
        level = (await control.handshake()).game.level
        self.speed_changed = False
        self._remember(mode_of(found.gametype).name, MatchLimits())
        first_map = next((name for name in maps if name.lower() == found.level.lower()), None)
        if first_map and level.lower() != first_map.lower():
            await control.change_map(first_map)
            return first_map
        if found.game_paused or found.bots_paused:
            control.send(commands.Pause(pause_all=found.game_paused, pause_bots=found.bots_paused))
        self._found = None
        return None


def _set_limits(limits: MatchLimits) -> commands.ConfigureGame:
    return commands.ConfigureGame(goal_score=limits.goal_score or None, time_limit=limits.minutes or None)
