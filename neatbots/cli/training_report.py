"""What `train` shows while it runs, and when it is done."""

import os
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from gamebots_client.play.modes import DEATHMATCH, GATHER
from gamebots_sim.maps.loading import DEFAULT_MAP
from neatbots.arenas.simulator import SimArena
from neatbots.cli import terminal
from neatbots.cli.dashboard import headline, payoff_table
from neatbots.evaluation.trials import Evaluation, evaluate
from neatbots.players.bot_files import Bot, built_in_bots
from neatbots.players.match_settings import MatchSettings
from neatbots.progress import LINE_INTERVAL
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.config.references import Reference
from neatbots.runs.config.schema import Config
from neatbots.runs.generations import Stats
from neatbots.runs.provenance import is_there
from neatbots.runs.run_folder import RunFolder
from neatbots.training.monitor import Monitor
from neatbots.training.trainer import TrainingResult

BAR_WIDTH = 30
FULL_BAR = 2.5  # A full bar stands for this frag ratio.
CHART_ROWS = 12


def _bar(filled: int) -> str:
    return (("█" if terminal.notices.encoding.startswith("utf") else "#") * filled).ljust(BAR_WIDTH)


def chart_line(row: Stats, measure: str = "frags") -> str:
    """A bar, with a mark where the bot is level with its opponents."""
    filled, level = round(BAR_WIDTH * min(max(row["test_frag_ratio"], 0) / FULL_BAR, 1)), round(BAR_WIDTH / FULL_BAR)
    bar = _bar(filled)
    figures = f"{row['test_frag_ratio']:.2f}x {measure}, {row['test_frags_per_death']:.2f} per death"
    return f"generation {row['generation']:>4.0f}  {bar[:level]}|{bar[level:]} {figures}"


def wins_line(row: Stats) -> str:
    bar = _bar(round(BAR_WIDTH * row["test_win_rate"]))
    return f"generation {row['generation']:>4.0f}  {bar} the best team wins {row['test_win_rate']:.0%}"


def _levels_of(config: Config) -> str:
    """A sentence that names every level that the run trains on."""
    played = [name for phase in config.phases() for name in phase.round_maps()]
    names = list(dict.fromkeys(Path(name or DEFAULT_MAP).name for name in played))
    if config.generated_levels and None in played:
        names.append(f"{config.generated_levels} generated levels")
    if config.refinement.after == 0 and config.map is None:
        fixtures = config.refinement.fixtures().values()
        names = list(dict.fromkeys(Path(name).name for fixture in fixtures for name in fixture.maps))
    return f"It plays on {' and '.join(names)}."


class Progress:
    """On a terminal the dashboard shows all this, and only the opening line is printed."""

    def __init__(self, config: Config, run: Path, monitor: Monitor) -> None:
        self._config, self._run, self._monitor = config, run, monitor
        self._begun, self._charting, self._printed_at = False, False, -LINE_INTERVAL

    def __call__(self, stats: list[Stats]) -> None:
        if not self._begun:
            self._begin(stats)
        elif not terminal.notices.is_terminal:
            self._chart(stats[-1:])
            if (
                time.monotonic() - self._printed_at >= LINE_INTERVAL
                or stats[-1]["generation"] >= self._config.generations
            ):
                self._printed_at = time.monotonic()
                terminal.note(f"{headline(self._monitor)}, fitness {stats[-1]['best_fitness']:.0f}")
            if self._monitor.payoffs and stats[-1]["generation"] >= self._config.generations:
                terminal.notices.print(payoff_table(self._monitor.payoffs))

    def _begin(self, stats: list[Stats]) -> None:
        self._begun, config, done = True, self._config, int(stats[-1]["generation"]) if stats else 0
        levels = _levels_of(RunFolder(self._run).read_config())
        if done >= config.generations:
            terminal.note(f"{self._run} already has {done} generations; raise --generations to go on.")
        elif done:
            terminal.note(f"Resuming {self._run} after generation {done}, up to {config.generations}. {levels}")
        else:
            after = config.refinement.after
            evolved = config.generations if after is None else min(after, config.generations)
            of_roles = f" of each of {len(config.roles)} roles" * (len(config.roles) > 1)
            plan = [f"evolving {config.population.size} genomes{of_roles} for {evolved} generations"] * (evolved > 0)
            plan += [f"refining by gradients for {config.generations - evolved} generations"] * (
                evolved < config.generations
            )
            terminal.note(f"{', then '.join(plan).capitalize()} in {self._run}. {levels}")
        if not terminal.notices.is_terminal:
            tested = [row for row in stats if "test_frag_ratio" in row or "test_win_rate" in row]
            self._chart(tested[:: -max(len(tested) // CHART_ROWS, 1)][::-1])

    def _chart(self, rows: list[Stats]) -> None:
        for row in (row for row in rows if "test_win_rate" in row):
            terminal.note(wins_line(row))
        for row in (row for row in rows if "test_frag_ratio" in row):
            if not self._charting:
                self._measure = "score" if find_bot(self._config.validation.against).seat().native else "frags"
                rules, self._charting = self._config.validation, True
                against = f"{rules.opponents} x {Path(rules.against).name}"
                terminal.note(f"The best genome against {against} (| is their mean {self._measure}):")
            terminal.note(chart_line(row, self._measure))


def _try_team(config: Config, champion: Bot, workers: int | None) -> Evaluation:
    size, against, is_gather = config.team_size, config.validation.against, config.mode == GATHER
    trial = MatchSettings(
        map=config.test_map, opponents=size, matches=80 if is_gather else 20, mode=config.mode, team_size=size
    )
    with closing(SimArena(workers)) as arena:
        result = evaluate(
            champion, find_bot(against), replace(trial, friendly_fire=config.session.friendly_fire), arena
        )
    where = f"games on {result.map}" if is_gather else f"matches against {size} x {Path(against).name}"
    terminal.say(f"It won {sum(result.wins):g} of {trial.matches} new {where}.")
    return result


def conclude(
    config: Config, run: Path, outcome: TrainingResult, servers: Sequence[str], workers: int | None
) -> Evaluation | None:
    """Returns how the champion did in new matches, if it played any."""
    result = None
    terminal.say(f"\nThe champion is from generation {outcome.champion.origin['generation']}: {run / 'champion.json'}")
    if not servers and config.validation.every and config.mode != DEATHMATCH:
        result = _try_team(config, outcome.champion, workers)
    elif not servers and config.validation.every:
        # The record that won it the title is flattered by luck, so it plays new matches.
        rules, trial = (
            config.validation,
            MatchSettings(map=config.test_map, opponents=config.validation.opponents, matches=10, seconds=300.0),
        )
        with closing(SimArena(workers)) as arena:
            result = evaluate(outcome.champion, find_bot(rules.against), trial, arena)
        terminal.say(
            f"In {trial.matches} new matches against {rules.opponents} x {Path(rules.against).name}: "
            f"{result.verdict()}."
        )
    # These commands play the run's own level, unless only a server has it.
    is_here = config.test_map is None or is_there(Reference("map", "map", config.test_map))
    on_map = [] if is_here else ["--map", DEFAULT_MAP]
    # A bare name such as "random" would be taken for the built-in bot.
    bot = os.path.join(".", run) if str(run).lower() in built_in_bots() else str(run)
    terminal.say("\nNext:")
    where = [word for one in servers for word in ("--server", one)]
    steps: list[list[object]] = [
        ["report", run, *on_map],
        ["watch", bot, *on_map],
        ["eval", bot, *([] if is_here else where)],
        ["train", "--run", run, "--generations", 2 * int(outcome.stats[-1]["generation"]), *where],
        ["play", bot, "--server", servers[0] if servers and servers[0] != "mock" else "HOST"],
    ]
    if config.is_refined_at(config.generations):
        steps[2] = ["eval", bot, "--suite"]
    elif config.mode == GATHER:
        steps[2:] = [[*steps[2], "--matches", 80], steps[3]]
    elif not servers and config.mode == DEATHMATCH and not config.roles:
        steps.insert(4, ["refine", bot])
    if config.population.kind.multi_objective:
        steps.insert(1, ["front", run, *([] if is_here else where)])
    steps.insert(0, ["fight", bot, *on_map])
    for words in steps:
        terminal.say(f"  {terminal.command_line(*words)}")
    return result
