"""Computes the fitness term `humanness`, for which each genome plays an extra match alone."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evolution.optimiser import Genome
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.rng import derive_seed
from gamebots_sim.maps.loading import find_map
from neatbots.arenas.arena import Arena
from neatbots.arenas.batches import BATCH_ROWS
from neatbots.arenas.simulator import SimArena
from neatbots.players.match_settings import MatchSettings
from neatbots.recordings.humanness.objective import features_alone, judge_windows
from neatbots.training.scheduling import Schedule, genome_seat


def humanness_of(genomes: Sequence[Genome], schedule: Schedule, arena: Arena) -> Array:
    """Return each genome's humanness from 0 to 1, or 0 if it did not play one whole window for the judge.

    These matches are always played in the local simulator, wherever the run's other matches are.
    """
    config = schedule.config
    layout = config.layout()
    seat = genome_seat(layout, config.session)
    map_name = find_map(config.map_alone(schedule.generation))
    settings = MatchSettings(seconds=config.humanness.seconds)
    seed = derive_seed(config.seed, "alone", schedule.generation)
    matches = [
        settings.match([replace(seat, player=layout.describe(one))], map_name, derive_seed(seed, place))
        for place, one in enumerate(genomes)
    ]
    jobs = [matches[first : first + BATCH_ROWS // 2] for first in range(0, len(matches), BATCH_ROWS // 2)]
    done = arena.begin(features_alone, jobs)() if isinstance(arena, SimArena) else map(features_alone, jobs)
    chances = judge_windows([table for tables in done for table in tables], seed)
    return np.array([windows.sum() / max(len(windows), 1) for windows in chances])
