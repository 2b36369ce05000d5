"""The fixture `gamebots_server`, and what the plugin does to a run that never asks for it."""

import subprocess
import sys

import pytest

from tests.neatbots.api.test_mock_server import players_on

pytestmark = pytest.mark.gamebots_server("box", against="random")

STRANGERS_TEST = """
import sys

import sensors

def test_nothing_of_neatbots_is_loaded():
    assert sensors.OWN and "pytest_neatbots" in sys.modules
    assert not {"neatbots", "gamebots_client", "numpy", "twisted"} & sys.modules.keys()
"""


def test_a_modules_marker_gives_the_options(gamebots_server):
    assert players_on(gamebots_server) == [("random", "255")]


@pytest.mark.gamebots_server(mode="team", against="hunter")
def test_a_tests_own_marker_overrides_them(gamebots_server):
    assert players_on(gamebots_server) == [("hunter", "1")]


@pytest.mark.gamebots_server("box", "team")
def test_a_second_argument_without_a_name_is_refused(request):
    with pytest.raises(TypeError, match="by their names"):
        request.getfixturevalue("gamebots_server")


@pytest.mark.slow
def test_a_strangers_run_imports_nothing_of_ours_and_may_have_its_own_sensors(tmp_path):
    (tmp_path / "sensors.py").write_text("OWN = True")
    (tmp_path / "test_theirs.py").write_text(STRANGERS_TEST)
    alone = ["--disable-plugin-autoload", "-p", "neatbots"]
    done = subprocess.run([sys.executable, "-m", "pytest", *alone], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
