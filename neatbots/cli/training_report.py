"""What `train` and `refine` show while they run, and when they are done."""

import os
import time
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import RenderableType

from neatbots.cli import terminal
from neatbots.cli.dashboard import dashboard, headline, payoff_table
from neatbots.plurals import count_of
from neatbots.progress import LINE_INTERVAL

if TYPE_CHECKING:
    from neatbots.api.training import Monitor, ServerCheck, Stats, TrainingResult

BAR_WIDTH = 30
FULL_BAR = 2.5  # A full bar stands for this frag ratio.
CHART_ROWS = 12  # A resumed run shows about this many of its earlier tests.
# The label, the decimals and the scale of each figure that is compared between a server and the simulator.
FIGURE_STYLES = {
    "frag_ratio": ("frag ratio", 2, 1),
    "frags": ("frags", 1, 1),
    "deaths": ("deaths", 1, 1),
    "accuracy": ("accuracy, %", 0, 100),
    "distance": ("distance run, UU", 0, 1),
}


def _bar(share: float) -> str:
    block = "█" if terminal.notices.encoding.startswith("utf") else "#"
    return (block * round(BAR_WIDTH * share)).ljust(BAR_WIDTH)


def _ratio_bar(row: "Stats", measure: str) -> str:
    """Return a bar for a test's frag ratio, with a mark where the bot would be level with its opponents."""
    bar = _bar(min(max(row["test_frag_ratio"], 0) / FULL_BAR, 1))
    level = round(BAR_WIDTH / FULL_BAR)
    figures = f"{row['test_frag_ratio']:.2f}x {measure}, {row['test_frags_per_death']:.2f} per death"
    return f"{bar[:level]}|{bar[level:]} {figures}"


def _opening_line(monitor: "Monitor") -> str:
    config = monitor.config
    done = monitor.generation
    levels = f"It plays on {' and '.join(monitor.levels)}."
    if done >= monitor.target:
        return f"{monitor.run} already has {count_of(done, 'generation')}; raise --generations to continue."
    if done:
        return f"Resuming {monitor.run} after generation {done}, up to {monitor.target}. {levels}"
    evolved = config.refinement.after if config.is_refined_at(monitor.target) else monitor.target
    plan = []
    if evolved:
        of_roles = f" of each of {len(config.roles)} roles" if len(config.roles) > 1 else ""
        plan.append(f"evolving {config.population.size} genomes{of_roles} for {count_of(evolved, 'generation')}")
    if evolved != monitor.target:
        plan.append(f"refining by gradients for {count_of(monitor.target - (evolved or 0), 'generation')}")
    return f"{', then '.join(plan).capitalize()} in {monitor.run}. {levels}"


class TrainingDisplay:
    """Shows a run's progress: as a live dashboard on a terminal, and otherwise as plain lines for a log."""

    def __init__(self) -> None:
        self._monitor: Monitor | None = None
        self._has_chart_title = False
        self._printed_at = -LINE_INTERVAL
        self._live = ExitStack()

    def close(self) -> None:
        """Stop redrawing the dashboard."""
        self._live.close()

    def dashboard(self) -> RenderableType:
        """Return the dashboard of the latest update, or nothing before the first."""
        return dashboard(self._monitor, terminal.notices) if self._monitor else ""

    def update(self, monitor: "Monitor") -> None:
        """Take the run's latest state. Where there is no terminal, print any new test and an occasional headline."""
        is_first = self._monitor is None
        self._monitor = monitor
        if is_first:
            terminal.note(_opening_line(monitor))
            # The dashboard is live only during the generations, so that it is in the way of no question and no bar.
            self._live.enter_context(terminal.live(self.dashboard))
        if monitor.generation >= monitor.target:
            self.close()
        if terminal.notices.is_terminal:
            return
        if is_first:
            tested = [row for row in monitor.stats if "test_frag_ratio" in row or "test_win_rate" in row]
            for row in reversed(tested[:: -max(len(tested) // CHART_ROWS, 1)]):
                self._chart(monitor, row)
            return
        self._chart(monitor, monitor.stats[-1])
        is_last = monitor.generation >= monitor.target
        if is_last or time.monotonic() - self._printed_at >= LINE_INTERVAL:
            self._printed_at = time.monotonic()
            terminal.note(f"{headline(monitor)}, best fitness {monitor.stats[-1]['best_fitness']:.0f}")
        if is_last and monitor.payoffs:
            terminal.notices.print(payoff_table(monitor.payoffs))

    def _chart(self, monitor: "Monitor", row: "Stats") -> None:
        """Print a bar for this generation's test, if it had one."""
        label = f"generation {row['generation']:>4.0f}"
        if "test_win_rate" in row:
            terminal.note(f"{label}  {_bar(row['test_win_rate'])} the best team wins {row['test_win_rate']:.0%}")
        elif "test_frag_ratio" in row:
            measure = "score" if monitor.compares_scores else "frags"
            if not self._has_chart_title:
                self._has_chart_title = True
                rules = monitor.config.validation
                against = f"{rules.opponents} x {Path(rules.against).name}"
                terminal.note(f"The best genome against {against} (| marks the opponents' mean {measure}):")
            terminal.note(f"{label}  {_ratio_bar(row, measure)}")


def print_conclusion(result: "TrainingResult") -> None:
    """Say where the champion is, how it does in new matches, and what to do next."""
    generation = result.champion.origin["generation"]
    terminal.say(f"\nThe champion is from generation {generation}: {result.run / 'champion.json'}")
    if result.server_check:
        _print_server_check(result.server_check, result.config.map)
    elif played := result.evaluation:
        game = played.settings.game
        matches = played.settings.matches
        if game.has_teams:
            total = count_of(matches, "new game" if game.has_own_enemies else "new match")
            where = f"on {played.map}" if game.has_own_enemies else f"against {played.opposition}"
            won, drawn, _ = played.evaluation.record
            terminal.say(f"It won {won} of {total} {where}{f', and drew {drawn}' if drawn else ''}.")
        else:
            terminal.say(
                f"In {count_of(matches, 'new match')} against {played.opposition}: {played.evaluation.verdict()}."
            )
    terminal.say("\nNext:")
    for words in _next_commands(result):
        terminal.say(f"  {terminal.command_line(*words)}")


def _print_server_check(check: "ServerCheck", map_file: str | None) -> None:
    """Print the champion's figures at both ends, and say whether they agree."""
    served = check.on_server
    terminal.say(f"It played {served.opposition} on {check.map}, in matches of {served.settings.seconds:g} s:\n")
    rows = []
    for figure in check.figures:
        label, decimals, scale = FIGURE_STYLES[figure.name]
        cells = [estimate.show(decimals, scale) for estimate in (figure.in_simulator, figure.on_server)]
        rows.append([label, *cells, "yes" if figure.agrees else "NO"])
    counts = [count_of(len(one.rows), "match") for one in (check.in_simulator, served)]
    terminal.table(["", f"simulator, {counts[0]}", f"server, {counts[1]}", "agree"], rows)
    if check.agrees:
        terminal.say("\nThe two agree: each figure's 95% intervals overlap.")
        return
    differing = ", ".join(FIGURE_STYLES[figure.name][0] for figure in check.figures if not figure.agrees)
    terminal.say(
        f"\nThe server and the simulator DISAGREE on: {differing}. Go by the server's figures. The copy of the level "
        "is the first suspect, and other players on the server are the next. This draws the copy:\n"
        f"  {terminal.command_line('map', 'show', terminal.near(Path(map_file or check.map)))}"
    )


def _next_for_server(result: "TrainingResult", check: "ServerCheck") -> list[list[object]]:
    """Return the commands to suggest after training for a server, with the one that lets the bot play there first."""
    on_server = ["--server", check.server]
    on_map = ["--map", check.map] if os.path.isdir(check.server) else []
    commands: list[list[object]] = [["play", result.bot_name, *on_server, *on_map], ["fight", result.bot_name]]
    if not result.config.is_refined_at(result.config.generations):
        commands.append(["train", "--from", result.run, *on_server])
    return commands


def _next_commands(result: "TrainingResult") -> list[list[object]]:
    """Return the commands to suggest next. They play the run's own map, unless only a server has it."""
    if result.server_check:
        return _next_for_server(result, result.server_check)
    config = result.config
    bot = result.bot_name
    on_servers = [word for server in result.servers for word in ("--server", server)]
    on_map = ["--map", result.substitute_map] if result.substitute_map else []
    on_own_map = on_servers if result.substitute_map else []
    is_refined = config.is_refined_at(config.generations)
    commands: list[list[object]] = [["fight", bot, *on_map], ["report", result.run, *on_map]]
    if config.population.kind.multi_objective:
        commands.append(["front", result.run, *on_own_map])
    commands.append(["watch", bot, *on_map])
    if is_refined:
        commands.append(["eval", bot, "--suite"])
    elif config.game.has_own_enemies:
        commands.append(["eval", bot, *on_own_map, "--matches", config.game.final_matches])
    else:
        commands.append(["eval", bot, *on_own_map])
    commands.append(["train", "--run", result.run, "--generations", 2 * result.generations, *on_servers])
    if not (is_refined or result.servers or config.game.has_teams or config.roles):
        commands.append(["refine", bot])
    if config.game.game_type:
        host = result.servers[0] if result.servers and result.servers[0] != "mock" else "HOST"
        commands.append(["play", bot, "--server", host])
    return commands
