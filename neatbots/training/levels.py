"""Keeps a run on the levels that it began on, wherever its matches are played from then on."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from gamebots_client.errors import Refused
from gamebots_client.net.address import is_mock
from gamebots_sim.errors import MapError
from neatbots.arenas.arena import Arena, open_arena
from neatbots.errors import BadInput
from neatbots.runs.config.schema import Config
from neatbots.runs.run_folder import RunFolder


def has_simulators_levels(config: Config) -> bool:
    """Return whether the configuration names no level, so that the simulator uses its usual and generated ones."""
    return config.map is None and not config.game.own_maps


def level_names(config: Config) -> list[str]:
    """Return the name of every level that a run trains on, for display."""
    if config.refinement.after == 0 and config.map is None:
        played = [name for batch in config.refinement.match_kinds().values() for name in batch.maps]
        return list(dict.fromkeys(Path(name).name for name in played))
    maps = [name for phase in config.phases() for name in phase.played_maps()]
    names = list(dict.fromkeys(Path(name or config.game.default_map).name for name in maps))
    if config.generated_levels and None in maps:
        names.append(f"{config.generated_levels} generated levels")
    return names


@contextmanager
def arena_for_run(
    folder: RunFolder,
    config: Config,
    servers: Sequence[str],
    workers: int | None,
    cluster: str | None,
    on_server_match: Callable[[], None],
) -> Iterator[Arena]:
    """Open the arena for a run. If the run has begun, raise BadInput unless the arena has all of its levels."""
    has_begun = bool(folder.generation_numbers())
    levels = config.maps()
    if has_begun and servers and has_simulators_levels(config):
        levels = [*[name or config.game.default_map for name in levels], *config.generated_maps()]
    # The mock server has only the levels that it is started with. The game has its own, which are checked below.
    maps = levels if all(map(is_mock, servers)) else config.maps()
    with _explaining_absence(folder, has_begun, MapError):
        arena = open_arena(
            servers,
            maps,
            workers,
            cluster=cluster,
            session=config.session,
            mode=config.mode,
            on_server_match=on_server_match,
        )
    with closing(arena):
        with _explaining_absence(folder, has_begun, MapError, Refused):
            for name in levels:
                arena.find_map(name)
        yield arena


@contextmanager
def _explaining_absence(folder: RunFolder, has_begun: bool, *kinds: type[Exception]) -> Iterator[None]:
    try:
        yield
    except kinds as error:
        if not has_begun:
            raise
        raise BadInput(
            f"{folder.path} keeps the levels that it began on, and one cannot be played here. Nothing was changed. Go "
            f"on where it was trained, or take it to another level with `start_from={folder.path}` `run=NEW` "
            f"`map=MAP`. The cause: {error}"
        ) from None
