"""Deathmatch: everybody is on their own. Its scores are the players' own, which every game keeps."""

from gamebots_client.kernels.records import Record
from gamebots_client.play.match import Result, Seat
from gamebots_sim.level import Level


def begin(game: Record, level: Level) -> None:
    """A new game is already a deathmatch."""


def admit(game: Record, level: Level, pawn: Record, seat: Seat) -> None:
    """A seat's team and role are ignored."""


def standings(game: Record) -> list[int]:
    pawns = game["pawns"][: game["pawn_count"]]
    return pawns["score"][pawns["present"]].tolist()


def conclude(game: Record, result: Result) -> Result:
    return result
