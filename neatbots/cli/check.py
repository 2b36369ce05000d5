"""The command `check`."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from gamebots_client.play.modes import USUAL_TEAM_SIZE
from neatbots.cli import options, reporting, terminal, tournament_options
from neatbots.errors import BadInput
from neatbots.plugins import load_plugins

if TYPE_CHECKING:
    from neatbots.tournaments.folder import TournamentFolder
    from neatbots.tournaments.runner import TournamentResults

SHOWN_LINES = 12


def check(
    context: Context,
    submission: Annotated[
        Path, Argument(metavar="[SUBMISSION]", help="A folder, an archive, a script, a notebook or a bot file.")
    ] = Path(),
    against: options.Against = "hunter",
    matches: Annotated[int, Option(min=1, max=1000, metavar="N", help="On each map.")] = 4,
    seconds: options.Seconds = 60.0,
    seed: options.Seed = 0,
    maps: tournament_options.Maps = None,
    delay: options.Delay = 0.0,
    mode: tournament_options.TwoSided = None,
    team_size: options.TeamSize = USUAL_TEAM_SIZE,
    programs: tournament_options.Programs = None,
    speed: tournament_options.Speed = 1.0,
    think_time: tournament_options.ThinkTime = None,
    memory: tournament_options.Memory = tournament_options.USUAL.memory_mb,
    out: Annotated[Path, Option(metavar="DIR", help="For its log and its replay.")] = Path("runs", "check"),
    as_json: reporting.Json = False,
    plugins: options.Plugins = None,
) -> None:
    """Play a submission under the tournament's own rules. Exits with 2 if it would forfeit."""
    load_plugins(plugins or [])
    from neatbots.arenas.simulator import playable_map
    from neatbots.tournaments.entry_list import entry_list
    from neatbots.tournaments.folder import TournamentFolder
    from neatbots.tournaments.submissions.reading import read_submission

    if not os.path.exists(submission):
        raise BadInput(f"there is no {submission}; neatbots init --bot writes a starter")
    with tournament_options.open_contest(context, folder := TournamentFolder(out, "check"), 1, 1) as contest:
        folder.forget_matches()
        entrant = read_submission(submission, folder.scratch, tournament_options.commands_of(programs))
        rival, *more = entry_list([against], [], {}, folder.scratch, contest.survey)
        if more:
            raise BadInput(f"--against takes one bot or submission, and {against} has {len(more) + 1}")
        if rival.name == entrant.name:
            rival = replace(rival, name=f"{rival.name} (opponent)")
        rules = tournament_options.rules_of(context, [entrant.bot, rival.bot]).on(
            map(playable_map, tournament_options.maps_of(context))
        )
        _conclude(context, contest.run([entrant, rival], rules, lambda *_: None), folder)


def _conclude(context: Context, results: "TournamentResults", folder: "TournamentFolder") -> None:
    from neatbots.cli.standings import count_matches
    from neatbots.reports.grade_book import logs_of, occasion_of, write_logs

    (name, rival), trial = (entrant.name for entrant in results.entrants), results.rules.trial
    standing = next(one for one in results.standings if one.name == name)
    forfeited = results.forfeits.get(name) or results.forfeits.get(rival)
    filmed = [(key, played.names) for key, _, played in results.matches[:1]]
    filmed += [(forfeited.match, forfeited.names)] if forfeited and forfeited.match else []
    replay = str(folder.replay_file(*filmed[0])) if filmed else None
    write_logs(results, folder)
    entrant = results.entrants[0]
    if entrant.file:
        terminal.say(f"The file that plays is {entrant.file}.")
    for note in entrant.notes:
        terminal.say(f"Note: {note}.")
    if lines := logs_of(results)[name].splitlines()[1 if standing.forfeit else 0 :]:
        terminal.say(f"The end of its log, {folder.log_file(name)}:")
        terminal.say("".join(f"  {line}\n" for line in lines[-SHOWN_LINES:]))
    if not forfeited:
        means = f"a mean score of {standing.score.mean:.1f} and {standing.deaths.mean:.1f} deaths"
        terminal.say(
            f"{name} passes: it played {count_matches(standing.matches)} of {trial.seconds:g} s against {rival}."
        )
        terminal.say(f"It won {standing.wins.mean:.0%} of them, with {means}.")
    if replay:
        terminal.say(f"To watch it:\n  {terminal.command_line('watch', replay)}")
    reporting.Reporter(context, [trial.seed]).finish(standing.as_data() | {"replay": replay, "file": entrant.file})
    if forfeited:
        raise BadInput(f"{forfeited.name} would forfeit, {occasion_of(forfeited)}: {forfeited.cause}")
