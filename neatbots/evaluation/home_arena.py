"""Opens the arena for an evaluation, on the level that was asked for or else on the bot's own."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from gamebots_client.errors import Refused
from gamebots_client.net.address import is_mock
from gamebots_client.play.guards import warn_once
from gamebots_client.play.modes import ModeName
from gamebots_sim.errors import MapError
from gamebots_sim.maps.loading import load_level
from neatbots.arenas.arena import Arena
from neatbots.errors import BadInput
from neatbots.players.bot_files import Bot
from neatbots.runs.home_map import home_map, home_map_name


@contextmanager
def arena_and_map(
    open_arena: Callable[[list[str | None]], Arena],
    servers: Sequence[str],
    bot: Bot,
    map_name: str | None,
    mode: ModeName,
) -> Iterator[tuple[Arena, str | None]]:
    """Open an arena, and yield it with the map to play on.

    Without `map_name`, that is the bot's own map. A real server that lacks the bot's map stays on its current one.
    """
    has_own_levels = not all(map(is_mock, servers))
    if map_name is None and not has_own_levels:
        map_name = home_map(bot, mode)
    with closing(open_arena([map_name])) as arena:
        if map_name is None and has_own_levels:
            map_name = _own_level_on_server(arena, bot, mode)
        yield arena, map_name


def _own_level_on_server(arena: Arena, bot: Bot, mode: ModeName) -> str | None:
    """Return the server's name for the bot's level, or None for the server's current one."""
    name = home_map_name(bot, mode)
    if name is None:
        return None
    if bot.run:
        with suppress(BadInput, MapError):  # A map file's name need not be that of the level in it.
            name = load_level(home_map(bot, mode) or name).name
    try:
        arena.find_map(name)
    except (Refused, MapError):
        warn_once(f"the server lacks {Path(name).name}, where {bot.name} was trained; it plays {arena.find_map(None)}")
        return None
    return name
