"""Writes a bot's network as ONNX, as a drawing, and as a neat-python genome if it is one."""

import json
import logging
from importlib.resources import files
from pathlib import Path

from evolution import genome as neat_genomes
from neatbots.errors import BadInput
from neatbots.files.tables import Stamp, stamp_text
from neatbots.files.writing import as_json, write_keeping
from neatbots.players.bot_files import Bot
from neatbots.players.layout import Layout
from neatbots.reports.charts.chart import save_chart
from neatbots.reports.charts.network import network_chart
from neatbots.reports.exporting.neat_genome import config_text, genome_data
from neatbots.reports.exporting.onnx_model import as_onnx
from neatbots.runs.config.schema import Config

log = logging.getLogger(__name__)

GENOME_FORMAT, VERSION = "neatbots neat-python genome", 1


def _export_network(bot: Bot, config: Config, folder: Path, form: str, made_by: Stamp) -> list[Path]:
    genome = bot.player["genome"]
    layout = Layout.of(bot.player)
    names = layout.names()
    notes = {key: json.dumps(value) for key, value in layout.as_data().items()}
    notes["provenance"] = stamp_text(made_by)
    contents = {"network.onnx": as_onnx(genome, len(names.inputs), len(names.outputs), notes)}
    if genome["kind"] == neat_genomes.KIND:
        settings = config_text(genome, names, config.neat, config.population.size)
        contents["genome.json"] = as_json(GENOME_FORMAT, VERSION, genome_data(genome, names) | {"provenance": made_by})
        contents["neat.ini"] = f"# {stamp_text(made_by)}\n{settings}".encode()
        contents["load_genome.py"] = files("neatbots.reports.exporting").joinpath("load_genome.py.txt").read_bytes()
    else:
        log.info("%s is not a NEAT genome, so it is not written for neat-python.", bot.name)
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in contents.items():
        write_keeping(folder / name, content)
    drawing = folder / f"network.{form}"
    save_chart(network_chart(genome, names), drawing, bot.name, made_by)
    return [drawing, *[folder / name for name in contents]]


def export_bot(bot: Bot, config: Config, folder: Path, form: str, made_by: Stamp) -> list[Path]:
    """Export a bot's network to `folder`, and return the files. Each role of a team gets its own subfolder.

    `config` supplies the mutation rates for `neat.ini`, and `form` is the file format of the drawing.
    """
    members = {folder / one.role: bot.in_role(one.role) for one in bot.members} or {folder: bot}
    networks = {place: one for place, one in members.items() if one.player["type"] == "network"}
    if not networks:
        raise BadInput(f"{bot.name} is a script, so it has no network to export; give an evolved bot")
    return [file for place, one in networks.items() for file in _export_network(one, config, place, form, made_by)]
