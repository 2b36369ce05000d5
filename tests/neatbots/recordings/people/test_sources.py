"""Reading people's traces and recordings, as they are really saved."""

import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neatbots.errors import BadInput
from neatbots.recordings.people import traces
from neatbots.recordings.people.sources import find_people, stretches_of
from tests.support.rig import FIXTURES


def trace_text(rows=41, start=0):
    """It runs along x at 440 UU/s, and turns by 100 degrees a second through north."""
    lines = [f"{n / 20},{start + 22 * n},5,44,{(300 + 5 * n) % 360},440,0,0," for n in range(rows)]
    return "\n".join(["t,x,y,z,yaw,vx,vy,vz,push", *lines, ""])


SAVED = {
    "plain.csv": trace_text().encode(),
    "packed.csv.gz": gzip.compress(trace_text().encode()),
    "EXCEL.CSV": (trace_text() + ",,,,,,,,\n").replace("\n", "\r\n").encode("utf-8-sig"),
    "typed.csv": trace_text().replace(",", ", ").replace("t, x", "T, X").encode() + b"\n\n",
}


@pytest.mark.parametrize("name", SAVED)
def test_a_trace_becomes_four_samples_a_second(tmp_path, name):
    (tmp_path / name).write_bytes(SAVED[name])
    (play,) = find_people([tmp_path]).plays
    (stretch,) = stretches_of(play.track.poses)
    assert stretch["location"][:, 0].tolist() == pytest.approx(np.arange(9) * 110)
    assert np.degrees(stretch["yaw"]) == pytest.approx(np.arange(9) * 25 - 60)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (trace_text().replace("yaw", "view").encode(), "no column 'yaw'.*commas"),
        (trace_text().replace("0.1,44", "0.1,nan").encode(), "line 4: each of"),
        (trace_text().replace("0.1,44", "0.01,44").encode(), "line 4: its time goes backwards"),
        (trace_text().encode() + b"9,1", "line 43"),
        (b"", "no column"),
    ],
    ids=["no yaw", "nan", "time", "cut short", "empty"],
)
def test_a_bad_trace_is_refused_with_its_cause(tmp_path, data, cause):
    (tmp_path / "a.csv").write_bytes(data)
    with pytest.raises(BadInput, match=f"a.csv.*{cause}"):
        find_people([tmp_path])


def test_a_trace_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(traces, "MOST_ROWS", 40)
    (tmp_path / "a.csv").write_text(trace_text())
    with pytest.raises(BadInput, match="over 40 rows"):
        find_people([tmp_path])


@given(st.integers(0, 900), st.binary(max_size=6), st.booleans())
def test_a_damaged_trace_is_read_or_refused(tmp_path_factory, place, junk, packed):
    name = "packed.csv.gz" if packed else "plain.csv"
    (file := tmp_path_factory.mktemp("trace") / name).write_bytes(SAVED[name][:place] + junk + SAVED[name][place + 3 :])
    try:
        (play,) = find_people([file]).plays
    except BadInput as error:
        assert name in str(error)
    else:
        assert np.isfinite(play.track.poses["location"]).all()


def test_the_index_keeps_the_files_of_one_recording_together_and_without_it_their_names_do(tmp_path):
    for name in ("p1-DM-A-01", "p1-DM-A-02", "p1-DM-B-01"):
        (tmp_path / f"{name}.csv").write_text(trace_text())

    def sharing():
        plays = find_people([tmp_path]).plays
        return [play.recording == plays[0].recording for play in plays], plays[2].match.map

    assert sharing() == ([True, True, False], "DM-B")
    (tmp_path / "index.csv").write_text("file,recording\np1-DM-A-01.csv.gz,r1\np1-DM-A-02.csv,r2\np1-DM-B-01.csv,r1\n")
    assert sharing() == ([True, False, True], "DM-B")


def test_a_stretch_ends_at_a_teleport(tmp_path):
    rows = trace_text().splitlines()[:21] + trace_text(start=3000).splitlines()[21:]
    (tmp_path / "a.csv").write_text("\n".join(rows))
    assert [len(one) for one in stretches_of(find_people([tmp_path]).plays[0].track.poses)] == [4, 5]


def test_a_released_recording_is_refused_because_it_has_no_poses():
    with pytest.raises(BadInput, match=r"has no poses.*neatbots fight"):
        find_people([FIXTURES / "recording-v1.json.gz"])


def test_a_folder_with_nothing_of_people_says_how_to_record_one(tmp_path):
    with pytest.raises(BadInput, match=r"no traces.*`save=me`"):
        find_people([tmp_path])
