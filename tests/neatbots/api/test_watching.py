"""`neatbots.watch`, and the mode that a replay has."""

import gzip
import json

import pytest

import neatbots
from neatbots.errors import BadInput
from neatbots.recordings.replays.replay import load_replay
from tests.support.fighting import fetch, wait_for
from tests.support.rig import FIXTURES

OLD_REPLAY = FIXTURES / "box-v1.replay.json.gz"


def test_saving_writes_the_replay_and_returns_the_scores(tmp_path):
    result = neatbots.watch("random", map="DM-Box", opponents=2, seconds=2, save=tmp_path / "it")
    assert result.file == tmp_path / "it.replay.json.gz" and len(load_replay(result.file).frames) == 8
    assert [row["name"] for row in result.rows] == ["random", "hunter 1", "hunter 2"]


def test_a_replay_is_served_until_its_page_is_closed():
    with neatbots.watch(OLD_REPLAY, port=0) as page:
        assert len(fetch(page.address, "frames.json")["frames"]) == 8
    assert (page.is_open, page.result.map, page.result.mode) == (False, "DM-Box", "deathmatch")


def test_a_team_meets_its_own_number_and_the_page_is_told_the_mode():
    with neatbots.watch("random", map="DM-Box", mode="team", team_size=2, seconds=1, port=0) as page:
        assert fetch(page.address, "level.json")["facts"]["mode"]["hasRivalTeams"]
    assert len(page.result.rows) == 4


@pytest.mark.parametrize("provenance", [None, {"neatbots": "", "settings": {"mode": ["odd"]}, "seeds": []}])
@pytest.mark.parametrize(("bot", "mode"), [("random", "deathmatch"), ("random", "team"), ("gather-idle", "gather")])
def test_a_replay_whose_stamp_names_no_mode_gets_that_of_its_frames(tmp_path, bot, mode, provenance):
    file = neatbots.watch(bot, mode=mode, seconds=1, save=tmp_path / "it").file
    content = json.loads(gzip.decompress(file.read_bytes())) | {"provenance": provenance}
    file.write_bytes(gzip.compress(json.dumps(content).encode()))
    assert load_replay(file).mode == mode


@pytest.mark.slow
def test_a_live_server_is_shown_in_the_mode_that_it_plays():
    with neatbots.mock_server(mode="team", against="hunter") as address:
        with neatbots.watch(server=address, port=0) as page:
            wait_for(lambda: page.result.rows)
            assert fetch(page.address, "frames.json")["live"]
        assert page.result.mode == "team"


@pytest.mark.parametrize(
    ("subject", "options", "cause"),
    [
        (None, {}, "a bot or a replay"),
        ("random", {"server": "mock"}, "a bot or a replay"),
        (None, {"server": "mock", "save": "it"}, "cannot be saved"),
        (None, {"server": "mock", "seed": 0}, "`seed=`"),
        (OLD_REPLAY, {"difficulty": 0}, "`difficulty=`"),
        (OLD_REPLAY, {"mode": "team"}, "`mode=`"),
        ("random", {"save": "it", "port": 0}, "`port=`"),
        ("random", {"record": "traffic"}, "`server=`"),
        ("random", {"team_size": 2}, "`team_size=`"),
        ("gather-idle", {"against": "hunter"}, "`against=`"),
        ("random", {"seconds": 0}, "`seconds=`"),
    ],
)
def test_bad_input_is_refused_by_name(subject, options, cause):
    with pytest.raises(BadInput, match=cause):
        neatbots.watch(subject, **options)
