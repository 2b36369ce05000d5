"""Shows a run's Pareto front, and saves a genome of it as a bot."""

import logging
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any, overload

from pydantic import Field

from neatbots.api.arguments import (
    PathLike,
    Plugins,
    Workers,
    checked,
    optional_text,
    refuse_given,
    refuse_to_overwrite,
)
from neatbots.api.game_options import Seconds
from neatbots.api.results import Rows, StampedResult
from neatbots.api.server_options import ServerList, recording_traffic
from neatbots.arenas.arena import open_arena
from neatbots.arenas.durations import Workload, announce
from neatbots.evaluation.fronts import Front, genome_as_bot, last_conditions, retest
from neatbots.players.bot_files import Bot, save_bot
from neatbots.plurals import count_of
from neatbots.progress import progress_meter
from neatbots.runs.bot_lookup import whole_run
from neatbots.runs.home_map import map_as_trained
from neatbots.runs.stamps import stamp_call
from neatbots.training.on_server import one_generation

log = logging.getLogger(__name__)

USUAL_MATCHES = 10


class FrontResult(StampedResult):
    """The result of `front`: a run's Pareto fronts at its start and at its end.

    The two fronts' indicators, such as their hypervolumes, are normalised together so that they can be compared.

    Attributes:
        first: The front of the first generation's parents, with its `generation`, `genomes` and `indicators`.
        last: The front of the last generation's parents, in the same form.
        objectives: The names of the fitness terms that are traded off against each other.
        provenance: The version, settings and seeds that produced the result.
    """

    first: Front
    last: Front
    objectives: list[str]

    @property
    def rows(self) -> Rows:
        """A row for each genome on the last front, with its `id` and its scores."""
        return self.last.rows

    def as_data(self) -> dict[str, Any]:
        """Return what `neatbots front` prints as JSON.

        Programs loop over its values as two fronts, so the provenance is inside each front, and not a third key.
        """
        data = {}
        for key, one in (("first", self.first), ("last", self.last)):
            figures = {"generation": one.generation, **one.indicators._asdict()}
            data[key] = figures | {"front": one.rows, "provenance": self.provenance}
        return data

    def __repr__(self) -> str:
        return f"<FrontResult from {self.first} to {self.last}>"


class PickedGenome(StampedResult):
    """The result of `front` with `pick`: one genome, saved as a bot.

    Attributes:
        bot: The bot that plays by the genome.
        file: The bot file that was written.
        provenance: The version, settings and seeds that produced the result.
    """

    bot: Bot
    file: Path

    def as_data(self) -> dict[str, Any]:
        """Return what `neatbots front` prints as JSON for a genome that was picked."""
        return {"bot": str(self.file)}

    def __repr__(self) -> str:
        return f"<PickedGenome in {self.file}>"


@overload
def front(
    run: PathLike,
    *,
    matches: Annotated[int, Field(ge=1, le=1000)] | None = None,
    seconds: Seconds | None = None,
    map: PathLike | None = None,
    pick: None = None,
    out: PathLike | None = None,
    workers: Workers | None = 1,
    servers: ServerList = (),
    cluster: str | None = None,
    record: PathLike | None = None,
    plugins: Plugins = (),
    progress: bool = True,
) -> FrontResult: ...
@overload
def front(run: PathLike, *, pick: int, **options: object) -> PickedGenome: ...
@checked  # type: ignore[misc]  # The second overload does not repeat the options.
def front(
    run: PathLike,
    *,
    matches: Annotated[int, Field(ge=1, le=1000)] | None = None,
    seconds: Seconds | None = None,
    map: PathLike | None = None,
    pick: int | None = None,
    out: PathLike | None = None,
    workers: Workers | None = 1,
    servers: ServerList = (),
    cluster: str | None = None,
    record: PathLike | None = None,
    plugins: Plugins = (),
    progress: bool = True,
) -> FrontResult | PickedGenome:
    """Find a run's Pareto front, and measure how far it has moved since the first generation.

    The Pareto front is the set of genomes that no other genome beats on every fitness term at once. The parents of the
    first and of the last evolved generation play new matches under the same conditions, so their fronts can be
    compared.

    Args:
        run: The run's folder.
        matches: How many new matches each genome plays. None means 10.
        seconds: The length of each match, in game seconds. None means the same as in training.
        map: The map to play on: a built-in map's name, a map file, a blueprint, or the common stem of a level's
            exported files. None means the run's own.
        pick: The `id` of a genome on the last front, to save as a bot file. No matches are then played. None tests the
            fronts.
        out: The bot file that `pick` writes. None means `genome-ID.json` in the run's folder.
        workers: The number of processes that play matches, or None for one on each core. With more than one, a script
            must keep its own code under `if __name__ == "__main__":`.
        servers: One or more GameBots2004 servers to play on, in place of the simulator. Each is an `Address`,
            "HOST[:PORT]", the game's folder (a server is started there), or "mock" for a mock server.
        cluster: The address of a Dask scheduler, such as "tcp://HOST:8786", whose workers play the matches. None plays
            on this machine.
        record: A file in which to save the raw traffic with `servers`, without the password. None saves nothing.
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.
        progress: Whether to show progress while the call runs.

    Returns:
        A `FrontResult`, or with `pick` a `PickedGenome`.

    Raises:
        BadInput: If the run has no evolved generation or no such genome, the bot file already exists, or `pick` is
            combined with an argument for playing matches.
        MapError: If the map cannot be found or read.
        GameBotsError: If a server cannot be reached, or refuses the connection.
    """
    arguments = dict(locals())
    if pick is None:
        refuse_given("is for the genome that `pick=` names", out=out)
    else:
        reason = "is for testing the front, and `pick=` plays nothing"
        refuse_given(reason, matches=matches, seconds=seconds, map=map, cluster=cluster, record=record)
        refuse_given(reason, servers=servers or None)
    folder = whole_run(Path(run), "front")
    matches = matches or USUAL_MATCHES
    config = last_conditions(folder, optional_text(map), matches, seconds)

    if pick is not None:
        file = Path(out or folder.path / f"genome-{pick}.json")
        bot = genome_as_bot(folder, config, pick, file.stem)
        refuse_to_overwrite(file)
        save_bot(file, bot)
        return PickedGenome(bot=bot, file=file, provenance=stamp_call("front", arguments, [config.seed]))

    if config.map and not map and not servers:
        config = config.model_copy(update={"map": map_as_trained(folder.path, config.map)})
    # Each of the two sets of parents plays as a generation would.
    workload = Workload().plus(one_generation(config, len(servers)), 2) if servers else Workload()
    announce(servers, workload)
    with (
        recording_traffic(record, servers=servers),
        progress_meter("match" if servers else "front", workload.matches or 2, progress) as meter,
        closing(
            open_arena(servers, [config.map], workers, cluster=cluster, mode=config.mode, on_server_match=meter.advance)
        ) as arena,
    ):
        level = Path(arena.find_map(config.map)).name
        played = f"{count_of(matches, 'new match')} of {config.session.seconds:g} s on {level}"
        log.info("Each of the first and last parents plays %s.", played)
        first, last = retest(folder, config, arena, (lambda: None) if servers else meter.advance)
    settled = {"matches": matches, "configuration": config.model_dump(mode="json")}
    provenance = stamp_call("front", arguments, [config.seed], **settled)
    return FrontResult(first=first, last=last, objectives=list(config.fitness), provenance=provenance)
