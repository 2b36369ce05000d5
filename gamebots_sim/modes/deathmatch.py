"""Deathmatch, where everybody plays alone. It adds no rules, since every game keeps the players' own scores."""

from gamebots_client.kernels.records import Record
from gamebots_client.play.match import Result, Seat
from gamebots_sim.level import Level


def begin(game: Record, level: Level) -> None:
    """Do nothing, since a new match is already a deathmatch."""


def admit(game: Record, level: Level, pawn: Record, seat: Seat) -> None:
    """Do nothing, since deathmatch ignores a seat's team and role."""


def standings(game: Record) -> list[int]:
    """Return the scores of the players who are in the match."""
    pawns = game["pawns"][: game["pawn_count"]]
    return pawns["score"][pawns["present"]].tolist()


def conclude(game: Record, result: Result) -> Result:
    """Return the result unchanged, since deathmatch has no teams."""
    return result
