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
        list[str] | None,
        Argument(metavar="[BOT...]", help=f"The bots to be judged. {options.BOT_FORMS}  [default: hunter]"),
    ] = None,
    people: options.People = None,
    clips: Annotated[
        int, between(1, 200, "N", "The number of clips in the round, if the recordings are long enough.")
    ] = 10,
    seconds: Annotated[float, between(2, 60, "S", "The length of each clip, in seconds.")] = 8.0,
    against: Annotated[
        str | None,
        Option(
            metavar="BOT",
            help="The bot that plays everybody else in a bot's clip.  [default: the bots that the people met, or "
            "hunter]",
        ),
    ] = None,
    map: Annotated[
        str | None,
        Option(
            "--map",
            metavar="MAP",
            help="The map whose recordings are used, or on which the traces were made.  [default: the map with the "
            "most recorded play]",
        ),
    ] = None,
    votes: options.Votes = options.VOTES,
    difficulty: options.Difficulty = None,
    limits: options.Limits = None,
    port: options.PagePort = 8080,
    no_browser: options.NoBrowser = False,
    plugins: options.Plugins = None,
) -> None:
    """Watch clips, and vote on which show a bot.

    The command opens a blind test in the browser, in which each clip shows either a bot or a recorded person. Without
    --people, it uses the recordings that fight --save left in this folder. Those are assumed to be your own, so the
    round is practice and its votes do not count. After the last vote, the page shows the answers until Ctrl-C.
    """
    page = neatbots.judge(**given(context), on_end=_show_round)
    try:
        show_page(page, in_browser=not no_browser)
    except KeyboardInterrupt:
        if not page.result.is_complete:  # After the last vote, Ctrl-C is the usual way to end.
            raise


def _show_round(result: "neatbots.JudgeResult") -> None:
    with terminal.if_open():
        terminal.say(f"\n{result.right} of {result.clips} right.")
        if result.all_votes.votes:
            terminal.say(f"With all the votes in {result.all_votes.files[0]}:\n")
            _show_totals(result.all_votes)
        terminal.say("The page shows the answers until Ctrl-C.")


def votes(
    context: Context,
    file: Annotated[Path, Argument(metavar="[FILE]", help="The votes file to read.")] = options.VOTES,
    more_files: Annotated[
        list[Path] | None, Argument(metavar="[MORE...]", help="More votes files to add to the totals.")
    ] = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Save every vote in this CSV file too.")] = None,
    as_json: reporting.Json = False,
    table_file: reporting.TableFile = None,
) -> None:
    """Add up the votes of blind tests.

    The votes come from fight --blind and from judge. The command prints how often each player was called human, and how
    often each judge was right.
    """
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
