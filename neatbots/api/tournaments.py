"""Ranks bots and a class's submissions, checks one submission, and writes the starter that a student begins with."""

import logging
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, SkipValidation

from gamebots_client.net.address import server_text
from gamebots_client.play.modes import DEATHMATCH, USUAL_TEAM_SIZE, ModeName
from neatbots.api.arguments import ONE_OR_MORE, BotLike, PathLike, PathList, Plugins, Workers, checked
from neatbots.api.game_options import USUAL_OPPONENT, Delay, Matches, Seconds, TeamSize, refuse_unsuited
from neatbots.api.server_options import ServerList, recording_traffic, refuse_server_settings
from neatbots.api.tournament_results import SubmissionCheck, Tournament
from neatbots.errors import BadInput
from neatbots.files.folders import safe_file_name
from neatbots.files.tables import Stamp
from neatbots.files.writing import write_atomically
from neatbots.players.match_settings import MatchSettings
from neatbots.plugins import load_plugins
from neatbots.progress import progress_meter
from neatbots.reports.grade_book import logs_of, occasion_of, write_grades, write_logs
from neatbots.reports.standings_page import write_pages
from neatbots.runs.stamps import stamp_call
from neatbots.tournaments.commands import parse_commands, require_installed
from neatbots.tournaments.entrant import Entrant
from neatbots.tournaments.entry_list import entry_list, nominations_of, title_of_class
from neatbots.tournaments.fixtures import TournamentFormat
from neatbots.tournaments.folder import TournamentFolder
from neatbots.tournaments.options import TournamentOptions
from neatbots.tournaments.processes.limits import MEMORY_MB, THINK_MS, WHOLE_TICK_MS, ProcessLimits
from neatbots.tournaments.runner import open_runner, silent_meter
from neatbots.tournaments.standings import match_rows
from neatbots.tournaments.submissions.reading import read_submission
from neatbots.tournaments.submissions.scripts import SCRIPT_NAME, starter_bytes

log = logging.getLogger(__name__)

Entrants = SkipValidation[BotLike | Iterable[BotLike] | Mapping[str, BotLike]]
Programs = Annotated[Sequence[str] | Mapping[str, str], ONE_OR_MORE]
Speed = Annotated[float, Field(ge=0.1, le=100)]
ThinkTime = Annotated[float, Field(ge=1, le=60_000)]
Memory = Annotated[int, Field(ge=16, le=1 << 20)]


@checked
def tournament(
    bots: Entrants,
    *,
    matches: Matches = 20,
    seconds: Seconds = 300.0,
    seed: int = 0,
    maps: PathList = (),
    delay: Delay = 0.0,
    mode: ModeName | None = None,
    team_size: TeamSize | None = None,
    free_for_all: Annotated[int, Field(ge=3, le=32)] | None = None,
    rounds: Annotated[int, Field(ge=1)] | None = None,
    out: PathLike | None = None,
    programs: Programs = (),
    speed: Speed = 1.0,
    think_time: ThinkTime | None = None,
    memory: Memory = MEMORY_MB,
    keep_replays: Annotated[int, Field(ge=0)] = 1,
    retry: bool = False,
    list_only: bool = False,
    workers: Workers | None = 1,
    servers: ServerList = (),
    cluster: str | None = None,
    record: PathLike | None = None,
    plugins: PathList = (),  # These are not loaded here, since each of their bots runs in a process of its own.
    progress: bool = True,
) -> Tournament:
    """Rank bots, or a class's submissions, by their matches with one another.

    A submission, a program and a plugin's bot each run in a process of their own, and one that fails forfeits. That
    guards against accidents, and is no sandbox. A bot that is defined in the calling program runs like the rest of
    that program: it has no limits, and what it raises is raised here.

    With submissions, `programs` or `out`, the results are kept in a folder, and the same call plays only what is new.

    Args:
        bots: A folder or an archive of submissions, or a list of those and of any bots, or a mapping from the names
            that they are to have to single submissions and bots.
        matches: How many each pair plays on each map. In a free-for-all, how many each entrant hosts.
        seconds: The game seconds of a match.
        seed: Picks the matches and the draw.
        maps: Built-in maps or map files. By default it is DM-Foundry.
        delay: The game seconds by which the simulator delays all orders.
        mode: The game. By default it is the one for which all the bots were made, or else deathmatch.
        team_size: The copies of an entrant that make up its team, by default four.
        free_for_all: Put this many entrants in each match, in place of two.
        rounds: Each entrant meets at least this many others, in place of all of them.
        out: The folder for the results. For submissions it is runs/NAME-tournament by default.
        programs: Commands that start entrants which speak GameBots at {host} and {port}, by their entrants' names or
            each as "NAME=COMMAND". One with no name starts each submission that has no script and no bot file.
        speed: How much faster than a real one the clock runs in programs' matches.
        think_time: A script's mean CPU milliseconds for a decision: 25 where there are submissions, or else 250.
        memory: The megabytes that each entrant's process may use.
        keep_replays: How many of each pair's matches on a map are kept as replays, where there is a folder.
        retry: Give those who forfeited in a match another try.
        list_only: Only find the entrants, and play nothing.
        workers: How many processes play, or None for every core. With more than one, a script needs its
            `if __name__ == "__main__":`.
        servers: Play on these servers, in place of the simulator. Nothing is then kept or run apart.
        cluster: The address of a Dask scheduler to play on. Nothing is then kept or run apart.
        record: A file for the raw traffic with the servers.
        plugins: Python files that define bots, which are then entered by their names, or their parts.
        progress: Whether to show how far it has come.

    Returns:
        The standings, the matches and the entrants.

    Raises:
        BadInput: If there are fewer than two entrants, or an argument is wrong. An entrant's fault is only a forfeit.
        NeatbotsError: If the machine runs out of disk or memory. The finished matches are in the folder.
    """
    arguments = dict(locals())
    refuse_server_settings(servers, delay=delay)
    nominations = nominations_of(bots)
    plugin_files = [Path(file) for file in plugins]
    title = title_of_class(nominations, plugin_files)
    if len(nominations) == 1 and not (title or programs):
        given = nominations[0].given
        what = given if isinstance(given, str) else "one bot"
        raise BadInput(f"{what} is no folder or archive of submissions; give one, or two or more bots")
    commands = parse_commands(programs)
    is_kept = bool(title or programs or out) and not list_only
    if is_kept:
        require_installed(commands)
    if (servers or cluster or record) and not list_only:
        if is_kept:
            raise BadInput("submissions, `programs=` and `out=` are for this machine, and not `servers=` or `cluster=`")
        load_plugins(plugin_files)  # Their bots then play like the built-in ones.
        plugin_files = []
    usual_name = safe_file_name(f"{title}-tournament") if title else "tournament"
    folder = TournamentFolder(Path(out) if out else Path("runs", usual_name))
    limits = ProcessLimits(think_time or (THINK_MS if title else WHOLE_TICK_MS), memory)
    options = TournamentOptions(
        limits=limits,
        speed=speed,
        replays=keep_replays,
        retry=retry,
        workers=workers,
        servers=list(map(server_text, servers)),
        cluster=cluster,
    )
    arguments["bots"] = [nomination.given for nomination in nominations]
    if isinstance(bots, Mapping):
        arguments["names"] = list(bots)

    with recording_traffic(record, servers=servers), open_runner(folder if is_kept else None, options) as runner:
        entrants = entry_list(nominations, plugin_files, commands, runner.folder.scratch, runner.try_import)
        if list_only:
            provenance = _stamp("tournament", arguments, [])
            return Tournament(ranking=[], matches=[], entry_list=entrants, logs={}, provenance=provenance)
        rules = _format_of(entrants, arguments)
        try:
            with progress_meter("match", None, progress) as meter:
                results = runner.run(entrants, rules, meter)
        except KeyboardInterrupt:
            if is_kept:
                log.info("Stopped. %s has the finished matches; run it again to go on.", folder.path)
            raise
        rules = results.rules
        arguments.update(
            mode=rules.settings.mode,
            team_size=rules.settings.team_size,
            maps=rules.maps,
            think_time=limits.think_ms if runner.needs_referee(entrants) else None,
        )
        provenance = _stamp("tournament", arguments, [seed])
        logs = logs_of(results)
        if is_kept:
            write_logs(logs, folder)
            write_grades(results, folder, provenance)
            write_pages(results, folder, title or "Tournament", rules.describe(), provenance)
        elif any(logs.values()):
            _keep_only_logs(logs, folder)
    return Tournament(
        ranking=results.standings,
        matches=match_rows(results.outcomes),
        entry_list=entrants,
        logs=logs,
        played=results.played_now,
        description=rules.describe(),
        folder=folder.path if is_kept else None,
        provenance=provenance,
    )


@checked
def check(
    submission: SkipValidation[PathLike] = ".",
    against: BotLike = USUAL_OPPONENT,
    *,
    matches: Annotated[int, Field(ge=1, le=1000)] = 4,
    seconds: Seconds = 60.0,
    seed: int = 0,
    maps: PathList = (),
    delay: Delay = 0.0,
    mode: ModeName | None = None,
    team_size: TeamSize | None = None,
    programs: Programs = (),
    speed: Speed = 1.0,
    think_time: ThinkTime | None = None,
    memory: Memory = MEMORY_MB,
    out: PathLike = "runs/check",
    plugins: Plugins = (),
    debug: bool | None = None,
) -> SubmissionCheck:
    """Play one submission under a tournament's own rules, to see whether it would forfeit.

    The arguments that are not listed here are those of `tournament`.

    Args:
        submission: A folder, an archive, a script, a notebook or a bot file.
        against: The opponent, which is a bot or another submission.
        matches: How many it plays on each map.
        out: The folder for its log and its replay. What an earlier check left there is replaced.
        plugins: Python files that define the opponent, or the parts of a bot file.
        debug: Whether `breakpoint()` in the submission opens Python's debugger, which prints here and reads by
            `input()`. By default it does so on a terminal. The submission fails either way, as in a tournament.

    Returns:
        Whether it `passed`, and its figures, log and replay. A forfeit raises nothing.

    Raises:
        BadInput: If there is no such submission or opponent, or an argument is wrong.
    """
    arguments = dict(locals())
    del arguments["debug"]
    if not isinstance(submission, str | os.PathLike):
        raise BadInput("`submission=` is the folder or file that you hand in; for a class or an object, use evaluate")
    if not os.path.exists(submission):
        raise BadInput(f"there is no {submission}; give the folder or the file that has your bot")
    commands = parse_commands(programs)
    require_installed(commands)
    if debug is None:
        debug = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    folder = TournamentFolder(Path(out), "check")
    options = TournamentOptions(limits=ProcessLimits(think_time or THINK_MS, memory), speed=speed)

    with open_runner(folder, options) as runner:
        folder.clear()
        entrant = read_submission(Path(submission), folder.scratch, commands)
        if entrant.script:
            entrant = replace(entrant, script=entrant.script._replace(may_debug=debug))
        opponent, *more = entry_list(nominations_of([against]), [], {}, folder.scratch, runner.try_import)
        if more:
            raise BadInput(f"`against=` takes one bot or submission, and {against} has {len(more) + 1}")
        if opponent.name == entrant.name:
            opponent = replace(opponent, name=f"{opponent.name} (opponent)")
        results = runner.run([entrant, opponent], _format_of([entrant, opponent], arguments), silent_meter())
        logs = logs_of(results)
        write_logs(logs, folder)

    arguments["team_size"] = results.rules.settings.team_size
    forfeit = results.forfeits.get(entrant.name) or results.forfeits.get(opponent.name)
    replay = None
    if results.matches:
        key, _, first = results.matches[0]
        replay = folder.replay_file(key, first.names)
    elif forfeit and forfeit.match:
        replay = folder.replay_file(forfeit.match, forfeit.names)
    return SubmissionCheck(
        standing=next(one for one in results.standings if one.name == entrant.name),
        opponent=opponent.name,
        failure=f"{forfeit.name} would forfeit, {occasion_of(forfeit)}: {forfeit.cause}" if forfeit else None,
        file=entrant.file,
        notes=entrant.notes,
        log=logs[entrant.name],
        log_file=folder.log_file(entrant.name),
        replay=replay,
        rows=match_rows(results.outcomes),
        provenance=_stamp("check", arguments, [seed]),
    )


@checked
def init_bot(place: PathLike = ".") -> Path:
    """Write a starter for a hand-written bot.

    Args:
        place: A folder for its bot.py, which is made if it is missing, or the name of a .py file.

    Returns:
        The file that was written.

    Raises:
        BadInput: If the file exists. It is left as it is.
    """
    file = Path(place)
    if file.suffix.lower() != ".py":
        file /= SCRIPT_NAME
    if os.path.lexists(file):
        raise BadInput(f"{file} exists, and is left as it is; name another folder")
    if os.path.isfile(file.parent):
        raise BadInput(f"{file.parent} is a file; name a folder for the bot")
    file.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(file, starter_bytes())
    return file


def _format_of(entrants: Sequence[Entrant], arguments: Mapping[str, Any]) -> TournamentFormat:
    """Build the format from the arguments of `tournament` or `check`, with the game that suits these entrants."""
    if len(entrants) < 2:
        raise BadInput("a tournament takes two or more bots, each given once; add one such as hunter")
    made_for = {entrant.bot.mode for entrant in entrants}
    mode = arguments["mode"] or (made_for.pop() if len(made_for) == 1 else DEATHMATCH)
    refuse_unsuited(mode, team_size=arguments["team_size"], free_for_all=arguments.get("free_for_all"))
    settings = MatchSettings(
        matches=arguments["matches"],
        seconds=arguments["seconds"],
        seed=arguments["seed"],
        order_delay=arguments["delay"],
        mode=mode,
        team_size=arguments["team_size"] or USUAL_TEAM_SIZE,
    )
    return TournamentFormat(settings, tuple(arguments["maps"]), arguments.get("free_for_all"), arguments.get("rounds"))


def _stamp(command: str, arguments: Mapping[str, Any], seeds: Sequence[int]) -> Stamp:
    """A stamp takes the paths out of commands only where those are in a list."""
    programs = arguments["programs"]
    if isinstance(programs, Mapping):
        programs = [f"{name}={text}" for name, text in programs.items()]
    return stamp_call(command, arguments, seeds, programs=programs)


def _keep_only_logs(logs: dict[str, str], folder: TournamentFolder) -> None:
    """A tournament that keeps nothing else still keeps what its entrants printed."""
    try:
        with folder.opened():
            write_logs(logs, folder)
        log.info("The entrants' logs are in %s.", folder.path / "logs")
    except BadInput as error:
        log.warning("the entrants' logs are not kept: %s", error)
