"""The command `tournament`."""

import re
import tempfile
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option

from gamebots_client.play.modes import USUAL_TEAM_SIZE
from neatbots.cli import options, reporting, terminal, tournament_options
from neatbots.errors import BadInput
from neatbots.plugins import load_plugins
from neatbots.progress import progress_meter
from neatbots.tournaments.processes.limits import WHOLE_TICK_MS

if TYPE_CHECKING:
    from neatbots.tournaments.fixtures import MatchOutcome, TournamentFormat
    from neatbots.tournaments.folder import TournamentFolder
    from neatbots.tournaments.runner import TournamentResults, TournamentRunner
    from neatbots.tournaments.standings import Standing


def tournament(
    context: Context,
    bots: Annotated[
        list[str],
        Argument(metavar="FOLDER | BOT...", help=f"A folder or archive of submissions, or bots. {options.BOT_HELP}"),
    ],
    matches: Annotated[int, Option(min=1, max=100_000, metavar="N", help="For each pair, on each map.")] = 20,
    seconds: options.Seconds = 300.0,
    seed: options.Seed = 0,
    maps: tournament_options.Maps = None,
    delay: options.Delay = 0.0,
    workers: options.Workers = None,
    servers: options.Servers = None,
    cluster: options.Cluster = None,
    as_json: reporting.Json = False,
    record: options.Record = None,
    plugins: options.Plugins = None,
    mode: tournament_options.TwoSided = None,
    team_size: options.TeamSize = USUAL_TEAM_SIZE,
    free_for_all: Annotated[
        int | None, Option(min=3, max=32, metavar="N", help="Put N entrants in a match. Each hosts --matches.")
    ] = None,
    rounds: Annotated[
        int | None, Option(min=1, metavar="N", help="Each meets at least N others.  [default: all of them]")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="For the results, to go on from.  [default: runs/FOLDER-tournament]")
    ] = None,
    programs: tournament_options.Programs = None,
    speed: tournament_options.Speed = 1.0,
    think_time: tournament_options.ThinkTime = None,
    memory: tournament_options.Memory = tournament_options.USUAL.memory_mb,
    keep_replays: Annotated[int, Option(min=0, metavar="N", help="Of each pair's matches on a map.")] = 1,
    retry: Annotated[bool, Option("--retry", help="Give those who forfeited in a match another try.")] = False,
    list_only: Annotated[
        bool, Option("--list", help="Show who the students are and which file would play for each, and play nothing.")
    ] = False,
    csv: reporting.MatchRows = None,
    table_file: reporting.TableFile = None,
) -> None:
    """Rank a class's submissions, or any bots. The same command resumes, and plays only what is new.

    Each entrant's code runs in its own process, and one that fails forfeits. That guards against accidents. It is no
    sandbox: run only code that you would trust with your account.
    """
    from neatbots.tournaments.entry_list import is_handed_in
    from neatbots.tournaments.folder import TournamentFolder
    from neatbots.tournaments.submissions.file_tree import DiskEntry
    from neatbots.tournaments.submissions.roll import submission_of

    options.check_server_settings(delay, 0.0, servers)
    if len(set(bots)) < len(bots):
        raise BadInput("a tournament takes two or more bots, each given once")
    handed_in = [Path(one).expanduser() for one in bots if is_handed_in(one, plugins or [])]
    titles = [submission_of(DiskEntry(path)).name for path in handed_in]
    if len(bots) == 1 and not (titles or programs):
        raise BadInput(f"{bots[0]} is no folder or archive of submissions; give one, or two or more bots")
    stem = re.sub(r"[^\w.-]", "_", "-".join([*titles[:1], "tournament"]))
    folder, is_elsewhere = TournamentFolder(out or Path("runs", stem)), bool(servers or cluster or record)
    think_ms = tournament_options.USUAL.think_ms if titles else WHOLE_TICK_MS
    if list_only:
        _list_entrants(context, bots, plugins)
    elif titles or programs or out:
        if is_elsewhere:
            raise BadInput("submissions, --program and --out are for this machine, and not --server or --cluster")
        with tournament_options.open_contest(context, folder, workers, keep_replays, think_ms) as contest:
            _report_and_keep(context, contest, _play(context, contest, bots, plugins), [*titles, "Tournament"][0])
    elif plugins and not is_elsewhere:
        with (
            tempfile.TemporaryDirectory() as scratch,
            tournament_options.open_contest(context, TournamentFolder(Path(scratch)), workers, 0, think_ms) as contest,
        ):
            results = _play(context, contest, bots, plugins)
        reporter, data = _report(context, results.standings, results.outcomes, results.rules, contest)
        _keep_logs(results, folder)
        reporter.finish(data)
    else:
        load_plugins(plugins or [])
        options.start_recording(record, servers)
        _play_in_arena(context, bots, servers or [], cluster, workers)


def _list_entrants(context: Context, references: Sequence[str], plugins: Sequence[Path] | None) -> None:
    from neatbots.cli.standings import show_roll
    from neatbots.reports.grade_book import roll_rows
    from neatbots.tournaments.entry_list import entry_list
    from neatbots.tournaments.folder import TournamentFolder

    if context.params["csv"]:
        raise BadInput("--csv writes a row for each match, and --list plays none; --table FILE.csv saves the list")
    commands = tournament_options.commands_of(context.params["programs"], to_run=False)
    with (
        tempfile.TemporaryDirectory() as scratch,
        tournament_options.open_contest(context, TournamentFolder(Path(scratch, "list")), 1, 0) as contest,
    ):
        entrants = entry_list(references, plugins or [], commands, contest.folder.scratch, contest.survey)
    reporter = reporting.Reporter(context)
    show_roll(reporter, entrants)
    reporter.finish({"entrants": [row for entrant in entrants for row in roll_rows(entrant)]})


def _play_in_arena(
    context: Context, references: Sequence[str], servers: Sequence[str], cluster: str | None, workers: int | None
) -> None:
    """With no code to keep apart and nothing to resume, the matches are played side by side, which is faster."""
    from neatbots.arenas.arena import open_arena
    from neatbots.runs.bot_lookup import find_bot
    from neatbots.tournaments.standings import play_fixtures, standings_of

    bots, maps = [find_bot(name) for name in references], tournament_options.maps_of(context)
    if len({bot.name for bot in bots}) < len(bots):
        bots = [replace(bot, name=name) for bot, name in zip(bots, references)]
    rules, names = tournament_options.rules_of(context, bots), [bot.name for bot in bots]
    with closing(
        open_arena(servers, maps, workers, cluster=cluster, mock_delay=rules.trial.order_delay, mode=rules.trial.mode)
    ) as arena:
        rules = rules.on(map(arena.find_map, maps))
        with progress_meter("match", len(rules.fixtures(names))) as meter:
            outcomes = play_fixtures(bots, rules, arena, meter.advance)
    reporter, data = _report(context, standings_of(names, outcomes, rules, {}), outcomes, rules)
    reporter.finish(data)


def _play(
    context: Context, contest: "TournamentRunner", references: Sequence[str], plugins: Sequence[Path] | None
) -> "TournamentResults":
    from neatbots.arenas.simulator import playable_map
    from neatbots.tournaments.entry_list import entry_list

    maps, commands = (
        [*map(playable_map, tournament_options.maps_of(context))],
        tournament_options.commands_of(context.params["programs"]),
    )
    entrants = entry_list(references, plugins or [], commands, contest.folder.scratch, contest.survey)
    rules = tournament_options.rules_of(context, [entrant.bot for entrant in entrants]).on(maps)
    with progress_meter("match", None) as meter:

        def show(done: int, total: int | None, status: str) -> None:
            if total is not None:
                meter.set_total(done, total)
            meter.update(done, status)

        try:
            return contest.run(entrants, rules, show, context.params["retry"])
        except KeyboardInterrupt:
            if contest.replays or context.params["out"]:
                terminal.note(f"Stopped. {contest.folder.path} has the finished matches; the same command goes on.")
            raise


def _report(
    context: Context,
    standings: Sequence["Standing"],
    outcomes: Sequence["MatchOutcome"],
    rules: "TournamentFormat",
    contest: "TournamentRunner | None" = None,
) -> tuple[reporting.Reporter, dict[str, Any]]:
    """Show the standings. Also returns what --json prints."""
    from neatbots.cli.standings import show_standings
    from neatbots.tournaments.standings import match_rows

    maps, csv = list(rules.maps), context.params["csv"]
    think_time = contest.limits.think_ms if contest else None
    reporter = reporting.Reporter(context, [rules.trial.seed], mode=rules.trial.mode, maps=maps, think_time=think_time)
    show_standings(reporter, standings, rules)
    reporter.save_rows(csv and Path(csv), match_rows(outcomes))
    return reporter, {"standings": [one.as_data() for one in standings], "matches": len(outcomes)}


def _report_and_keep(context: Context, contest: "TournamentRunner", results: "TournamentResults", title: str) -> None:
    from neatbots.cli.standings import describe, show_notes
    from neatbots.reports import grade_book
    from neatbots.reports.standings_page import CLASS_PAGE, TEACHERS_PAGE, write_pages

    folder = contest.folder
    reporter, data = _report(context, results.standings, results.outcomes, results.rules, contest)
    grade_book.write_logs(results, folder)
    grade_book.write_grades(results, folder, reporter.made_by)
    write_pages(results, folder, title, describe(results.rules), reporter.made_by)
    show_notes(results.entrants)
    terminal.say(f"\n{results.played_now} of the {data['matches']} matches were played now.")
    terminal.say(f"For the class, open or pass on {folder.path / CLASS_PAGE}.")
    terminal.say(
        f"For you alone, beside it: {TEACHERS_PAGE}, {grade_book.GRADES}, {grade_book.MATCHES}, logs and replays."
    )
    roll = [row for entrant in results.entrants for row in grade_book.roll_rows(entrant)]
    reporter.finish(data | {"entrants": roll, "played": results.played_now, "folder": str(folder.path)})


def _keep_logs(results: "TournamentResults", folder: "TournamentFolder") -> None:
    """A tournament that keeps nothing else still keeps what its entrants printed."""
    from neatbots.reports.grade_book import logs_of, write_logs

    if any(logs_of(results).values()):
        try:
            with folder.opened():
                write_logs(results, folder)
            terminal.note(f"The entrants' logs are in {folder.path / 'logs'}.")
        except BadInput as error:
            terminal.complain(f"warning: the entrants' logs are not kept: {error}", "yellow")
