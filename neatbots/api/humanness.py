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
    """How well a bot can be told from people. It has the attributes of a `HumannessMeasure`, and these.

    Attributes:
        page: The page of both sides' distributions, if one was written.
        figures: The files of the charts that were saved.
    """

    page: Path | None
    figures: list[Path]

    @property
    def accuracy(self) -> Estimate:
        """How often its movement is told from people's. One half is a guess, and lower is more like a person."""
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
    """Measure how often a fresh classifier tells a bot from people, and find what gives it away.

    Args:
        bot: The bot to measure: anything that `load_bot` takes.
        people: Files or folders of people's traces or recordings. The default is the shipped statistics, which have
            no fighting.
        map: The level on which the bot plays. The default is its own.
        seed: Picks the matches, and the windows that the classifier is given.
        difficulty: From 0 for a beginner to 1 for the bot as it is.
        limits: "person", "none", or values such as `{"reaction": 0.3}`, in place of the bot's own.
        report: An HTML file to write, with both sides' distributions of each feature.
        figures: A folder in which to save the same charts, for a paper.
        figure_format: "pdf", which is the default, or "svg".
        plugins: Python files that define the bot or its parts.
        progress: Whether to show how far it has come.

    Returns:
        The classifier's accuracy with its interval, and both sides' means of each feature.

    Raises:
        BadInput: If the bot or a recording cannot be used, or there is too little play to learn from.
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
