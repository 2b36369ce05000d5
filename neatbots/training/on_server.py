"""What training on a server costs in real time, and the smaller budget that a branch gets there."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from gamebots_client.net.address import ServerName
from neatbots.arenas.durations import Workload, announce
from neatbots.runs.config.schema import Config

BRANCH_GENOMES, BRANCH_GENERATIONS = 18, 10  # With the default's matches, one server plays these in under an hour.


def branch_budget(source: Config) -> list[tuple[str, Any]]:
    """Return the settings with which a branch of a run goes on evolving on a server, unless the user gives others."""
    size = min(source.population.size, BRANCH_GENOMES)
    return [("population.size", size), ("generations", BRANCH_GENERATIONS), ("refinement.after", None)]


def workload_of(config: Config, done: int, servers: int) -> Workload:
    """Return the matches that a run has still to play on this many servers, after `done` generations."""
    total = Workload()
    staged = sum(stage.generations for stage in config.stages)
    # Every generation after the stages is like the first that follows them.
    repeats = Counter(range(done + 1, min(config.generations, staged) + 1))
    repeats[staged + 1] = max(config.generations - max(done, staged), 0)
    for population in config.populations():
        for generation, times in repeats.items():
            total = total.plus(one_generation(population.at_generation(generation), servers), times)
    rules = config.validation
    if rules.on_server and rules.every and done < config.generations:
        tests = config.generations // rules.every - done // rules.every + (done == 0 and rules.every > 1)
        test = Workload.of((rules.candidates + 1) * rules.matches, rules.seconds, servers, config.session)
        total = total.plus(test, tests)
    return total


def one_generation(config: Config, servers: int) -> Workload:
    """Return the matches of one population's generation on this many servers, given the configuration of its stage."""
    session, size = config.session, config.population.size
    if config.population.kind.continuous:
        return Workload.of(1, session.seconds, servers, session)
    in_a_round = size if config.game.has_teams else -(-size // min(session.genomes, size))
    return Workload.of(session.matches * in_a_round + session.duels * size, session.seconds, servers, session)


def announce_training(config: Config, done: int, servers: Sequence[ServerName]) -> Workload:
    """Say how long the rest of a run takes on these servers, asking first if that is over a day, and return it."""
    if not servers:
        return Workload()
    workload = workload_of(config, done, len(servers))
    quick_way = "The quick way is `for_server=SERVER`, which trains for it in the simulator and takes minutes"
    announce(servers, workload, quick_way)
    return workload
