"""The reference's check values: for three third-party files, and for the game's own levels if UT2004_FOLDER is set."""

import math
import os

import numpy as np
import pytest

from gamebots_sim.errors import MapError
from gamebots_sim.level import Level
from gamebots_sim.maps import game_folder
from gamebots_sim.maps.level_files import movers, regions
from gamebots_sim.maps.level_files.actors import read_contents
from gamebots_sim.maps.level_files.binary import EntryBudget
from gamebots_sim.maps.level_files.importing import read_level_file
from gamebots_sim.maps.level_files.library import Library
from gamebots_sim.maps.level_files.packages import Package
from gamebots_sim.maps.level_files.paths import Paths
from gamebots_sim.maps.level_files.shapes import read_mesh
from gamebots_sim.maps.level_files.solids import Solids

GAME_AT_START = os.environ.get("UT2004_FOLDER")


def opened(file):
    contents = read_contents(Library(file, game_folder.games_for(file)))
    level = Level("X", np.zeros((0, 3, 3)))
    return contents, level, Paths(contents, level)


def counts(file):
    contents, level, paths = opened(file)
    package, model = contents.library.level, contents.model
    return {
        "version": package.version,
        "tables": (len(package.names), len(package.imports), len(package.exports)),
        "actors": contents.listed,
        "model": (len(model.points), len(model.nodes), len(model.surface_flags)),
        "paths": (len(level.points), paths.listed),
    }


def named(contents, name):
    return next(actor for actor in contents.actors.values() if actor.name == name)


def test_torpedo_has_its_check_values(shared):
    found = counts(shared / "level-files" / "UWRM-Torpedo.ut2.gz")
    assert found.pop("paths")[1] == 307
    assert found == {"version": 128, "tables": (1105, 109, 819), "actors": 300, "model": (343, 190, 97)}


def test_shadow_has_its_check_values(shared):
    found = counts(shared / "level-files" / "DM-shadow.ut2.gz")
    assert found.pop("model")[1] == 274
    assert found == {"version": 128, "tables": (834, 73, 581), "actors": 281, "paths": (1, 0)}


@pytest.mark.parametrize(
    ("file", "path", "sizes"),
    [
        ("UWRM-Torpedo.ut2.gz", "Collision.Base", (415, 555, 555)),
        ("JBReleaseBase.usx", "JBReleaseBase", (367, 280, 280)),
        ("DM-shadow.ut2.gz", "decorations.pillarg1", (662, 684, 92)),
    ],
)
def test_the_meshes_have_their_check_values(shared, file, path, sizes):
    package = Package(shared / "level-files" / file, EntryBudget())
    mesh = read_mesh(package, package.find("StaticMesh", path.split(".")))
    assert (len(mesh.vertices), len(mesh.triangles), len(mesh.for_bodies)) == sizes


@pytest.mark.parametrize(
    ("file", "reason"),
    [
        (
            "UWRM-Torpedo.ut2.gz",
            r"55 solid objects .* SG_LO_meshes \(22\).* not made for a deathmatch: it has no items",
        ),
        ("DM-shadow.ut2.gz", r"cp_wasteland_mesh \(30\), AntalusStatic \(1\).* only one player start, no paths"),
        ("JBReleaseBase.usx", "holds no level"),
    ],
)
def test_each_is_refused_with_its_reasons(shared, file, reason):
    with pytest.raises(MapError, match=reason):
        read_level_file(shared / "level-files" / file, [])


def test_torpedo_imports_without_its_missing_meshes_and_names_its_unknown_classes(shared):
    level = read_level_file(shared / "level-files" / "UWRM-Torpedo.ut2.gz", [], allow_missing=True)
    assert (len(level.points), len(level.links) > 250) == (74, True)
    assert "taken for path nodes: UWRoadPathNode (68)" in "; ".join(level.guesses)
    assert "UWJumpVolume (6)" in "; ".join(level.guesses)


@pytest.fixture
def games_level(monkeypatch):
    def find(name):
        if not GAME_AT_START:
            pytest.skip("UT2004_FOLDER does not name the game's folder")
        monkeypatch.setenv("UT2004_FOLDER", GAME_AT_START)
        return game_folder.find_level_file(name) or pytest.skip(f"the game has no {name}")

    return find


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Entry", (127, (110, 13, 29), 21, (8, 6, 6), (1, 0))),
        ("DM-TrainingDay", (126, (1537, 147, 1223), 632, (714, 460, 274), (33, 72))),
        ("DM-1on1-Serpentine", (126, (3014, 140, 2678), 939, (1456, 877, 524), (183, 878))),
        ("DM-Antalus", (126, (3704, 168, 3239), 974, (824, 572, 238), (298, 1455))),
        ("CTF-Magma", (127, (4465, 165, 4014), 1227, (1288, 979, 343), (592, 2269))),
    ],
)
def test_the_games_levels_have_their_counts(games_level, name, values):
    assert tuple(counts(games_level(name)).values()) == values


def test_entry_spans_its_box(games_level):
    points = opened(games_level("Entry"))[0].model.points
    assert [*points.min(axis=0), *points.max(axis=0)] == pytest.approx([-8144, -8192, -53, 8240, 8192, 16331], abs=1)


def test_training_day_has_its_start_and_its_pit(games_level):
    contents, level, paths = opened(games_level("DM-TrainingDay"))
    start = paths.numbers[named(contents, "PlayerStart22").reference]
    assert level.points[start].location == pytest.approx((2014, -2060, -81), abs=1)
    assert level.yaws[start] == pytest.approx(16096 * math.tau / 65536)
    regions.add_zones(contents, level)
    assert -200 in [zone.kill_height for zone in level.zones]


def test_serpentine_has_its_triangles_its_mesh_and_its_lift(games_level):
    contents, level, paths = opened(games_level("DM-1on1-Serpentine"))
    solids = Solids(contents)
    solids.add_actors(moving={actor.reference for actor in contents.all_of("Mover")})
    sizes = [sum(map(len, parts)) for parts in (solids.terrain, solids.for_sight, solids.for_bodies)]
    assert [contents.model.solid().sum(), *sizes] == [2337, 12510, 38504, 12510 + 14256 + 456]
    placed = named(contents, "StaticMeshActor85")
    first = solids.shape_of(placed).vertices[0]
    assert [*first, *placed.place(first)] == pytest.approx([65.55, -62.23, 1.63, 54.41, -48.95, -629.97], abs=0.02)
    movers.add_movers(contents, level, paths.numbers, solids)
    lift = next(lift for lift in level.lifts if lift.name == "Mover0")
    assert named(contents, "Mover0").properties.vector("BasePos") == (-1120, -64, -896)
    assert (lift.high[2] - lift.low[2], lift.travel) == pytest.approx((896, 2))


def test_antalus_has_its_terrain(games_level):
    data = opened(games_level("DM-Antalus"))[0].all_of("TerrainInfo")[0].data.rest()
    for _ in data.entries():
        data.index()
    vertices = data.array("<f4", 3)
    assert (len(vertices), *vertices[0]) == pytest.approx((128 * 128, -5141.6, -5258.4, 451.6), abs=0.1)


def test_magma_has_its_lava(games_level):
    contents, level, _ = opened(games_level("CTF-Magma"))
    regions.add_volumes(contents, level, Solids(contents))
    lava = next(volume for volume in level.volumes if volume.name == "LavaVolume0")
    assert [*lava.low, *lava.high] == pytest.approx([-3816.3, -3135.2, -11.0, -944.6, -851.8, 2295.7], abs=0.1)
