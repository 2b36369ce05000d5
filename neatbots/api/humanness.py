"""Measures how often a classifier tells a bot from people."""

from pathlib import Path

from neatbots.api.arguments import (
    BotLike,
    FigureFormat,
    PathLike,
    PathList,
    Plugins,
    check_figures,
    check_parent,
    checked,
    optional_path,
    optional_text,
)
from neatbots.api.bots import Difficulty, LimitsLike, load_changed
from neatbots.api.results import Rows, StampedResult
from neatbots.estimates import Estimate
from neatbots.evaluation.humanness import STEPS, HumannessMeasure, measure
from neatbots.progress import progress_meter
from neatbots.recordings.humanness.classifier import tells_of
from neatbots.recordings.humanness.features import FIGHTING, MOVING
from neatbots.reports.run_report import humanness_sections, write_humanness
from neatbots.reports.section import save_charts
from neatbots.runs.stamps import stamp_call


class HumannessResult(HumannessMeasure, StampedResult):
    """The result of `humanness`: how easily a classifier tells a bot from people.

    Attributes:
        bot: The bot's name.
        map: The map on which the bot moved about alone.
        reference: A description of the people with whom the bot was compared.
        moving: The classifier's result on ten-second windows of movement: its `accuracy`, the `interval` of that, and
            the `tells` that give the bot away.
        fighting: The same for five-second windows of fighting, or None without recordings of people who fight.
        notes: Sentences on what limits these figures.
        floor: About the lowest accuracy that a bot can reach through GameBots, which allows only four orders a second.
        page: The HTML page of both sides' distributions, or None if `report` was not given.
        figures: The chart files that were saved.
        provenance: The version, settings and seeds that produced the result.
    """

    page: Path | None
    figures: list[Path]

    @property
    def accuracy(self) -> Estimate:
        """How often the classifier tells the bot's movement from people's. Lower is more human, and 0.5 is chance."""
        return Estimate(self.moving.accuracy, *self.moving.interval)

    @property
    def rows(self) -> Rows:
        """A row for each feature of moving and of fighting, with both sides' means. The most telling come first."""
        rows = []
        for activity, part, features in (("moving", self.moving, MOVING), ("fighting", self.fighting, FIGHTING)):
            if part:
                rows += [{"activity": activity, **tell._asdict()} for tell in tells_of(part.people, part.bot, features)]
        return rows

    def __repr__(self) -> str:
        return f"<HumannessResult of {self.bot} on {self.map}, with an accuracy of {self.accuracy.show()}>"


@checked
def humanness(
    bot: BotLike,
    *,
    people: PathList = (),
    map: PathLike | None = None,
    seed: int = 0,
    difficulty: Difficulty | None = None,
    limits: LimitsLike | None = None,
    report: PathLike | None = None,
    figures: PathLike | None = None,
    figure_format: FigureFormat | None = None,
    plugins: Plugins = (),
    progress: bool = True,
) -> HumannessResult:
    """Measure how often a classifier can tell a bot from people, and find what gives the bot away.

    The bot plays alone for 100 matches of two minutes, which are cut into windows of ten seconds. A random forest is
    trained from scratch to tell those from people's windows. If `people` includes recordings of fights, the bot also
    plays against Hunters, and its fighting is judged separately.

    Args:
        bot: The bot to measure: anything that `load_bot` accepts.
        people: Files or folders of people's traces or recordings to compare with. Left out, the statistics that ship
            with neatbots are used, which cover movement but not fighting.
        map: The map that the bot plays on: a built-in map's name, a map file, a blueprint, or the common stem of a
            level's exported files. None means the map that it was trained on, or else DM-Foundry.
        seed: The random seed of the matches, and of the choice of windows that the classifier is given.
        difficulty: How well the bot plays, from 0 for a beginner to 1 for full strength. At lower values it reacts
            later, sees less and aims worse. None leaves the bot as it is.
        limits: Human-like limits on reaction, view and aim, in place of the bot's own: "person", "none", or values such
            as `{"reaction": 0.3, "fov": 90}`. None keeps the bot's own.
        report: An HTML file to write, with the bot's and the people's distribution of each feature. None writes no
            page.
        figures: A folder in which to save the same charts as separate files. None saves no charts.
        figure_format: The file format of those charts: "pdf" or "svg". None means "pdf".
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.
        progress: Whether to show progress while the call runs.

    Returns:
        The classifier's accuracy with its 95% interval, and both sides' mean of each feature.

    Raises:
        BadInput: If the bot or a recording cannot be used, or there is too little play to learn from.
        MapError: If the map cannot be found or read.
    """
    provenance = stamp_call("humanness", locals(), [seed])
    check_figures(figures, figure_format)
    page = optional_path(report)
    check_parent(page)
    (player,) = load_changed([bot], difficulty, limits)
    with progress_meter("step", STEPS, progress) as meter:
        found = measure(player, [Path(one) for one in people], optional_text(map), seed, meter.advance)
    files = []
    if figures is not None:
        files = save_charts(humanness_sections(found), Path(figures), figure_format or "pdf", provenance)
    if page:
        write_humanness(found, page, provenance)
    return HumannessResult(**vars(found), page=page, figures=files, provenance=provenance)
