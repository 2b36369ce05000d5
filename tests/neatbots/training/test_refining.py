import json
import random
import shutil
import subprocess
import sys
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console

from evolution.exploration import Columns
from gamebots_client.play.match import Match
from neatbots.arenas.simulator import SimArena, play_batch
from neatbots.cli.dashboard import dashboard, headline
from neatbots.errors import BadInput, NeatbotsError
from neatbots.players.layout import Layout
from neatbots.reports.run_report import write_report
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.run_folder import RunFolder
from neatbots.training.monitor import Monitor
from neatbots.training.refining import starting
from neatbots.training.refining.league import League
from neatbots.training.refining.refiner import Refiner
from neatbots.training.refining.rollouts import OWN_HINTS, Batch, roll_out
from neatbots.training.trainer import load_opponents, train
from tests.neatbots.training.test_league import note
from tests.neatbots.training.test_trainer import files
from tests.support.configs import load_config
from tests.support.damage import damaged
from tests.support.rig import FIXTURES, neatbots

REFINEMENT = (
    "refinement={updates: 3, seconds: 6, past_interval: 2, opponents: [hunter7, native7],"
    " duels: {batches: 1, matches: 3}, crowds: {batches: 1, matches: 2}, ppo: {hidden: [4], minibatch: 64}}"
)
TINY = ["map=DM-Cloister", "population.size=4", "session.seconds=2", "validation={matches: 1, seconds: 5}", REFINEMENT]


def league(folder, generations, *more, **options):
    config = load_config(None, "league", [*TINY, "refinement.after=1", f"generations={generations}", *more])
    return train(config, folder, **{"workers": 1} | options)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    league(folder := tmp_path_factory.mktemp("league") / "run", 4)
    return folder


@pytest.mark.slow
def test_a_leagues_champion_is_a_bot_file_that_says_how_it_was_made(finished):
    champion = find_bot(str(finished / "champion.json"))
    assert (champion.player["genome"]["kind"], champion.origin["generation"], champion.origin["updates"]) == (
        "dense",
        4,
        9,
    )
    assert "gradients (PPO)" in champion.origin["method"] and champion.origin["base"]["method"] == "evolved by neat"
    assert champion.origin["league"] == ["hunter7", "native7", "past self 4", "past self 2"]
    assert find_bot(f"{finished}@2").player["genome"]["weights"] != champion.player["genome"]["weights"]


@pytest.mark.slow
def test_neither_stopping_nor_the_number_of_workers_changes_a_league(finished, tmp_path):
    for generations, workers in ((1, 1), (2, 1), (4, 5)):
        league(tmp_path / "run", generations, workers=workers)
    assert files(tmp_path / "run") == files(finished)
    assert (tmp_path / "run" / "champion.json").read_bytes() == (finished / "champion.json").read_bytes()


@pytest.mark.slow
def test_the_dashboard_and_the_report_show_the_payoffs_and_what_the_outputs_depend_on(finished):
    console = Console(width=100, record=True)
    console.print(dashboard(Monitor.read(RunFolder(finished)), console))
    assert all(
        words in console.export_text(clear=False) for words in ("Refining by gradients", "recent wins", "native7")
    )
    write_report([finished], out := finished / "report.html")
    page = out.read_text(encoding="utf-8")
    assert all(words in page for words in ("The league in duels", "depends on", "then 3 generations of refinement"))


def refiner_of(bot, *more):
    own = [f"{key}={json.dumps(bot.player[key])}" for key in ("sensors", "motors")]
    config = load_config(None, "league", [*TINY, *own, "refinement.after=0", "stages=[]", *more])
    refiner = Refiner(config, load_opponents(config)[0], SimArena(1))
    refiner.start_from(bot)
    return refiner


@pytest.mark.parametrize("name", ["reflex-champion", "dodge-champion", "ut2-champion", "duel-champion"])
def test_before_any_update_a_bot_of_any_kind_plays_exactly_as_it_did(name):
    """It keeps its own compass here, since one that hears and tells details also points a little differently."""
    bot = find_bot(name)
    refiner = refiner_of(bot, "refinement.sensors=[motion, ledges, foe, arsenal]")
    seats = bot.seat(), bot.seat(player=refiner.layout.describe(refiner._newest()))
    before, after = play_batch([Match("DM-Cloister", 1, 20, (seat, find_bot("hunter").seat())) for seat in seats])
    assert "foe.lead" in refiner.layout.names().inputs and before.tallies["distance"][0] > 500
    assert after.tallies.tolist() == before.tallies.tolist()


def test_an_episodes_rewards_add_up_to_its_tallies_and_its_noise_is_of_the_stated_size():
    refiner, reward = refiner_of(find_bot("reflex-champion")), {"damage_dealt": 0.5, "deaths": -2.0}
    seat = find_bot("reflex-champion").seat(player=refiner.layout.describe(refiner._newest()))
    matches = [Match("DM-Box", seed, 30, (seat, seat, find_bot("hunter").seat())) for seed in (1, 2)]
    experience, results = roll_out(Batch(matches, 2, [], refiner._exploration, reward))
    tallies = np.concatenate([result.tallies[:2] for result in results])
    episodes = np.split(experience.rewards, np.cumsum(experience.lengths)[:-1])
    assert tallies["deaths"].sum() > 0
    assert [one[:-1].sum() for one in episodes] == pytest.approx(tallies["damage_dealt"] / 4 - tallies["deaths"], abs=8)
    inputs, outputs = refiner.layout.names()
    columns, steps = Columns.of(len(inputs), OWN_HINTS, len(outputs)), experience.steps
    fighting = steps[steps[:, columns.hints.start] > 0]
    assert (fighting[:, inputs.index("target.seen")] == 1).all()
    noise, turn = fighting[:, columns.action] - fighting[:, columns.mean], outputs.index("turn")
    assert noise[:, turn].std() == pytest.approx(refiner._exploration.scales[1, turn], rel=0.2)


def test_the_league_plays_most_those_whom_it_beats_least():
    pool = League([find_bot(name) for name in ("hunter", "native7", "random")], Layout([], []), 0)
    for name, scores in (("hunter", [5, 3, 5, 6, 5]), ("native7", [1, 2, 2, 2, 2]), ("random", [9, 0, 0, 0, 0])):
        note(pool, name, "crowds", scores, 1)
    assert {key: payoff["won"] for key, payoff in pool.payoffs.items()} == pytest.approx(
        {"hunter, crowds": 0.5, "native7, crowds": 0, "random, crowds": 1}, abs=1e-3
    )
    rng = random.Random(0)
    chosen = Counter(pool.draw("crowds", rng) for _ in range(2000))
    assert chosen["native7"] > 3 * chosen["hunter"] > 9 * chosen["random"] > 0
    assert pool.chances("duels") == pytest.approx(dict.fromkeys(chosen, 1 / 3))


def test_the_oldest_past_self_makes_room_and_its_payoffs_go_with_it():
    pool = League([], Layout([], []), 2)
    for generation in (1, 11, 12):
        pool.admit({"id": generation})
        note(pool, f"past self {generation}", "duels", [1, 0], 1)
    assert (list(pool.members()), len(pool.payoffs)) == (["past self 12", "past self 11"], 2)


@pytest.mark.parametrize(
    ("more", "options", "complaint"),
    [
        ([], {"servers": ["mock"]}, "only in this machine's simulator"),
        (["refinement.after=0"], {}, "name the bot to refine"),
        (["refinement.after=0"], {"start_from": "hunter"}, "no network to refine"),
        (["refinement.after=0"], {"start_from": "ut2-champion"}, "does not have the configuration's sensors"),
        (["refinement.reward={accuracy: 1}"], {}, "there is no tally 'accuracy'"),
        (["refinement.opponents=[nobody]"], {}, "there is no bot 'nobody'"),
        (["refinement={duels: {batches: 0}, crowds: {batches: 0}}"], {}, "refinement has no matches to play"),
    ],
)
def test_a_refinement_that_cannot_work_is_refused_before_anything_is_made(tmp_path, more, options, complaint):
    with pytest.raises(BadInput, match=complaint):
        league(tmp_path / "run", 2, *more, **options)
    assert not (tmp_path / "run").exists()


@pytest.mark.slow
def test_a_refined_bot_does_not_start_an_evolution(finished, tmp_path):
    with pytest.raises(BadInput, match="Go on with neatbots refine"):
        train(load_config(), tmp_path / "run", start_from=str(finished))


def test_without_jax_a_league_says_what_to_install_before_it_evolves(tmp_path, monkeypatch):
    monkeypatch.setattr(starting, "find_spec", lambda name: None)
    with pytest.raises(NeatbotsError, match=r"\[refine\]"):
        league(tmp_path / "run", 2)


@pytest.mark.slow
def test_a_run_of_format_2_opens_and_goes_on(tmp_path):
    run = shutil.copytree(FIXTURES / "league-v2", tmp_path / "run")
    assert [json.loads((run / "champion.json").read_text())["version"], find_bot(str(run)).origin["updates"]] == [2, 3]
    config = RunFolder(run).read_config().model_copy(update={"generations": 3})
    assert train(config, run, workers=1).champion.origin["updates"] == 6


@settings(max_examples=40)
@given(st.data())
@pytest.mark.parametrize("file", ["champion.json", "generations/000002.json.gz"])
def test_a_damaged_file_of_format_2_is_used_or_refused_by_name(tmp_path_factory, file, data):
    run = shutil.copytree(FIXTURES / "league-v2", tmp_path_factory.mktemp("damaged") / "run")
    (run / file).write_bytes(data.draw(damaged((run / file).read_bytes())))
    try:
        bot = find_bot(str(run) if file == "champion.json" else f"{run}@2")
    except BadInput as error:
        assert file.rpartition("/")[2] in str(error)
    else:
        Console(record=True).print(dashboard(Monitor.read(RunFolder(run)), Console()))
        assert play_batch([Match("DM-Box", 0, 1, (bot.seat(),))])[0].tallies["seconds"] > 0


@pytest.mark.slow
def test_refine_makes_a_bot_that_plays_at_both_ends_without_jax_and_keeps_to_its_source(tmp_path):
    flags = [word for setting in TINY if not setting.startswith("population") for word in ("--set", setting)]
    refused = neatbots("refine", "reflex-champion", "--set", "population.size=4", cwd=tmp_path, expect=2)
    assert "no use for --set population" in refused.stderr
    done = neatbots("refine", "reflex-champion", "--generations", 1, *flags, cwd=tmp_path)
    assert "Refining by gradients for 1 generation in" in done.stderr and "--suite" in done.stdout
    run = tmp_path / "runs" / "reflex-champion-refined"
    assert find_bot(str(run)).origin["base"]["run"] == "default-seed0"
    refused = neatbots("refine", "dodge-champion", "--run", run, *flags, expect=2)
    assert "did not start from dodge-champion" in refused.stderr
    neatbots("refine", run, "--generations", 1, *flags, cwd=tmp_path)
    program = "import sys; sys.modules['jax'] = None; from neatbots.cli.app import main; main()"
    for where in ([], ["--server", "mock"]):
        words = ["eval", str(run), "--matches=1", "--seconds=20", "--map=box", "--json", *where]
        played = subprocess.run([sys.executable, "-c", program, *words], capture_output=True, text=True, check=True)
        assert json.loads(played.stdout)["bot"]["damage_dealt"] > 0


def test_the_time_left_is_never_judged_across_the_change_from_evolution_to_refinement(monkeypatch):
    config = load_config(None, "league", ["generations=8", "refinement.after=4"])
    monitor, lines, clock = Monitor(None, config, []), [], SimpleNamespace(now=0)
    monkeypatch.setattr("neatbots.training.monitor.time", SimpleNamespace(monotonic=lambda: clock.now))
    for generation in range(1, 7):
        clock.now += 1 if generation <= 4 else 10
        monitor.stats.append({"generation": generation, "game_seconds": 10})
        monitor.time_generation()
        lines.append(headline(monitor))
    assert lines[1].endswith("0:00:02 until refinement") and lines[5].endswith("0:00:20 left")
    assert lines[3:5] == ["generation 4/8, 10x real time", "generation 5/8"]
