"""`fight` and `record` play a bot's own level, and refuse options that would do nothing."""

from dataclasses import replace

import pytest

from neatbots.players.bot_files import save_bot
from neatbots.recordings.demonstrations.recording_file import load_recording
from neatbots.runs.bot_lookup import find_bot
from tests.neatbots.pages.fight.test_command import serving
from tests.support.fighting import client_of
from tests.support.rig import neatbots

pytestmark = pytest.mark.slow


def test_a_bot_is_fought_and_recorded_on_the_level_that_it_was_trained_on(tmp_path):
    save_bot(tmp_path / "boxer.json", replace(find_bot("random"), origin={"map": "DM-Box"}))
    neatbots("record", "boxer.json", "--out", "it.json.gz", "--matches", "1", "--seconds", "2", cwd=tmp_path)
    assert load_recording(tmp_path / "it.json.gz").poses[0].map == "DM-Box"
    words = "fight", "boxer.json", "--no-browser", "--port", "0"
    with serving(tmp_path, *words) as (_, address, _), client_of(address) as page:
        page.say(type="hello")
        assert page.next("status")["map"] == "DM-Box"


@pytest.mark.parametrize(
    ("words", "flag"),
    [
        (["record", "Ann", "--out", "it.json.gz", "--server", "mock", "--seed", "3"], "--seed"),
        (["humanness", "hunter", "--figure-format", "svg"], "--figure-format"),
    ],
)
def test_an_option_that_would_be_ignored_is_refused_by_name(tmp_path, words, flag):
    assert flag in neatbots(*words, cwd=tmp_path, expect=2).stderr
