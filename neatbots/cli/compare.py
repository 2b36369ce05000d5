"""The command `compare`."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from gamebots_client.play.modes import DEATHMATCH
from neatbots.cli import options, reporting, terminal
from neatbots.cli.train import configure
from neatbots.errors import BadInput
from neatbots.plugins import digest_of, load_plugins
from neatbots.progress import progress_meter

if TYPE_CHECKING:
    from neatbots.files.tables import Stamp
    from neatbots.runs.config.schema import Config


def compare(
    context: Context,
    configs: Annotated[
        list[str] | None,
        Argument(metavar="[CONFIG...]", help="Presets or YAML files. The first is the baseline.  [default: default]"),
    ] = None,
    vary: Annotated[
        list[str] | None, Option(metavar="KEY=A,B,C", help="Sweep a key of --set. Several give every combination.")
    ] = None,
    seeds: Annotated[int, Option(min=1, max=10_000, metavar="N", help="Training runs of each.")] = 5,
    out: Annotated[Path, Option(metavar="DIR", help="For the runs, tables and curves.")] = Path("runs", "compare"),
    generations: options.Generations = None,
    against: options.Against = "hunter",
    opponents: options.Opponents = 5,
    matches: Annotated[int, Option(min=1, max=100_000, metavar="N", help="That each champion plays.")] = 30,
    seconds: options.Seconds = 300.0,
    map_name: options.Map = None,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    settings: options.Settings = None,
    plugins: options.Plugins = None,
    as_json: reporting.Json = False,
    table_file: reporting.TableFile = None,
    figure_format: options.FigureFormat = "pdf",
) -> None:
    """Sweep settings, or test whether configurations differ.

    It trains each from several seeds, and draws their learning curves. The same command resumes.
    """
    if not (configs or vary):
        raise BadInput("give presets or files to compare, or a setting to sweep, as in --vary population.size=30,60")
    load_plugins(plugins or [])
    from neatbots.evaluation import comparison
    from neatbots.players.match_settings import MatchSettings
    from neatbots.runs.bot_lookup import find_bot

    flags = {key: value for key, value in (("generations", generations), ("map", map_name)) if value is not None}
    named = _configurations(configs or ["default"], vary or [], settings or [], flags)
    trial = MatchSettings(map=None, opponents=opponents, matches=matches, seconds=seconds)
    with progress_meter("run", len(named) * seeds) as meter:
        summaries = comparison.compare(named, range(seeds), out, against, trial, workers, meter.advance, cluster)
    reporter = reporting.Reporter(context)
    reporter.made_by = comparison.stamp_of(named, range(seeds), against, trial)

    def shown(value: float | None, form: str) -> str:
        return "" if value is None else re.sub(r"^0\.000$", "< 0.001", format(value, form))

    terminal.say(f"Champions against {opponents} x {against}. Means over {seeds} training seeds, with 95% intervals.\n")
    reporter.table(
        ["", "frag ratio", "score ratio", "frags per death", "difference", "p", "Hedges' g"],
        [
            [
                one.name,
                one.frag_ratio.show(),
                one.score_ratio.show() if one.score_ratio else "",
                one.frags_per_death.show(),
                *map(shown, one.contrast or [None] * 3, ("+.2f", ".3f", "+.1f")),
            ]
            for one in summaries
        ],
    )
    terminal.say(
        f"\nDifferences are in frag ratio, from {summaries[0].name}; p is by Welch's test, with Holm's correction."
    )
    if find_bot(against).seat().native:
        terminal.say("A native bot's frags are unknown, so the frag ratio here is the score ratio.")
    figures = _save_curves(named, seeds, out, figure_format, reporter.made_by)
    terminal.say(f"Every match is in {out / 'matches.csv'}, and this table in {out / 'summary.csv'}.")
    terminal.say(f"The learning curves are in {out / 'curves.csv'}, and drawn in:")
    terminal.say("\n".join(f"  {file}" for file in figures))
    rows = [one.as_row() | {"per_seed": one.per_seed} for one in summaries]
    reporter.finish({"configurations": rows, "figures": [*map(str, figures)]})


def _configurations(
    sources: Sequence[str], sweeps: Sequence[str], settings: Sequence[str], flags: Mapping[str, object]
) -> dict[str, "Config"]:
    from neatbots.evaluation.sweeps import combinations_of
    from neatbots.runs.config.loading import preset_names

    named, combinations = {}, combinations_of(sweeps, len(sources))
    if fixed := flags.keys() & combinations[0].keys():
        raise BadInput(f"--{min(fixed)} gives one value, and --vary gives it several; leave one out")
    set_keys = {setting.partition("=")[0].strip() for setting in settings}
    if "seed" in set_keys:
        raise BadInput("compare gives each configuration its own seeds, so use --seeds N in place of --set seed")
    # A key that ends in + adds to a list, so that --set and --vary can both take effect.
    if both := {key for key in set_keys & combinations[0].keys() if not key.endswith("+")}:
        raise BadInput(f"--set gives {min(both)} one value, and --vary gives it several; leave one out")
    for source in sources:
        is_file = source not in preset_names() and (Path(source).suffix != "" or Path(source).exists())
        file, preset = (Path(source), None) if is_file else (None, source)
        for values in combinations:
            stem = [re.sub(r"[^\w.-]", "_", Path(source).stem)] * (
                source != "default" or len(sources) > 1 or not values
            )
            name = ", ".join(stem + [_label(key, value, combinations) for key, value in values.items()])
            if name in named:
                raise BadInput(f"two configurations are called {name!r}; rename one")
            named[name] = configure(file, preset, [*settings], **values, **flags)
            if named[name].mode != DEATHMATCH:
                raise BadInput(f"compare measures deathmatch, and {name} has another mode; train it, and run eval")
    return named


def _label(key: str, value: object, combinations: Sequence[Mapping[str, object]]) -> str:
    """Name one value of a sweep. A path goes by its last part, with a mark if another in the sweep ends the same."""
    from neatbots.evaluation.sweeps import label_of
    from neatbots.files.path_names import without_paths

    def shortened(one: object) -> str:
        return label_of(without_paths(one, tuple(key.split("."))))

    label = f"{key}={shortened(value)}"
    if any(other[key] != value and shortened(other[key]) == shortened(value) for other in combinations):
        label += f" #{digest_of(label_of(value).encode(errors='replace'))[:6]}"
    return label


def _save_curves(configs: Mapping[str, "Config"], seeds: int, out: Path, form: str, made_by: "Stamp") -> list[Path]:
    from neatbots.evaluation.comparison import run_folder
    from neatbots.files.tables import write_csv
    from neatbots.reports.charts.curves import game_hours
    from neatbots.reports.run_report import learning_sections
    from neatbots.reports.section import save_charts
    from neatbots.runs.run_folder import RunFolder

    groups = {name: [RunFolder(run_folder(out, name, seed)).read_stats() for seed in range(seeds)] for name in configs}
    rows = (
        {"configuration": name, "training_seed": seed, "game_hours": hours} | row
        for name, runs in groups.items()
        for seed, run in enumerate(runs)
        for hours, row in zip(game_hours(run), run)
    )
    write_csv(out / "curves.csv", rows, made_by)
    return save_charts(learning_sections(groups, next(iter(configs.values()))), out, form, made_by)
