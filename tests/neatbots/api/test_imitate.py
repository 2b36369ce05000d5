"""`neatbots.record` and `neatbots.imitate`, chained with and without files."""

import tempfile

import pytest

import neatbots
from neatbots.errors import BadInput
from neatbots.players.bot_files import bot_file_bytes
from neatbots.recordings.demonstrations import simulated
from neatbots.recordings.demonstrations.recording_file import load_recording
from neatbots.training.cloning import clone_behaviour
from tests.support.rig import FIXTURES

BRIEF = {"map": "box", "opponents": 1, "matches": 2, "seconds": 10}
SMALL = {"hidden": (4, 3), "epochs": 3}


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    return neatbots.record("hunter", tmp_path_factory.mktemp("recorded") / "hunter.json.gz", **BRIEF)


def test_a_recording_gives_the_same_bot_as_its_file(recorded, tmp_path):
    direct = neatbots.imitate(recorded, **SMALL)
    neatbots.imitate([recorded.file], tmp_path / "copy.json", **SMALL)
    assert direct.file is None and bot_file_bytes(direct.bot) == (tmp_path / "copy.json").read_bytes()


def test_a_recording_and_a_file_can_be_learned_from_together(recorded):
    result = neatbots.imitate([recorded, recorded.file], **SMALL)
    assert sum(result.ticks.values()) == 2 * recorded.ticks == 2 * sum(row["ticks"] for row in recorded.rows)
    assert [row["signal"] for row in result.rows] == recorded.recording.layout.names().outputs
    assert result.held_out_error == pytest.approx(sum(row["held_out_error"] for row in result.rows) / len(result.rows))


def test_the_chain_needs_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bot = neatbots.imitate(neatbots.record("hunter", **BRIEF), **SMALL).bot
    assert neatbots.evaluate(bot, **BRIEF).bot["distance"].mean > 0
    assert list(tmp_path.iterdir()) == []


def test_each_epoch_is_reported(recorded):
    epochs = []
    clone_behaviour(recorded.recording.matches, (4, 3), 3, 0, on_epoch=epochs.append)
    assert epochs == [1, 2, 3]


def test_an_evolved_bot_is_recorded_through_its_own_parts_unless_others_are_chosen():
    bot = neatbots.load_bot("reflex-champion")
    assert neatbots.record(bot, **BRIEF).recording.layout.sensors == bot.player["sensors"]
    assert neatbots.record(bot, settings={"sensors": ["vitals"]}, **BRIEF).recording.layout.sensors == ["vitals"]


@pytest.mark.parametrize(("role", "recorded_seat"), [(None, "collector 1"), ("protector", "protector")])
def test_the_role_that_is_asked_for_is_recorded(role, recorded_seat):
    result = neatbots.record("gather-script", role=role, matches=1, seconds=2)
    assert result.recording.poses[0].tracks[0].name == recorded_seat


def test_an_interrupt_keeps_the_matches_that_were_recorded(tmp_path, monkeypatch):
    def interrupt(match):
        raise KeyboardInterrupt

    monkeypatch.setattr(simulated, "track_players", interrupt)
    with pytest.raises(KeyboardInterrupt):
        neatbots.record("hunter", tmp_path / "it.json.gz", **BRIEF)
    assert len(load_recording(tmp_path / "it.json.gz").matches) == 1


def test_a_persons_play_is_kept_after_an_interrupt_though_no_file_was_named(recorded, tmp_path, monkeypatch, caplog):
    def observe(server, recording, *args):
        recording.matches += recorded.recording.matches
        raise KeyboardInterrupt

    monkeypatch.setattr("neatbots.api.imitation.observe", observe)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(KeyboardInterrupt):
        neatbots.record("Ann", server="staged")
    (file,) = tmp_path.glob("*/recording.json.gz")
    assert load_recording(file).ticks == recorded.ticks and str(file) in caplog.text


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"role": "collector"}, "`role=` is for `mode=gather`"),
        ({"mode": "gather", "role": "cook"}, "`role=` is collector or protector"),
        ({"mode": "gather", "opponents": 2}, "`opponents=` is for"),
        ({"server": "mock", "seed": 0}, "`seed=` sets up new matches"),
        ({"server": "mock"}, "it cannot be mock"),
        ({"preset": "ut2"}, "cannot be inferred"),
        ({"out": FIXTURES / "recording-v1.json.gz"}, "exists"),
    ],
)
def test_a_wrong_option_of_record_is_refused(options, said):
    with pytest.raises(BadInput, match=said):
        neatbots.record("hunter", **options)


def test_what_cannot_be_imitated_is_refused(recorded):
    other = neatbots.record("hunter", settings={"sensors": ["vitals"]}, **BRIEF)
    for recordings, said in (
        ([], "at least one"),
        (3, "not as int"),
        ([recorded, other], "the play of hunter was rec"),
    ):
        with pytest.raises(BadInput, match=said):
            neatbots.imitate(recordings)


def test_recording_traffic_without_a_server_names_the_argument_that_record_has(tmp_path):
    with pytest.raises(BadInput, match="so it needs `server=`"):
        neatbots.record("hunter", record=tmp_path / "traffic")
