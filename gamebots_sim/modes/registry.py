"""The list of games. A new one needs its traits in MODES, a module like `Rules`, and a line in the two below."""

from typing import Protocol

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.play.match import Result, Seat
from gamebots_client.play.modes import DEATHMATCH, GATHER, MODES, TEAM, ModeName
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.level import Level
from gamebots_sim.modes import deathmatch, gather, team


class Rules(Protocol):
    def begin(self, game: Record, level: Level) -> None:
        """Prepare a new game that has nobody in it."""

    def admit(self, game: Record, level: Level, pawn: Record, seat: Seat) -> None:
        """Give a player who has just been seated its side, and whatever else the game decides."""

    def standings(self, game: Record) -> list[int]:
        """The scores of those who compete: players or teams."""

    def conclude(self, game: Record, result: Result) -> Result:
        """Add the sides and the winner to a result."""


RULES: dict[ModeName, Rules] = {DEATHMATCH: deathmatch, TEAM: team, GATHER: gather}
_TEAM, _GATHER = list(MODES).index(TEAM), list(MODES).index(GATHER)


@inner
def apply_rules(game: Record, geometry: Geometry) -> None:
    """Do what the game adds to the end of each step."""
    if game.mode == _TEAM:
        team.count_kills(game)
    elif game.mode == _GATHER:
        gather.play(game, geometry)


def begin_game(game: Record, level: Level, mode: ModeName) -> Rules:
    if mode not in RULES:
        raise ValueError(f"there is no mode {mode!r}; the modes are {', '.join(MODES)}")
    game["mode"] = list(MODES).index(mode)
    RULES[mode].begin(game, level)
    return RULES[mode]
