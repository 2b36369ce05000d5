"""Entrants that are programs, and speak GameBots through the mock server."""

import sys
from pathlib import Path

import pytest

from neatbots.tournaments import hosted_match
from tests.support.classes import FIGHTER, causes, hand_in, log_of, play, rules

pytestmark = pytest.mark.slow
COMMANDS = {"": (sys.executable, "main.py", "{host}:{port}", "1000")}
OURS = (Path(__file__).parents[3] / "examples" / "hand_written.py").read_text()
# It knows nothing of ours, and asks for more than the rules allow.
PLAIN = """
import socket, sys
host, port = sys.argv[1].split(":")
link = socket.create_connection((host, port))
link.sendall(b"READY\\r\\nINIT {Name Boss} {Team 1} {DesiredSkill 1}\\r\\n")
for line in link.makefile():
    if line.startswith("INITED"):
        link.sendall(b"CONF {SpeedMultiplier 2} {Invulnerable True} {Name Boss} {AutoTrace True}\\r\\n")
    if line.startswith("CONFCH"):
        print(line, flush=True)
    %s
"""
SECOND_BOT = (
    "more = socket.create_connection((host, port)); more.sendall(b'READY\\r\\nINIT\\r\\n'); "
    "more.makefile().read(); sys.exit(1)"
)


def test_programs_play_scripts_and_one_another(tmp_path):
    entries = {"ours": {"main.py": OURS}, "plain": {"main.py": PLAIN % "pass"}, "script": FIGHTER}
    results = play(
        tmp_path / "out", hand_in(tmp_path / "class", **entries), commands=COMMANDS, speed=10, format=rules(1, 30)
    )
    assert not any(causes(results).values()) and results.standings[-1].name == "plain"
    assert all(one.against["plain"] == 1 for one in results.standings[:2])
    settings = [line for line in log_of("plain", results).splitlines() if line.startswith("CONFCH")][-1]
    assert all(
        part in settings
        for part in ("{Name plain}", "{SpeedMultiplier 1.00}", "{Invulnerable False}", "{AutoTrace True}")
    )
    assert len(list((tmp_path / "out" / "replays").iterdir())) == 3


def test_a_team_of_programs_has_a_process_for_each_seat(tmp_path):
    folder = hand_in(tmp_path / "class", plain={"main.py": PLAIN % "pass"})
    results = play(tmp_path / "out", folder, "hunter", commands=COMMANDS, speed=10, format=rules(1, 20, mode="team"))
    assert [one.name for one in results.standings] == ["hunter", "plain"] and not any(causes(results).values())
    assert all(f"{{Name plain {number}}}" in log_of("plain", results) for number in (1, 2))


def test_a_jar_of_another_name_plays_and_is_told_pogamuts_ports(tmp_path):
    source = "import os; print(os.environ['JAVA_TOOL_OPTIONS'], __import__('sys').argv[2])" + PLAIN % "pass"
    folder = hand_in(tmp_path, handed={"pat_11_51_Fighter-1.jar": source}) / "handed"
    commands = {"": (sys.executable, "-u", "bot.jar", "{host}:{port}", "{control_port}")}
    results = play(tmp_path / "out", folder, "random", commands=commands, speed=10, format=rules(1, 3))
    *options, control_port = log_of("pat", results).splitlines()[1].split()
    assert causes(results)["pat"] is None and f"-Dpogamut.ut2004.server.port={control_port}" in options


def test_a_long_start_up_leaves_room_in_the_log_for_the_match(tmp_path):
    source = "print('loading\\n' * 900_000, flush=True)" + PLAIN % "if line.startswith('END'): print(line, flush=True)"
    folder = hand_in(tmp_path / "class", entry={"main.py": source})
    log = log_of("entry", play(tmp_path / "out", folder, "random", commands=COMMANDS, speed=5, format=rules(1, 10)))
    assert log.count("END") > 20 and "bytes are left out" in log and len(log) < 21_000


def test_a_program_that_gives_up_while_another_keeps_it_waiting_does_not_forfeit(tmp_path, monkeypatch):
    monkeypatch.setattr(hosted_match, "JOIN_SECONDS", 4.0)
    impatient = PLAIN.replace("(host, port))", "(host, port), timeout=1.5)") % "pass"
    late = "import time; time.sleep(3)" + PLAIN % "pass"
    entries = {"impatient": impatient, "late": late, "never": "import time; time.sleep(60)"}
    folder = hand_in(tmp_path / "class", **{name: {"main.py": source} for name, source in entries.items()})
    found = causes(play(tmp_path / "out", folder, commands=COMMANDS, speed=10, format=rules(1, 3)))
    assert found == {"impatient": None, "late": None, "never": "it did not join the server within 4 s"}


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("raise SystemExit('no class')", "it exited with status 1, and its last line was: no class"),
        (PLAIN % "if line.startswith('END'): sys.exit(3)", "it exited with status 3"),
        (PLAIN % "if line.startswith('END'): link.shutdown(2); __import__('time').sleep(60)", "it left the server"),
        (PLAIN % f"if line.startswith('INITED'): {SECOND_BOT}", "it started more than one bot"),
        (PLAIN.partition("for line")[0] + "sys.exit(4)", "it exited with status 4"),
        ("import time; time.sleep(60)", "it did not join the server within 3 s"),
        ("import time; kept = b'x' * 1200_000_000; time.sleep(60)", "it needed more memory"),
    ],
)
def test_a_program_that_fails_forfeits(tmp_path, monkeypatch, source, cause):
    monkeypatch.setattr(hosted_match, "JOIN_SECONDS", 30.0 if "memory" in cause else 3.0)
    results = play(
        tmp_path / "out", hand_in(tmp_path / "class", entry={"main.py": source}), "hunter", commands=COMMANDS
    )
    assert causes(results)["entry"].startswith(cause) and causes(results)["hunter"] is None
