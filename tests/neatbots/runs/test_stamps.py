"""What is passed on has names and digests, and says nothing of its author's folders."""

import csv
import hashlib
import io
import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from neatbots.files.path_names import output_place, without_paths
from neatbots.files.tables import csv_bytes
from neatbots.plugins import digest_of
from neatbots.runs.provenance import read_provenance
from neatbots.runs.stamps import stamp
from tests.support.rig import FIXTURES, neatbots


@pytest.mark.parametrize(
    ("data", "named"),
    [
        ({"map": "maps/gone/den.yaml"}, {"map": "den.yaml"}),
        ({"anything": ["/home/a b/den.yaml", r"C:\Users\a\den.yaml"]}, {"anything": ["den.yaml", "den.yaml"]}),
        ({"bots": ["runs/a@3", "~/runs/b/champion.json", "runs/c/"]}, {"bots": ["a@3", "b", "c"]}),
        ({"runs": {"/x/run": 1, "/y/run": 2}}, {"runs": {"run": 1, "run (2)": 2}}),
        ({"settings": ["map=/home/a b/den.yaml", "seed=1"]}, {"settings": ["map=den.yaml", "seed=1"]}),
        ({"vary": ["session.opponents=[a/b, hunter],[/c/d]"]}, {"vary": ["session.opponents=[b, hunter], [d]"]}),
        ({"programs": ['/opt/java -Dx=/a/b -jar "/a b/bot.jar"']}, {"programs": ["java -Dx=b -jar bot.jar"]}),
        (
            {"forfeit": "bot.py, line 3: 1/0", "name": "AC/DC"},
            {"forfeit": "bot.py, line 3: 1/0", "name": "AC/DC"},
        ),
    ],
)
def test_a_path_becomes_its_name_and_other_text_stays(data, named):
    assert without_paths(data) == named


@given(st.text(st.characters(exclude_categories=["C"]), max_size=8), st.sampled_from(["map", "against", "other"]))
def test_no_folder_s_name_lets_a_path_through(folder, key):
    path = f"/home/private/{folder}/private/den.yaml"
    assert "private" not in json.dumps(stamp({key: path, "settings": [f"{key}={path}"]}, []))


def test_an_output_is_found_from_the_working_folder_and_one_elsewhere_has_only_its_name(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    places = [output_place(tmp_path / folder / "a.pdf") for folder in ("work/figures", "private")]
    assert [place.replace("\\", "/") for place in places] == ["figures/a.pdf", "a.pdf"]


def test_two_maps_of_one_name_are_told_apart_by_their_digests(tmp_path):
    contents = {tmp_path / "a" / "den.yaml": b"name: A\n", tmp_path / "b" / "den.yaml": b"name: B\n"}
    for file, content in contents.items():
        file.parent.mkdir()
        file.write_bytes(content)
    settings = stamp({"maps": [*contents, "DM-Box"], "against": "hunter"}, [])["settings"]
    assert settings["maps"] == ["den.yaml", "den.yaml", "DM-Box"]
    assert settings["digests"] == [
        {"name": "den.yaml", "digest": digest} for digest in sorted(map(digest_of, contents.values()))
    ]


def test_a_run_s_map_has_the_digest_that_it_was_trained_on():
    run = FIXTURES / "recorded-v1"
    path, recorded = next((path, one) for path, one in read_provenance(run).inputs.items() if one.name == "den.yaml")
    settings = stamp({"runs": {str(run): {"map": path}}}, [])["settings"]
    assert settings["runs"] == {"recorded-v1": {"map": "den.yaml"}}
    assert {"name": "den.yaml", "digest": recorded.digest} in settings["digests"]


def test_a_csv_has_its_settings_once_and_their_digest_in_the_other_rows():
    data = csv_bytes([{"generation": number} for number in range(50)], stamp({"notes": "x" * 5000}, [7]))
    first, *others = csv.DictReader(io.StringIO(data.decode()))
    assert json.loads(first["settings"]) == {"notes": "x" * 5000} and len(data) < 8000
    digest = hashlib.sha256(first["settings"].encode()).hexdigest()[:16]
    assert {(json.loads(row["settings"])["digest"], row["seeds_used"]) for row in others} == {(digest, "7")}


@pytest.mark.slow
def test_nothing_that_a_study_would_publish_names_the_folder_that_it_was_made_in(tmp_path):
    private, work = tmp_path / "private folder", tmp_path / "work"
    private.mkdir()
    work.mkdir()
    level = shutil.copy(FIXTURES / "DM-Range.yaml", private / "mine.yaml")
    rival = shutil.copy(FIXTURES / "run-v1" / "champion.json", private / "rival.json")
    out = private / "out"
    tiny = ["population.size=6", "session.seconds=3", "validation.matches=1", "validation.seconds=3"]
    settings = [word for setting in [*tiny, f"validation.against={rival}"] for word in ("--set", setting)]
    trial = ("--against", rival, "--matches", 2, "--seconds", 3, "--workers", 1)

    def printed(*words):
        return neatbots(*words, "--json", cwd=work).stdout

    sweep = ("reflex", "--vary", f"map={level},box", "--seeds", 2, "--generations", 1, "--format", "svg")
    texts = [printed("compare", *sweep, *settings, *trial, "--out", out, "--table", "table.tex")]
    (run,) = out.glob("*mine*-seed0")
    texts.append(printed("report", run, "--figures", "figures", "--format", "svg"))
    texts.append(printed("export", run))
    texts.append(printed("eval", run, "--map", level, *trial, "--csv", "matches.csv"))
    written = [*work.rglob("*"), *out.iterdir(), run / "report.html", run / "champion.json"]
    texts += [file.read_bytes().decode("latin-1") for file in written if file.is_file()]
    assert len(texts) > 20 and [text[:80] for text in texts if tmp_path.name in text] == []
    assert digest_of(level.read_bytes()) in (work / "figures" / "mean-fitness.svg").read_text(encoding="utf-8")
