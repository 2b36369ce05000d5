"""A flag or a generation that a command would pass over is refused by name."""

import re
import shutil

import pytest
from typer.testing import CliRunner

from neatbots.cli.app import app
from neatbots.cli.flags import with_flags
from neatbots.errors import BadInput
from tests.support.configs import load_config
from tests.support.rig import FIXTURES


@pytest.mark.parametrize(
    ("command", "named"),
    [
        ("status run@1", "status takes a whole run, so leave out @1"),
        ("report run@1", "report takes a whole run"),
        ("front run@1", "front takes a whole run"),
        ("train --run run@1", "--run takes a whole run"),
        ("eval run/champion.json@1", "takes no @1"),
        ("report run --format svg", "--format"),
        ("watch a.replay.json.gz --map DM-Box", "--map"),
        ("watch a.replay.json.gz --mode team", "--mode"),
        ("watch a.replay.json.gz --seconds 120", "--seconds"),
        ("watch --server mock --against random", "--against"),
        ("watch hunter --save a --port 9000", "--port"),
        ("export a.replay.json.gz --format pdf", "--format"),
        ("eval hunter --opponents 0 --against random", "--against"),
        ("eval hunter --suite --against hunter", "--against"),
        ("front run --pick 1 --matches 3", "--matches"),
        ("map import DM-Box --out a.map --server mock", "--server"),
        ("export hunter --out run/config.yaml/new", "config.yaml is a file, and --out takes a folder"),
        ("eval hunter --csv rows.tex", r"--csv must end in \.csv,"),
        ("eval hunter --table rows.txt", r"--table must end in \.csv or \.tex"),
        ("refine run --set sensors+=vitals", r"refinement\.sensors\+"),
        ("refine run --set fitness.hits=1", r"refinement\.reward"),
    ],
)
def test_what_a_command_would_ignore_is_refused_by_name(tmp_path, monkeypatch, command, named):
    shutil.copytree(FIXTURES / "run-v1", tmp_path / "run")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(BadInput) as refusal:
        CliRunner().invoke(app, command.split(), catch_exceptions=False)
    assert re.search(named, with_flags(str(refusal.value)))
    assert [path.name for path in tmp_path.iterdir()] == ["run"]


def test_a_commands_usual_preset_gives_way_to_the_one_that_a_file_names(tmp_path):
    for text, preset in (("preset: duel\n", "duel"), ("seed: 0\n", "thesis")):
        (tmp_path / "mine.yaml").write_text(text)
        assert load_config(tmp_path / "mine.yaml", usual="thesis") == load_config(preset=preset)
