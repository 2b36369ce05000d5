"""Line-ups, which say who takes which seat in a match of each game."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import cycle, islice

from gamebots_client.play.match import Seat
from gamebots_client.play.modes import BLUE, GATHER, MODES, RED, roles_in_turn
from gamebots_client.play.percepts import MAX_PLAYERS
from gamebots_sim.maps.loading import load_level
from gamebots_sim.modes.gather import enemy_seats
from neatbots.errors import BadInput
from neatbots.players.bot_files import Bot

# A line-up takes the bot, its opponent, the size of its team, the number of opponents and the map's name.
LineUp = Callable[[Bot, Bot, int, int, str], tuple[Seat, ...]]


def team_seats(bot: Bot, team: int, size: int) -> list[Seat]:
    """Return `size` seats for a team of copies of a bot.

    A bot with roles fills each role once, then adds the roles' remaining copies, and starts again if seats are left.
    """
    if not bot.members:
        return [bot.seat(team=team)] * size
    roles = roles_in_turn({member.role: member.copies for member in bot.members})
    return [bot.in_role(role).seat(name=role, team=team, role=role) for role in islice(cycle(roles), size)]


def one_against_all(bot: Bot, against: Bot, team_size: int, opponents: int, map_name: str) -> tuple[Seat, ...]:
    """Seat one bot against copies of its opponent, for deathmatch."""
    return (bot.seat(), *[against.seat()] * opponents)


def two_teams(bot: Bot, against: Bot, team_size: int, opponents: int, map_name: str) -> tuple[Seat, ...]:
    """Seat the bot as the red team and its opponent as the blue. Raise BadInput if that makes too many players."""
    players = team_size + opponents
    if players > MAX_PLAYERS:
        raise BadInput(f"teams of {team_size} and {opponents} make {players} players; the limit is {MAX_PLAYERS}")
    return (*team_seats(bot, RED, team_size), *team_seats(against, BLUE, opponents))


def with_colours_swapped(seats: Sequence[Seat]) -> tuple[Seat, ...]:
    """Return the seats, in the same order, with each on the other team."""
    return tuple(replace(seat, team=RED if seat.team == BLUE else BLUE) for seat in seats)


def gatherers_and_enemies(bot: Bot, against: Bot, team_size: int, opponents: int, map_name: str) -> tuple[Seat, ...]:
    """Seat the bot in every role of Defend and Gather, with the level's own enemies.

    The game fixes the sizes and the enemies, so those arguments are ignored. It has no native bots either, so their
    stand-in plays as an ordinary bot.
    """
    team = [
        bot.in_role(role).seat(name=role, team=RED, role=role, native=False)
        for role, copies in MODES[GATHER].roles.items()
        for _ in range(copies)
    ]
    return (*team, *enemy_seats(load_level(map_name)))


def numbered(seats: Sequence[Seat]) -> tuple[Seat, ...]:
    """Return the seats with unique names, by numbering those that share one."""
    copies = Counter(seat.name for seat in seats)
    numbers = Counter[str]()
    named = []
    for seat in seats:
        numbers[seat.name] += 1
        suffix = f" {numbers[seat.name]}" if copies[seat.name] > 1 else ""
        named.append(replace(seat, name=(seat.name or "bot") + suffix))
    return tuple(named)
