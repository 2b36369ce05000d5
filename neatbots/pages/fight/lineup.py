"""Chooses the seats of the bots in `fight`, leaving room for a person."""

from collections.abc import Sequence

from gamebots_client.play.match import Seat
from gamebots_client.play.modes import BLUE, RED, USUAL_TEAM_SIZE
from gamebots_client.play.percepts import MAX_PLAYERS
from neatbots.errors import BadInput
from neatbots.players.bot_files import Bot
from neatbots.players.games import Game
from neatbots.players.lineups import numbered, team_seats

MOST_BOTS = MAX_PLAYERS - 1


def usual_copies(game: Game, bot_count: int) -> int:
    """Return how many copies of each bot play by default: one, or a full team if a single bot plays a team game."""
    return USUAL_TEAM_SIZE if game.has_teams and bot_count == 1 else 1


def shared_out(count: int, bot_count: int) -> list[int]:
    """Return how many copies of each bot make up `count` players, as evenly as possible."""
    return [len(range(place, count, bot_count)) for place in range(bot_count)]


def seat_bots(
    game: Game, bots: Sequence[Bot], map_name: str, copies: Sequence[int], allies: int | None
) -> tuple[Seat, ...]:
    """Return the seats of the bots that people play with and against.

    Args:
        game: The game. In Defend and Gather, one bot fills the whole team, and the level provides the enemies.
        bots: The bots. With two teams they are blue.
        map_name: The level, for a game that has enemies of its own.
        copies: The number of copies of each bot.
        allies: The number of copies of the first bot that join the people on red. None leaves red one short of blue.

    Raises:
        BadInput: There are too many bots to leave room for a person, or several were given for Defend and Gather.
    """
    if game.has_own_enemies:
        if len(bots) > 1:
            raise BadInput(
                f"in {game.title} one bot plays all your teammates, so give only one. "
                "To combine two bots into one team, use neatbots team"
            )
        seats = [*game.line_up(bots[0], bots[0], 0, 0, map_name)]
    elif game.has_teams:
        blue = [seat for bot, count in zip(bots, copies) for seat in team_seats(bot, BLUE, count)]
        seats = team_seats(bots[0], RED, len(blue) - 1 if allies is None else allies) + blue
    else:
        seats = [bot.seat() for bot, count in zip(bots, copies) for _ in range(count)]
    if len(seats) > MOST_BOTS:
        raise BadInput(f"that makes {len(seats)} bots; a match has room for {MOST_BOTS} and you")
    return numbered(seats)


def role_of_people(game: Game, chosen: str | None) -> str:
    """Return the role that people take over: the chosen one, or else the role with the fewest players.

    The result is empty for a game without roles.

    Raises:
        BadInput: The game does not have the chosen role.
    """
    if chosen is None:
        return min(game.roles, key=game.roles.__getitem__, default="")
    if chosen not in game.roles:
        raise BadInput(f"`role=` takes {' or '.join(game.roles)}, not {chosen!r}")
    return chosen
