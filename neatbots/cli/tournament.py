"""The command `tournament`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

import neatbots
from gamebots_client.play.modes import USUAL_TEAM_SIZE
from neatbots.cli import options, reporting, terminal
from neatbots.cli.flags import given
from neatbots.cli.options import between
from neatbots.errors import BadInput

MOST_IN_PAIRS = 8  # With more entrants, a column for each would not fit a terminal.
FEWEST_SAMPLES = 5  # With fewer matches for each pair, the intervals of scores and deaths are too wide to show.


def tournament(
    context: Context,
    bots: Annotated[
        list[str],
        Argument(
            metavar="FOLDER | BOT...",
            help=f"The entrants: a folder or archive of submissions, or two or more bots, or both. {options.BOT_FORMS}",
        ),
    ],
    matches: Annotated[int, between(1, 100_000, "N", "How many matches each pair plays on each map.")] = 20,
    seconds: options.Seconds = 300.0,
    seed: options.Seed = 0,
    maps: options.Maps = None,
    delay: options.Delay = 0.0,
    workers: options.Workers = None,
    servers: options.Servers = None,
    cluster: options.Cluster = None,
    as_json: reporting.Json = False,
    record: options.Record = None,
    plugins: options.Plugins = None,
    mode: options.TwoSided = None,
    team_size: options.TeamSize = USUAL_TEAM_SIZE,
    free_for_all: Annotated[
        int | None,
        between(3, 32, "N", "Play matches of N entrants in place of duels. Each entrant hosts --matches of them."),
    ] = None,
    rounds: Annotated[
        int | None,
        between(
            1,
            None,
            "N",
            "Have each entrant meet at least N others, chosen by a random draw.  [default: every pair meets]",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        Option(
            metavar="DIR",
            help="The folder for the results, from which the command also resumes.  [default: runs/FOLDER-tournament]",
        ),
    ] = None,
    programs: options.Programs = None,
    speed: options.Speed = 1.0,
    think_time: options.ThinkTime = None,
    memory: options.Memory = 1024,
    keep_replays: Annotated[
        int, between(0, None, "N", "How many of each pair's matches on each map are kept as replays.")
    ] = 1,
    retry: Annotated[
        bool,
        Option("--retry", help="Give another try to entrants who forfeited in a match when the command was last run."),
    ] = False,
    list_only: Annotated[
        bool,
        Option(
            "--list",
            help="Only list the students that were found and the file that would play for each. Nothing is run.",
        ),
    ] = False,
    csv: reporting.MatchRows = None,
    table_file: reporting.TableFile = None,
) -> None:
    """Rank a class's submissions, or any bots.

    By default every pair of entrants plays duels. For submissions, the command writes a page of standings with replays,
    a grade book and each entrant's log. Repeat it to resume: only the missing matches are played, such as those of a
    late entry.

    Each entrant's code runs in its own process, and one that fails forfeits. That guards against accidents, but it is
    not a sandbox: run only code that you would trust with your account.
    """
    if list_only and csv:
        raise BadInput("--csv writes a row for each match, and --list plays none; --table FILE.csv saves the list")
    result = neatbots.tournament(**given(context))
    output = reporting.Output(context, result)
    if list_only:
        _show_entrants(output, result)
    else:
        _show_standings(output, result, with_intervals=matches >= FEWEST_SAMPLES)
        output.save_rows(result.matches)
    if result.folder:
        _show_notes(result)
        terminal.say(f"\n{result.played} of the {len(result.matches)} matches were played now.")
        terminal.say(f"For the class, open or pass on {result.folder / 'index.html'}.")
        terminal.say("For you only, in the same folder: teacher.html, grades.csv, matches.csv, logs and replays.")
    output.finish()


def _show_entrants(output: reporting.Output, result: "neatbots.Tournament") -> None:
    rows = []
    for row in result.entrants:
        forfeit = f"forfeits: {row['forfeit']}" if row["forfeit"] else ""
        rows.append([row["name"], row["id"], row["file"], "; ".join(filter(None, [forfeit, row["note"]]))])
    output.table(["name", "id", "file", "note"], rows, numbers=False)
    able = sum(entrant.forfeit is None for entrant in result.entry_list)
    terminal.say(f"\n{able} of the {len(result.entry_list)} entrants have something to play. Nothing was run.")


def _show_notes(result: "neatbots.Tournament") -> None:
    """Show what was assumed about any submission, so that the teacher can check it."""
    rows = [[entrant.name, entrant.file, "; ".join(entrant.notes)] for entrant in result.entry_list if entrant.notes]
    if rows:
        terminal.say("\nCheck these submissions:\n")
        terminal.table(["entrant", "file", "note"], rows, numbers=False)


def _show_standings(output: reporting.Output, result: "neatbots.Tournament", with_intervals: bool) -> None:
    ranked = [one for one in result.ranking if one.forfeit is None]
    columns = [one.name for one in ranked] if len(ranked) <= MOST_IN_PAIRS else []
    rows = []
    for one in ranked:
        means = [mean if with_intervals else mean._replace(low=None, high=None) for mean in (one.score, one.deaths)]
        figures = [""] * 4
        if one.rating:
            figures = [one.rating.show(0), one.wins.show(0, 100), *[mean.show(1) for mean in means]]
        shares = [f"{one.against[other]:.0%}" if other in one.against else "" for other in columns]
        rows.append([f"{one.rank}. {one.name}", *figures, *shares])
    terminal.say(f"{result.description} Intervals are 95%, and a draw is half a win.\n")
    opponents = [f"v {place}" for place in range(1, len(columns) + 1)]
    output.table(["", "rating", "wins, %", "score", "deaths", *opponents], rows)
    forfeits = [[one.name, one.forfeit] for one in result.ranking if one.forfeit is not None]
    if forfeits:
        terminal.say("\nThese forfeited, and their matches count for nobody:\n")
        output.table(["entrant", "cause"], forfeits, numbers=False)
