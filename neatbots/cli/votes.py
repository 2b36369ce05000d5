"""The command `votes`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

import neatbots
from neatbots.cli import options, reporting, terminal

if TYPE_CHECKING:
    from neatbots.api.votes import VoteSummary


def show_totals(summary: "VoteSummary", table: Callable[..., None] = terminal.table) -> None:
    for rows, (who, share) in zip(summary.tables(), (("player", "called human"), ("judge", "right"))):
        table([who, "is", f"{share}, with 95% interval"], rows)
        terminal.say()
    for sentence in summary.notes:
        terminal.say(sentence)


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
    output = reporting.Output(context, summary.provenance)
    output.finish(summary.as_data())
    show_totals(summary, output.table)
