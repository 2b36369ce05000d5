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
from neatbots.evaluation.fronts import Front, genome_as_bot, last_conditions, retest
from neatbots.players.bot_files import Bot, save_bot
from neatbots.progress import progress_meter
from neatbots.runs.bot_lookup import whole_run
from neatbots.runs.home_map import map_as_trained
from neatbots.runs.stamps import stamp_call

log = logging.getLogger(__name__)

USUAL_MATCHES = 10


class FrontResult(StampedResult):
    """A run's first and last Pareto fronts, whose indicators are normalised together.

    Attributes:
        first: The front of the first generation's parents.
        last: The front of the last generation's parents.
        objectives: The names of the fitness terms that are traded off.
    """

    first: Front
    last: Front
    objectives: list[str]

    @property
    def rows(self) -> Rows:
        """A row for each genome on the last front, with its `id` and its scores."""
        return self.last.rows

    def as_data(self) -> dict[str, Any]:
        """Return what `neatbots front` prints as JSON. Programs go through it as two fronts, so each has the stamp."""
        data = {}
        for key, one in (("first", self.first), ("last", self.last)):
            figures = {"generation": one.generation, **one.indicators._asdict()}
            data[key] = figures | {"front": one.rows, "provenance": self.provenance}
        return data

    def __repr__(self) -> str:
        return f"<FrontResult from {self.first} to {self.last}>"


class PickedGenome(StampedResult):
    """A genome of the last front, as a bot.

    Attributes:
        bot: The bot.
        file: Where it was saved.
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
    """Find a run's Pareto front, and how far it has moved. Its first and last parents are tested again.

    Args:
        run: The run's folder.
        matches: How many new matches each genome plays. The default is 10.
        seconds: The game seconds in each. The default is as in training.
        map: The level to play on, in place of the run's own.
        pick: The `id` of a genome on the last front, to save as a bot file. Nothing is then played.
        out: The file for that bot. The default is genome-ID.json in the run's folder.
        workers: The processes to use, or None for every core.
        servers: Play on these in place of the simulator: an `Address`, "HOST[:PORT]", the game's folder, or "mock".
        cluster: The address of a Dask scheduler to play on.
        record: A file in which to save the raw traffic with servers.
        plugins: Python files that define the run's parts.
        progress: Whether to show how far it has come.

    Returns:
        A `FrontResult`, or with `pick` a `PickedGenome`.

    Raises:
        BadInput: If the run has no generation of evolution or no such genome, or the bot's file exists.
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
    with (
        recording_traffic(record, servers=servers),
        closing(open_arena(servers, [config.map], workers, cluster=cluster)) as arena,
        progress_meter("front", 2, progress) as meter,
    ):
        level = Path(arena.find_map(config.map)).name
        played = f"{matches} new matches of {config.session.seconds:g} s on {level}"
        log.info("Each of the first and last parents plays %s.", played)
        first, last = retest(folder, config, arena, meter.advance)
    settled = {"matches": matches, "configuration": config.model_dump(mode="json")}
    provenance = stamp_call("front", arguments, [config.seed], **settled)
    return FrontResult(first=first, last=last, objectives=list(config.fitness), provenance=provenance)
