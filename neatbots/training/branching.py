"""The genomes that a branch starts with, adapted to its own sensors and motors."""

import logging

from evolution.dense import DENSE
from evolution.fixed import as_graph
from evolution.optimiser import Genome
from evolution.rewiring import rewire
from neatbots.errors import BadInput
from neatbots.players.bot_files import Bot
from neatbots.players.layout import Layout
from neatbots.runs.bot_lookup import find_bot, split_generation
from neatbots.runs.config.schema import Config
from neatbots.runs.run_folder import RunFolder

log = logging.getLogger(__name__)

Source = str | Bot  # What a run can start from: a bot, or the name of a bot or of a run.


def label(source: Source) -> str:
    """Return what messages call a source."""
    return source.name if isinstance(source, Bot) else source


def _genomes_of(source: Source, role: str) -> tuple[Layout, list[Genome]]:
    """Return a source's layout and genomes for this role, or for its first role if it lacks this one."""
    if isinstance(source, str):
        path, number = split_generation(source)
        if path.is_dir():
            run = RunFolder(path)
            saved = run.newest_generation(repair=False) if number is None else run.read_generation(number)
            if saved is None:
                raise BadInput(f"{path} has no saved generation to start from")
            saved = next((one for one in saved.populations() if one.role == role), saved)
            return saved.layout, saved.ranked()
    bot = find_bot(source)
    player = next((member.player for member in bot.members if member.role == role), bot.player)
    if player["type"] != "network":
        raise BadInput(f"{label(source)} is scripted, and has no genome to start from")
    return Layout.of(player), [player["genome"]]


def _listed(names: list[str]) -> str:
    return ", ".join(names[:8]) + (f" and {len(names) - 8} more" if len(names) > 8 else "")


def inherit(source: Source, config: Config) -> list[Genome]:
    """Return the genomes that a branch starts with: a run's whole population, best first, or a bot's one genome.

    Raises:
        BadInput: If the source has no genomes that this configuration can evolve.
    """
    reference = label(source)
    layout, genomes = _genomes_of(source, config.role)
    if genomes[0]["kind"] == DENSE:
        raise BadInput(
            f"{reference} was refined by gradients, and has too many weights to evolve. Go on with neatbots refine, or "
            "start from RUN@GENERATION for a generation before refinement"
        )
    old = layout.names()
    new = config.layout().names()
    kind = config.population.genome
    if kind != "neat":
        hidden = config.genetic.hidden
        if (genomes[0]["kind"], genomes[0].get("hidden", hidden), old) != (kind, hidden, new):
            raise BadInput(
                f"{reference} cannot start a run of {kind} genomes: their shape is fixed, so it must have the same "
                "kind, layers, sensors and motors. Set population.genome=neat to let them differ"
            )
        return genomes
    genomes = [as_graph(genome, len(old.inputs), len(old.outputs)) for genome in genomes]
    if genomes[0]["recurrent"] != config.neat.recurrent:
        raise BadInput(f"{reference} was evolved with neat.recurrent={genomes[0]['recurrent']}; set the same")
    if not set(old.inputs) & set(new.inputs) or not set(old.outputs) & set(new.outputs):
        raise BadInput(
            f"{reference} shares no sensors or no motors with this configuration; give its `preset=` or file too"
        )
    rewired = [rewire(genome, old, new, config.neat) for genome in genomes]
    for what, before, after in (("sensor", old.inputs, new.inputs), ("motor", old.outputs, new.outputs)):
        if added := [name for name in after if name not in before]:
            log.info("New %s signals start unlinked: %s.", what, _listed(added))
        if removed := [name for name in before if name not in after]:
            log.warning("these %s signals are gone, with their links: %s", what, _listed(removed))
    if cut := sum(len(before["links"]) - len(after["links"]) for before, after in zip(genomes, rewired)):
        log.warning("%d of the %d links of the inherited genomes were cut", cut, sum(len(g["links"]) for g in genomes))
    return rewired
