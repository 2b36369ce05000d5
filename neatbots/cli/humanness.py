"""The command `humanness`."""

from pathlib import Path
from typing import Annotated

from typer import Context, Option

import neatbots
from neatbots.cli import options, reporting, terminal
from neatbots.cli.flags import given
from neatbots.plurals import count_of


def humanness(
    context: Context,
    bot: options.BotName,
    people: options.People = None,
    map: options.BotsMap = None,
    seed: options.Seed = 0,
    report: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="The HTML page to write, with the bot's and the people's distribution of each feature.  "
            "[default: humanness.html; none with --json]",
        ),
    ] = None,
    difficulty: options.Difficulty = None,
    limits: options.Limits = None,
    as_json: reporting.Json = False,
    plugins: options.Plugins = None,
    figures: options.Figures = None,
    figure_format: options.FigureFormat = "pdf",
) -> None:
    """Measure how easily a bot is told from people.

    A classifier is trained to tell the bot's movement from people's. The command prints its accuracy, where 50% is
    chance, and the habits that give the bot away. Without --people it uses the statistics that ship with neatbots,
    which cover movement but not fighting.
    """
    usual_report = None if as_json else "humanness.html"
    result = neatbots.humanness(**given(context, report=report or usual_report))
    reporting.Output(context, result).finish()
    terminal.say(f"{result.bot}, alone on {result.map}, compared with {result.reference}.")
    for title, part in (("Moving, for ten", result.moving), ("Fighting, for five", result.fighting)):
        if part is None:
            continue
        terminal.say(f"\n{title} seconds: {part.verdict()}")
        if part is result.moving:
            floor = f"the floor of {result.floor:.0%}"
            terminal.say(f"50% is chance. No bot that plays through GameBots can get much under {floor}.")
        terminal.say("What gives it away:" if part.tells else "No one habit gives it away.")
        for tell in part.tells:
            terminal.say(f"  {tell.sentence()}")
    if not people:
        terminal.say("\nThose people were not fighting, so this says nothing of how it fights; see --people.")
    if result.notes:
        terminal.say("\n" + "\n".join(result.notes))
    if result.figures:
        terminal.note(f"Wrote {count_of(len(result.figures), 'chart')} to {figures}.")
    if result.page:
        terminal.note(f"Wrote {result.page}, which has both sides' distributions.")
