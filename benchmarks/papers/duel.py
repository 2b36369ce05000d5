"""Repeats the experiment of Uman, Clowdus and Weeks: three characters, each evolved against one fixed opponent."""

from contextlib import closing

from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table, with_interval
from benchmarks.harness.training import TrainedRun, trained
from benchmarks.papers.duel_actions import BOX, CHARACTERS, SAMPLED_FIGHTS, actions_text, commonest_actions
from evolution.optimiser import Genome
from neatbots.arenas.simulator import SimArena
from neatbots.estimates import share_of
from neatbots.evaluation.fronts import last_conditions
from neatbots.runs.run_folder import RunFolder
from neatbots.training.evaluators import score_in_matches
from neatbots.training.opponents import OpponentPool
from neatbots.training.scheduling import Schedule

FIGHTS = 1000
# Training varies these from fight to fight. The test has the values of the game as it is shipped.
USUAL_CONDITIONS = {"order_delay": 0, "batch_period": 0.25, "friction": 8, "turn_rate": 60000}


def trained_duelist(setup: Setup, character: str) -> TrainedRun:
    """Return the preset's run for one of the `CHARACTERS`."""
    return trained(setup, "duel", name=character, settings={"motors": [{"duelist": {"character": character}}]})


def measure(setup: Setup) -> Figures:
    """Evolve each character, and test its first population, the best of that, and its champion."""
    with closing(SimArena(setup.workers)) as arena:
        return {character: _test(setup, arena, trained_duelist(setup, character)) for character in CHARACTERS}


def _test(setup: Setup, arena: SimArena, run: TrainedRun) -> Figures:
    folder = RunFolder(run.folder)
    schedule = _new_fights(folder)
    first_population = folder.read_generation(1).ranked()
    champion: Genome = run.champion.player["genome"]
    groups = {"first_population": first_population, "first_best": first_population[:1], "champion": [champion]}
    figures: Figures = {}
    for name, genomes in groups.items():
        copies = setup.size(FIGHTS // len(genomes), 1)
        scores = score_in_matches(genomes * copies, schedule, arena).scores
        figures[name] = share_of([score["fight_won"] for score in scores])
    fights = [match for _, match in schedule.rounds([champion] * setup.size(SAMPLED_FIGHTS, 1))]
    return figures | {"actions": commonest_actions(run.champion, fights, 1), "cpu_minutes": run.cpu_seconds / 60}


def _new_fights(run: RunFolder) -> Schedule:
    """Return a schedule of one fight for each genome, set up as in training but on seeds that training never used."""
    config = last_conditions(run, map_name=None, matches=1, seconds=None)
    variation = type(config.variation).model_validate(USUAL_CONDITIONS)
    config = config.model_copy(update={"fitness": {"fight_won": 1}, "variation": variation})
    return Schedule(config, 1, {config.map: BOX}, OpponentPool.of(["hunter"]))


def tables(figures: Figures) -> dict[str, Table]:
    """Make a row for each character."""
    rows = [
        [
            character,
            *(with_interval(row[name], 0, 100) for name in ("first_population", "first_best", "champion")),
            actions_text(row["actions"]),
            f"{row['cpu_minutes']:.1f}",
        ]
        for character, row in figures.items()
    ]
    headings = ["Fights won, %", "First population", "Its best genome", "Champion", "Champion's commonest action"]
    return {"wins": Table([*headings, "CPU minutes to train"], rows)}


BENCHMARK = Benchmark("How often the duel's three characters learn to beat one fixed opponent.", measure, tables)
