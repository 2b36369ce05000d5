"""The games that can be played, each as a record of traits, and their sides and roles.

Code asks for a trait, as in `MODES[match.mode].has_teams`, and never compares a mode's name. A new game then takes the
right branch everywhere by declaring its traits here.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal

from gamebots_client.errors import Refused

ModeName = Literal["deathmatch", "team", "gather"]
DEATHMATCH: ModeName = "deathmatch"
TEAM: ModeName = "team"
GATHER: ModeName = "gather"

RED, BLUE, NO_TEAM = 0, 1, 255
TEAM_NAMES = ("red", "blue")
USUAL_TEAM_SIZE = 4


@dataclass(frozen=True, kw_only=True)
class Mode:
    """The traits of one game."""

    name: ModeName
    title: str
    game_type: str | None  # A server calls the game this. It is None if only the simulator has the game.
    has_teams: bool = False
    weapon_stay: bool = False  # Whether ordinary weapons stay when taken, in the game as it is shipped.
    roles: Mapping[str, int] = field(default_factory=dict)  # If the game fixes the team: how many play each role.
    has_own_enemies: bool = False  # The game brings the other side, so bots cannot meet in it.
    ends_early: bool = False  # A match may be decided before its time is up.

    @property
    def has_rival_teams(self) -> bool:
        """Whether users' bots make up both of two teams."""
        return self.has_teams and not self.has_own_enemies

    def server_game_type(self) -> str:
        """Return the server's name for the game. Raises Refused if no server has it."""
        if self.game_type is None:
            raise Refused(f"no server has {self.title}; it is played only in the simulator")
        return self.game_type


MODES: dict[ModeName, Mode] = {
    DEATHMATCH: Mode(name=DEATHMATCH, title="deathmatch", game_type="BotDeathMatch"),
    TEAM: Mode(name=TEAM, title="team deathmatch", game_type="BotTeamGame", has_teams=True, weapon_stay=True),
    GATHER: Mode(
        name=GATHER,
        title="Defend and Gather",
        game_type=None,
        has_teams=True,
        roles={"collector": 4, "protector": 1},
        has_own_enemies=True,
        ends_early=True,
    ),
}


class Role(IntEnum):
    """What a player is in Defend and Gather. The first two are red, and the last two blue."""

    NONE = 0
    COLLECTOR = 1
    PROTECTOR = 2
    PATROLLER = 3
    HUNTER = 4


ROLES = {role.name.lower(): role for role in Role if role}


def mode_of(game_type: str) -> Mode:
    """Return the game that a server runs. A game type that we do not know is played as deathmatch."""
    for mode in MODES.values():
        if mode.game_type and game_type.lower().endswith(mode.game_type.lower()):
            return mode
    return MODES[DEATHMATCH]


def leader(team_scores: Sequence[float]) -> int | None:
    """Return the team with the higher score, or None if they are level."""
    red, blue = team_scores
    if red == blue:
        return None
    return RED if red > blue else BLUE
