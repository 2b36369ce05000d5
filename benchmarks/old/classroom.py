"""A class of thirty with faulty entrants, the bookkeeping of a class of 300, and the strength of the tutorial's bots.

python -m benchmarks.classroom tournament
python -m benchmarks.classroom bookkeeping
python -m benchmarks.classroom tutorial
"""

import json
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from unittest.mock import patch

import neatbots
from neatbots.files.result_cache import ResultCache
from neatbots.tournaments import runner
from neatbots.tournaments.folder import SavedMatch
from neatbots.tournaments.referee import MatchJob

HERE = Path(__file__).resolve().parents[1]
PROGRAM = (sys.executable, "-m", "neatbots")
RULES = ("--matches", "2", "--seconds", "60", "--json")
SOUND = 20
# Each fault is put at the end of the starter's file, or else in its `think`.
AT_IMPORT = {"syntax": "def broken(:", "import": "import no_such_package", "import-hangs": "while True: pass"}
IN_THINK = {
    "raises": "if self.me.health < 30: 1 / 0",
    "hangs": "while self.me.time > 50: pass",
    "slow": "import time; time.sleep(0.2)",
    "exits": "if self.me.time > 5: exit()",
    "crashes": "import ctypes; ctypes.string_at(0)",
    "input": "input()",
    "memory": "self.hoard = [*getattr(self, 'hoard', []), b'x' * 50_000_000]",
}


def tutorial_bots() -> list[str]:
    return re.findall(r"(?s)```python\n(.*?)```", (HERE / "docs" / "tutorial.md").read_text(encoding="utf-8"))


def hand_in(folder: Path, sources: dict[str, str]) -> Path:
    for name, source in sources.items():
        (folder / name).mkdir(parents=True)
        (folder / name / "bot.py").write_text(source)
    return folder


def run(*words: object) -> dict:
    return json.loads(subprocess.run([*PROGRAM, *map(str, words)], stdout=subprocess.PIPE, check=True).stdout)


def timed(what: str, folder: Path, out: Path) -> dict:
    began = time.monotonic()
    result = run("tournament", folder, "--out", out, *RULES)
    print(f"{what}: {result['played']} of {result['matches']} matches played in {time.monotonic() - began:.0f} s")
    return result


def tournament(scratch: Path) -> None:
    bots = tutorial_bots()
    sound = {
        f"student{number:02}": bots[number % len(bots)].replace("< 60", f"< {30 + 3 * number}") for number in range(30)
    }
    faulty = {name: f"{bots[0]}{line}\n" for name, line in AT_IMPORT.items()}
    faulty.update({name: f"{bots[0]}        {line}\n" for name, line in IN_THINK.items()})
    twenty = dict(list(sound.items())[:SOUND])
    folder = hand_in(scratch / "mixed", twenty | faulty)
    mixed = timed("20 sound and 10 faulty", folder, scratch / "a")
    for row in mixed["standings"][SOUND:]:
        print(f"  {row['name']}: {row['forfeit']}")
    print(f"  The page has {(scratch / 'a' / 'index.html').stat().st_size / 1e6:.1f} MB.")
    timed("The 20 alone", hand_in(scratch / "sound", twenty), scratch / "b")
    rows = [
        [line.partition("{")[0] for line in (scratch / out / "matches.csv").read_text().splitlines()] for out in "ab"
    ]
    print("  Their matches are the same." if rows[0] == rows[1] else "  Their matches DIFFER.")
    timed("With one late entry", hand_in(folder, {"late": bots[-1]}), scratch / "a")
    rows = timed("30 sound", hand_in(scratch / "all", sound), scratch / "c")["standings"]
    print(
        f"  The median rating is within {median(row['rating_interval'][1] - row['rating'] for row in rows):.0f} points."
    )


def bookkeeping(scratch: Path) -> None:
    """Time all but the matches of a round robin of 300 scripts. Each match gives a made-up score at once."""
    saved: dict[str, SavedMatch] = {}
    scores = random.Random(0)

    def made_up(job: MatchJob) -> bool:
        names = list(job.fixture.names)
        pair = [scores.randrange(9), scores.randrange(9)]
        saved[job.key] = SavedMatch(names=names, map="", seed=0, scores=pair, deaths=pair, printed={names[0]: "hello"})
        return True

    folder = hand_in(scratch / "class", {f"student{number}": tutorial_bots()[1] for number in range(300)})
    began = time.process_time()
    with patch.object(runner, "referee", made_up), patch.object(ResultCache, "get", staticmethod(saved.get)):
        neatbots.tournament(folder, out=scratch / "out", matches=2, keep_replays=0, progress=False)
    print(f"{len(saved):,} matches took {time.process_time() - began:.1f} CPU seconds of bookkeeping.")


def tutorial(scratch: Path) -> None:
    for number, source in enumerate(tutorial_bots(), 1):
        file = scratch / f"bot{number}.py"
        file.write_text(source)
        found = run("eval", "mybot", "--plugin", file, "--opponents", 1, "--matches", 400, "--seconds", 60, "--json")
        low, high = found["intervals"]["win_rate"]
        print(f"step {number}: {found['win_rate']:.0%} ({low:.0%} to {high:.0%})")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as place:
        {"tournament": tournament, "bookkeeping": bookkeeping, "tutorial": tutorial}[sys.argv[1]](Path(place))
