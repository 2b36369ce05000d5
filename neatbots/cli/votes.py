"""The commands `judge` and `votes`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

import neatbots
from neatbots.cli import options, reporting, terminal
from neatbots.cli.flags import given
from neatbots.cli.options import between
from neatbots.cli.pages import show_page


def judge(
    context: Context,
    bots: Annotated[
        list[str] | None, Argument(metavar="[BOT...]", help=f"{options.BOT_HELP}  [default: hunter]")
    ] = None,
    people: options.People = None,
    clips: Annotated[int, between(1, 200, "N", "In the round, at most.")] = 10,
    seconds: Annotated[float, between(2, 60, "S", "In a clip.")] = 8.0,
    against: Annotated[
        str | None,
        Option(metavar="BOT", help="The others in a bot's clip.  [default: those that the people met, or hunter]"),
    ] = None,
    map: options.Map = None,
    votes: options.Votes = options.VOTES,
    difficulty: options.Difficulty = None,
    limits: options.Limits = None,
    port: options.PagePort = 8080,
    no_browser: options.NoBrowser = False,
    plugins: options.Plugins = None,
) -> None:
    """Watch clips, and vote on which are bots and which are people.

    Without --people, it takes the recordings that fight --save left in this folder. Those are taken to be your
    own, so the round is practice, and its votes do not count.
    """
    page = neatbots.judge(**given(context))
    try:
        show_page(page, in_browser=not no_browser)
    finally:  # A finished round is shown even if its votes could not be saved.
        result = page.result
        if result.is_complete:
            with terminal.if_open():
                terminal.say(f"\n{result.right} of {result.clips} right.")
                if result.all_votes.votes:
                    terminal.say(f"With all the votes in {result.all_votes.files[0]}:\n")
                    _show_totals(result.all_votes)


def votes(
    context: Context,
    file: Annotated[Path, Argument(metavar="[FILE]")] = options.VOTES,
    more_files: Annotated[list[Path] | None, Argument(metavar="[MORE...]", help="Add these files' votes too.")] = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write every vote to this file too.")] = None,
    as_json: reporting.Json = False,
    table_file: reporting.TableFile = None,
) -> None:
    """Add up the votes of fight --blind and judge."""
    summary = neatbots.votes([file, *(more_files or [])])
    if csv:
        summary.save_csv(csv)
    output = reporting.Output(context, summary)
    output.finish()
    _show_totals(summary, output.table)


def _show_totals(summary: "neatbots.VoteSummary", table: Callable[..., None] = terminal.table) -> None:
    for rows, (who, share) in zip(summary.tables(), (("player", "called human"), ("judge", "right"))):
        table([who, "is", f"{share}, with 95% interval"], rows)
        terminal.say()
    for sentence in summary.notes:
        terminal.say(sentence)
