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
from neatbots.api.game_options import Delay, Matches, Seconds, TeamSize, refuse_unsuited
from neatbots.api.server_options import ServerList, recording_traffic, refuse_server_settings
from neatbots.api.tournament_results import SubmissionCheck, Tournament
from neatbots.errors import BadInput
from neatbots.files.folders import safe_file_name
from neatbots.files.tables import Stamp
from neatbots.files.writing import write_atomically
from neatbots.players.games import GAMES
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
    plugins: PathList = (),  # Not `Plugins`, which would load them here. Each of their bots runs in its own process.
    progress: bool = True,
) -> Tournament:
    """Rank bots, or a class's submissions, by playing them against one another.

    By default every pair plays duels on each map, changing seats each time. A draw is half a win.

    Each submission, program and plugin's bot runs in its own process, and forfeits if it fails or exceeds a limit. That
    guards against accidents, but it is not a sandbox for hostile code. A bot that is defined in the calling program
    runs like the rest of that program: it has no limits, and its errors are raised here.

    With submissions, `programs` or `out`, the results are kept in a folder. Repeating the call then plays only the
    matches that are missing, such as those of a late or changed entry.

    Args:
        bots: The entrants. Give a folder or an archive of submissions, or a list that mixes those with any bots, or a
            dictionary of single submissions and bots by the names that they should have.
        matches: How many matches each pair plays on each map. In a free-for-all, how many each entrant hosts.
        seconds: The length of each match, in game seconds.
        seed: The random seed of the matches, and of the draw for `rounds` and `free_for_all`.
        maps: The maps to play on. Each is a built-in map's name, a map file, a blueprint, or the common stem of a
            level's exported files. Left out, it is DM-Foundry, or CTF-Outpost in capture the flag.
        delay: The game seconds by which the simulator delays every order, from 0 to 0.25, to imitate a slow connection.
        mode: The game: "deathmatch", "team" for team deathmatch, or "ctf" for capture the flag. None means the game
            that all the entrants were made for, or deathmatch if they differ.
        team_size: With two teams, how many copies of an entrant make up its team. None means 4.
        free_for_all: The number of entrants in each match, from 3 to 32. An entrant beats each player that it
            outscores. None plays duels.
        rounds: The least number of other entrants that each one meets, chosen by a random draw. None plays every pair.
        out: The folder for the results. With None, submissions use `runs/NAME-tournament` and programs use
            `runs/tournament`, while the results of other bots are not kept.
        programs: Commands that start entrants which speak GameBots, such as Pogamut's bots. In a command, `{host}`,
            `{port}` and `{control_port}` are filled in. Give a dictionary by entrant's name, or a list of
            "NAME=COMMAND". A command with no name starts every submission that has no script and no bot file.
        speed: The pace of the clock in matches with programs, as a multiple of a real server's.
        think_time: The CPU time that a script may use for each decision on average, in milliseconds. None means 25 if
            there are submissions, and otherwise 250.
        memory: The memory that each entrant's process may use beyond what neatbots takes, in megabytes.
        keep_replays: How many of each pair's matches on each map are kept as replays, if there is a folder.
        retry: Whether entrants who forfeited in a match of an earlier call get another try.
        list_only: Whether to stop after finding the entrants and the file that would play for each. Nothing is run.
        workers: The number of processes that play matches, or None for one on each core. With more than one, a script
            must keep its own code under `if __name__ == "__main__":`.
        servers: One or more GameBots2004 servers to play on, in place of the simulator. Each is an `Address`,
            "HOST[:PORT]", the game's folder (a server is started there), or "mock" for a mock server. No results are
            then kept, and no entrant gets its own process, so submissions and programs cannot play there.
        cluster: The address of a Dask scheduler, such as "tcp://HOST:8786", whose workers play the matches. None plays
            on this machine. A cluster has the same restrictions as `servers`.
        record: A file in which to save the raw traffic with `servers`, without the password. None saves nothing.
        plugins: Python files that define bots, which `bots` can then name, or the sensors and motors of bot files.
        progress: Whether to show progress while the call runs.

    Returns:
        The standings, the matches and the entrants.

    Raises:
        BadInput: If there are fewer than two entrants, or an argument is wrong. An entrant's own fault is a forfeit,
            and raises nothing.
        NeatbotsError: If the machine runs out of disk space or memory. The finished matches stay in the folder.
        MapError: If a map cannot be found or read.
    """
    arguments = dict(locals())
    refuse_server_settings(servers, delay=delay)
    nominations = nominations_of(bots)
    plugin_files = [Path(file) for file in plugins]
    title = title_of_class(nominations, plugin_files)
    if len(nominations) == 1 and not (title or programs):
        given = nominations[0].given
        what = given if isinstance(given, str) else "one bot"
        raise BadInput(f"{what} is not a folder or archive of submissions; give one of those, or two or more bots")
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
    against: BotLike | None = None,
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
    """Play one submission under a tournament's rules, to see whether it would forfeit.

    A few matches can miss a rare fault, so raise `matches` to be more certain.

    Args:
        submission: What would be handed in: a folder, an archive, a script, a notebook or a bot file.
        against: The opponent: anything that `load_bot` accepts, or another submission. None means "hunter", or
            "ctf-script" in capture the flag.
        matches: How many matches to play on each map.
        seconds: The length of each match, in game seconds.
        seed: The random seed of the matches.
        maps: The maps to play on. Each is a built-in map's name, a map file, a blueprint, or the common stem of a
            level's exported files. Left out, it is DM-Foundry, or CTF-Outpost in capture the flag.
        delay: The game seconds by which the simulator delays every order, from 0 to 0.25, to imitate a slow connection.
        mode: The game: "deathmatch", "team" for team deathmatch, or "ctf" for capture the flag. None means the game
            that both entrants were made for, or deathmatch if they differ.
        team_size: With two teams, how many copies of an entrant make up its team. None means 4.
        programs: The command that starts the submission, if it is a program that speaks GameBots, such as a Pogamut
            bot. In the command, `{host}`, `{port}` and `{control_port}` are filled in.
        speed: The pace of the clock in matches with programs, as a multiple of a real server's.
        think_time: The CPU time that a script may use for each decision on average, in milliseconds. None means 25.
        memory: The memory that each entrant's process may use beyond what neatbots takes, in megabytes.
        out: The folder for the log and the replay. Whatever an earlier check left there is replaced.
        plugins: Python files that define the opponent, or the sensors and motors of a bot file.
        debug: Whether `breakpoint()` in the submission opens Python's debugger, which prints here and reads with
            `input()`. None means that it does so only on a terminal. A submission that calls `breakpoint()` fails
            either way, as it would in a tournament.

    Returns:
        Whether the submission `passed`, with its figures, log and replay. A forfeit raises nothing.

    Raises:
        BadInput: If there is no such submission or opponent, or an argument is wrong.
        NeatbotsError: If the machine runs out of disk space or memory.
        MapError: If a map cannot be found or read.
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
        if against is None:
            against = arguments["against"] = GAMES[mode or entrant.bot.mode].opponent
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
    """Write a starter script for a hand-written bot, ready to edit and to pass to `check`.

    Args:
        place: A folder in which to write `bot.py`, or the path of a `.py` file. A missing folder is created.

    Returns:
        The path of the script.

    Raises:
        BadInput: If the script already exists. It is left unchanged.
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
    """Build the provenance of a call, with `programs` as a list, since paths are removed only from listed commands."""
    programs = arguments["programs"]
    if isinstance(programs, Mapping):
        programs = [f"{name}={text}" for name, text in programs.items()]
    return stamp_call(command, arguments, seeds, programs=programs)


def _keep_only_logs(logs: dict[str, str], folder: TournamentFolder) -> None:
    """Save the entrants' logs for a tournament that keeps no other results. A failure is only a warning."""
    try:
        with folder.opened():
            write_logs(logs, folder)
        log.info("The entrants' logs are in %s.", folder.path / "logs")
    except BadInput as error:
        log.warning("the entrants' logs are not kept: %s", error)
