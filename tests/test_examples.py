"""Each example, run as its docstring says, and the Python interfaces that they use."""

import ast
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.neatbots.cli.test_command_line import SETTINGS, started
from tests.support.rig import neatbots

EXAMPLES = Path(__file__).parents[1] / "examples"
HAND_WRITTEN = EXAMPLES / "hand_written.py"
BRIEF = {"session.seconds": 20, "map": "cloister"}


def python(*words, cwd=None):
    done = subprocess.run([sys.executable, *map(str, words)], capture_output=True, text=True, cwd=cwd, timeout=280)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.slow
def test_the_hand_written_bot_needs_only_the_client_and_plays_on_a_server():
    imports = [node.module for node in ast.parse(HAND_WRITTEN.read_text()).body if isinstance(node, ast.ImportFrom)]
    assert imports == ["gamebots_client"]
    with started("serve", "--port", 0, "--speed", 10) as server:
        said = python(HAND_WRITTEN, server.stdout.readline().split()[-1], 10)
    assert int(said.split()[-3]) > 1000  # This is the distance that it ran.


@pytest.mark.slow
def test_the_same_file_enters_eval_and_a_tournament():
    brief = ["--plugin", HAND_WRITTEN, "--map", "cloister", "--matches", 2, "--seconds", 60, "--json"]
    assert json.loads(neatbots("eval", "scavenger", "--opponents", 1, *brief).stdout)["bot"]["frags"] > 0
    standings = json.loads(neatbots("tournament", "random", "scavenger", *brief).stdout)["standings"]
    assert [one["name"] for one in standings] == ["scavenger", "random"]


@pytest.mark.slow
def test_training_and_evaluating_work_twice_in_a_process_and_inside_a_notebooks_event_loop(tmp_path):
    cell = "import asyncio, runpy, sys\nasync def cell(): runpy.run_path(sys.argv[1])\nasyncio.run(cell())"
    assert python("-c", cell, EXAMPLES / "train_and_evaluate.py", cwd=tmp_path).count("deaths a match") == 2
    assert (tmp_path / "runs" / "example-1" / "champion.json").exists()


@pytest.mark.slow
def test_own_parts_train_and_their_bot_imports_nothing_by_itself(tmp_path):
    parts = [EXAMPLES / "own_parts.yaml", "--plugin", EXAMPLES / "own_parts.py"]
    neatbots("train", *parts, *SETTINGS, "--generations", 1, "--run", tmp_path)
    player = json.loads((tmp_path / "champion.json").read_text())["player"]
    assert "crowd" in player["inputs"] and "about_turn" in player["outputs"]
    assert "damage_margin" in player["genome"]["scores"]
    assert "--plugin" in neatbots("eval", tmp_path, expect=2).stderr


@pytest.fixture
def deathmatch():
    return pytest.importorskip("neatbots.rl.deathmatch_v0")


def test_the_reinforcement_example_runs(deathmatch, capsys):
    exec((EXAMPLES / "reinforcement.py").read_text(), {})
    assert "four agents' deaths: [" in capsys.readouterr().out


def test_the_environments_pass_their_libraries_checks(deathmatch):
    from gymnasium.utils.env_checker import check_env
    from pettingzoo.test import parallel_api_test, parallel_seed_test

    parallel_api_test(deathmatch.parallel_env(settings=BRIEF), num_cycles=200)
    parallel_seed_test(lambda: deathmatch.parallel_env(settings=BRIEF))
    check_env(env := deathmatch.single_env(settings=BRIEF), skip_render_check=True)
    assert env.observation_space.shape == (len(env.observation_names),)


def test_death_is_an_event_and_the_rewards_add_up_to_the_fitness(deathmatch):
    env = deathmatch.single_env(settings={"map": "box", "session.seconds": 30, "fitness.deaths": -1000})
    env.reset(seed=0)
    steps = [env.step(np.zeros(env.action_space.shape))]
    while not steps[-1][3]:
        steps.append(env.step(np.zeros(env.action_space.shape)))
    _, rewards, ends, _, infos = zip(*steps)
    assert not any(ends) and sum(info["died"] for info in infos) == infos[-1]["deaths"] > 0
    assert sum(rewards) == pytest.approx(-1000 * infos[-1]["deaths"], abs=100)


@pytest.mark.slow
def test_a_policy_from_stable_baselines_goes_to_eval_and_play(tmp_path):
    pytest.importorskip("stable_baselines3")
    python(EXAMPLES / "stable_baselines.py", 20_000, cwd=tmp_path)
    assert (
        json.loads(neatbots("eval", "ppo.json", "--matches", 1, "--json", cwd=tmp_path).stdout)["bot"]["distance"]
        > 1000
    )
    played = json.loads(
        neatbots("play", "ppo.json", "--server", "mock", "--seconds", 10, "--json", cwd=tmp_path).stdout
    )
    assert played["players"][0]["name"] == "ppo" and played["players"][0]["seconds"] > 5
