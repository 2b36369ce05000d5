"""The standard suite: fixed opponents in crowds and duels, on maps that training has seen and maps that it has not."""

from typing import NamedTuple

CROWD, DUEL, ALONE = 5, 1, 0


class Matchup(NamedTuple):
    """One row of the suite: an opponent, how many copies of it play, and the map."""

    against: str
    opponents: int
    map: str
    # True if the presets default, marathon and league never train against this opponent or on this map.
    held_out: bool = False


def _on_level(name: str, *, held_out: bool) -> list[Matchup]:
    sides = (("hunter", CROWD), ("native7", CROWD), ("hunter", ALONE))
    return [Matchup(against, opponents, name, held_out) for against, opponents in sides]


MATCHUPS = (
    *[Matchup(name, CROWD, "DM-Foundry") for name in ("hunter", "hunter7", "native7")],
    Matchup("reflex-champion", CROWD, "DM-Foundry", held_out=True),
    *[Matchup(name, DUEL, "DM-Cloister") for name in ("hunter7", "native7", "dodge-champion", "ut2-champion")],
    *[Matchup(name, DUEL, "DM-Cloister", held_out=True) for name in ("duel-champion", "reflex-champion")],
    *_on_level("DM-Caldera", held_out=True),
    *_on_level("DM-Generated-0", held_out=True),
)


def matchups_with(map_name: str | None) -> list[Matchup]:
    """Return the suite's rows, and after them those on the user's own level, if one is given."""
    own = _on_level(map_name, held_out=False) if map_name else []
    return [*MATCHUPS, *own]
