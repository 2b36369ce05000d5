"""The command `compare`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option

import neatbots
from gamebots_client.play.modes import ModeName
from neatbots.cli import options, reporting, terminal
from neatbots.cli.flags import given, parse_yaml
from neatbots.cli.options import between
from neatbots.errors import BadInput
from neatbots.plurals import count_of

if TYPE_CHECKING:
    from neatbots.estimates import Contrast


def compare(
    context: Context,
    configs: Annotated[
        list[str] | None,
        Argument(
            metavar="[CONFIG...]",
            help="The presets or YAML files to compare. The first is the baseline.  [default: default]",
        ),
    ] = None,
    vary: Annotated[
        list[str] | None,
        Option(
            metavar="KEY=A,B,C",
            help="Sweep a configuration key over these values, such as population.size=30,60,120. Repeat it to train "
            "every combination.",
        ),
    ] = None,
    seeds: Annotated[
        int, between(1, 10_000, "N", "How many times each configuration is trained, with the seeds 0, 1, 2 and so on.")
    ] = 5,
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the runs, tables and learning curves.")] = Path(
        "runs", "compare"
    ),
    generations: options.Generations = None,
    against: options.Against = None,
    opponents: Annotated[
        int | None,
        between(1, 31, "N", "How many copies of the opponent play.  [default: 5, or with two teams as many as in one]"),
    ] = None,
    matches: Annotated[int, between(1, 100_000, "N", "How many evaluation matches each champion plays.")] = 30,
    seconds: options.Seconds = 300.0,
    map: options.Map = None,
    mode: Annotated[
        ModeName | None,
        Option(
            metavar="deathmatch|team|ctf",
            help="The game of every configuration. With no CONFIG, it also chooses the preset.  [default: each "
            "configuration's own]",
        ),
    ] = None,
    workers: Annotated[
        int | None, between(1, 1024, "N", "How many runs to train at the same time.  [default: one on each core]")
    ] = None,
    cluster: options.Cluster = None,
    settings: options.Settings = None,
    plugins: options.Plugins = None,
    as_json: reporting.Json = False,
    table_file: reporting.TableFile = None,
    figure_format: options.FigureFormat = "pdf",
) -> None:
    """Test whether training configurations differ.

    Each configuration is trained from several seeds, and every champion is evaluated. The command prints each
    configuration's results, tests them against the first one's, and draws the learning curves. Use --vary to sweep a
    setting. All the configurations must be for one game, which cannot be Defend and Gather.

    Repeat the command to resume it. More seeds or values add only their own runs.
    """
    result = neatbots.compare(**given(context, vary=parse_sweeps(vary or [])))
    output = reporting.Output(context, result)
    samples = count_of(seeds, "training seed")
    terminal.say(f"Champions against {result.opposition}. Means over {samples}, with 95% intervals.\n")
    baseline, first = next(iter(result.summaries.items()))
    figures = {"frag_ratio": "frag ratio", "score_ratio": "score ratio", "frags_per_death": "frags per death"}
    if first.win_rate:
        figures = {"win_rate": "win rate"} | figures
    rows = [
        [name, *[getattr(one, figure).show() for figure in figures], *_cells(one.contrast)]
        for name, one in result.summaries.items()
    ]
    output.table(["", *figures.values(), "difference", "p", "Hedges' g"], rows)
    tested = next(iter(figures.values()))
    terminal.say(f"\nDifferences are in {tested}, from {baseline}; p is by Welch's test, with Holm's correction.")
    if result.by_score:
        terminal.say("A native bot's frags are unknown, so the frag ratio here is the score ratio.")
    terminal.say(f"Every match is in {out / 'matches.csv'}, and this table in {out / 'summary.csv'}.")
    terminal.say(f"The learning curves are in {out / 'curves.csv'}, and drawn in:")
    for file in result.figures:
        terminal.say(f"  {file}")
    output.finish()


def parse_sweeps(texts: Iterable[str]) -> dict[str, Any]:
    """Parse each KEY=A,B,C of --vary. The values are a YAML list without its brackets, so one may itself be a list."""
    sweeps = {}
    for text in texts:
        key, _, listed = (part.strip() for part in text.partition("="))
        if not (key and listed):
            raise BadInput(f"--vary takes KEY=A,B,C, such as population.size=30,60,120, not {text!r}")
        if key in sweeps:
            raise BadInput("--vary is given one key twice; list all its values at once")
        sweeps[key] = parse_yaml(f"[{listed}]", f"--vary {key}")
    return sweeps


def _cells(contrast: "Contrast | None") -> list[str]:
    """Return the cells for the difference, the p-value and the effect size."""
    if contrast is None:
        return ["", "", ""]
    if contrast.p_value is None:
        return [f"{contrast.difference:+.2f}", "", ""]
    p_value = f"{contrast.p_value:.3f}".replace("0.000", "< 0.001")
    return [f"{contrast.difference:+.2f}", p_value, f"{contrast.effect_size:+.1f}"]
