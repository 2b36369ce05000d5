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


def seat_bots(
    game: Game, bots: Sequence[Bot], map_name: str, count: int | None, allies: int | None
) -> tuple[Seat, ...]:
    """Return the seats of the bots that people play with and against.

    Args:
        game: The game. In Defend and Gather, one bot fills the whole team, and the level provides the enemies.
        bots: The bots. With two teams they are blue.
        map_name: The level, for a game that has enemies of its own.
        count: The number of copies of each bot. None means one, or a full team if a single bot plays a team game.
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
        usual_count = USUAL_TEAM_SIZE if len(bots) == 1 else 1
        blue = [seat for bot in bots for seat in team_seats(bot, BLUE, count or usual_count)]
        seats = team_seats(bots[0], RED, len(blue) - 1 if allies is None else allies) + blue
    else:
        seats = [bot.seat() for bot in bots for _ in range(count or 1)]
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
