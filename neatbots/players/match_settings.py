"""The settings of a series of matches, and the one place where bots are put into a `Match`."""

from collections.abc import Sequence
from dataclasses import dataclass

from gamebots_client.play.match import Conditions, Match, Seat
from gamebots_client.play.modes import DEATHMATCH, USUAL_TEAM_SIZE, ModeName
from neatbots.players.bot_files import Bot
from neatbots.players.games import GAMES, Game
from neatbots.players.lineups import with_colours_swapped


@dataclass(frozen=True, kw_only=True)
class MatchSettings:
    """How many matches are played, where, for how long and among how many."""

    map: str | None = None
    opponents: int = 5
    matches: int = 30
    seconds: float = 300.0
    seed: int = 0
    order_delay: float = 0.0
    mode: ModeName = DEATHMATCH
    team_size: int = USUAL_TEAM_SIZE  # With rival teams, the size of the bot's team. The other has `opponents`.
    friendly_fire: float = 0.0

    @property
    def game(self) -> Game:
        """The game that `mode` names."""
        return GAMES[self.mode]

    def maps(self) -> list[str | None]:
        """Return the maps that the matches take in turn."""
        return self.game.maps(self.map)

    def line_up(self, bot: Bot, against: Bot, map_name: str) -> tuple[Seat, ...]:
        """Seat a bot and its opponents as the game does. The bot's seats come first."""
        return self.game.line_up(bot, against, self.team_size, self.opponents, map_name)

    def in_turn(self, seats: Sequence[Seat], number: int) -> tuple[Seat, ...]:
        """Return the seats for the match with this number in a series. In some games, every other one swaps colours."""
        return with_colours_swapped(seats) if self.game.swaps_colours and number % 2 else tuple(seats)

    def match(
        self,
        seats: Sequence[Seat],
        map_name: str,
        seed: int,
        conditions: Conditions | None = None,
        *,
        cut_short: bool = False,
    ) -> Match:
        """Make one match. Unless `conditions` are given, they are those of the game as it is shipped."""
        usual = Conditions(
            order_delay=self.order_delay, weapon_stay=self.game.weapon_stay, friendly_fire=self.friendly_fire
        )
        return Match(map_name, seed, self.seconds, tuple(seats), conditions or usual, self.mode, cut_short)
