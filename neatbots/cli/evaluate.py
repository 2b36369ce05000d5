"""The command `eval`."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Context, Option

import neatbots
from gamebots_client.play.modes import USUAL_TEAM_SIZE
from neatbots.cli import options, reporting, terminal
from neatbots.cli.flags import given
from neatbots.cli.options import between
from neatbots.errors import BadInput
from neatbots.plurals import count_of

# For each measure: its label, its number of decimals, and the factor by which it is scaled for display.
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

TEAMWORK_ROWS = {
    "captures_per_take": ("captures per take", 2, 1),
    "recovery_seconds": ("time to recover the flag, s", 1, 1),
    "escorted": ("carrier escorted, % of time", 0, 100),
    "unguarded": ("base unguarded, % of time", 0, 100),
}

LARGE_MEASURES = ("friendly_damage", "calls")  # Of a game's own measures, these are shown without decimals.
LEAST_USE = 0.005  # A weapon gets a row if either side has it in at least this share of its firing.


def evaluate(
    context: Context,
    bot: options.BotName,
    against: options.Against = None,
    opponents: Annotated[
        int,
        between(
            0,
            31,
            "N",
            "How many copies of the opponent play, or 0 to play alone. With two teams the default is the size of "
            "the bot's team.",
        ),
    ] = 5,
    matches: Annotated[int, between(1, 100_000, "N", "How many matches to play.")] = 30,
    seconds: options.Seconds = 300.0,
    seed: options.Seed = 0,
    map: options.BotsMap = None,
    delay: options.Delay = 0.0,
    workers: options.Workers = None,
    servers: options.Servers = None,
    cluster: options.Cluster = None,
    as_json: reporting.Json = False,
    record: options.Record = None,
    plugins: options.Plugins = None,
    suite: Annotated[
        bool,
        Option(
            "--suite",
            help="Play the standard suite, a fixed list of opponents in crowds and duels on several maps. A --map is "
            "played too.",
        ),
    ] = False,
    difficulty: options.Difficulty = None,
    limits: options.Limits = None,
    traces: options.Traces = None,
    mode: options.Mode = None,
    team_size: options.TeamSize = USUAL_TEAM_SIZE,
    friendly_fire: options.FriendlyFire = 0.0,
    teamwork: Annotated[
        bool | None,
        Option(
            "--teamwork/--no-teamwork",
            help="With two teams, also play the team against a copy of itself that is told of another match's "
            "teammates and calls.  [default: in capture the flag, in the simulator]",
        ),
    ] = None,
    fail_below: Annotated[
        list[str] | None,
        Option(
            metavar="KEY=VALUE",
            help="Exit with status 3 if a mean is below this value, such as frag_ratio=1.5. KEY is frag_ratio, "
            "score_ratio, win_rate, frags_per_death, or one of the bot's measures in --json, such as accuracy. "
            "Repeatable.",
        ),
    ] = None,
    csv: reporting.MatchRows = None,
    table_file: reporting.TableFile = None,
    replays: Annotated[
        Path | None, Option(metavar="DIR", help="Save a replay of each match in this folder, for watch and export.")
    ] = None,
) -> None:
    """Measure a bot by playing it against another.

    The bot plays matches that training never used, by default against five copies of the scripted bot Hunter. The
    command prints both sides' results and habits, such as frags (kills), accuracy and time spent standing still, with
    95% intervals. In capture the flag it plays the team ctf-script, and measures teamwork too.
    """
    from neatbots.api.evaluation import BelowThreshold

    arguments = given(context, fail_below=parse_thresholds(fail_below or []))
    try:
        _report(context, neatbots.evaluate(**arguments))
    except BelowThreshold as missed:
        _report(context, missed.result)
        raise


def parse_thresholds(texts: Iterable[str]) -> dict[str, float] | None:
    """Parse each KEY=NUMBER of --fail-below. A bare number applies to the game's main figure."""
    thresholds: dict[str, float] = {}
    for text in texts:
        key, _, number = text.rpartition("=")
        try:
            least = float(number)
        except ValueError:
            least = math.nan
        if not math.isfinite(least):
            raise BadInput(f"--fail-below takes KEY=NUMBER, such as frag_ratio=1.5 or win_rate=0.8, not {text!r}")
        key = key.strip() or "headline"
        thresholds[key] = max(least, thresholds.get(key, least))
    return thresholds or None


def _report(context: Context, result: "neatbots.EvaluationResult | neatbots.SuiteResult") -> None:
    output = reporting.Output(context, result)
    if not isinstance(result, dict):
        _show_suite(output, result)
    elif result.settings.game.endings:
        show_endings(output, result)
    else:
        show_measures(output, result)
    output.save_rows(result.rows)
    output.finish()


def show_measures(output: reporting.Output, result: "neatbots.EvaluationResult") -> None:
    """Show a table of both sides' measures, and then how they compare."""
    settings = result.settings
    name = result.players[0].name
    headings = ["", f"{settings.team_size} x {name}" if settings.game.has_teams else name]
    sides = [result.bot]
    if result.opponents:
        headings.append(result.opposition)
        sides.append(result.opponents)

    formats = dict(ROWS)
    for measure in result.bot | result.opponents:
        if measure.startswith("use_") and any(measure in side and side[measure].mean >= LEAST_USE for side in sides):
            formats[measure] = (f"{measure.removeprefix('use_').replace('_', ' ')}, % of firing", 0, 100)
    for measure, label in settings.game.report_rows.items():
        decimals = 0 if measure in LARGE_MEASURES else 1
        formats[measure] = (label, decimals, 1)
    rows = [
        [label, *[side[measure].show(decimals, scale) if measure in side else "unknown" for side in sides]]
        for measure, (label, decimals, scale) in formats.items()
    ]
    played = f"{count_of(settings.matches, 'match')} of {settings.seconds:g} s on {result.map}"
    terminal.say(f"{played}. Means per player and match, with 95% intervals.\n")
    output.table(headings, rows)

    if settings.game.has_flags:
        _show_teamwork(headings, result)
    if result.win_rate is not None:
        _show_outcome(result)
    if result.misled:
        _show_misled(result.misled)


def _show_teamwork(headings: list[str], result: "neatbots.EvaluationResult") -> None:
    def cell(side: "neatbots.Teamwork | None", figure: str, decimals: int, scale: int) -> str:
        if side is None:
            return "unknown"
        estimate = getattr(side, figure)
        return "none" if estimate is None else str(estimate.show(decimals, scale))

    sides = [result.teamwork, result.opponents_teamwork][: len(headings) - 1]
    rows = [
        [label, *[cell(side, figure, *style) for side in sides]] for figure, (label, *style) in TEAMWORK_ROWS.items()
    ]
    terminal.say("\nTeamwork, for each team as a whole.\n")
    terminal.table(headings, rows)


def _show_misled(misled: "neatbots.MisledResult") -> None:
    terminal.say(
        f"\nAgainst a copy of itself that is told of another match's teammates and calls, it won {misled.won}, drew "
        f"{misled.drawn} and lost {misled.lost}. A team that ignores its teammates wins as often as it loses."
    )
    if misled.escorted and misled.escorted_by_chance:
        terminal.say(
            f"There its carriers had an escort for {misled.escorted:.0%} of the time, where chance would give "
            f"{misled.escorted_by_chance:.0%}."
        )


def _show_outcome(result: "neatbots.EvaluationResult") -> None:
    terminal.say(f"\n{result.evaluation.verdict()}")
    if "team_scores" in result:
        terminal.say("The teams' mean scores are {:.1f} and {:.1f}.".format(*result["team_scores"]))
    terminal.say(f"Matches won, %: {result.win_rate.show(0, 100)}")
    won, drawn, lost = result.evaluation.record
    if drawn and "team_scores" in result:
        terminal.say(f"That counts a draw as half a win. It won {won}, drew {drawn} and lost {lost}.")
    own_skill, other_skill = (player.seat().skill for player in result.players)
    if own_skill != other_skill:
        terminal.say(f"The server's skill setting is {own_skill:g} for the bot and {other_skill:g} for its opponents.")


def show_endings(output: reporting.Output, result: "neatbots.EvaluationResult") -> None:
    """Show how the games on each level ended."""
    game = result.settings.game
    rows = [
        [name, str(level["games"]), f"{level['win_rate']:.0%}", *[str(level[ending]) for ending in game.endings]]
        for name, level in result["levels"].items()
    ]
    terminal.say(
        f"{count_of(len(result.rows), 'game')} of {game.title}, of at most {result.settings.seconds:g} s each.\n"
    )
    output.table(["", "games", "won", *game.endings.values()], rows)
    if result.win_rate:
        terminal.say(f"\nGames won, %, with a 95% interval: {result.win_rate.show(0, 100)}")


def _show_suite(output: reporting.Output, suite: "neatbots.SuiteResult") -> None:
    rows = [
        [
            f"{result.opposition} *" if result.held_out else result.opposition,
            result.map,
            result.score_ratio.show() if result.score_ratio else "",
            result.win_rate.show(0, 100) if result.win_rate else "",
            f"{100 * result.bot['trapped'].mean:.0f}" if "trapped" in result.bot else "unknown",
        ]
        for result in suite.results
    ]
    first = suite.results[0]
    played = f"{count_of(first.settings.matches, 'match')} of {first.settings.seconds:g} s"
    terminal.say(f"{first.players[0].name}, in {played} for each row, with 95% intervals.\n")
    output.table(["against", "on", "score ratio", "won, %", "trapped, %"], rows)
    terminal.say("\n* The presets default, marathon and league never train with this opponent, or on this level.")
