"""The command `eval`."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

from gamebots_client.play.modes import DEATHMATCH, GATHER, TEAM, USUAL_TEAM_SIZE
from neatbots.cli import bot_options, options, reporting, terminal
from neatbots.errors import BadInput
from neatbots.plugins import load_plugins
from neatbots.progress import progress_meter

if TYPE_CHECKING:
    from gamebots_client.play.match import Match
    from neatbots.evaluation.trials import Evaluation
    from neatbots.players.bot_files import Bot
    from neatbots.players.match_settings import MatchSettings

# Each measure's label, decimals and scale.
ROWS = {
    "frags": ("frags", 1, 1),
    "deaths": ("deaths", 1, 1),
    "score": ("score", 1, 1),
    "accuracy": ("accuracy, %", 0, 100),
    "damage_dealt": ("damage dealt", 0, 1),
    "damage_taken": ("damage taken", 0, 1),
    "pickups": ("pickups", 1, 1),
    "distance": ("distance, 1000 UU", 1, 1e-3),
    "enemy_in_view": ("enemy in view, % of time", 0, 100),
    "still": ("standing still, % of time", 0, 100),
    "spinning": ("spinning, % of time", 0, 100),
    "out_of_ammo": ("out of ammo, % of time", 0, 100),
    "wall_bumps": ("wall bumps", 0, 1),
    "map_visited": ("map visited, %", 0, 100),
    "trapped": ("trapped, % of time", 0, 100),
    "strafing": ("strafing, % of time", 0, 100),
    "jumps": ("jumps", 0, 1),
    "dodges": ("dodges", 0, 1),
    "fighting_range": ("fighting range, UU", 0, 1),
}

TEAM_ROWS = {"friendly_damage": ("damage to teammates", 0, 1), "calls": ("calls to teammates", 0, 1)}

LEAST_USE = 0.005  # A weapon gets a row if either side has it in at least this share of its firing.


def evaluate(
    context: Context,
    bot: options.BotName,
    against: options.Against = "hunter",
    opponents: Annotated[
        int,
        Option(min=0, max=31, metavar="N", help="How many of them; 0 to play alone. A team meets as many as it has."),
    ] = 5,
    matches: options.Matches = 30,
    seconds: options.Seconds = 300.0,
    seed: options.Seed = 0,
    map_name: options.BotsMap = None,
    delay: options.Delay = 0.0,
    workers: options.Workers = None,
    servers: options.Servers = None,
    cluster: options.Cluster = None,
    as_json: reporting.Json = False,
    record: options.Record = None,
    plugins: options.Plugins = None,
    suite: Annotated[
        bool, Option("--suite", help="Play a fixed gauntlet of opponents, duels and levels, and --map after it.")
    ] = False,
    difficulty: bot_options.Difficulty = None,
    limits: bot_options.Limits = None,
    traces: bot_options.Traces = None,
    mode: options.Mode = None,
    team_size: options.TeamSize = USUAL_TEAM_SIZE,
    friendly_fire: options.FriendlyFire = 0.0,
    fail_below: Annotated[
        list[str] | None,
        Option(metavar="KEY=VALUE", help="Exit with 3 if a figure of --json is lower, as frag_ratio=1.5. Repeatable."),
    ] = None,
    csv: reporting.MatchRows = None,
    table_file: reporting.TableFile = None,
    replays: Annotated[
        Path | None,
        Option(metavar="DIR", callback=options.a_folder, help="Save each match there, for watch and export."),
    ] = None,
) -> None:
    """Measure a bot against copies of another. Reports its results and its habits."""
    load_plugins(plugins or [])
    options.start_recording(record, servers)
    from neatbots.arenas.arena import open_arena
    from neatbots.cli.suite import show_suite
    from neatbots.evaluation import thresholds, trials
    from neatbots.evaluation.home_arena import arena_and_map
    from neatbots.runs.bot_lookup import find_bot
    from neatbots.runs.config.sections import usual_session

    changes = bot_options.Adjustments(difficulty, limits, traces)
    (player,) = changes.applied_to(find_bot(bot))
    player = replace(player, name=changes.label(player.name))
    mode = mode or (DEATHMATCH if suite else player.mode)
    options.check_server_settings(delay, friendly_fire, servers)
    options.refuse_outside(context, mode, suite=(DEATHMATCH,), team_size=(TEAM,), friendly_fire=(TEAM,))
    options.refuse_outside(context, mode, against=(DEATHMATCH, TEAM), opponents=(DEATHMATCH, TEAM))
    if mode == TEAM and not options.is_given(context, "opponents"):
        opponents = team_size
    if opponents == 0:
        options.refuse_given(context, "names the opponents, and --opponents 0 has none", "against")
    trial = trials.MatchSettings(
        map=map_name,
        opponents=opponents,
        matches=matches,
        seconds=seconds,
        seed=seed,
        order_delay=delay,
        mode=mode,
        team_size=team_size,
        friendly_fire=friendly_fire,
    )
    floors = thresholds.parse(fail_below or [], mode)
    if replays and (servers or suite):
        raise BadInput("--replays is for one opponent in the simulator, so it goes with neither --server nor --suite")
    reporter = reporting.Reporter(context, [seed], mode=mode, opponents=opponents)
    session = usual_session(mode, friendly_fire)
    arena_for = partial(
        open_arena, servers or [], workers=workers, cluster=cluster, session=session, mock_delay=delay, mode=mode
    )
    if suite:
        if options.is_given(context, "against") or options.is_given(context, "opponents"):
            raise BadInput("--suite has its own opponents, so it takes neither --against nor --opponents")
        thresholds.enforce(floors, show_suite(reporter, player, bot, trial, arena_for, csv))
        return
    bots = player, find_bot(against)
    with (
        arena_and_map(arena_for, servers or [], player, map_name, mode) as (arena, map_name),
        progress_meter("match", matches) as meter,
    ):
        trial = replace(trial, map=map_name)
        result = trials.evaluate(*bots, trial, arena, meter.advance)
        if replays:
            _save_replays(trials.matches_of(*bots, trial, arena), replays)
    reporter.made_by["settings"]["map_name"] = venue = Path(result.map).name
    _show(reporter, result, bots, trial)
    reporter.save_rows(csv, result.match_rows(seed))
    asked = {"map": venue, "bot": bot, "against": against}
    asked |= {key: player.player[key] for key in ("difficulty", "limits") if key in player.player}
    reporter.finish(result.as_data() | {"trial": asdict(trial) | asked})
    thresholds.enforce(floors, {"": result})


def _save_replays(matches: Sequence["Match"], folder: Path) -> None:
    """A match in the simulator is the same each time, so it is played again to be filmed."""
    from neatbots.players.lineups import numbered
    from neatbots.recordings.replays.filming import record_match
    from neatbots.recordings.replays.replay import ENDING, save_replay

    folder.mkdir(parents=True, exist_ok=True)
    with progress_meter("replay", len(matches)) as meter:
        for number, match in enumerate(matches):
            replay = record_match(replace(match, seats=numbered(match.seats)))[0]
            save_replay(folder / f"match{number}{ENDING}", replay, keep_old=True)
            meter.advance()


def _show(
    reporter: reporting.Reporter, result: "Evaluation", bots: tuple["Bot", "Bot"], trial: "MatchSettings"
) -> None:
    from neatbots.cli import team_results
    from neatbots.evaluation import trials

    mode, matches, seconds, venue = trial.mode, trial.matches, trial.seconds, Path(result.map).name
    if mode == GATHER:
        team_results.show_gather(reporter, result, seconds)
        return
    terminal.say(f"{matches} matches of {seconds:g} s on {venue}. Means per player and match, with 95% intervals.\n")
    sides = [result.estimates(side) for side in (result.bot, result.opponents) if side]
    used = [name for name in trials.WEAPON_USE if any(name in side and side[name].mean >= LEAST_USE for side in sides)]
    rows = ROWS | {name: (f"{name.removeprefix('use_').replace('_', ' ')}, % of firing", 0, 100) for name in used}
    rows |= TEAM_ROWS if mode == TEAM else {}
    reporter.table(
        ["", f"{trial.team_size} x " * (mode == TEAM) + bots[0].name, f"{trial.opponents} x {bots[1].name}"][
            : 1 + len(sides)
        ],
        [
            [label, *[side[name].show(decimals, scale) if name in side else "unknown" for side in sides]]
            for name, (label, decimals, scale) in rows.items()
        ],
    )
    if result.win_rate:
        terminal.say(f"\n{result.verdict()}")
        if result.team_scores:
            terminal.say(team_results.team_scores(result))
        terminal.say(f"Matches won, %: {result.win_rate.show(0, 100)}")
        skills = [one.seat().skill for one in bots]
        if skills[0] != skills[1]:
            terminal.say("The server's skill setting is {:g} for the bot and {:g} for its opponents.".format(*skills))
