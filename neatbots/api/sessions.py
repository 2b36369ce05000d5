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

Participant = BotLike | Description  # EXTERNAL is the only description that a user may give.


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
    """Set up a match in the simulator, for your program to play tick by tick or all at once.

    Call the session's `step` to play one tick with your own orders, or its `advance` to let the bots play on.

    ```python
    session = neatbots.simulate(EXTERNAL, against=["hunter", MyBot], seconds=30)
    while not session.finished:
        percepts, rows = session.observe()
        orders = new_orders(3)
        orders["movement"][0] = Movement.FORWARD
        session.step(orders)
    ```

    Args:
        players: One player or a list. Each is a bot (anything that `load_bot` accepts), or `gamebots_client.EXTERNAL`
            for a seat whose orders you give. This may instead be a whole `Match`, with seats and conditions of your
            own, and then the only other argument allowed is `plugins`.
        against: More players, in the same forms, whose rows follow those of `players`. None adds nobody. In team
            deathmatch `players` are red and these are blue, and a bot with roles takes a seat for each member. Defend
            and Gather has its own enemies, so it takes no `against`, and one player fills all its roles.
        map: The map to play on: a built-in map's name, a map file, a blueprint, or the common stem of a level's
            exported files. None means the map that the first player was trained on, or else the game's default map.
        seed: The random seed of the match. The same seed and orders give the same match. None means 0.
        seconds: The length of the match, in game seconds. None means 300.
        mode: The game: "deathmatch", "team" for team deathmatch, "ctf" for capture the flag, or "gather" for Defend and
            Gather. None means the game that the first player was trained for.
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.

    Returns:
        The session, before its first tick. Its arrays have a row for each seat.

    Raises:
        BadInput: If a bot cannot be loaded, or the players do not fit the game.
        MapError: If the map cannot be found or read.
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
