"""Writes a bot's network as ONNX, as a drawing, and as a neat-python genome if it is one."""

import json
from importlib.resources import files
from pathlib import Path

from evolution import genome as neat_genomes
from evolution.dense import DENSE
from evolution.fixed import as_graph
from evolution.optimiser import Genome
from evolution.rewiring import Names
from neatbots.errors import BadInput
from neatbots.files.tables import Stamp, stamp_text
from neatbots.files.writing import as_json, write_keeping
from neatbots.players.bot_files import Bot
from neatbots.players.layout import Layout
from neatbots.reports.charts.chart_files import save_chart
from neatbots.reports.charts.network import MOST_DRAWN_LINKS, layers_chart, network_chart
from neatbots.reports.exporting.neat_genome import config_text, genome_data
from neatbots.reports.exporting.onnx_model import as_onnx
from neatbots.runs.config.schema import Config

GENOME_FORMAT, VERSION = "neatbots neat-python genome", 1


def _draw(genome: Genome, names: Names, file: Path, title: str, made_by: Stamp) -> None:
    """A network with too many links to tell apart is drawn as its layers."""
    graph = None if genome["kind"] == DENSE else as_graph(genome, *map(len, names))
    is_small = graph and sum(link[3] for link in graph["links"]) <= MOST_DRAWN_LINKS
    save_chart(
        network_chart(graph, names) if graph and is_small else layers_chart(genome, names),
        file,
        title,
        made_by,
        wide=True,
    )


def _export_network(bot: Bot, config: Config, folder: Path, form: str, made_by: Stamp) -> list[Path]:
    genome, layout = bot.player["genome"], Layout(bot.player["sensors"], bot.player["motors"])
    names, stamped = layout.names(), stamp_text(made_by)
    notes = {key: json.dumps(value) for key, value in layout.as_data().items()} | {"provenance": stamped}
    contents = {"network.onnx": as_onnx(genome, len(names.inputs), len(names.outputs), notes)}
    if genome["kind"] == neat_genomes.KIND:
        contents["genome.json"] = as_json(GENOME_FORMAT, VERSION, genome_data(genome, names) | {"provenance": made_by})
        contents["neat.ini"] = (
            f"# {stamped}\n{config_text(genome, names, config.neat, config.population.size)}".encode()
        )
        contents["load_genome.py"] = files("neatbots.reports.exporting").joinpath("load_genome.py.txt").read_bytes()
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in contents.items():
        write_keeping(folder / name, content)
    _draw(genome, names, folder / f"network.{form}", bot.name, made_by)
    return [folder / name for name in (f"network.{form}", *contents)]


def export_bot(bot: Bot, config: Config, folder: Path, form: str, made_by: Stamp) -> list[Path]:
    """`config` gives the rates in neat.ini. Each role of a team gets a folder of its own."""
    members = {folder / one.role: bot.in_role(one.role) for one in bot.members} or {folder: bot}
    networks = {place: one for place, one in members.items() if one.player["type"] == "network"}
    if not networks:
        raise BadInput(f"{bot.name} is a script, so it has no network to export; give an evolved bot")
    return [file for place, one in networks.items() for file in _export_network(one, config, place, form, made_by)]
