"""The games that can be played, each as a record of traits, and their teams and roles.

Code asks for a trait, as in `MODES[match.mode].has_teams`, and never compares a mode's name. A game that is added then
takes the right branch everywhere, just by declaring its traits here.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal

from gamebots_client.errors import Refused

ModeName = Literal["deathmatch", "team", "gather", "ctf"]
DEATHMATCH: ModeName = "deathmatch"
TEAM: ModeName = "team"
GATHER: ModeName = "gather"
CTF: ModeName = "ctf"

RED, BLUE, NO_TEAM = 0, 1, 255
TEAM_NAMES = ("red", "blue")
ROLE_NAME = r"^[A-Za-z][A-Za-z0-9_-]{0,15}$"
MOST_ROLES = 8
USUAL_TEAM_SIZE = 4


@dataclass(frozen=True, kw_only=True)
class Mode:
    """The traits of one game.

    Attributes:
        name: The name that `mode=` takes.
        title: The name shown to people.
        game_type: A server's name for the game, or None if only the simulator has it.
        has_teams: Whether the players are split into red and blue.
        weapon_stay: Whether ordinary weapons stay in place when taken, in the game's default settings.
        roles: How many players take each role, if the game fixes the make-up of a team.
        has_own_enemies: Whether the game supplies the opposing side, so that users' bots cannot meet in it.
        ends_early: Whether a match may be decided before its time is up.
        has_flags: Whether each team has a flag at a base. A player's score is then more than its frags.
        points: What a team's score counts, or a player's in a game without teams.
        map_prefix: What the names of the game's levels begin with.
        stock_limits: The score and the minutes at which a server with its default installation ends a match.
    """

    name: ModeName
    title: str
    game_type: str | None
    has_teams: bool = False
    weapon_stay: bool = False
    roles: Mapping[str, int] = field(default_factory=dict)
    has_own_enemies: bool = False
    ends_early: bool = False
    has_flags: bool = False
    points: str = "frags"
    map_prefix: str = "DM-"
    stock_limits: tuple[int, int] = (25, 120)

    @property
    def has_rival_teams(self) -> bool:
        """Whether the game has two teams, both made up of users' bots."""
        return self.has_teams and not self.has_own_enemies

    def server_game_type(self) -> str:
        """Return a server's name for the game.

        Raises:
            Refused: If only the simulator has this game.
        """
        if self.game_type is None:
            raise Refused(f"no server has {self.title}; it is played only in the simulator")
        return self.game_type


MODES: dict[ModeName, Mode] = {
    DEATHMATCH: Mode(name=DEATHMATCH, title="deathmatch", game_type="BotDeathMatch"),
    TEAM: Mode(
        name=TEAM,
        title="team deathmatch",
        game_type="BotTeamGame",
        has_teams=True,
        weapon_stay=True,
        stock_limits=(60, 20),
    ),
    GATHER: Mode(
        name=GATHER,
        title="Defend and Gather",
        game_type=None,
        has_teams=True,
        roles={"collector": 4, "protector": 1},
        has_own_enemies=True,
        ends_early=True,
    ),
    CTF: Mode(
        name=CTF,
        title="capture the flag",
        game_type="BotCTFGame",
        has_teams=True,
        weapon_stay=True,
        has_flags=True,
        points="captures",
        map_prefix="CTF-",
        stock_limits=(100, 20),
    ),
}


class Role(IntEnum):
    """A player's role in Defend and Gather. Collectors and protectors are red, and patrollers and hunters are blue."""

    NONE = 0
    COLLECTOR = 1
    PROTECTOR = 2
    PATROLLER = 3
    HUNTER = 4


ROLES = {role.name.lower(): role for role in Role if role}


def mode_of(game_type: str) -> Mode:
    """Return the game that a server's game type stands for. An unknown game type is played as deathmatch."""
    for mode in MODES.values():
        if mode.game_type and game_type.lower().endswith(mode.game_type.lower()):
            return mode
    return MODES[DEATHMATCH]


def names_meant_by(map_name: str) -> list[str]:
    """Return the names, in lower case, that a user may mean by a map's name: itself, or it with a game's prefix."""
    prefixes = dict.fromkeys(["", *[mode.map_prefix for mode in MODES.values()]])
    return [(prefix + map_name).lower() for prefix in prefixes]


def roles_in_turn(copies: Mapping[str, int]) -> list[str]:
    """Return the roles of a team's seats, given how many players take each: every role once, and then the rest."""
    return [role for turn in range(max(copies.values())) for role, count in copies.items() if turn < count]


def leader(team_scores: Sequence[float]) -> int | None:
    """Return the team with the higher score, or None if the scores are equal."""
    red, blue = team_scores
    if red == blue:
        return None
    return RED if red > blue else BLUE
