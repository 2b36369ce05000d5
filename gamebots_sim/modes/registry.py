"""The list of games, and the interface that the module of each game implements.

A new game needs its traits in `gamebots_client.play.modes.MODES`, a module with the functions of `Rules`, an entry in
RULES, and a branch in `apply_rules` if it acts in each step.
"""

from typing import Protocol

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.play.match import Result, Seat
from gamebots_client.play.modes import CTF, DEATHMATCH, GATHER, MODES, TEAM, ModeName
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.level import Level
from gamebots_sim.modes import ctf, deathmatch, gather, team


class Rules(Protocol):
    """The functions that a game's module provides."""

    def begin(self, game: Record, level: Level) -> None:
        """Prepare a new match that has nobody in it yet."""

    def admit(self, game: Record, level: Level, pawn: Record, seat: Seat) -> None:
        """Give a player who has just been seated its team, and whatever else the game decides."""

    def standings(self, game: Record) -> list[int]:
        """Return the scores of those who compete, which are the players or the teams."""

    def conclude(self, game: Record, result: Result) -> Result:
        """Return the result with the teams and the winner added."""


RULES: dict[ModeName, Rules] = {DEATHMATCH: deathmatch, TEAM: team, GATHER: gather, CTF: ctf}
_TEAM, _GATHER, _CTF = (list(MODES).index(mode) for mode in (TEAM, GATHER, CTF))


@inner
def apply_rules(game: Record, geometry: Geometry, seconds: float) -> None:
    """Apply the rules that the match's game adds to the end of each step, which has lasted `seconds`."""
    if game.mode == _TEAM:
        team.count_kills(game)
    elif game.mode == _GATHER:
        gather.play(game, geometry)
    elif game.mode == _CTF:
        ctf.play(game, geometry, seconds)


def begin_game(game: Record, level: Level, mode: ModeName) -> Rules:
    """Make a new match one of this game, and return that game's rules.

    Raises:
        ValueError: There is no such game.
        MapError: The level does not suit the game.
    """
    if mode not in RULES:
        raise ValueError(f"there is no mode {mode!r}; the modes are {', '.join(MODES)}")
    game["mode"] = list(MODES).index(mode)
    RULES[mode].begin(game, level)
    return RULES[mode]
