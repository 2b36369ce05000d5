"""The examples that search with other libraries, each run briefly as its docstring says."""

import subprocess
import sys
from pathlib import Path

import pytest

import neatbots

EXAMPLES = Path(__file__).parents[1] / "examples"

pytestmark = pytest.mark.slow


def run_example(name, argument, folder):
    folder.mkdir(exist_ok=True)
    command = [sys.executable, EXAMPLES / name, str(argument)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=folder, timeout=280)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_cma_es_resumes_in_another_process_to_the_same_bytes(tmp_path):
    pytest.importorskip("cma")
    run_example("cma_es.py", 2, tmp_path / "stopped")
    for folder in ("stopped", "whole"):
        run_example("cma_es.py", 4, tmp_path / folder)
    stopped, whole = (max((tmp_path / folder).rglob("generations/*.gz")) for folder in ("stopped", "whole"))
    assert stopped.read_bytes() == whole.read_bytes()
    assert neatbots.load_bot(tmp_path / "whole/runs/cma-es@4").player["genome"]["kind"] == "layers"


def test_map_elites_fills_cells_and_writes_its_picture_and_its_best_bot(tmp_path):
    pytest.importorskip("ribs")
    first, tenth = (int(line.split()[2]) for line in run_example("map_elites.py", 10, tmp_path).splitlines())
    assert tenth > 2 * first
    assert (tmp_path / "archive.png").read_bytes().startswith(b"\x89PNG")
    assert neatbots.load_bot(tmp_path / "elite.json").player["outputs"][0] == "forward"
