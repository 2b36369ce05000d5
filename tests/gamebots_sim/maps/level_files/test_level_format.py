"""The binary format of level files, and what becomes of a damaged or hostile one."""

import gzip
import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamebots_sim.errors import MapError
from gamebots_sim.maps.level_files import binary, packages
from gamebots_sim.maps.level_files.binary import EntryBudget, Reader
from gamebots_sim.maps.level_files.importing import read_level_file
from gamebots_sim.maps.level_files.properties import read_object
from gamebots_sim.maps.level_files.shapes import read_mesh
from tests.support import level_writer
from tests.support.level_writer import Byte, Name, Package, Ref, Rotator, box_triangles
from tests.support.written_levels import a_room, write_works


def reader(data):
    return Reader(memoryview(data), "x.ut2", "its header", EntryBudget())


def reopened(package, folder):
    return packages.Package(package.save(folder / "x.usx"), EntryBudget())


@pytest.mark.parametrize(("data", "value"), [("00", 0), ("81", -1), ("3f", 63), ("4001", 64), ("c08001", -8192)])
def test_an_index_is_read_as_the_reference_gives_it(data, value):
    assert reader(bytes.fromhex(data)).index() == value


@given(st.integers(-(2**31), 2**31), st.text(st.characters(exclude_categories=["Cs"]), max_size=50))
def test_any_index_and_string_are_read_back(number, text):
    data = reader(level_writer.index(number) + level_writer.string(text) + b"\x07")
    assert (data.index(), data.string(), data.byte()) == (number, text, 7)


def test_each_type_of_property_is_read_and_a_missing_one_has_its_default(tmp_path):
    package = Package()
    values = {
        "On": True,
        "Off": False,
        "Small": Byte(200),
        "Whole": -5,
        "Real": 0.5,
        "Tag": Name("Door"),
        "URL": "é" * 300,
    }
    values |= {"KeyPos": {1: (1, 2, 3), 300: (4, 5, 6)}, "Rotation": Rotator(0, 16384, 0), "List": [Ref(1), Ref(-70)]}
    package.add("Actor", "Thing", b"after", flags=level_writer.HAS_STACK, **values)
    found, rest = read_object(reopened(package, tmp_path), 1, {"Off": True, "Absent": 7})
    assert (found.flag("on"), found.flag("Off"), found.flag("Other")) == (True, False, False)
    assert [found.number(name) for name in ("Small", "Whole", "Real", "Absent")] == [200, -5, 0.5, 7]
    assert (found.name("Tag"), found.text("URL"), found.references("List")) == ("door", "é" * 300, [1, -70])
    assert [found.vector("KeyPos", position) for position in (0, 1, 300)] == [(0, 0, 0), (1, 2, 3), (4, 5, 6)]
    assert found.rotator("Rotation") == pytest.approx((0, np.pi / 2, 0))
    assert bytes(rest.take(5)) == b"after"


@pytest.mark.parametrize(("version", "count"), [(125, 6), (126, 12)])
def test_an_older_mesh_collides_only_in_the_sections_that_say_so(tmp_path, version, count):
    package = Package(version)
    sections = [{"EnableCollision": False}, {"EnableCollision": True}]
    package.mesh("Crate", box_triangles((0, 0, 0), (1, 1, 1)), Materials=sections)
    assert len(read_mesh(reopened(package, tmp_path), 1).triangles) == count


def refused(folder, data, reason, name="DM-X.ut2"):
    (folder / name).write_bytes(data)
    with pytest.raises(MapError, match=reason):
        read_level_file(folder / name, [])


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "it is empty"),
        (b"PK\x03\x04 and more", "unpack it first"),
        (gzip.compress(packages.SIGNATURE, mtime=0), "unpack it first"),
        (b"<html>404</html>", "does not begin as one does"),
        (packages.SIGNATURE + bytes(2), "its header ends too soon"),
        (packages.SIGNATURE + struct.pack("<H30x", 69), "version 69 .* another Unreal game"),
        (packages.SIGNATURE + struct.pack("<H6x6i", 128, 2**31 - 1, 36, 0, 0, 0, 0), "claims 2,147,483,647 entries"),
        (packages.SIGNATURE + struct.pack("<H6x6i", 128, 1, -5, 0, 0, 0, 0), "names lies outside the file"),
    ],
)
def test_what_is_no_level_is_refused_with_the_cause(tmp_path, data, reason):
    refused(tmp_path, data, reason)


def test_a_download_that_was_cut_short_is_refused(tmp_path):
    refused(tmp_path, a_room().as_bytes()[:-40], "truncated or damaged")


def test_objects_that_enclose_each_other_are_refused(tmp_path):
    level = a_room()
    level.imports["StaticMesh", Ref(-1 - len(level.imports)), "Loop"] = len(level.imports)
    level.actor("StaticMeshActor", StaticMesh=Ref(-len(level.imports)))
    refused(tmp_path, level.as_bytes(), "in a circle")


def test_a_tree_that_loops_is_refused(tmp_path):
    level = a_room()
    level.tree = [((0, 0, 1, 0), (1, -1), (1, 1)), ((0, 0, 1, 0), (0, -1), (1, 1))]
    refused(tmp_path, level.as_bytes(), "do not form a tree")


def test_a_class_that_is_its_own_parent_is_only_unknown(tmp_path):
    level = a_room()
    level.actor(level.add(None, "Snake", parent=len(level.exports) + 1), name="Snake0")
    assert "Snake (1)" in read_level_file(level.save(tmp_path / "DM-X.ut2"), []).guesses[0]


def test_one_mesh_that_is_placed_too_often_is_refused(tmp_path):
    level = a_room()
    mesh = level.mesh("Heavy", np.tile(box_triangles((0, 0, 0), (9, 9, 9)), (1500, 1, 1)))
    for _ in range(60):
        level.actor("StaticMeshActor", StaticMesh=mesh)
    refused(tmp_path, level.as_bytes(), "over 2,000,000 triangles")


def test_more_entries_than_the_limit_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(binary, "MAX_ENTRIES", 50)
    refused(tmp_path, a_room().as_bytes(), "may have 50 entries in all")


@pytest.mark.parametrize("value", [float("nan"), float("inf"), 1e30, 5e5])
def test_a_place_out_of_range_is_refused(tmp_path, value):
    level = a_room()
    level.actor("PathNode", (value, 0, 0))
    refused(tmp_path, level.as_bytes(), "out of range|past a limit")


def test_a_name_in_the_file_leads_to_no_other_folder_and_stays_text(tmp_path):
    outside = Package()
    outside.mesh("Crate", box_triangles((0, 0, 0), (9, 9, 9)))
    outside.save(tmp_path / "Outside.usx")
    level = a_room()
    level.imports["Package", 0, "../../Outside\x1b[2J"] = len(level.imports)
    level.imports["StaticMesh", Ref(-len(level.imports)), "Crate"] = len(level.imports)
    level.actor("StaticMeshActor", StaticMesh=Ref(-len(level.imports)))
    with pytest.raises(MapError, match=r"not found: ______Outside__2J \(1\)"):
        read_level_file(level.save(tmp_path / "game" / "Maps" / "DM-X.ut2"), [tmp_path / "game"])


@pytest.fixture(scope="module")
def works(tmp_path_factory):
    return write_works(tmp_path_factory.mktemp("game"))


EDGE_VALUES = [b"\xff" * 4, b"\xff\xff\xff\x7f", bytes(4), b"\x00\x00\xc0\x7f", b"\x7f\xff\xff\xff\x07", b"\x81"]


def fuzz(works, edits):
    data = bytearray(works.read_bytes())
    for share, patch in edits:
        place = share * len(data) >> 16
        data[place : place + len(patch)] = patch
    damaged = works.with_name("DM-Damaged.ut2")
    damaged.write_bytes(data)
    try:
        level = read_level_file(damaged, [works.parents[1]])
    except MapError as error:
        assert "DM-Damaged" in str(error) and str(error).isprintable()
    else:
        assert np.isfinite(level.triangles).all() and len(level.graph.points) == len(level.points)


EDITS = st.lists(
    st.tuples(st.integers(0, 2**16 - 1), st.binary(min_size=1, max_size=4) | st.sampled_from(EDGE_VALUES)),
    min_size=1,
    max_size=6,
)


@settings(max_examples=30)
@given(EDITS)
def test_a_damaged_level_is_read_or_refused_by_name(works, edits):
    fuzz(works, edits)


@pytest.mark.slow
@settings(max_examples=400)
@given(EDITS)
def test_many_more_damaged_levels_are_read_or_refused_by_name(works, edits):
    fuzz(works, edits)
