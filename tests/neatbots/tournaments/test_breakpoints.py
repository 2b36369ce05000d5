"""`breakpoint()` opens a debugger under a check on a terminal, and is a forfeit that says so anywhere else."""

import os
import subprocess
import sys
import time

import pytest

import neatbots
from neatbots.tournaments.processes import script_process
from tests.support.classes import causes, hand_in, play, script
from tests.support.rig import PROGRAM

STOPS_ONCE = "if self.me.time == 1:\n    health = self.me.health\n    breakpoint()\n    self.log('on', health)"
TAKE_IT_OUT = "bot.py, line 7: it called breakpoint(); take that out before you hand it in"


@pytest.fixture
def debug(tmp_path, monkeypatch):
    """Checks a submission while these lines are typed. A number is a pause of so many seconds."""
    monkeypatch.setattr(script_process, "SPARE_SECONDS", 0.3)

    def run(entry, *typed, **arguments):
        waiting = list(typed)

        def next_line(prompt):
            if not waiting:
                raise EOFError
            if isinstance(waiting[0], float):
                time.sleep(waiting.pop(0))
            return waiting.pop(0)

        monkeypatch.setattr("builtins.input", next_line)
        hand_in(tmp_path, mine=entry)
        arguments = {"seconds": 11, "maps": "box", "out": tmp_path / "out", "debug": True} | arguments
        result = neatbots.check(tmp_path / "mine", "random", **arguments)
        assert waiting == []
        return result

    return run


def test_in_a_tournament_it_is_a_forfeit_that_no_except_clause_hides(tmp_path):
    folder = hand_in(tmp_path / "class", entry=script("try:\n    breakpoint()\nexcept Exception:\n    pass"))
    assert causes(play(tmp_path / "out", folder, "random"))["entry"] == (
        "bot.py, line 6: it called breakpoint(), which opens a debugger only when neatbots check is run on a terminal"
    )


def test_a_check_with_no_terminal_says_where_it_works(debug):
    assert "line 7: it called breakpoint(), which opens a debugger" in debug(script(STOPS_ONCE), debug=None).failure


def test_the_debugger_shows_and_changes_the_bots_variables_and_the_check_still_fails(debug, capsys):
    result = debug(script(STOPS_ONCE), "print(health + 1)", "health = 7", "c")
    shown = capsys.readouterr().out
    assert "> bot.py(" in shown and "\n101\n" in shown
    assert "on 7" in result.log and result.standing.forfeit == TAKE_IT_OUT


@pytest.mark.parametrize("typed", [["q"], []])
def test_quitting_or_the_end_of_the_input_ends_the_match(debug, typed):
    result = debug(script(STOPS_ONCE), *typed)
    assert result.standing.forfeit == TAKE_IT_OUT and "on 100" not in result.log


def test_a_breakpoint_at_the_top_of_the_file_stops_once_and_can_set_others(debug, capsys):
    debug(script("self.stop()", top="breakpoint()"), "b 5", "c", "p 'time', self.me.time > 0", "q")
    assert "True" in capsys.readouterr().out


def test_a_fault_after_the_breakpoint_is_the_cause(debug):
    assert "line 9: ZeroDivisionError" in debug(script(f"{STOPS_ONCE}\n    1 / 0"), "c").failure


@pytest.mark.slow
def test_time_in_the_debugger_is_not_counted(debug):
    compute = "!import time; end = time.process_time() + 0.8; exec('while time.process_time() < end: pass')"
    assert debug(script(STOPS_ONCE), 0.8, compute, "time.sleep(0.8)", "c").standing.forfeit == TAKE_IT_OUT


@pytest.mark.slow
def test_a_hang_after_the_debugger_has_let_go_is_still_caught(debug):
    assert "it hung" in debug(script(f"{STOPS_ONCE}\n    while True: pass"), "c").failure


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")
def test_the_command_opens_the_debugger_on_a_terminal(tmp_path):
    hand_in(tmp_path, mine=script(STOPS_ONCE))
    ours, theirs = os.openpty()
    os.write(ours, b"p 6 * 7007\nc\n")
    words = [*PROGRAM, "check", "mine", "--seconds", "2", "--map", "box"]
    done = subprocess.run(words, cwd=tmp_path, stdin=theirs, stdout=theirs, stderr=subprocess.PIPE, timeout=280)
    shown = os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)
    assert done.returncode == 2 and b"42042" in shown and TAKE_IT_OUT.encode() in done.stderr
