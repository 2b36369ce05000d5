import gzip
import json
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from twisted.internet.defer import Deferred

from gamebots_client.errors import GameBotsError, Refused
from gamebots_client.net.observed_player import ObservedPlayer
from gamebots_client.net.reconnecting_client import ReconnectingClient
from gamebots_client.play.match import Match
from motors import Motor
from neatbots.errors import BadInput
from neatbots.players.composite import CompositePlayer
from neatbots.players.layout import Layout
from neatbots.recordings.demonstrations.demo_recorder import trajectory_of
from neatbots.recordings.demonstrations.observed import record_trajectories
from neatbots.recordings.demonstrations.recording_file import Recording, Trajectory, load_recording, save_recording
from neatbots.recordings.demonstrations.simulated import watch_player
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.run_folder import RunFolder
from neatbots.training.cloning import clone_behaviour
from tests.evolution.test_other_searches import outputs_of
from tests.neatbots.training.test_trainer import run
from tests.support.configs import load_config
from tests.support.rig import FIXTURES, Served, a_percept, neatbots

LAYOUT = load_config(preset="imitation").layout()
SMALL = Layout(["vitals"], ["move"])
HUNTER = find_bot("hunter").seat()


def test_actions_are_inferred_from_the_next_state():
    after = a_percept(yaw=math.pi / 4, velocity=(-300, 300, 200), shooting=True, weapon=6)
    actions = dict(
        zip(LAYOUT.names().outputs, np.hstack([Motor.named(one).infer(a_percept(), after)[0] for one in LAYOUT.motors]))
    )
    wanted = {"strafe": 1, "turn": 45 / 82.4, "fire": 1, "jump": 1, "bid.flak_cannon": 1}
    assert actions == pytest.approx(dict.fromkeys(actions, 0) | wanted, abs=1e-3)


def test_a_tick_that_ends_in_a_death_is_left_out_and_one_of_doing_nothing_is_idle():
    states = [{}, {}, {"velocity": (440, 0, 0)}, {"life": 2}, {"life": 2, "shooting": True}]
    percepts = np.concatenate([a_percept(time=tick / 4, **state) for tick, state in enumerate(states)])
    trajectory = trajectory_of(percepts, np.arange(5), np.arange(4))
    assert (trajectory.signals.tolist(), trajectory.idle.tolist()) == ([0, 1, 3], [True, False, False])


def test_a_hunter_is_seen_to_fire_at_what_it_sees_and_to_turn_towards_it():
    trajectory = watch_player(Match("cloister", 1, 120, (HUNTER,) * 3), LAYOUT)
    signals, actions = (dict(zip(names, table.T)) for names, table in zip(LAYOUT.names(), trajectory))
    assert np.corrcoef(signals["target.seen"], actions["fire"] + actions["alt_fire"])[0, 1] > 0.7
    assert np.corrcoef(signals["target.bearing"], actions["turn"])[0, 1] > 0.4
    assert 0.1 < signals["ray.90.0"].mean() < 0.95


def observed(seconds, name="hunter", stay=math.inf):
    served = Served(maps=("DM-Cloister",))
    client = ReconnectingClient(
        served.network, served.address, [HUNTER, replace(HUNTER, name="other")], CompositePlayer
    )
    Deferred.fromCoroutine(client.play(stay))
    served.network.run_for(2)
    recording, observed = Recording(name, LAYOUT), ObservedPlayer(served.network, served.address)
    return served, recording, record_trajectories(observed, recording, 2, seconds, lambda: None)


@pytest.mark.slow
def test_the_observer_port_gives_four_rows_a_second_much_like_the_simulators():
    served, recording, work = observed(40)
    served.network.run(work)
    assert [len(trajectory.idle) for trajectory in recording.matches] == pytest.approx([160, 160], abs=10)
    simulated = watch_player(Match("cloister", 1, 600, (HUNTER,) * 2), LAYOUT)
    for part, names in zip(("signals", "actions"), LAYOUT.names()):
        here = np.concatenate([getattr(trajectory, part) for trajectory in recording.matches]).mean(axis=0)
        for name, ours, theirs in zip(names, here, getattr(simulated, part).mean(axis=0)):
            if name.startswith(("ray", "target.seen", "forward", "fire", "primary_ammo.assault")):
                assert 0 < ours == pytest.approx(theirs, abs=0.15), name


def test_what_was_seen_is_kept_when_the_player_leaves_and_a_stranger_is_named():
    served, recording, work = observed(100, stay=10)
    with pytest.raises(GameBotsError, match="the player has left"):
        served.network.run(work)
    assert len(recording.matches[0].idle) > 20
    served, _, work = observed(10, name="nobody")
    with pytest.raises(Refused, match="no remote bot or human called 'nobody'"):
        served.network.run(work)


def trajectories(count):
    signals = np.random.default_rng(0).uniform(-1, 1, (count, 300, 3))
    idle = np.arange(300) < 100  # These rows would teach nonsense.
    return [Trajectory(rows, np.where(idle[:, None], 9, np.abs(rows[:, :2]) - rows[:, 2:]), idle) for rows in signals]


def test_an_imitator_learns_from_seven_of_ten_matches_and_its_genome_is_what_was_tested():
    policy = clone_behaviour(trajectories(10), (12, 8), 150, 0)
    assert policy.rows == {"taught": 1400, "held_out": 600, "idle": 1000}
    assert (policy.errors < policy.baseline / 20).all()
    assert outputs_of(policy.genome, [-0.5, 0.2, 0.4], 2) == pytest.approx([0.1, -0.2], abs=0.12)
    with pytest.raises(BadInput, match="two matches"):
        clone_behaviour(trajectories(1), None, 1, 0)


def test_an_imitator_presses_a_button_as_often_as_the_player_and_when_it_did():
    rng = np.random.default_rng(0)
    signals = rng.uniform(-1, 1, (6, 300, 2))
    jumps = (signals[..., :1] > 0) & (rng.random((6, 300, 1)) < 0.3)
    buttons = Layout([], ["move", {"jump": {"threshold": 0.5}}]).buttons()
    actions = np.concatenate([signals, jumps], axis=2)
    policy = clone_behaviour(
        [Trajectory(*tables, np.zeros(300, bool)) for tables in zip(signals, actions)], None, 99, 0, buttons
    )
    pressed = np.array([outputs_of(policy.genome, list(row), 3)[2] > 0.5 for row in signals[0]])
    assert buttons == {2: 0.5} and pressed.mean() == pytest.approx(0.15, abs=0.05) and signals[0, pressed, 0].min() > 0


@given(arrays(float, st.tuples(st.integers(0, 6), st.just(6)), elements=st.floats(-5, 5)))
def test_a_recording_is_read_back_to_three_decimals(tmp_path, table):
    trajectory = Trajectory(table[:, :3], table[:, 3:5], table[:, 5] > 0)
    save_recording(file := tmp_path / "it.json.gz", Recording("a {name}\n", SMALL, [trajectory]))
    read = load_recording(file)
    assert read.teacher == "a {name}\n"
    assert all(np.allclose(one, other, atol=6e-4) for one, other in zip(read.matches[0], trajectory))


@given(st.sampled_from(["layout", "matches", "teacher"]), st.sampled_from([None, 3, "x", [], [{}], {"sensors": 1}]))
def test_a_recording_with_a_part_replaced_loads_or_is_refused_by_name(tmp_path, key, junk):
    content = json.loads(gzip.decompress((FIXTURES / "recording-v1.json.gz").read_bytes()))
    (file := tmp_path / "odd.json").write_text(json.dumps(content | {key: junk}))
    try:
        assert load_recording(file).layout.names() == LAYOUT.names()
    except BadInput as error:
        assert "odd.json" in str(error)


def test_a_recording_of_format_1_opens_whole():
    recording = load_recording(FIXTURES / "recording-v1.json.gz")
    assert [(trajectory.signals.shape, trajectory.actions.shape) for trajectory in recording.matches] == [
        ((7, 46), (7, 19))
    ] * 2


@pytest.mark.slow
def test_record_and_imitate_give_a_bot_that_can_seed_neat(tmp_path):
    record = ["record", FIXTURES / "run-v1", "--out", "it.json.gz", "--matches", 3, "--seconds", 30]
    neatbots(*record, cwd=tmp_path)
    assert "exists" in neatbots(*record, cwd=tmp_path, expect=2).stderr
    summary = json.loads(neatbots("imitate", "it.json.gz", "--out", "imitator.json", "--json", cwd=tmp_path).stdout)
    assert summary["held_out_error"] < summary["error_of_the_mean"]
    run(tmp_path / "run", 1, preset="reflex", start_from=str(tmp_path / "imitator.json"))
    first = RunFolder(tmp_path / "run").read_generation(1).optimiser["genomes"][0]
    assert first["links"] == find_bot(str(tmp_path / "imitator.json")).player["genome"]["links"]


@pytest.mark.slow
def test_motors_that_cannot_be_seen_at_work_are_refused(tmp_path):
    done = neatbots("record", "hunter", "--preset", "ut2", "--out", tmp_path / "it.json.gz", expect=2)
    assert "cannot be inferred" in done.stderr


@pytest.mark.parametrize(("x", "y", "seen"), [(-300, 500, 1), (200, 900, 0), (-900, 800, 0)])
def test_a_recording_has_the_players_that_a_bot_would_see_beside_the_observers_cone(x, y, seen):
    """The first is 56 degrees off, the second behind a wall, and the third behind the player."""
    served, counts = Served(), []
    served.bot(-500, 800, init="{Name Ann}")
    served.bot(x, y)
    player = ObservedPlayer(served.network, served.address)
    served.network.run(player.connect("Ann"))
    served.network.run(player.watch(1, (), lambda percepts: counts.append(percepts["player_count"][0])))
    assert counts == [seen] * 5
