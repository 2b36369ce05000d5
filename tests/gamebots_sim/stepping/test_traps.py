"""Places with no way out, on imported levels."""

import pytest

from gamebots_sim.maps.blueprint import build_level
from gamebots_sim.maps.blueprint_schema import Blueprint
from gamebots_sim.maps.playability import find_traps
from neatbots.arenas.mapping.files import save_map
from tests.support.rig import Range, neatbots


def level_with_a_pit(folder, depth, steps=(), method="imported exactly, from its triangles"):
    rooms = {
        "hall": {"x": [-800, 800], "y": [-800, 800], "z": [0, 400]},
        "pit": {"x": [200, 600], "y": [200, 600], "z": [-depth, 0]},
    }
    blocks = {
        str(top): {"x": [600 - 100 * (len(steps) - n), 600], "y": [200, 600], "z": [-depth, top]}
        for n, top in enumerate(steps)
    }
    level = build_level(Blueprint(version=1, name="DM-Pit", rooms=rooms, blocks=blocks, starts=[[-500, -500, 0, 0]]))
    level.method = method
    save_map(folder / "pit.map", level)
    return level, str(folder / "pit.map")


@pytest.mark.parametrize(
    ("depth", "steps", "deadly"),
    [(300, (), True), (130, (), False), (260, (-130,), False), (390, (-260, -130), True)],
)
def test_a_body_dies_after_five_seconds_where_two_jumps_do_not_get_it_out(tmp_path, depth, steps, deadly):
    level, file = level_with_a_pit(tmp_path, depth, steps)
    field = Range(file)
    inside, on_the_rim = field.put(260, 400, 44 - depth), field.put(170, 400)
    field.run(4.5)
    assert inside.deaths == 0
    field.run(2)
    assert (inside.deaths, inside.score, on_the_rim.deaths) == (deadly, -deadly, 0)
    assert [(200 < x < 600, 200 < y < 600, z) for x, y, z in find_traps(level)] == [(True, True, -depth)] * deadly


def test_a_blueprints_pit_is_left_as_its_author_made_it(tmp_path):
    field = Range(level_with_a_pit(tmp_path, 300, method="built from a blueprint")[1])
    pawn = field.put(260, 400, -256)
    field.run(8)
    assert pawn.deaths == 0


@pytest.mark.slow
def test_training_days_pit_is_named_at_import_and_holds_nobody(shared, tmp_path):
    said = neatbots("map", "import", shared / "maps" / "DM-TrainingDay.obj", "--out", tmp_path / "x.map").stdout
    assert "it has 1 place with no way out, where a body dies after 5 s" in said
    field = Range(str(tmp_path / "x.map"))
    fallen, others = (
        field.put(1700, -1527, -400),
        [field.put(*point.location) for point in field.host.level.points[:20]],
    )
    field.run(7)
    assert (fallen.deaths, fallen.location[2] > -200, sum(pawn.deaths for pawn in others)) == (1, True, 0)
