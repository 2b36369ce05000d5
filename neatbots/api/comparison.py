"""Trains several configurations from several seeds, and tests whether they differ."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, SkipValidation

from neatbots.api.arguments import BotLike, FigureFormat, PathLike, Plugins, Settings, Workers, checked
from neatbots.api.game_options import USUAL_OPPONENT, Matches, Seconds
from neatbots.api.results import Rows, StampedResult
from neatbots.errors import BadInput
from neatbots.evaluation.comparison import ConfigSummary, plan_jobs, run_jobs, summarise
from neatbots.evaluation.sweeps import Sources, configurations_of
from neatbots.files.tables import write_csv
from neatbots.players.match_settings import MatchSettings
from neatbots.progress import progress_meter
from neatbots.reports.charts.curves import game_hours
from neatbots.reports.run_report import learning_sections
from neatbots.reports.section import save_charts
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.config.loading import settings_of
from neatbots.runs.run_folder import RunFolder
from neatbots.runs.stamps import stamp

MOST_SEEDS = 10_000


class ComparisonResult(StampedResult):
    """How the champions of each configuration did. The three tables are also CSV files in `folder`.

    Attributes:
        summaries: Each configuration's estimates over its seeds, by its name. The first is the baseline.
        matches: A row for each match that a champion played, as in matches.csv.
        curves: A row for each generation of each run, as in curves.csv.
        figures: The files in which the learning curves are drawn.
        runs: The folders of each configuration's runs, in the order of the seeds. Each is also its champion.
        folder: Where all of this is kept.
        by_score: Whether the opponents were native bots. Their frags are unknown, so frag ratios are score ratios.
    """

    summaries: dict[str, ConfigSummary]
    matches: Rows
    curves: Rows
    figures: list[Path]
    runs: dict[str, list[Path]]
    folder: Path
    by_score: bool

    @property
    def rows(self) -> Rows:
        """A row for each configuration, as in summary.csv."""
        return [summary.as_row() for summary in self.summaries.values()]

    def as_data(self) -> dict[str, Any]:
        """Return what `neatbots compare` prints as JSON."""
        rows = [summary.as_row() | {"per_seed": summary.per_seed} for summary in self.summaries.values()]
        return {"configurations": rows, "figures": [str(file) for file in self.figures]}

    def __repr__(self) -> str:
        ratios = "; ".join(f"{name}: {summary.frag_ratio.show()}" for name, summary in self.summaries.items())
        return f"<ComparisonResult with the frag ratios {ratios}>"


@checked
def compare(
    configs: SkipValidation[Sources] = (),
    *,
    vary: Mapping[str, SkipValidation[Iterable[object]]] | None = None,
    seeds: int | Sequence[int] = 5,
    out: PathLike = "runs/compare",
    preset: str | None = None,
    settings: Settings = (),
    generations: int | None = None,
    map: PathLike | None = None,
    against: BotLike = USUAL_OPPONENT,
    opponents: Annotated[int, Field(ge=1, le=31)] = 5,
    matches: Matches = 30,
    seconds: Seconds = 300.0,
    figure_format: FigureFormat = "pdf",
    workers: Workers | None = 1,
    cluster: str | None = None,
    plugins: Plugins = (),
    progress: bool = True,
) -> ComparisonResult:
    """Train each configuration from several seeds, evaluate every champion, and compare them with the first.

    The same call resumes: nothing that `out` already holds is trained or played again.

    Args:
        configs: Presets or YAML files. Or a dictionary that gives each a name, in which a value may also be settings,
            as in `{"small": {"population.size": 30}, "old": "reflex"}`. Such settings may have the key "preset".
        vary: Lists of values by their dotted keys, as in `{"population.size": [30, 60]}`. Each configuration is
            trained with every combination.
        seeds: How many training runs each configuration gets, from seed 0 up, or the seeds themselves.
        out: The folder for the runs, tables and figures.
        preset: The preset of each configuration that names none. The default is "default".
        settings: Values by their dotted keys, for all the configurations. A configuration's own settings come later.
        generations: The total that each run reaches.
        map: The level to train and evaluate on, in place of each configuration's own.
        against: The champions' opponent.
        opponents: How many of them.
        matches: How many matches each champion plays.
        seconds: The game seconds in each of those.
        figure_format: "pdf" or "svg", for the learning curves.
        workers: How many runs are trained at a time, or None for one on each core.
        cluster: The address of a Dask scheduler to play on.
        plugins: Python files that define sensors, motors, fitness terms, optimisers or bots.
        progress: Whether to show how far it has come.

    Returns:
        The summary, each match and the learning curves as tables, with the runs' folders and the figures' files.

    Raises:
        BadInput: If a configuration is wrong or is not for deathmatch, or `out` has its run with other settings.
    """
    if not (configs or vary):
        raise BadInput("give presets or files to compare, or a setting to sweep with `vary=`")
    folder = Path(out)
    seed_list = _seed_list(seeds)
    named = configurations_of(configs, vary or {}, settings, preset, generations=generations, map=map)
    match_settings = MatchSettings(opponents=opponents, matches=matches, seconds=seconds)
    jobs = plan_jobs(named, seed_list, folder, find_bot(against), match_settings, cluster)
    with progress_meter("run", len(jobs), progress) as meter:
        evaluations = run_jobs(jobs, workers, meter.advance)

    # The stamp has what the arguments came to, so that two ways of asking for one comparison write the same files.
    asked = {"against": against, "trial": asdict(match_settings), "configurations": settings_of(named)}
    provenance = stamp(asked, seed_list)
    match_rows = [
        {"configuration": job.name, "training_seed": job.config.seed, "match": number, **evaluation.measures_in(number)}
        for job, evaluation in zip(jobs, evaluations)
        for number in range(matches)
    ]
    runs = {name: [job.run for job in jobs if job.name == name] for name in named}
    stats = {name: [RunFolder(run).read_stats() for run in runs[name]] for name in named}
    curve_rows = [
        {"configuration": name, "training_seed": seed, "game_hours": hours, **row}
        for name in named
        for seed, run in zip(seed_list, stats[name])
        for hours, row in zip(game_hours(run), run)
    ]
    summaries = summarise(jobs, evaluations)
    write_csv(folder / "matches.csv", match_rows, provenance)
    write_csv(folder / "summary.csv", [summary.as_row() for summary in summaries], provenance)
    write_csv(folder / "curves.csv", curve_rows, provenance)
    return ComparisonResult(
        summaries={summary.name: summary for summary in summaries},
        matches=match_rows,
        curves=curve_rows,
        figures=save_charts(learning_sections(stats, jobs[0].config), folder, figure_format, provenance),
        runs=runs,
        folder=folder,
        by_score=evaluations[0].by_score,
        provenance=provenance,
    )


def _seed_list(seeds: int | Sequence[int]) -> list[int]:
    listed = range(min(seeds, MOST_SEEDS + 1)) if isinstance(seeds, int) else seeds
    if not 1 <= len(listed) <= MOST_SEEDS or min(listed) < 0 or len(set(listed)) < len(listed):
        raise BadInput(f"`seeds=` takes a count from 1 to {MOST_SEEDS:,}, or different seeds from 0 up, not {seeds!r}")
    return list(listed)
