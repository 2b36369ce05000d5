"""The command `judge`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

import neatbots
from neatbots.cli import options, terminal
from neatbots.cli.flags import given
from neatbots.cli.pages import show_page
from neatbots.cli.votes import show_totals

People = Annotated[
    list[Path] | None,
    Option(
        metavar="FOLDER", help="People's traces, or what fight --save or record wrote; a folder or a file. Repeatable."
    ),
]


def judge(
    context: Context,
    bots: Annotated[
        list[str] | None, Argument(metavar="[BOT...]", help=f"{options.BOT_HELP}  [default: hunter]")
    ] = None,
    people: People = None,
    clips: Annotated[int, Option(min=1, max=200, metavar="N", help="In the round, at most.")] = 10,
    seconds: Annotated[float, Option(min=2, max=60, callback=options.a_number, metavar="S", help="In a clip.")] = 8.0,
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
    page = neatbots.judge(**given(context, "no_browser"))
    try:
        show_page(page, in_browser=not no_browser)
    finally:  # A finished round is shown even if its votes could not be saved.
        result = page.result
        if result.is_complete:
            with terminal.if_open():
                terminal.say(f"\n{result.right} of {result.clips} right.")
                if result.all_votes.votes:
                    terminal.say(f"With all the votes in {result.all_votes.files[0]}:\n")
                    show_totals(result.all_votes)
