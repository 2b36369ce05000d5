"""An exported network keeps the run's settings, its own identity and its arithmetic."""

import json
import runpy

import numpy as np
import onnx
import pytest

from evolution import dense
from evolution.rewiring import Names
from evolution.settings import NeatSettings
from neatbots import __version__
from neatbots.players.bot_files import Bot
from neatbots.players.layout import Layout
from neatbots.reports.charts import network
from neatbots.reports.exporting import bots
from neatbots.reports.exporting.neat_genome import config_text, genome_data
from neatbots.reports.exporting.onnx_model import as_onnx
from neatbots.runs.config.schema import Config
from neatbots.runs.stamps import stamp

onnxruntime = pytest.importorskip("onnxruntime")
LAYOUT = Layout(["target"], ["turn"])
MADE_BY = stamp({"why": "a test"}, [3])


def genome_of(nodes, links, recurrent=False):
    return {"kind": "neat", "recurrent": recurrent, "nodes": nodes, "links": links}


LINEAR = genome_of([[0, 0.0, "identity", "sum"]], [[-1, 0, 0.5, 1], [-2, 0, 2.0, 0]])


@pytest.fixture
def export(tmp_path, monkeypatch):
    """Exports a genome into a new folder. Returns that, and the chart that would have been drawn."""
    charts = []

    def keep_chart(chart, file, title, made_by):
        assert (title, made_by) == ("it", MADE_BY)
        charts.append(chart)

    monkeypatch.setattr(bots, "save_chart", keep_chart)

    def export_genome(genome, config=None):
        folder = tmp_path / "new" / "export"
        bots.export_bot(Bot("it", LAYOUT.describe(genome)), config or Config(), folder, "svg", MADE_BY)
        return folder, charts[-1]

    return export_genome


def motors(genome, sensors):
    session = onnxruntime.InferenceSession(as_onnx(genome, len(sensors[0]), 1, {}))
    return session.run(["motors"], {"sensors": np.array(sensors, np.float32)})[0][:, 0].tolist()


@pytest.mark.parametrize(("add", "delete", "chances"), [(3.0, 0.25, (1, 0.25)), (0.75, 2.0, (0.75, 1))])
def test_neat_python_reads_the_runs_own_rates(export, add, delete, chances):
    own = {"threshold": 2.5, "stagnation": 9, "elites": 3, "survival": 0.4}
    config = Config(neat=own | {"add_link_rate": add, "delete_link_rate": delete}, population={"size": 44})
    folder, _ = export(LINEAR, config)
    read = runpy.run_path(str(folder / "load_genome.py"))["load"]()[1]
    assert (read.pop_size, read.fitness_criterion) == (44, "max")
    assert read.no_fitness_termination and not read.reset_on_extinction
    assert read.species_set_config.compatibility_threshold == 2.5
    stagnation, reproduction = read.stagnation_config, read.reproduction_config
    assert (stagnation.max_stagnation, stagnation.species_elitism, stagnation.species_fitness_func) == (9, 1, "max")
    assert (reproduction.elitism, reproduction.survival_threshold) == (3, 0.4)
    assert (read.genome_config.conn_add_prob, read.genome_config.conn_delete_prob) == chances


@pytest.mark.parametrize("recurrent", [False, True])
def test_the_genome_and_not_the_settings_says_whether_it_is_recurrent(recurrent):
    text = config_text(LINEAR | {"recurrent": recurrent}, Names(["a", "b"], ["c"]), NeatSettings(recurrent=True), 5)
    assert f"feed_forward = {not recurrent}" in text


def test_a_genomes_file_has_its_format_its_key_and_what_made_it(export):
    folder, _ = export(LINEAR | {"id": 81})
    saved = json.loads((folder / "genome.json").read_text())
    assert (saved["format"], saved["version"], saved["key"]) == ("neatbots neat-python genome", 1, 81)
    assert saved["provenance"] == MADE_BY
    assert [(one["innovation"], one["enabled"]) for one in saved["connections"]] == [(1, True), (2, False)]
    assert genome_data(LINEAR, LAYOUT.names())["key"] == 0


def test_a_network_is_drawn_whole_up_to_the_limit_and_past_it_by_its_strongest_links(export, monkeypatch):
    monkeypatch.setattr(network, "MOST_DRAWN_LINKS", 1)
    _, whole = export(LINEAR)
    assert not whole.axes[0].get_title() and "+0.50</title>" in whole.as_svg()
    _, strongest = export(LINEAR | {"links": [[-1, 0, 0.5, 1], [-2, 0, 2.0, 1]]})
    assert "The 1 strongest of 2 links" in strongest.axes[0].get_title()
    assert "+2.00</title>" in strongest.as_svg() and "+0.50" not in strongest.as_svg()


def test_a_model_declares_its_widths_and_versions_that_older_runtimes_read():
    model = onnx.load_from_string(as_onnx(LINEAR | {"recurrent": True}, 2, 1, {}))
    ports = [*model.graph.input, *model.graph.output]
    widths = {port.name: port.type.tensor_type.shape.dim[1].dim_value for port in ports}
    assert widths == {"sensors": 2, "state": 1, "motors": 1, "next_state": 1}
    assert (model.ir_version, model.opset_import[0].version) == (8, 17)
    assert (model.producer_name, model.producer_version) == ("neatbots", __version__)


def refined(inputs):
    """Its layers give -3 * max(x - 1, 0) for a first sensor x, and its base gives x / 2."""
    widths = inputs, 1, 1
    weights = np.zeros(dense.weight_count(widths))
    parts = dense.split(weights, widths)
    parts.weights[0][0, 0] = 1
    parts.biases[0][0] = -1
    parts.weights[1][0, 0] = -3
    return {"kind": "dense", "base": LINEAR, "hidden": [1], "weights": dense.pack(weights)}


def test_a_refined_network_rectifies_its_hidden_layers_and_not_its_outputs():
    assert motors(refined(2), [[3, 0], [-4, 0]]) == [-6 + 1.5, 0 - 2]


def test_fixed_layers_are_exported_though_their_file_gives_them_no_id():
    assert motors({"kind": "layers", "hidden": [], "genes": [2.0, -1.0]}, [[3, 1]]) == [5]


def test_a_refined_network_is_drawn_by_its_strongest_links_and_is_no_neat_genome(export):
    folder, chart = export(refined(len(LAYOUT.names().inputs)))
    assert "strongest" in chart.axes[0].get_title()
    assert [file.name for file in folder.iterdir()] == ["network.onnx"]


@pytest.mark.parametrize(
    ("aggregation", "sensors", "expected"),
    [
        ("median", [[9, 1, 4], [-1, -8, 0]], [4, -1]),
        ("median", [[9, 1, 4, 2], [0, 8, -2, 5]], [3, 2.5]),
        ("maxabs", [[3, -5], [6, -2]], [-5, 6]),
        ("product", [[3, -5], [6, 2]], [-15, 12]),
    ],
)
def test_each_row_of_a_batch_is_aggregated_by_itself(aggregation, sensors, expected):
    links = [[-1 - place, 0, 1.0, 1] for place in range(len(sensors[0]))]
    assert motors(genome_of([[0, 0.0, "identity", aggregation]], links), sensors) == expected
