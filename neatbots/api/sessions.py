"""Sets up a match in the simulator, for a program to step through."""

from collections.abc import Sequence

from pydantic import SkipValidation

from gamebots_client.play.match import EXTERNAL, Description, Match, Seat
from gamebots_client.play.modes import BLUE, RED, ModeName
from gamebots_client.play.percepts import MAX_PLAYERS
from gamebots_sim.maps.loading import load_level
from gamebots_sim.session import SimSession
from neatbots.api.arguments import BotLike, PathLike, Plugins, as_list, checked, refuse_given
from neatbots.api.game_options import Seconds, refuse_unsuited
from neatbots.arenas.simulator import playable_map
from neatbots.errors import BadInput
from neatbots.players.bot_files import Bot
from neatbots.players.composite import CompositePlayer
from neatbots.players.lineups import numbered, team_seats
from neatbots.players.match_settings import MatchSettings
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.home_map import home_map

Participant = BotLike | Description  # The one description that may be given is EXTERNAL.


@checked
def simulate(
    players: SkipValidation[Participant | Sequence[Participant] | Match],
    against: SkipValidation[Participant | Sequence[Participant] | None] = None,
    *,
    map: PathLike | None = None,
    seed: int | None = None,
    seconds: Seconds | None = None,
    mode: ModeName | None = None,
    plugins: Plugins = (),
) -> SimSession:
    """Set up a match in the simulator, to be played by the session's `step` or `advance`.

        session = neatbots.simulate(EXTERNAL, against=["hunter", MyBot], seconds=30)
        while not session.finished:
            percepts, rows = session.observe()
            orders = new_orders(3)
            orders["movement"][0] = Movement.FORWARD
            session.step(orders)

    Args:
        players: One player or a list. Each is a bot, or `gamebots_client.EXTERNAL` for a seat whose orders you give.
            Or a whole `Match`, for seats and conditions of your own, and then only `plugins` may be given too.
        against: More players, whose rows come next. In a team game they are blue and `players` are red, and a bot with
            roles takes a seat for each member. Defend and Gather has its own enemies, and one player for all roles.
        map: The default is the first player's own level, or the game's usual one.
        seed: The default is 0.
        seconds: The match's length in game seconds. The default is 300.
        mode: The game. The default is the first player's own.
        plugins: Python files that define bots or their parts.

    Returns:
        The session, before its first tick. Its arrays have a row for each seat.

    Raises:
        BadInput: If there is no such bot, or the players do not fit the game.
    """
    if isinstance(players, Match):
        refuse_given("is part of the Match", against=against, map=map, seed=seed, seconds=seconds, mode=mode)
        match = players
    else:
        own = _bots(players)
        if not own:
            raise BadInput("`players=` needs at least one player")
        settings = MatchSettings(seconds=seconds or MatchSettings.seconds, mode=mode or own[0].mode)
        refuse_unsuited(settings.mode, against=against)
        map_name = playable_map(str(map or home_map(own[0], settings.mode) or settings.game.default_map))
        seats = _seats(settings, own, _bots(() if against is None else against), map_name)
        match = settings.match(numbered(seats), map_name, seed or 0)
    if not 0 < len(match.seats) <= MAX_PLAYERS:
        raise BadInput(f"a match takes 1 to {MAX_PLAYERS} players, not {len(match.seats)}")
    return SimSession(load_level(match.map), [match], CompositePlayer)


def _bots(players: Participant | Sequence[Participant]) -> list[Bot]:
    return [Bot("external", EXTERNAL) if one is EXTERNAL else find_bot(one) for one in as_list(players)]


def _seats(settings: MatchSettings, own: list[Bot], others: list[Bot], map_name: str) -> Sequence[Seat]:
    if settings.game.has_own_enemies:
        if len(own) > 1:
            raise BadInput(f"in {settings.game.title} one player takes all the roles; for other seats, give a Match")
        return settings.line_up(own[0], own[0], map_name)
    if not settings.game.has_teams:
        return [bot.seat() for bot in own + others]
    seats = []
    for team, bots in ((RED, own), (BLUE, others)):
        for bot in bots:
            seats += team_seats(bot, team, sum(member.copies for member in bot.members) or 1)
    return seats
