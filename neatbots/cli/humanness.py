"""The command `humanness`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

from neatbots.cli import bot_options, options, reporting, terminal
from neatbots.errors import BadInput
from neatbots.plugins import load_plugins

if TYPE_CHECKING:
    pass

People = Annotated[
    list[Path] | None,
    Option(
        metavar="FOLDER", help="People's traces, or what fight --save or record wrote; a folder or a file. Repeatable."
    ),
]


def humanness(
    context: Context,
    bot: options.BotName,
    people: People = None,
    map_name: options.BotsMap = None,
    seed: options.Seed = 0,
    report: Annotated[
        Path | None,
        Option(metavar="FILE", help="The page of distributions.  [default: humanness.html; none with --json]"),
    ] = None,
    difficulty: bot_options.Difficulty = None,
    limits: bot_options.Limits = None,
    as_json: reporting.Json = False,
    plugins: options.Plugins = None,
    figures: options.Figures = None,
    figure_format: options.FigureFormat = "pdf",
) -> None:
    """Measure how often a classifier tells a bot from people. Says what gives it away."""
    load_plugins(plugins or [])
    from neatbots.evaluation.humanness import FLOOR, measure
    from neatbots.reports.charts.humanness import sentence_of, verdict_of
    from neatbots.reports.run_report import humanness_sections, write_humanness
    from neatbots.runs.bot_lookup import find_bot

    if figures is None:
        options.refuse_given(context, "is for the charts that --figures saves", "figure_format")
    if report and not report.parent.is_dir():
        raise BadInput(f"there is no folder {report.parent}")
    changes = bot_options.Adjustments(difficulty, limits)
    (player,) = changes.applied_to(find_bot(bot))
    found = measure(replace(player, name=changes.label(player.name)), people or [], map_name, seed)
    reporter = reporting.Reporter(context, [seed])
    reporter.finish(found.as_data())
    terminal.say(f"{found.bot}, alone on {found.map}, beside {found.reference}.")
    floor = f"\n50% is a guess. No bot that plays through GameBots can get much under the floor of {FLOOR:.0%}."
    for title, part, more in (("Moving, for ten", found.moving, floor), ("Fighting, for five", found.fighting, "")):
        if part:
            terminal.say(f"\n{title} seconds: {verdict_of(part)}{more}")
            terminal.say("What gives it away:" if part.tells else "No one habit gives it away.")
            for tell in part.tells:
                terminal.say(f"  {sentence_of(tell)}")
    if not people:
        terminal.say("\nThose people were not fighting, so this says nothing of how it fights; see --people.")
    if found.notes:
        terminal.say("\n" + "\n".join(found.notes))
    reporting.save_figures(humanness_sections(found), figures, figure_format, reporter.made_by)
    if report or not as_json:
        write_humanness(found, report := report or Path("humanness.html"), reporter.made_by)
        terminal.note(f"Wrote {report}, which has both sides' distributions.")
