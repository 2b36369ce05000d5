"""A network gives the same outputs outside neatbots, and a match loads as tables."""

import json
import runpy
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import neatbots as product
from evolution import dense
from evolution.network import ACTIVATIONS, AGGREGATIONS, compile_network
from neatbots.errors import BadInput
from neatbots.players.activation import Networks
from neatbots.players.bot_files import Member
from neatbots.players.dense_layers import DenseLayers
from neatbots.players.layout import Layout
from neatbots.recordings.replays.filming import fresh_match, record_match
from neatbots.recordings.replays.replay import save_replay
from neatbots.reports.exporting.bots import export_bot
from neatbots.reports.exporting.onnx_model import as_onnx
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.config.schema import Config
from neatbots.runs.stamps import stamp
from tests.support.rig import FIXTURES

onnxruntime = pytest.importorskip("onnxruntime")
MADE_BY = stamp({"why": "a test"}, [7])


def ours(genome, inputs, outputs):
    """Each row of inputs is the next tick."""
    count, answers, row = inputs.shape[1], np.zeros((len(inputs), 1, outputs)), np.arange(1)
    networks, layers = Networks(1, count, outputs), DenseLayers(1, count, outputs)
    networks.load(0, compile_network(genome.get("base", genome), count, outputs))
    layers.load(0, genome)
    for given_now, answer in zip(inputs[:, None], answers):
        networks.activate(given_now, answer, row)
        layers.add_to(given_now, answer, row)
    return answers[:, 0]


def by_onnx(model, inputs):
    session, inputs = onnxruntime.InferenceSession(model), inputs.astype(np.float32)
    if len(session.get_inputs()) == 1:
        return session.run(["motors"], {"sensors": inputs})[0]
    state, answers = np.zeros((1, session.get_inputs()[1].shape[1]), np.float32), []
    for row in inputs:
        answer, state = session.run(["motors", "next_state"], {"sensors": row[None], "state": state})
        answers.append(answer[0])
    return np.array(answers)


def by_neat_python(folder, inputs):
    network = runpy.run_path(str(folder / "load_genome.py"))["load"]()[2]
    return np.array([network.activate(row.tolist()) for row in inputs])


def random_graph(seed, recurrent, inputs=3, outputs=2, activations=("tanh", "sigmoid", "clamped", "sin", "gauss")):
    rng, keys = np.random.default_rng(seed), [*range(1000, 1005), *range(outputs)]
    nodes = [
        [key, rng.normal(), str(rng.choice(activations)), str(rng.choice(AGGREGATIONS)), rng.uniform(0.1, 0.5)]
        for key in keys
    ]
    links = [
        [source, target, rng.normal(), int(rng.random() < 0.8)]
        for place, target in enumerate(keys)
        for source in [*range(-inputs, 0)[:4], *keys[: None if recurrent else min(place, 5)]]
        if rng.random() < 0.4
    ]
    return {"kind": "neat", "id": 1, "recurrent": recurrent, "nodes": nodes, "links": links}


@given(st.integers(0, 10**6), st.booleans())
def test_onnx_gives_our_outputs_for_any_shape_and_aggregation(seed, recurrent):
    genome, inputs = random_graph(seed, recurrent), np.random.default_rng(seed).normal(size=(4, 3))
    assert by_onnx(as_onnx(genome, 3, 2, {}), inputs) == pytest.approx(ours(genome, inputs, 2), abs=1e-4)


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_onnx_has_each_activation(activation):
    genome = {"kind": "neat", "recurrent": False, "nodes": [[0, 0.0, activation, "sum"]], "links": [[-1, 0, 1.0, 1]]}
    inputs = np.array([[-20, -4, -1.5, -0.25, 0, 0.125, 0.75, 4, 20]], float).T
    assert by_onnx(as_onnx(genome, 1, 1, {}), inputs) == pytest.approx(ours(genome, inputs, 1), abs=1e-5, rel=1e-5)


@pytest.mark.parametrize("recurrent", [False, True])
def test_onnx_gives_our_outputs_for_a_refined_bot(recurrent):
    rng = np.random.default_rng(0)
    weights, inputs = dense.pack(rng.normal(size=dense.weight_count((3, 5, 4, 2)))), rng.normal(size=(6, 3))
    genome = {"kind": "dense", "base": random_graph(1, recurrent), "hidden": [5, 4], "weights": weights}
    assert by_onnx(as_onnx(genome, 3, 2, {}), inputs) == pytest.approx(ours(genome, inputs, 2), abs=1e-4)


def random_bot(recurrent):
    bot = find_bot("reflex-champion")
    return bot.changed(genome=random_graph(2, recurrent, len(bot.player["inputs"]), len(bot.player["outputs"])))


@pytest.mark.parametrize(
    "bot",
    [
        *(find_bot(f"{name}-champion") for name in ("dodge", "duel", "reflex", "ut2")),
        random_bot(False),
        random_bot(True),
    ],
    ids=lambda bot: bot.name,
)
def test_each_file_of_an_export_gives_the_bots_outputs_and_says_what_made_it(tmp_path, bot):
    import onnx

    files, genome = export_bot(bot, Config(), tmp_path, "svg", MADE_BY), bot.player["genome"]
    names = Layout(bot.player["sensors"], bot.player["motors"]).names()
    inputs = np.random.default_rng(0).uniform(-1, 1, (20, len(names.inputs)))
    expected = ours(genome, inputs, len(names.outputs))
    onnx.checker.check_model(model := onnx.load(tmp_path / "network.onnx"), full_check=True)
    assert by_onnx(model.SerializeToString(), inputs) == pytest.approx(expected, abs=1e-4) and expected.std() > 0.01
    notes = {note.key: json.loads(note.value) for note in model.metadata_props}
    assert (notes["inputs"], notes["provenance"]) == (names.inputs, MADE_BY)
    assert all(text in (tmp_path / "network.svg").read_text() for text in (*names.outputs, "a test"))
    assert (tmp_path / "genome.json" in files) == (genome["kind"] == "neat")
    if genome["kind"] == "neat":
        assert by_neat_python(tmp_path, inputs) == pytest.approx(expected, abs=1e-9)


def test_each_role_is_exported_by_itself_and_a_script_is_refused(tmp_path):
    one, other = find_bot("dodge-champion"), find_bot("hunter")
    team = replace(one, members=(Member("scout", 1, one.player), Member("guard", 1, other.player)))
    assert {file.parent.name for file in export_bot(team, Config(), tmp_path, "pdf", MADE_BY)} == {"scout"}
    with pytest.raises(BadInput, match="hunter is a script, so it has no network"):
        export_bot(other, Config(), tmp_path, "pdf", MADE_BY)


def test_a_matchs_tables_add_up_to_its_tallies(tmp_path):
    match = fresh_match(find_bot("hunter"), find_bot("hunter"), 2, "DM-Box", 40, 0)
    replay, result = record_match(match)
    save_replay(tmp_path / "a.replay.json.gz", replay)
    events, trajectories, provenance = product.load_match(tmp_path / "a.replay.json.gz")
    rows = [dict(zip(events, row)) for row in zip(*events.values(), strict=True)]
    for seat, tally in enumerate(result.tallies):
        own = [row for row in rows if row["seat"] == seat and row["other_seat"] != seat]
        assert sum(row["event"] == "kill" for row in own) == tally["frags"]
        assert sum(row["amount"] for row in own if row["event"] == "hit") == tally["damage_dealt"] > 0
    assert events["time"] == sorted(events["time"]) and "assault_rifle" in events["what"]
    assert len(trajectories["x"]) == 160 * 3 and trajectories["deaths"][-3:] == result.tallies["deaths"].tolist()
    assert (provenance["seeds"], provenance["settings"]["map"]) == ([match.seed], "DM-Box")


def test_every_stored_replay_loads_as_tables():
    files = list(FIXTURES.rglob("*.replay.json.gz"))
    assert len(files) >= 3 and all(product.load_match(file).trajectories["player"] for file in files)
