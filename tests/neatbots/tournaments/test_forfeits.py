"""An entrant that fails forfeits, with the cause and its line, and harms nobody else."""

import sys

import pytest

from neatbots.tournaments.processes import script_process
from neatbots.tournaments.processes.limits import ProcessLimits
from tests.support.classes import FIGHTER, causes, hand_in, log_of, notebook, play, rules, script

only_linux = pytest.mark.skipif(sys.platform != "linux", reason="signals and memory limits differ by system")


@pytest.fixture(autouse=True)
def short_clocks(monkeypatch):
    monkeypatch.setattr(script_process, "SPARE_SECONDS", 0.4)
    monkeypatch.setattr(script_process, "START_SECONDS", 1.5)


def cause_of(tmp_path, entry, **options):
    found = causes(play(tmp_path / "out", hand_in(tmp_path / "class", entry=entry), "random", **options))
    assert found["random"] is None
    return found["entry"]


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (script("if self.me.time > 3:\n    {}['gun']"), "bot.py, line 6: KeyError: 'gun'"),
        (script(top="def broken(:"), "bot.py, line 2: SyntaxError: invalid syntax"),
        (script(top="import nowhere"), "bot.py, line 2: ModuleNotFoundError: No module named 'nowhere'"),
        (script("quit()"), "bot.py, line 5: it called exit()"),
        (script(top="raise SystemExit"), "bot.py, line 2: it called exit()"),
        (script("raise KeyboardInterrupt"), "bot.py, line 5: KeyboardInterrupt"),
        (script("import os; os._exit(7)"), "bot.py, line 5: it exited with status 7"),
        (script("self.think()"), "bot.py, line 5: RecursionError: maximum recursion depth exceeded"),
        (script("while True:\n    try: input()\n    except Exception: pass"), "bot.py, line 6: it tried to read input"),
        (script(top="import sys; sys.stdin.buffer.read()"), "bot.py, line 2: it tried to read input"),
        (script("self.use('rocket')"), "bot.py, line 5: the bot 'mybot' asks for a weapon, but there is no weapon"),
        (script("self.go_to(self.enemy)"), "bot.py, line 5: the bot 'mybot' gave None for a place"),
        (script("self.order.trigger = 4"), "in its order, the bot 'entry' set trigger to 4"),
        (script() + "MyBot.play()", "bot.py, line 6: it calls play(), which joins a server"),
        (script() + "class Other(ScriptedBot): pass", "bot.py defines several bots, and should keep one: MyBot, Other"),
        (script().replace("think", "Think"), "bot.py: the class MyBot has no method think"),
        (script() + "    def __init__(self, graph, seed): pass", "the __init__ of MyBot must call super()"),
        ("print('hello')", "bot.py defines no subclass of ScriptedBot"),
        (
            {"bot.py": script("aim.run()", "from ai import aim"), "ai/aim.py": "def run():\n    1 / 0"},
            "ai/aim.py, line 2",
        ),
        ({"bot.ipynb": notebook(script(), "x = 1\n1 / 0")}, "bot.ipynb, cell 3, line 2: ZeroDivisionError"),
        ({"bot.ipynb": script()}, "bot.ipynb cannot be read: it is damaged, or is not a Jupyter notebook"),
        ({"mine.py": "import gamebots_client as g\nclass B(g.Scriptedbot): pass"}, "mine.py, line 2: AttributeError"),
        (script("raise ValueError('\\x1b[2J\\u202eevil')"), "bot.py, line 5: ValueError: ?[2J?evil"),
        ({"champion.json": '{"format": "neatbots bot"'}, "champion.json is damaged"),
        pytest.param(script("import ctypes; ctypes.string_at(0)"), "bot.py, line 5: it crashed: Seg", marks=only_linux),
        pytest.param(script("while True: pass"), "bot.py, line 5: it hung", marks=[only_linux, pytest.mark.slow]),
        pytest.param(
            script("import time; time.sleep(0.2)"),
            "bot.py, line 5: it hung, or slept",
            marks=[only_linux, pytest.mark.slow],
        ),
        pytest.param(
            script(top="while True: pass"),
            "bot.py, line 2: it took over 1.5 s to start",
            marks=[only_linux, pytest.mark.slow],
        ),
        pytest.param(script("b'x' * 2**31"), "bot.py, line 5: it needed more memory than the limit", marks=only_linux),
    ],
    ids=lambda value: value[-40:] if isinstance(value, str) else "files",
)
def test_a_fault_is_a_forfeit_that_names_its_cause_and_line(tmp_path, entry, cause):
    assert cause_of(tmp_path, entry).startswith(cause)


@only_linux
def test_a_hang_has_its_line_under_a_folder_whose_name_is_not_ascii(tmp_path):
    assert cause_of(tmp_path / "Zoë 李", script("while True: pass")).startswith("bot.py, line 5: it hung")


@pytest.mark.slow
def test_the_limits_can_be_raised(tmp_path):
    greedy = script("import time; time.sleep(0.1); self.kept = b'x' * 2**26")
    assert "memory" in cause_of(tmp_path, greedy, limits=ProcessLimits(500, 32), format=rules(1, 1))
    assert cause_of(tmp_path, greedy, limits=ProcessLimits(500, 256), format=rules(1, 4)) is None


@pytest.mark.parametrize(
    "entry",
    [
        {
            "bot.py": script("assert sensors.RANGE + motors.SPEED == 3", "import sensors, motors"),
            "sensors.py": "RANGE = 1",
            "motors.py": "SPEED = 2",
        },
        {"Project/src/Bot.py": script("assert open('gains.txt').read() == '3'"), "Project/src/gains.txt": "3"},
        {"bot.py": "from brain import MyBot", "brain.py": script()},
        {"bot.py": "from base import *\nclass Mine(MyBot): pass", "base.py": script(name="hunter")},
        {"bot.py": b"\xef\xbb\xbf" + script("'é'").replace("\n", "\r\n").encode()},
        {"bot.py": script("assert len('é') == 1").encode("utf-16")},
        {"bot.py": script("assert '€é' == '\\u20ac\\xe9'").encode("cp1252")},
        {"bot.py": ("# coding: koi8-r\n" + script("assert 'ж' == '\\u0436'")).encode("koi8-r")},
        {"bot.py.txt": script()},
        {"my bot (2).py": script("aim.run()", "import aim"), "aim.py": "def run(): pass"},
        {"mine.ipynb": notebook("%pip install x\n!ls", "%%bash\nls -l /", script("1 / 0"), script())},
        {"code/bot.py": script("assert open('../data/gain.txt').read() == '3'"), "data/gain.txt": "3"},
        {"bot.py": script() + "if __name__ == '__main__':\n    MyBot.play()"},
    ],
)
def test_a_submission_as_students_really_write_one_plays(tmp_path, entry):
    assert cause_of(tmp_path, entry, format=rules(1, 2)) is None


@pytest.mark.slow
def test_the_rest_are_ranked_as_if_the_faulty_had_not_entered(tmp_path):
    sound = {"ann": FIGHTER, "cy": FIGHTER.replace("60", "30"), "eve": script("self.turn(40)")}
    faulty = {"bob": script("assert self.me.time < 8"), "dee": "?"}
    alone = play(tmp_path / "a", hand_in(tmp_path / "sound", **sound), format=rules(seconds=30))
    mixed = play(tmp_path / "b", hand_in(tmp_path / "mixed", **sound, **faulty), format=rules(seconds=30))
    assert mixed.outcomes == alone.outcomes and any(max(one.scores) > 0 for one in alone.outcomes)
    for one, other in zip(mixed.standings, alone.standings):
        assert one.as_data() == other.as_data() | {"against": other.against | {"bob": 1.0, "dee": 1.0}}
    assert [(one.name, one.rank) for one in mixed.standings[3:]] == [("bob", None), ("dee", None)]


def test_what_an_entrant_prints_goes_to_its_own_log_and_is_cut_short(tmp_path, capfd):
    chatty = script("print('tick'); os.write(2, b'raw\\x1b\\n'); print('x' * 9000, file=sys.stderr)", "import os, sys")
    entries = {"chatty": chatty, "quiet": script(), "last": script("self.log('why', 1); 1 / 0")}
    results = play(tmp_path / "out", hand_in(tmp_path / "class", **entries))
    log = log_of("chatty", results)
    assert "== Against quiet on DM-Box, match 2\n[   0.25] tick\nraw?\n" in log
    assert log.count("Only the first 20,000 bytes") == 2 and len(log) < 41_000
    assert log_of("quiet", results) == "" and "tick" not in "".join(capfd.readouterr())
    assert '[   0.25] why 1\nTraceback (most recent call last):\n  File "bot.py", line 5' in log_of("last", results)


def test_nothing_carries_over_between_matches_and_the_submission_is_left_as_it_was(tmp_path):
    top = "import os; assert not os.path.exists('notes'); open('notes', 'w').close()"
    assert cause_of(tmp_path, script(top=top)) is None
    assert [path.name for path in (tmp_path / "class" / "entry").iterdir()] == ["bot.py"]


def test_a_bot_that_uses_global_randomness_and_sets_plays_the_same_match_each_time(tmp_path):
    entry = script("print(random.random(), numpy.random.rand(), list(set('abcdefgh')))", "import random, numpy")
    folder = hand_in(tmp_path / "class", entry=entry)
    first, second = (log_of("entry", play(tmp_path / out, folder, "random", format=rules(1, 1))) for out in "ab")
    assert first == second and "0." in first
