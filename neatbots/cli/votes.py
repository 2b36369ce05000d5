"""The command `votes`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from neatbots.cli import options, reporting, terminal
from neatbots.errors import BadInput

if TYPE_CHECKING:
    from neatbots.recordings.people.votes import Vote

People = Annotated[
    list[Path] | None,
    Option(
        metavar="FOLDER", help="People's traces, or what fight --save or record wrote; a folder or a file. Repeatable."
    ),
]


def show_standings(cast: Sequence["Vote"], table: Callable[..., None] = terminal.table) -> None:
    from neatbots.recordings.people.votes import explain_kept_apart, standings, table_rows

    for side, headings in zip(standings(cast), (("player", "called human"), ("judge", "right"))):
        table([headings[0], "is", f"{headings[1]}, with 95% interval"], table_rows(side))
        terminal.say()
    for sentence in explain_kept_apart(cast):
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
    from neatbots.files.writing import write_keeping
    from neatbots.recordings.people.votes import as_csv, count_kept_apart, count_of, counted, read_pooled, standings

    files = [file, *(more_files or [])]
    for one in files:
        if not one.exists():
            raise BadInput(f"there are no votes in {one} yet; cast some with neatbots fight --blind or neatbots judge")
        if csv and csv.exists() and csv.samefile(one):
            raise BadInput("--csv must not be the file of votes itself")
    cast = read_pooled(files)
    reporter = reporting.Reporter(context)
    players, judges = standings(cast)
    reporter.finish(
        {
            "votes": len(counted(cast)),
            "kept_apart": count_kept_apart(cast),
            "players": [one.as_data() for one in players],
            "judges": [one.as_data() for one in judges],
        }
    )
    show_standings(cast, reporter.table)
    if csv:
        write_keeping(csv, as_csv(cast, reporter.made_by))
        terminal.note(f"Wrote {count_of(len(cast))} to {csv}.")
