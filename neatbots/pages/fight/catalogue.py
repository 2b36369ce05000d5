"""What the lobby offers: the games, with their levels and opponents, and the difficulties.

A page chooses by position in these lists. So it can never name a file, and is never told where one is.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from neatbots.pages.fight.lineup import MOST_BOTS
from neatbots.players.bot_files import Bot
from neatbots.players.games import Game

Place = Annotated[int, Field(ge=0)]


class MatchChoice(BaseModel):
    """A match, as positions in the lists of a `Catalogue`."""

    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)

    game: Place
    level: Place
    opponents: Annotated[tuple[Place, ...], Field(min_length=1, max_length=MOST_BOTS)]
    count: Annotated[int, Field(ge=1, le=MOST_BOTS)]  # The number of opponents, which are copies of those in turn.
    difficulty: Place
    role: Place


class OfferedLevel(NamedTuple):
    """A level in the lobby."""

    name: str
    about: str
    source: str  # What `load_level` takes, which may be a path.
    picture: str = ""  # The name of its picture among the page's files, if it has one.


class OfferedBot(NamedTuple):
    """An opponent in the lobby."""

    bot: Bot
    about: str
    is_own: bool  # Whether it is the user's, and not one that comes with neatbots.


class OfferedDifficulty(NamedTuple):
    """A difficulty in the lobby."""

    name: str
    value: float | str | None  # As `fight` takes it.


@dataclass
class OfferedGame:
    """A game in the lobby, with all that can be chosen in it."""

    game: Game
    about: str
    levels: list[OfferedLevel]
    opponents: list[OfferedBot]
    most_opponents: int
    usual: MatchChoice = field(init=False)  # The match that is offered first.

    @property
    def roles(self) -> list[str]:
        """The roles that a person can take, or one empty name in a game without roles."""
        return list(self.game.roles) or [""]

    def as_data(self) -> dict[str, object]:
        """Return what a page is told of the game."""
        return {
            "title": self.game.title,
            "about": self.about,
            "hasRivalTeams": self.game.has_rival_teams,
            "hasOwnEnemies": self.game.has_own_enemies,
            "levels": [{"name": one.name, "about": one.about, "picture": one.picture} for one in self.levels],
            "opponents": [{"name": one.bot.name, "about": one.about, "isOwn": one.is_own} for one in self.opponents],
            "mostOpponents": self.most_opponents,
            "roles": self.roles,
            "usual": self.usual.model_dump(),
        }


@dataclass(frozen=True)
class Catalogue:
    """All that can be chosen in the lobby."""

    games: Sequence[OfferedGame]
    difficulties: Sequence[OfferedDifficulty]

    def offers(self, choice: MatchChoice) -> bool:
        """Return whether every part of a choice is on the lists."""
        if choice.game >= len(self.games):
            return False
        offered = self.games[choice.game]
        return (
            choice.level < len(offered.levels)
            and max(choice.opponents) < len(offered.opponents)
            and len(choice.opponents) <= choice.count <= offered.most_opponents
            and choice.difficulty < len(self.difficulties)
            and choice.role < len(offered.roles)
        )

    def as_data(self) -> dict[str, object]:
        """Return what a page is told."""
        return {"games": [one.as_data() for one in self.games], "difficulties": [one.name for one in self.difficulties]}
