"""What `eval --suite` does and shows."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Any

from neatbots.arenas.arena import Arena
from neatbots.cli import terminal
from neatbots.cli.reporting import Reporter
from neatbots.evaluation import suite
from neatbots.evaluation.trials import Evaluation
from neatbots.players.bot_files import Bot
from neatbots.players.match_settings import MatchSettings
from neatbots.progress import progress_meter


def show_suite(
    reporter: Reporter,
    bot: Bot,
    reference: str,
    trial: MatchSettings,
    open_arena: Callable[[list[Any]], Arena],
    csv: Path | None,
) -> dict[str, Evaluation]:
    """Returns the result of each row that has opponents, by words that say which it is."""
    events = suite.events_with(trial.map)
    with (
        closing(open_arena(list(dict.fromkeys(event.map for event in events)))) as arena,
        progress_meter("match", len(events) * trial.matches) as meter,
    ):
        results = suite.run_suite(bot, trial, arena, meter.advance)
    terminal.say(f"{bot.name}, in {trial.matches} matches of {trial.seconds:g} s for each row, with 95% intervals.\n")
    reporter.table(["against", "on", "score ratio", "won, %", "trapped, %"], [_row(*pair) for pair in results])
    terminal.say("\n* The default and league presets never train with this opponent, or on this level.")
    lines = (
        {"against": event.against if event.opponents else "", "opponents": event.opponents} | row
        for event, result in results
        for row in result.match_rows(trial.seed)
    )
    reporter.save_rows(csv, lines)
    asked = [asdict(trial) | _asked(*pair) | {"bot": reference} for pair in results]
    reporter.finish({"suite": [result.as_data() | {"trial": one} for (_, result), one in zip(results, asked)]})
    return {
        " against {} on {}".format(*_row(event, result)).replace(" *", ""): result
        for event, result in results
        if event.opponents
    }


def _asked(event: suite.Event, result: Evaluation) -> dict[str, Any]:
    return event._asdict() | {"map": Path(result.map).name, "against": event.against if event.opponents else None}


def _row(event: suite.Event, result: Evaluation) -> list[str]:
    against = f"{event.opponents} x {event.against}" if event.opponents else "nobody"
    trapped, won = result.estimates(result.bot).get("trapped"), result.win_rate
    return [
        against + " *" * event.held_out,
        Path(result.map).name,
        result.score_ratio.show() if won else "",
        won.show(0, 100) if won else "",
        f"{100 * trapped.mean:.0f}" if trapped else "unknown",
    ]
