"""Seats the bots of `fight`, so that the game has a place for a person."""

from collections.abc import Sequence

from gamebots_client.play.match import Seat
from gamebots_client.play.modes import BLUE, RED, USUAL_TEAM_SIZE
from gamebots_client.play.percepts import MAX_PLAYERS
from neatbots.errors import BadInput
from neatbots.players.bot_files import Bot
from neatbots.players.games import Game
from neatbots.players.lineups import numbered, team_seats

MOST_BOTS = MAX_PLAYERS - 1


def seat_bots(
    game: Game, bots: Sequence[Bot], map_name: str, count: int | None, allies: int | None
) -> tuple[Seat, ...]:
    """Seat `count` copies of each bot. With rival teams they are blue, and `allies` copies of the first are red."""
    if game.has_own_enemies:
        if len(bots) > 1:
            raise BadInput(f"in {game.title} one bot plays all your teammates; neatbots team joins two into one")
        seats = [*game.line_up(bots[0], bots[0], 0, 0, map_name)]
    elif game.has_teams:
        usual_count = USUAL_TEAM_SIZE if len(bots) == 1 else 1
        blue = [seat for bot in bots for seat in team_seats(bot, BLUE, count or usual_count)]
        seats = team_seats(bots[0], RED, len(blue) - 1 if allies is None else allies) + blue
    else:
        seats = [bot.seat() for bot in bots for _ in range(count or 1)]
    if len(seats) > MOST_BOTS:
        raise BadInput(f"that makes {len(seats)} bots; a match has room for {MOST_BOTS} and you")
    return numbered(seats)


def role_of_people(game: Game, chosen: str | None) -> str:
    """Return the role that people take over, if the game has roles. By default it has the fewest players."""
    if chosen is None:
        return min(game.roles, key=game.roles.__getitem__, default="")
    if chosen not in game.roles:
        raise BadInput(f"`role=` takes {' or '.join(game.roles)}, not {chosen!r}")
    return chosen
