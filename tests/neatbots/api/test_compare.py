"""`neatbots.compare`, and the configurations that its arguments stand for."""

import csv
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import neatbots
from gamebots_client import ScriptedBot
from neatbots.arenas.simulator import SimArena
from neatbots.cli.compare import parse_sweeps
from neatbots.errors import BadInput
from neatbots.evaluation.comparison import run_folder
from neatbots.evaluation.sweeps import combinations_of, configurations_of
from neatbots.runs.paths import resolve_config
from tests.support.rig import FIXTURES

TINY = {"population.size": 4, "session.seconds": 2, "validation.every": 0}
STUDY = {
    "configs": {"small": {}, "=large": {"population.size": 6}},
    "preset": "reflex",
    "settings": TINY,
    "seeds": [7, 3],
    "generations": 2,
    "map": "box",
    "against": "random",
    "opponents": 1,
    "matches": 2,
    "seconds": 20,
    "figure_format": "svg",
}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return neatbots.compare(**STUDY, out=tmp_path_factory.mktemp("study"))


@pytest.fixture
def again(study, tmp_path, monkeypatch):
    """Repeats the study in a copy of its folder, without its figures. Returns the result and the matches played."""
    shutil.copytree(study.folder, tmp_path / "copy")
    monkeypatch.setattr("neatbots.api.comparison.save_charts", lambda *args: [])
    played, play = [], SimArena.play
    monkeypatch.setattr(SimArena, "play", lambda arena, matches: played.extend(matches) or play(arena, matches))
    return lambda **changes: (neatbots.compare(**STUDY | changes, out=tmp_path / "copy"), len(played))


@pytest.mark.slow
def test_each_match_has_a_row_here_and_in_the_file(study):
    order = [("small", 7), ("=large", 7), ("small", 3), ("=large", 3)]
    assert [(row["configuration"], row["training_seed"]) for row in study.matches[::2]] == order
    rows = list(csv.DictReader((study.folder / "matches.csv").read_text().splitlines()))
    assert [row["configuration"] for row in rows[:4]] == ["small", "small", "'=large", "'=large"]
    assert [float(row["distance"]) for row in rows] == pytest.approx([row["distance"] for row in study.matches], 1e-5)


@pytest.mark.slow
def test_a_summary_is_over_the_champions_of_the_seeds(study):
    small, large = study.summaries.values()
    evaluated = [neatbots.evaluate(run, "random", opponents=1, matches=2, seconds=20) for run in study.runs["=large"]]
    assert large.per_seed == [one.frag_ratio.mean for one in evaluated]
    assert study.matches[2]["distance"] == evaluated[0].rows[0]["distance"] != evaluated[1].rows[0]["distance"]
    assert large.contrast.difference == pytest.approx(large.frag_ratio.mean - small.frag_ratio.mean)
    assert [(row["configuration"], row["seeds"]) for row in study.rows] == [("small", 2), ("=large", 2)]


@pytest.mark.slow
def test_the_curves_have_each_generation_of_each_seed_and_are_drawn(study):
    rows = [row for row in study.curves if row["configuration"] == "=large"]
    assert [(row["training_seed"], row["generation"]) for row in rows] == [(7, 1), (7, 2), (3, 1), (3, 2)]
    assert len(study.figures) == 4 and all("small (2 seeds)" in file.read_text("utf-8") for file in study.figures)


@pytest.mark.slow
def test_the_same_call_plays_nothing_again(study, again):
    result, played = again()
    assert (result.summaries, result.matches, played) == (study.summaries, study.matches, 0)


@pytest.mark.slow
def test_another_opponent_is_played_without_training_again(again):
    result, played = again(against="native1")
    assert result.by_score and played == 2 * 4


@pytest.mark.slow
def test_a_damaged_evaluation_is_played_again(study, again, tmp_path):
    (tmp_path / "copy" / "small-seed3" / "evaluation.json").write_text("{")
    result, played = again()
    assert (result.matches, played) == (study.matches, 2)


OWN_PARTS = """
import json
import numpy as np
import neatbots
from evolution import Optimiser
from gamebots_client import ScriptedBot
from neatbots.fitness import fitness_term
from sensors import Sensor

class Crowd(Sensor, name="crowd"):
    def signals(self):
        return ["crowd"]

    def reader(self, bank):
        def read(percepts, rows, out):
            out[rows, 0] = percepts["player_count"][rows]
        return read

@fitness_term
def roaming(result):
    return result.tallies["distance"]

class Climber(Optimiser, name="climber"):
    def start(self):
        self.best = np.zeros(self.task.length)

    def ask(self):
        return self.task.rng.normal(self.best, 1.0, (self.task.size, self.task.length))

    def tell(self, genomes, scores):
        self.best = genomes[scores["fitness"].argmax()]

class Statue(ScriptedBot):
    def think(self):
        pass

if __name__ == "__main__":
    settings = {"population.size": 4, "session.seconds": 3, "validation.every": 0, "fitness": {roaming: 1}}
    configs = {"neat": {}, "mine": {"population.optimiser": "climber", "population.genome": "layers"}}
    results = [
        neatbots.compare(
            configs, vary={"sensors+": [[], Crowd]}, preset="reflex", settings=settings, seeds=1, generations=2,
            map="box", against=Statue, matches=1, seconds=5, workers=workers, out=f"by{workers}", figure_format="svg",
        )
        for workers in (1, 2)
    ]
    print(json.dumps([[result.curves, result.matches] for result in results]))
"""


@pytest.mark.slow
def test_a_scripts_own_sensor_term_optimiser_and_bot_give_the_same_in_worker_processes(tmp_path):
    (tmp_path / "study.py").write_text(OWN_PARTS)
    done = subprocess.run([sys.executable, "study.py"], cwd=tmp_path, capture_output=True, text=True, timeout=280)
    assert done.returncode == 0, done.stderr
    (curves, matches), (parallel_curves, parallel_matches) = json.loads(done.stdout)
    names = [f"{base}, sensors+={added}" for base in ("neat", "mine") for added in ("[]", "crowd")]
    assert [row["configuration"] for row in matches] == names and matches == parallel_matches
    assert [row["best_fitness"] for row in curves] == [row["best_fitness"] for row in parallel_curves]
    player = json.loads((tmp_path / "by2" / "mine,sensors+=crowd-seed0" / "champion.json").read_text())["player"]
    assert "crowd" in player["inputs"] and player["genome"]["scores"]["roaming"] > 0


@pytest.mark.slow
def test_an_opponent_whose_class_was_edited_is_played_again(again):
    def opponent(weapon):
        class Rival(ScriptedBot):
            def think(self):
                self.use(weapon)

        return Rival

    counts = [again(against=opponent(weapon))[1] for weapon in ("shield_gun", "shield_gun", "assault_rifle")]
    assert counts == [8, 8, 16]


def test_a_configuration_may_be_a_preset_a_file_or_settings_with_a_name(tmp_path):
    (file := tmp_path / "mine.yaml").write_text("generations: 7\n")
    named = {"old": "thesis", "file": file, "few": {"generations": 3}, "other": {"preset": "duel", "generations": 4}}
    assert configurations_of(named, {}, usual_preset="reflex") == {
        "old": resolve_config(preset="thesis"),
        "file": resolve_config(preset="reflex", generations=7),
        "few": resolve_config(preset="reflex", generations=3),
        "other": resolve_config(preset="duel", generations=4),
    }


@pytest.mark.parametrize(
    ("sources", "folders"),
    [([], ["population.size=6-seed0"]), (["default", "reflex"], ["default,population.size=6-seed0"])],
)
def test_a_sweep_of_the_default_preset_alone_leaves_the_preset_out_of_its_folders(sources, folders):
    names = configurations_of(sources, {"population.size": [6]})
    assert [run_folder(Path(), name, 0).name for name in names][:1] == folders


def test_a_name_that_would_not_do_for_a_folder_stays_inside_the_comparisons():
    assert re.fullmatch(r"out/\.\._up-\w{6}-seed2", run_folder(Path("out"), "../up", 2).as_posix())


def test_swept_values_may_come_from_numpy_and_may_be_none():
    assert combinations_of({"a": np.arange(2), "b": [None]}, 1) == [{"a": 0, "b": None}, {"a": 1, "b": None}]
    configs = configurations_of(["dodge"], {"map": [None, "cloister"]})
    assert [config.map for config in configs.values()] == [None, "DM-Cloister"]


def test_the_command_lines_sweep_is_a_list_of_values_which_may_be_lists():
    found = combinations_of(parse_sweeps(["a.b=1, 0.5", "c=[x, y],[]"]), 1)
    assert found == [{"a.b": b, "c": c} for b in (1, 0.5) for c in (["x", "y"], [])]


@pytest.mark.parametrize(
    ("texts", "said"), [(["size"], "KEY=A,B,C"), (["a=1", "a=2"], "one key twice"), (["a=[1"], "--vary a")]
)
def test_a_sweep_that_the_command_line_cannot_read_is_explained(texts, said):
    with pytest.raises(BadInput, match=said):
        parse_sweeps(texts)


def test_a_sweep_over_files_of_one_name_tells_them_apart_without_their_folders(tmp_path):
    files = [tmp_path / folder / "den.yaml" for folder in ("a", "b")]
    for file in files:
        file.parent.mkdir()
        shutil.copy(FIXTURES / "DM-Range.yaml", file)
    names = configurations_of(["reflex"], {"map": files})
    assert len(names) == 2 and all(re.fullmatch(r"reflex, map=den\.yaml #\w{6}", name) for name in names)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"configs": []}, "give presets or files"),
        ({"configs": ["reflex", "reflex"]}, "two configurations are called 'reflex'"),
        ({"configs": {"a, b": "reflex", "a,b": "reflex"}}, "would share a folder"),
        ({"configs": {"population.size": 30}}, "a configuration is a preset, a file, or named settings"),
        ({"configs": [{"population.size": 30}]}, "a configuration is a preset, a file, or named settings"),
        ({"configs": "gather"}, "Defend and Gather has its own"),
        ({"configs": ["default", "teams"]}, "compare within one game"),
        ({"configs": {"a": {"seed": 1}}}, "use `seeds=N` in place of a seed in 'a'"),
        ({"configs": {"a": {"map": "box"}}, "map": "cloister"}, "`map=` would override what 'a' sets"),
        ({"configs": {"a": {"map": "box"}}, "vary": {"map": ["box"]}}, "'a' gives map one value"),
        ({"settings": {"seed": 3}}, "use `seeds=N`"),
        ({"settings": {"population.size": 9}, "vary": {"population.size": [6, 8]}}, "leave one out"),
        ({"generations": 2, "vary": {"generations": [1, 2]}}, "`generations=` gives one value"),
        ({"vary": {"seed": [1, 2]}}, "use `seeds=N`"),
        ({"vary": {"a": [1, 1]}}, "one value twice"),
        ({"vary": {"map": "box"}}, "takes a list of values for map"),
        ({"vary": {"population.size": 30}}, "takes a list of values"),
        ({"vary": {key: range(4) for key in "abcd"}}, "256 configurations; the limit is 200"),
        ({"seeds": 0}, "`seeds=` takes"),
        ({"seeds": [1, 1]}, "`seeds=` takes"),
        ({"seeds": [-1]}, "`seeds=` takes"),
        ({"against": "ghost"}, "there is no bot 'ghost'"),
    ],
)
def test_a_wrong_comparison_is_refused_before_anything_is_written(tmp_path, options, said):
    with pytest.raises(BadInput, match=said):
        neatbots.compare(**{"configs": "reflex"} | options, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()
