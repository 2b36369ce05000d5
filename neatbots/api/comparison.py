"""Trains several configurations from several seeds, and tests whether they differ."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, SkipValidation

from gamebots_client.play.modes import ModeName
from neatbots.api.arguments import BotLike, FigureFormat, PathLike, Plugins, Settings, Workers, checked
from neatbots.api.game_options import Matches, Seconds, side_sizes
from neatbots.api.results import Rows, StampedResult
from neatbots.errors import BadInput
from neatbots.evaluation.comparison import ConfigSummary, plan_jobs, run_jobs, shared_game, summarise
from neatbots.evaluation.sweeps import Sources, configurations_of
from neatbots.files.tables import write_csv
from neatbots.players.games import GAMES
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
    """The result of `compare`: how the champions of each configuration did.

    The tables `rows`, `matches` and `curves` are also saved as CSV files in `folder`.

    Attributes:
        summaries: A `ConfigSummary` for each configuration, by its name, with means over the training seeds. The first
            is the baseline that the others are tested against.
        matches: A row for each match that a champion played, as in `matches.csv`.
        curves: A row for each generation of each run, as in `curves.csv`.
        figures: The files in which the learning curves are drawn.
        runs: Each configuration's run folders, in the order of the seeds. Pass one as a bot to use its champion.
        folder: The folder that holds the runs, tables and figures.
        opposition: A description of the champions' opponents, such as "5 x hunter".
        by_score: Whether the opponents were native bots. A server does not report their frags, so the frag ratios are
            then score ratios.
        provenance: The version, settings and seeds that produced the result.
    """

    summaries: dict[str, ConfigSummary]
    matches: Rows
    curves: Rows
    figures: list[Path]
    runs: dict[str, list[Path]]
    folder: Path
    opposition: str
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
        figures = "; ".join(
            f"{name}: {(one.win_rate or one.frag_ratio).show()}" for name, one in self.summaries.items()
        )
        has_teams = any(one.win_rate for one in self.summaries.values())
        return f"<ComparisonResult with the {'win rates' if has_teams else 'frag ratios'} {figures}>"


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
    mode: ModeName | None = None,
    against: BotLike | None = None,
    opponents: Annotated[int, Field(ge=1, le=31)] | None = None,
    matches: Matches = 30,
    seconds: Seconds = 300.0,
    figure_format: FigureFormat = "pdf",
    workers: Workers | None = 1,
    cluster: str | None = None,
    plugins: Plugins = (),
    progress: bool = True,
) -> ComparisonResult:
    """Train several configurations from several seeds each, and test whether their champions differ.

    Each training seed is one sample. Each configuration's main figure is tested against that of the first by Welch's
    test, with Holm's correction. That figure is the frag ratio, or the win rate in a game of two teams. All the
    configurations must be for one game, which cannot be Defend and Gather.

    Repeating the call resumes it: nothing that `out` already holds is trained or played again, so more seeds or values
    add only their own runs.

    Args:
        configs: The configurations to compare, as a list of presets or YAML files. A dictionary gives each a name, and
            its values may also be settings, as in `{"small": {"population.size": 30}, "old": "reflex"}`. Such settings
            may choose their preset with the key "preset". Leave this out to sweep `preset` alone.
        vary: Values to sweep, as lists by their dotted keys, such as `{"population.size": [30, 60]}`. Each
            configuration is trained with every combination, up to 200 configurations in all.
        seeds: How many times each configuration is trained, with the seeds 0, 1, 2 and so on, or a list of the seeds.
        out: The folder for the runs, tables and figures.
        preset: The preset for each configuration that does not name one. None means that of `mode`, or else "default".
        settings: Configuration values by their dotted keys, for all the configurations. A configuration's own settings
            override them.
        generations: The total number of generations that each run reaches. None keeps each configuration's own.
        map: The map to train and evaluate on: a built-in map's name, a map file, a blueprint, or the common stem of a
            level's exported files. None keeps each configuration's own.
        mode: The game of every configuration: "deathmatch", "team" for team deathmatch, or "ctf" for capture the flag.
            None keeps each configuration's own.
        against: The bot that the champions are evaluated against: anything that `load_bot` accepts. None means
            "hunter", or "ctf-script" in capture the flag.
        opponents: How many copies of `against` play in each evaluation match. None means 5, or with two teams as many
            as the first configuration's team has.
        matches: How many evaluation matches each champion plays.
        seconds: The length of each evaluation match, in game seconds.
        figure_format: The file format of the learning curves: "pdf" or "svg".
        workers: How many runs are trained at the same time, or None for one on each core. With more than one, a script
            must keep its own code under `if __name__ == "__main__":`.
        cluster: The address of a Dask scheduler, such as "tcp://HOST:8786", whose workers play the matches. None plays
            on this machine.
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.
        progress: Whether to show progress while the call runs.

    Returns:
        Tables of the summary, the matches and the learning curves, with the runs' folders and the figures' files.

    Raises:
        BadInput: If neither `configs` nor `vary` is given, a configuration is wrong or is for another game, or `out`
            holds a run of the same name with other settings.
        MapError: If the map cannot be found or read.
    """
    if not (configs or vary):
        raise BadInput("give presets or files to compare, or a setting to sweep with `vary=`")
    folder = Path(out)
    seed_list = _seed_list(seeds)
    preset = preset or (GAMES[mode].preset if mode else None)
    named = configurations_of(configs, vary or {}, settings, preset, generations=generations, map=map, mode=mode)
    game = shared_game(named)
    against = game.opponent if against is None else against
    team_size = next(iter(named.values())).team_size if game.has_teams else None
    sizes: dict[str, Any] = side_sizes(game.name, team_size, opponents)
    match_settings = MatchSettings(matches=matches, seconds=seconds, mode=game.name, **sizes)
    jobs = plan_jobs(named, seed_list, folder, find_bot(against), match_settings, cluster)
    with progress_meter("run", len(jobs), progress) as meter:
        evaluations = run_jobs(jobs, workers, meter.advance)

    # Stamp the resolved settings, so that two ways of asking for the same comparison write the same files.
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
        opposition=f"{match_settings.opponents} x {jobs[0].against.name}",
        by_score=evaluations[0].by_score,
        provenance=provenance,
    )


def _seed_list(seeds: int | Sequence[int]) -> list[int]:
    listed = range(min(seeds, MOST_SEEDS + 1)) if isinstance(seeds, int) else seeds
    if not 1 <= len(listed) <= MOST_SEEDS or min(listed) < 0 or len(set(listed)) < len(listed):
        raise BadInput(f"`seeds=` takes a count from 1 to {MOST_SEEDS:,}, or different seeds from 0 up, not {seeds!r}")
    return list(listed)
