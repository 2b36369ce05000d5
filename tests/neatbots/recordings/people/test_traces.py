"""A trace gives the same walk however it was saved, and is refused if it is in other units."""

import gzip
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neatbots.errors import BadInput
from neatbots.files import csv_reading
from neatbots.recordings.people.traces import read_traces


def slalom():
    """Twenty seconds at 400 UU/s over gentle hills, swinging left and right while it goes round three times."""
    times = np.arange(200) / 10
    yaws = 54 * times + 40 * np.sin(2 * times)
    xs, ys = np.cumsum(40 * np.cos(np.radians(yaws))), np.cumsum(40 * np.sin(np.radians(yaws)))
    return np.column_stack([times, xs + 1500, ys, 200 * np.sin(times), yaws % 360]).round(2)


WALK = slalom()


def as_text(rows, delimiter=",", mark=".", quote="", end="\n"):
    lines = [["t", "x", "y", "z", "yaw"], *[[str(value).replace(".", mark) for value in row] for row in rows.tolist()]]
    return "".join(delimiter.join(quote + cell + quote for cell in line) + end for line in lines)


def read(folder, text, encoding="utf-8"):
    (folder / "walk.csv").write_bytes(text.encode(encoding))
    (trace,) = read_traces([folder / "walk.csv"])
    return np.column_stack([trace.rows[:, :4], np.degrees(trace.rows[:, 4])])


@given(
    st.sampled_from(
        [(",", ".", ""), (";", ".", ""), (";", ",", ""), ("\t", ",", ""), (",", ",", '"'), ("; ", ",", "")]
    ),
    st.sampled_from(["\n", "\r\n", "\r", "\r\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"]),
    st.sampled_from(["", "sep=;\n", "Zoë's walk, first try\n\n", "# "]),
)
def test_a_trace_is_the_same_from_any_spreadsheet(tmp_path_factory, dialect, end, encoding, title):
    text = title + as_text(WALK[:30], *dialect, end)
    np.testing.assert_allclose(read(tmp_path_factory.mktemp("trace"), text, encoding), WALK[:30])


def test_an_index_from_a_european_spreadsheet_names_the_player(tmp_path):
    (tmp_path / "walk.csv").write_text(as_text(WALK))
    (tmp_path / "index.csv").write_bytes("File;Recording;Player\r\nwalk.csv;1;Weiß, Zoë\r\n".encode("cp1252"))
    assert read_traces([tmp_path / "walk.csv"])[0].player == "Weiß, Zoë"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("t;x;y;z;yaw\n0,5;1.500;0;0;0\n", "both '1.500' on line 2 and '0,5' on line 2"),
        ('t,x,y,z,yaw\n0.5,1,0,0,0\n1,"1,500",0,0,0\n', "both '0.5' on line 2 and '1,500' on line 3"),
        ("t;x;y;z;yaw\n0;1.500,5;0;0;0\n", "line 2: .*thousands, and x is '1.500,5'"),
        ("t,x,y,z,yaw\n0,5,100,25,0,0,90\n", "line 2, has more cells than the header"),
        ("t,x,y,z,yaw\n1700000000000,0,0,0,0\n", "line 2: t is 1700000000000, which is too large"),
    ],
)
def test_a_number_that_could_be_misread_is_refused(tmp_path, text, cause):
    with pytest.raises(BadInput, match=cause):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("scales", "cause"),
    [
        ((1, 1, 1, 1, 65536 / 360), "yaw is not in degrees.*game's own units"),
        ((1, 1, 1, 1, np.pi / 180), "yaw is not in degrees.*radians"),
        ((1, 1, 1, 1, 1 / 360), "yaw is not in degrees.*whole turns"),
        ((1000, 1, 1, 1, 1), "t is not in seconds: its rows are 100 apart"),
        ((10, 1, 1, 1, 1), "t is not in seconds: its rows are 1 apart"),
        ((1 / 60, 1, 1, 1, 1), "t is not in seconds"),
        ((1, 0.02, 0.02, 0.02, 1), "x, y and z are not in Unreal units"),
        ((1, 2, 2, 2, 1), "x, y and z are not in Unreal units"),
        ((1, 0.02, 1, 1, 1), "x is not in Unreal units"),
        ((1, 1, 20, 1, 1), "y is not in Unreal units"),
        ((1, 1, 1, 20, 1), "z is not in Unreal units"),
    ],
)
def test_a_column_in_other_units_is_refused_by_name(tmp_path, scales, cause):
    with pytest.raises(BadInput, match=rf"walk\.csv: {cause}"):
        read(tmp_path, as_text(WALK * scales))


def changed(**columns):
    rows = WALK.copy()
    for name, values in columns.items():
        rows[:, ["t", "x", "y", "z", "yaw"].index(name)] = values
    return rows


JITTER = np.random.default_rng(0).uniform(-0.2, 0.2, (3, len(WALK)))
UNUSUAL = {
    "a yaw that counts on past 360": changed(yaw=np.unwrap(WALK[:, 4], period=360)),
    "a yaw from -180": changed(yaw=(WALK[:, 4] + 180) % 360 - 180),
    "running backwards": changed(yaw=(WALK[:, 4] + 180) % 360),
    "a corridor that runs east": changed(x=400 * WALK[:, 0], y=0, yaw=3 + 3 * np.sin(WALK[:, 0])),
    "standing still": changed(x=JITTER[0], y=JITTER[1], z=0, yaw=JITTER[2]),
    "crouching": WALK * (1, 0.4, 0.4, 0.4, 1),
    "a row a second": WALK[::10],
}


@pytest.mark.parametrize("name", UNUSUAL)
def test_unusual_play_in_the_right_units_is_read(tmp_path, name):
    np.testing.assert_allclose(read(tmp_path, as_text(UNUSUAL[name])), UNUSUAL[name], atol=1e-9)


def test_an_endless_line_is_refused_before_it_is_parsed(tmp_path):
    size = 16 * csv_reading.LONGEST_LINE
    (tmp_path / "walk.csv.gz").write_bytes(gzip.compress(b"t,x,y,z,yaw\n" + b"1" * size, 1))
    csv_reading.text_stream(b"The decoder loads its tables when it is first used.")
    tracemalloc.start()
    try:
        with pytest.raises(BadInput, match="line 2, has over 1,048,576 characters"):
            read_traces([tmp_path / "walk.csv.gz"])
        assert tracemalloc.get_traced_memory()[1] < 3 * size
    finally:
        tracemalloc.stop()
