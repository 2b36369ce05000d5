"""Makes up a class's submissions: sound ones from the tutorial's bots, and ones that fail in ten different ways."""

from collections.abc import Mapping
from pathlib import Path

from benchmarks.harness.tutorial import tutorial_bots

TEMPLATE = """\
from gamebots_client import ScriptedBot

{at_import}


class MyBot(ScriptedBot, name="mybot"):
    def on_spawn(self):
        self.goal = self.random.choice(self.graph.points)

    def think(self):
        if self.enemy is not None:
            self.shoot_at(self.enemy)
        elif not self.go_to(self.goal):
            self.goal = self.random.choice(self.graph.points)
        {in_think}
"""
FAULTS_AT_IMPORT = {
    "syntax": "def broken(:",
    "import": "import no_such_package",
    "import-hangs": "while True: pass",
}
FAULTS_IN_THINK = {
    "raises": "if self.me.health < 30: 1 / 0",
    "hangs": "while self.me.time > 50: pass",
    "slow": "import time; time.sleep(0.2)",
    "exits": "if self.me.time > 5: exit()",
    "crashes": "import ctypes; ctypes.string_at(0)",
    "input": "input()",
    "memory": "self.hoard = [*getattr(self, 'hoard', []), b'x' * 50_000_000]",
}


def sound_submissions(count: int) -> dict[str, str]:
    """Return the text of each student's `bot.py`: the tutorial's bots in turn, with different thresholds for health."""
    bots = tutorial_bots()
    return {
        f"student{number:03}": bots[number % len(bots)].replace("< 60", f"< {30 + 3 * (number % 30)}")
        for number in range(count)
    }


def faulty_submissions() -> dict[str, str]:
    """Return the text of a `bot.py` for each fault, by the fault's name."""
    at_import = {name: TEMPLATE.format(at_import=line, in_think="") for name, line in FAULTS_AT_IMPORT.items()}
    in_think = {name: TEMPLATE.format(at_import="", in_think=line) for name, line in FAULTS_IN_THINK.items()}
    return at_import | in_think


def hand_in(folder: Path, submissions: Mapping[str, str]) -> Path:
    """Write each submission into a folder of its own inside `folder`, and return `folder`."""
    for name, source in submissions.items():
        (folder / name).mkdir(parents=True)
        (folder / name / "bot.py").write_text(source, encoding="utf-8")
    return folder
