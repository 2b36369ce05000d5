"""What a hand-written bot sees is typed, prints its fields' names, and is still NumPy's record."""

import inspect
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import get_args, get_origin

import numpy as np
import pytest

from gamebots_client import Direction, Order, Percept, PickupName, ScriptedBot, SeenPlayer, WeaponName, new_orders
from gamebots_client.level.catalogue import PICKUP_NAMES, WEAPON_NAMES
from gamebots_client.play.typed_records import Floats, Numbers, Rows, TypedRecord, typed
from gamebots_client.scripting import DIRECTIONS
from tests.support.rig import a_percept, show_enemy

ROOT = Path(__file__).parents[2]
MISTAKES = """
from gamebots_client import Address, Aim, ScriptedBot

class Careless(ScriptedBot, name="careless"):
    def think(self) -> None:
        print(self.me["health"], self.me.players["location"], self.me.location[2], self.me.news.hurt)
        self.order.aim = Aim.POINT
        self.order.aim_point = (1, 2, 3)
        self.go_to([0, 0, 0]) or self.go_to(self.me.location + 5) or self.go_to(self.sounds()[0])
        for player in self.me.players[: self.me.player_count]:
            self.shoot_at(player)
            player.speed  # wrong
        for seen in self.last_seen():
            self.use(seen.weapon)
            seen.weapon == "minigunn"  # wrong
        for sound in self.sounds():
            if sound.pickup:
                self.items(sound.pickup)
        self.shots()[0].kind == "rockt"  # wrong
        print(self.play(Address()).frags, self.play("localhost").distance)
        self.play().frgs  # wrong
        self.me.helth  # wrong
        self.me.news.hrt  # wrong
        self.me.health.upper()  # wrong
        self.enemy.location  # wrong
        self.order.trigerr = 1  # wrong
        self.use("minigunn")  # wrong
        self.has("health")  # wrong
        self.items("helth")  # wrong
        self.item_spots("minigun", "flak_amo")  # wrong
        self.strafe("lft")  # wrong
        self.go_to(3)  # wrong
        self.shoot_at(self.items()[0])  # wrong
"""


def test_the_literals_are_the_catalogues_names():
    assert get_args(WeaponName) == WEAPON_NAMES and get_args(PickupName) == PICKUP_NAMES
    assert get_args(Direction) == tuple(DIRECTIONS)


@pytest.mark.parametrize("kind", TypedRecord.__subclasses__())
def test_each_annotation_is_true_of_its_field_and_every_field_has_one(kind):
    record = np.zeros(1, kind._row_type)[0]
    annotations = inspect.get_annotations(kind)
    assert sorted(annotations) == sorted(record.dtype.names) == dir(record)
    for name, annotation in annotations.items():
        value = getattr(record, name)
        if annotation in (int, float, bool):
            assert type(value.item()) is annotation, name
        elif get_origin(annotation) is Rows:
            assert type(value[0]) is get_args(annotation)[0], name
        elif isinstance(value, np.ndarray):
            assert np.typing.NDArray[value.dtype.type] == (Floats if annotation == Numbers else annotation), name
        else:
            assert type(value) is annotation, name


def test_a_typed_record_is_a_view_with_attributes_and_subscripts():
    show_enemy(percepts := a_percept(health=30), (100, 200, 0))
    me, order = typed(percepts[0]), typed(orders := new_orders(1))[0]
    assert isinstance(me, Percept) and isinstance(me.players[0], SeenPlayer) and isinstance(order, Order)
    assert me.health == me["health"] == 30
    assert me.players[0].location[1] == me["players"]["location"][0, 1] == me.players[0]["location"][1] == 200
    order.aim_point = (1, 2, 3)
    order["jump"] = 2
    assert (orders["aim_point"].tolist(), orders["jump"].tolist()) == ([[1, 2, 3]], [2])
    with pytest.raises(AttributeError, match="helth"):
        _ = me.helth
    with pytest.raises(AttributeError, match="trigerr"):
        order.trigerr = 1


def test_records_print_their_fields_names_and_only_the_players_in_view():
    show_enemy(percepts := a_percept(health=30, weapon=5), (100.123, 200, 0))
    percepts["players"]["weapon"] = 1
    me = typed(percepts[0])
    enemy = (
        "SeenPlayer(id=0, location=(100.12, 200.0, 0.0), velocity=(0.0, 0.0, 0.0), weapon=1 (assault_rifle), firing=0, "
        "crouched=False, yaw=0.0, pitch=0.0)"
    )
    assert str(me.players[0]) == f"{me.players[0]}" == repr(me.players[0]) == enemy
    assert str(me).startswith("Percept(time=1.0, health=30, armor=0, weapon=5 (minigun), ")
    assert f"players=[{enemy}]" in str(me) and len(str(me)) < 1600


def test_everything_public_of_a_bot_has_a_docstring():
    assert [
        name for name, one in vars(ScriptedBot).items() if callable(one) and name[0] != "_" and not one.__doc__
    ] == []


@pytest.mark.slow
def test_mypy_passes_the_tutorial_the_starter_and_the_examples_and_finds_each_mistake(tmp_path):
    pytest.importorskip("mypy")
    steps = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs" / "tutorials" / "write-a-bot.md").read_text("utf-8"))
    files = {f"step{number}.py": step for number, step in enumerate(steps)} | {"mistakes.py": MISTAKES}
    files["starter.py"] = next((ROOT / "neatbots").rglob("starter.py.txt")).read_text("utf-8")
    files["example.py"] = (ROOT / "examples" / "hand_written.py").read_text("utf-8")
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", *files]
    said = subprocess.run(
        command, cwd=tmp_path, env=os.environ | {"MYPYPATH": str(ROOT)}, capture_output=True, text=True
    )
    wrong = {f"mistakes.py:{number}" for number, line in enumerate(MISTAKES.split("\n"), 1) if "# wrong" in line}
    assert set(re.findall(r"(?m)^(\S+:\d+): error", said.stdout)) == wrong, said.stdout + said.stderr


@pytest.mark.slow
def test_an_editor_completes_the_fields_and_none_of_numpys_methods():
    jedi = pytest.importorskip("jedi")
    start = "from gamebots_client import ScriptedBot\nclass Mine(ScriptedBot):\n    def think(self):\n        self."
    fields = {"me": "health", "enemy": "firing", "order": "crouch", "me.news": "hurt", "me.players[0]": "firing"}
    for typed_so_far, field in fields.items():
        offered = {one.name for one in jedi.Script(f"{start}{typed_so_far}.", project=jedi.Project(ROOT)).complete()}
        assert field in offered and "argmax" not in offered, typed_so_far
