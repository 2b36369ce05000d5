"""Measures which of the league's refined outputs matter, by putting each group back to what evolution had made."""

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table
from benchmarks.learning.main_runs import league_runs
from benchmarks.learning.strength import strength_of, strength_table
from evolution import dense
from neatbots.players.layout import Layout

# Each group has the beginnings of its outputs' names.
GROUPS = {
    "none": (),
    "moving": ("forward", "strafe"),
    "leaping": ("jump", "double_jump", "dodge", "crouch"),
    "aiming": ("turn", "pitch", "range", "fire", "alt_fire"),
    "goals": ("wish.",),
}
LABELS = {
    "none": "None",
    "moving": "Moving",
    "leaping": "Jumps, dodges and crouching",
    "aiming": "Aiming and firing",
    "goals": "Goals",
}


def measure(setup: Setup) -> Figures:
    """Play the league's three finished bots with each group of outputs unrefined in turn."""
    bots = [run.champion for run in league_runs(setup)]
    return {name: strength_of(setup, [_unrefined(bot, group) for bot in bots]) for name, group in GROUPS.items()}


def _unrefined(bot: neatbots.Bot, prefixes: tuple[str, ...]) -> neatbots.Bot:
    """Return the bot with its added layers cut off from these outputs, which the evolved network then gives alone."""
    genome = bot.player["genome"]
    inputs, outputs = Layout.of(bot.player).names()
    weights = dense.weights_of(genome, len(inputs), len(outputs))
    layers = dense.split(weights, dense.widths_of(genome, len(inputs), len(outputs)))  # These are views of `weights`.
    chosen = [name.startswith(prefixes) for name in outputs]
    layers.direct[:, chosen] = 0.0
    layers.weights[-1][:, chosen] = 0.0
    layers.biases[-1][chosen] = 0.0
    return bot.changed(genome=genome | {"weights": dense.pack(weights)})


def tables(figures: Figures) -> dict[str, Table]:
    """Make a row for each group."""
    return {"groups": strength_table("Outputs left unrefined", LABELS, figures)}


BENCHMARK = Benchmark("What the league's bot loses when a group of its outputs is left unrefined.", measure, tables)
