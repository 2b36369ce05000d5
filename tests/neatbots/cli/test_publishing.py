"""Sweeps, saved tables and figures, thresholds, and JSON from every command that reports results."""

import csv
import io
import json
import re
from pathlib import Path

import pytest
import typer
from hypothesis import given
from hypothesis import strategies as st

from neatbots import __version__
from neatbots.cli.app import app
from neatbots.evaluation.comparison import run_folder
from neatbots.files.tables import csv_bytes, latex_bytes
from neatbots.runs.stamps import stamp
from neatbots.terminal_text import harmless
from tests.support.rig import neatbots

MADE_BY = stamp({"map": Path("a\nb")}, [3, 4])
BRIEF = ("--map", "box", "--matches", 3, "--seconds", 20, "--opponents", 1, "--workers", 1)
TINY = (
    "--set",
    "session.seconds=5",
    "--set",
    "validation.every=1",
    "--set",
    "validation.matches=1",
    "--set",
    "validation.seconds=5",
)


def rows_of(file):
    return list(csv.DictReader(io.StringIO(file.read_text("utf-8-sig"), newline="")))


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0\ufeff"), max_size=12))
def test_any_text_comes_back_from_a_csv_and_is_never_a_formula(text):
    data = csv_bytes([{"name": text, "score": -1.5}], MADE_BY)
    (row,) = csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    assert row["name"] in (harmless(text), f"'{harmless(text)}") and not re.match(r"\s*([=@]|[+-]\D)", row["name"])
    assert (row["score"], row["neatbots_version"], row["seeds_used"]) == ("-1.5", __version__, "3 4")


def test_a_latex_table_keeps_its_text_as_text_and_its_stamp_in_one_comment():
    stamped, *lines = latex_bytes(["", "won, %"], [[r"[a]_b & \input{x}", "1 ± 2"]], MADE_BY).decode().splitlines()
    assert json.loads(stamped.removeprefix("%")) == MADE_BY and r"won, \%" in lines[2]
    assert re.split(r"\s+&\s+", lines[4].strip()) == [r"{}[a]\_b \& \textbackslash{}input\{x\}", r"1 $\pm$ 2 \\"]


@given(st.text(max_size=300), st.text(max_size=300))
def test_each_value_of_a_sweep_has_a_folder_of_its_own(one, other):
    first, second = (run_folder(Path("out"), f"key={value}", 0) for value in (one, other))
    assert first.parent == Path("out") and len(first.name.encode()) < 250
    assert (first == second) == (one.replace(", ", ",") == other.replace(", ", ","))


@pytest.mark.slow
def test_eval_saves_its_table_and_rows_and_exits_with_3_below_a_threshold(tmp_path):
    saving = ("--table", "t.csv", "--csv", "m.csv", "--replays", "r", "--seed", 9, "--json")
    floors = ("--fail-below", "frags=0", "--fail-below", "1e6")
    done = neatbots("eval", "hunter", "--against", "random", *BRIEF, *saving, *floors, cwd=tmp_path, expect=3)
    found, matches = json.loads(done.stdout), rows_of(tmp_path / "m.csv")
    assert re.search(r"failed: frag_ratio is [\d.]+, which is below 1e\+06\n", done.stderr)
    assert sum(float(row["frags"]) for row in matches) / 3 == pytest.approx(found["bot"]["frags"]) != 0
    frags = rows_of(tmp_path / "t.csv")[0]
    assert [float(frags[f"hunter ({end})"]) for end in ("low", "high")] == pytest.approx(
        found["intervals"]["bot"]["frags"], 1e-4
    )
    assert json.loads(frags["settings"]) == found["provenance"]["settings"] and found["provenance"]["seeds"] == [9]
    neatbots("export", "r/match2.replay.json.gz", cwd=tmp_path)
    last = rows_of(tmp_path / "match2-export" / "trajectories.csv")[-2]
    assert (last["score"], last["seeds_used"]) == (matches[2]["score"], matches[2]["match_seed"])


def test_every_command_that_reports_results_has_json_and_the_help_groups_them_by_job():
    commands = typer.main.get_command(app).commands
    lacking = {name for name, command in commands.items() if "as_json" not in [one.name for one in command.params]}
    assert lacking == {"fight", "watch", "judge", "init", "serve", "launch", "record", "team", "map"}
    groups = re.findall(r"(?m)^(\S.*):\n((?:  \w.*\n)+)", neatbots("--help").stdout)
    job_of = {line.split()[0]: heading for heading, lines in groups for line in lines.splitlines()}
    assert job_of.keys() == commands.keys()
    assert [job_of[name].split()[1].rstrip(":") for name in ("fight", "tournament", "compare")] == [
        "players",
        "teachers",
        "researchers",
    ]


@pytest.mark.slow
def test_a_sweep_gives_figures_and_its_runs_give_reports_and_exports(tmp_path):
    def run(*words):
        found = json.loads(neatbots(*words, "--json", cwd=tmp_path).stdout)
        assert found["provenance"]["neatbots"] == __version__
        return found

    sweep = ("compare", "reflex", "--vary", "population.size=6,9", "--seeds", 2, "--generations", 2, *BRIEF, *TINY)
    found = run(*sweep, "--format", "svg", "--table", "t.tex")
    assert [row["configuration"] for row in found["configurations"]] == [f"reflex, population.size={n}" for n in (6, 9)]
    assert found["provenance"]["settings"]["configurations"]["reflex, population.size=9"] == {"population": {"size": 9}}
    pictures = [(tmp_path / name).read_text() for name in found["figures"]]
    assert ["game hours" in picture for picture in pictures] == [False, True] * 2
    assert all(
        "population.size=9 (2 seeds)" in picture and "seeds&quot;: [0, 1]" in picture.replace('"', "&quot;")
        for picture in pictures
    )
    hours = [float(row["game_hours"]) * 3600 for row in rows_of(tmp_path / "runs/compare/curves.csv")]
    assert hours == pytest.approx([10, 20] * 2 + [15, 30] * 2, 1e-4) and r"\toprule" in (tmp_path / "t.tex").read_text()
    assert run(*sweep, "--format", "svg") == found and len(list(tmp_path.glob("runs/compare/*.svg"))) == 4
    folder = "runs/compare/reflex,population.size=9-seed1"
    figures = run("report", folder, "--figures", "charts")["figures"]
    assert len(figures) == 10 and all((tmp_path / name).read_bytes().startswith(b"%PDF") for name in figures)
    assert run("status", folder, "--table", "s.csv")["generation"] == len(rows_of(tmp_path / "s.csv")) == 2
    assert run("train", "--run", folder, "--generations", 3, "--workers", 1)["stats"][-1]["generation"] == 3
    assert run("export", folder, "--out", "x")["provenance"]["seeds"] == [1]
    assert "pop_size = 9" in (tmp_path / "x" / "neat.ini").read_text()
    assert run("map", "list")["maps"] and run("map", "show", "box", "--out", "box.svg")["unreachable_nav_points"] == 0
