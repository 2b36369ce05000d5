"""However `fight` and `judge` end, what was played or voted is saved, or the exit status says that it is not."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import takewhile

import pytest

from neatbots.cli.signals import REPEAT_SECONDS
from neatbots.interrupts import interrupts_sent_to
from neatbots.recordings.demonstrations.recording_file import load_recording
from neatbots.recordings.people.votes import read_votes
from neatbots.recordings.replays.replay import load_replay
from tests.neatbots.pages.fight.test_command import play_out
from tests.neatbots.pages.fight.test_saving import a_saved_fight
from tests.support.fighting import client_of, wait_for, write_trace
from tests.support.rig import PROGRAM, neatbots

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals to one process")
FIGHT = "fight", "random", "--map", "DM-Box", "--save", "it", "--no-browser", "--port", "0"
JUDGE = "judge", "--people", "p1-DM-Box-1.csv", "--seconds", "2", "--clips", "2", "--no-browser", "--port", "0"


def test_interrupts_are_only_noted_while_they_are_sent_elsewhere():
    noted = []
    with interrupts_sent_to(noted.append):
        signal.raise_signal(signal.SIGINT)
        signal.raise_signal(signal.SIGINT)
    assert len(noted) == 2
    with pytest.raises(KeyboardInterrupt):
        signal.raise_signal(signal.SIGINT)


def test_a_signal_that_would_kill_the_process_waits_for_the_end_of_the_block():
    noted = []
    usual = signal.signal(signal.SIGTERM, signal.SIG_DFL)
    try:
        with pytest.raises(SystemExit, match="143"), interrupts_sent_to(noted.append):
            signal.raise_signal(signal.SIGTERM)
            noted.append("went on")
        assert noted[1:] == ["went on"] and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
    finally:
        signal.signal(signal.SIGTERM, usual)


@contextmanager
def running(folder, *words, on_terminal=False, program=PROGRAM):
    """Gives the process, its page's address, and the stream of all that it prints."""
    reading, writing = os.openpty() if on_terminal else os.pipe()
    environment = os.environ | {"TMPDIR": str(folder)}
    with (
        subprocess.Popen([*program, *words], stdout=writing, stderr=writing, cwd=folder, env=environment) as process,
        open(reading) as output,
    ):
        os.close(writing)
        try:
            address = next(found[0] for line in output if (found := re.search(r"http://\S+/", line)))
            yield process, address, output
        finally:
            process.kill()


def play_a_second(client):
    client.play("Ann").next("frame", lambda message: message["frame"]["time"] > 1)


def is_whole(folder):
    (replay,), (recording,) = folder.rglob("it.replay.json.gz"), folder.rglob("it.recording.json.gz")
    return load_replay(replay).frames[-1].time > 1 and len(load_recording(recording).matches) == 1


@pytest.mark.slow
def test_closing_the_terminal_saves_the_match_whatever_signals_follow(tmp_path):
    os.mkfifo(pipe := tmp_path / "it.recording.json.gz")  # Saving cannot finish until this is opened.
    with running(tmp_path, *FIGHT, on_terminal=True) as (process, address, output), client_of(address) as ann:
        play_a_second(ann)
        output.close()
        process.send_signal(signal.SIGHUP)
        wait_for((tmp_path / "it.replay.json.gz").exists)
        time.sleep(REPEAT_SECONDS)  # Any command takes signals closer together than this for one.
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            process.send_signal(number)
        with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as recording:
            assert process.wait(60) == 130
            pipe.unlink()
            pipe.write_bytes(recording.read())
    assert is_whole(tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("on_terminal", [True, False])
def test_a_match_is_saved_and_the_game_goes_on_when_nothing_can_be_printed(tmp_path, on_terminal):
    with running(tmp_path, *FIGHT, "--seconds", "1.5", on_terminal=on_terminal) as (_, address, output):
        output.close()
        with client_of(address) as ann:
            ann.play("Ann").next("status", lambda status: status["phase"] == "over")
            ann.say(type="ready")
            ann.next("status", lambda status: status["phase"] == "paused")
    assert is_whole(tmp_path)


@pytest.mark.slow
def test_a_failed_write_is_tried_again_unasked_and_one_that_never_works_ends_with_status_1(tmp_path):
    for name in ("it.recording.json.gz", "it.2.replay.json.gz"):
        (tmp_path / name).mkdir()
    with running(tmp_path, *FIGHT, "--seconds", "1.5") as (process, address, output), client_of(address) as ann:
        first = ann.play("Ann").next("status", lambda status: status["phase"] == "over")["match"]
        next(line for line in output if "cannot write it.recording.json.gz" in line)
        (tmp_path / "it.recording.json.gz").rmdir()
        next(line for line in output if line.startswith("Wrote"))
        assert is_whole(tmp_path)
        ann.say(type="ready")
        ann.say(type="play", name="Ann")
        ann.next("frame", lambda message: 0.3 < message["frame"]["time"] < 1 and message["left"] > 0)
        ann.next("status", lambda status: status["phase"] == "over" and status["match"] != first)
        process.send_signal(signal.SIGINT)
        said = output.read()
        assert process.wait() == 1
    (rescued,) = tmp_path.glob("*/it.2.replay.json.gz")
    assert str(rescued) in said and load_replay(rescued).frames


SCRIPT = """
import neatbots
page = neatbots.fight("random", map="DM-Box", save="it", port=0)
print(page.address, flush=True)
"""


@pytest.mark.slow
@pytest.mark.parametrize(("number", "status"), [("SIGTERM", 143), ("SIGHUP", 129)])
def test_a_script_that_waits_for_its_page_saves_before_a_signal_ends_it(tmp_path, number, status):
    program = sys.executable, "-c", SCRIPT + "page.wait()"
    with running(tmp_path, program=program) as (process, address, _), client_of(address) as ann:
        play_a_second(ann)
        process.send_signal(getattr(signal, number))
        assert process.wait(60) == status
    assert is_whole(tmp_path)


@pytest.mark.slow
def test_a_page_that_a_script_never_closes_is_saved_when_python_exits(tmp_path):
    program = sys.executable, "-c", SCRIPT + "open('go').read()"
    os.mkfifo(tmp_path / "go")
    with running(tmp_path, program=program) as (process, address, _), client_of(address) as ann:
        play_a_second(ann)
        (tmp_path / "go").write_text("")
        assert process.wait(60) == 0
    assert is_whole(tmp_path)


@contextmanager
def judging(folder):
    """Gives the process, a function that votes on a clip, and what it prints. The file of votes cannot be written."""
    write_trace(folder)
    with running(folder, *JUDGE) as (process, address, output), client_of(address) as page:
        (folder / "votes.json").mkdir()
        page.next("clip")

        def vote(clip):
            page.say(type="vote", clip=clip, said="bot", name="Bob")
            return page.next("round")["unsaved"]

        yield process, vote, output


def read_to_the_answers(output):
    """Return what `judge` prints up to the point where it only waits for Ctrl-C."""
    return "".join(takewhile(lambda line: "shows the answers" not in line, output))


@pytest.mark.slow
def test_a_vote_that_failed_is_saved_unasked_once_it_can_be(tmp_path):
    with judging(tmp_path) as (process, vote, output):
        assert vote(0) == 1
        (tmp_path / "votes.json").rmdir()
        wait_for((tmp_path / "votes.json").exists)
        assert vote(1) == 0 and "of 2 right" in read_to_the_answers(output)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
    assert [one.kept_apart for one in read_votes(tmp_path / "votes.json")] == [None, None]


@pytest.mark.slow
@pytest.mark.parametrize("cast", [1, 2], ids=["interrupted", "finished"])
def test_votes_that_never_can_be_saved_are_reported_with_status_1_and_kept_elsewhere(tmp_path, cast):
    with judging(tmp_path) as (process, vote, output):
        assert [vote(clip) for clip in range(cast)][-1] == cast
        said = read_to_the_answers(output) if cast == 2 else ""
        process.send_signal(signal.SIGINT)
        said += output.read()
        assert process.wait() == 1
    (rescued,) = tmp_path.glob("*/votes.json")
    assert len(read_votes(rescued)) == cast and str(rescued) in said and "With all the votes" not in said


@pytest.mark.slow
def test_without_people_the_recordings_in_the_folder_are_the_judges_own(tmp_path):
    local_game, clock, saver = a_saved_fight(tmp_path, seconds=5)
    play_out(local_game, clock, "Ann")
    saver.save()
    words = "judge", "--seconds", "2", "--clips", "1", "--no-browser", "--port", "0"
    with running(tmp_path, *words) as (process, address, output), client_of(address) as page:
        page.say(type="vote", clip=0, said="bot", name="Annie")
        assert "Not counted: 1 vote" in read_to_the_answers(output)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
    assert [one.kept_apart for one in read_votes(tmp_path / "votes.json")] == ["own recordings"]


@pytest.mark.slow
def test_record_keeps_a_recording_that_it_cannot_write_where_it_was_asked(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    (tmp_path / "out.json.gz").symlink_to("unmounted/out.json.gz")
    words = "record", "random", "--out", "out.json.gz", "--matches", "1", "--seconds", "3", "--map", "DM-Box"
    said = neatbots(*words, cwd=tmp_path, expect=2).stderr
    (rescued,) = tmp_path.glob("*/out.json.gz")
    assert str(rescued) in said and load_recording(rescued).matches
