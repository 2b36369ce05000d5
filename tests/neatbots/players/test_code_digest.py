"""A definition's digest changes with what it does, and with nothing else."""

import os
import subprocess
import sys

import pytest

from neatbots.players.code_digest import definition_digest, state_digest
from tests.support.parts import notebook

CODE = """
import functools
import numpy as np
from numba import njit

LIMIT = 3
SIDES = ("left", "right")
seen = []
calls = 0

@njit
def compiled(x):
    return x + 10

@functools.cache
def cached(x):
    return x * 20

def scaled(x, by=2):
    return np.abs(x) * by if x in {"a", "b", "c", 1} else scaled(x - 1)

class Base:
    reach = 500
    def near(self, x):
        return x < self.reach

class Mine(Base):
    made = 0
    @property
    def sides(self):
        return [side.upper() for side in SIDES]
    def run(self):
        global calls
        calls += 1
        Mine.made += 1
        seen.append(calls)
        return scaled(LIMIT), lambda: compiled(cached(1))
"""


def digest(code):
    return definition_digest(notebook(code)["Mine"])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("LIMIT = 3", "LIMIT = 4"),
        ('"right"', '"back"'),
        ("x + 10", "x - 10"),
        ("x * 20", "x * 21"),
        ("by=2", "by=3"),
        ("np.abs", "np.sign"),
        ("reach = 500", "reach = 501"),
        ("x < self.reach", "x <= self.reach"),
        ("upper", "lower"),
        ("cached(1)", "cached(2)"),
    ],
)
def test_a_change_to_anything_that_the_code_uses_is_noticed(old, new):
    assert digest(CODE.replace(old, new)) != digest(CODE)


def test_comments_docstrings_layout_cells_and_unused_code_make_no_difference():
    edited = CODE.replace("def run(self):", 'def run(self):  # Why.\n        """What."""\n') + "def other(): pass"
    imports, rest = CODE.split("LIMIT = 3")
    assert digest(edited) == digest(CODE) == definition_digest(notebook(imports, "LIMIT = 3" + rest)["Mine"])


def test_running_the_code_changes_its_state_but_not_its_definition():
    kind = notebook(CODE)["Mine"]
    definition, state = definition_digest(kind), state_digest(kind)
    kind().run()
    assert definition_digest(kind) == definition and state_digest(kind) != state


@pytest.mark.slow
def test_another_process_gets_the_same_digests():
    script = CODE + "from neatbots.players.code_digest import *\nprint(definition_digest(Mine), state_digest(Mine))"
    other = subprocess.check_output([sys.executable, "-c", script], text=True, env=os.environ | {"PYTHONHASHSEED": "7"})
    assert other.split() == [digest(CODE), state_digest(notebook(CODE)["Mine"])]
