"""`tournament`, `check` and `init --bot` as a teacher and a student run them, and the page that comes of it."""

import csv
import json
import subprocess
import sys
import time

import psutil
import pytest

from tests.support.browser import page_at
from tests.support.classes import FIGHTER, TUTORIAL, hand_in, script
from tests.support.rig import PROGRAM, neatbots

BRIEF = ("--matches", 2, "--seconds", 20, "--map", "box")
MARKUP = "=<img src=x onerror=fail()>"


def survivors_of_killing(running):
    started = running.children(recursive=True)
    running.kill()
    left = [process for process in psutil.wait_procs(started, 5)[1] if process.status() != psutil.STATUS_ZOMBIE]
    for process in left:
        process.kill()
    return left


@pytest.mark.slow
def test_a_student_checks_the_starter_and_is_told_the_line_of_a_fault(tmp_path):
    neatbots("init", "--bot", "mine", cwd=tmp_path)
    passed = json.loads(neatbots("check", *BRIEF, "--json", cwd=tmp_path / "mine").stdout)
    assert (passed["name"], passed["forfeit"], passed["matches"]) == ("mine", None, 2)
    assert (tmp_path / "mine" / passed["replay"]).exists()
    (file := tmp_path / "mine" / "bot.py").write_text(script("print('here'); 1 / 0"))
    failed = neatbots("check", "mine", *BRIEF, cwd=tmp_path, expect=2)
    assert "bot.py, line 5: ZeroDivisionError" in failed.stderr and "here" in failed.stdout
    assert "exists, and is left as it is" in neatbots("init", "--bot", "mine", cwd=tmp_path, expect=2).stderr
    assert "1 / 0" in file.read_text()


@pytest.mark.slow
def test_the_list_shows_who_has_entered_with_what_and_runs_nothing(tmp_path):
    entries = {
        "Pat One_11_assignsubmission_file": {"fighter.py": script(top=f"open({str(tmp_path / 'ran')!r}, 'w')")},
        "Zoë Two_12_assignsubmission_file": {"report.pdf": ""},
    }
    words = ("tournament", hand_in(tmp_path / "class", **entries), "--list")
    assert json.loads(neatbots(*words, "--json", cwd=tmp_path).stdout)["entrants"] == [
        {"name": "Pat One", "id": "11", "file": "fighter.py", "note": "", "forfeit": None},
        {
            "name": "Zoë Two",
            "id": "12",
            "file": "",
            "note": "",
            "forfeit": "it has no bot.py and no bot file, only report.pdf",
        },
    ]
    assert [path.name for path in tmp_path.iterdir()] == ["class"]


@pytest.mark.slow
def test_each_step_of_the_tutorial_plays_and_the_last_beats_the_first(tmp_path):
    folder = hand_in(tmp_path / "steps", **{f"step{number}": source for number, source in enumerate(TUTORIAL, 1)})
    rows = json.loads(neatbots("tournament", folder, "--matches", 4, "--seconds", 90, "--json", cwd=tmp_path).stdout)
    assert [row["forfeit"] for row in rows["standings"]] == [None] * 5
    assert next(row for row in rows["standings"] if row["name"] == "step5")["against"]["step1"] > 0.7


@pytest.mark.slow
def test_plugins_print_to_their_own_logs_even_from_folders_named_as_they_are(tmp_path):
    hand_in(tmp_path, loud=script("print('tick')", "print('imported')", "loud"), gone=script("exit()", name="gone"))
    flags = ("--plugin", "loud/bot.py", "--plugin", "gone/bot.py", *BRIEF, "--json")
    done = neatbots("tournament", "loud", "gone", "hunter", *flags, cwd=tmp_path)
    assert [bool(row["forfeit"]) for row in json.loads(done.stdout)["standings"]] == [False, False, True]
    assert "tick" not in done.stderr and "tick" in (tmp_path / "runs/tournament/logs/loud.log").read_text()
    assert json.loads(neatbots("eval", "loud", *flags, cwd=tmp_path).stdout)["bot"]["frags"] == 0
    assert "line 5 failed: SystemExit" in neatbots("eval", "gone", *flags, cwd=tmp_path, expect=2).stderr


@pytest.mark.slow
def test_a_killed_tournament_leaves_no_process_and_loses_no_finished_match(tmp_path):
    entries = {f"entry{number}": FIGHTER.replace("60", str(10 * number)) for number in range(7)}
    words = ["tournament", hand_in(tmp_path / "class", **entries), *BRIEF, "--workers", 2, "--json", "--out"]
    saved = tmp_path / "killed" / "matches"
    with psutil.Popen([*PROGRAM, *map(str, words), tmp_path / "killed"], stderr=subprocess.DEVNULL) as running:
        while len(list(saved.glob("*.json"))) < 10:
            assert running.poll() is None
            time.sleep(0.02)
        assert survivors_of_killing(running) == []
    finished = len(list(saved.glob("*.json")))
    resumed, whole = (json.loads(neatbots(*words, tmp_path / out).stdout) for out in ("killed", "whole"))
    assert (resumed["played"], whole["played"]) == (42 - finished, 42)
    assert resumed["standings"] == whole["standings"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux ends a process that holds Python's lock")
def test_an_entrant_that_hangs_does_not_outlive_a_killed_tournament(tmp_path):
    stuck = script(
        f"__import__('os').system('setsid sleep 600 &'); open({str(tmp_path / 'stuck')!r}, 'w'); 10 ** 10 ** 10"
    )
    words = ["tournament", hand_in(tmp_path / "class", stuck=stuck), "random", "--think-time", 60_000, *BRIEF]
    with psutil.Popen([*PROGRAM, *map(str, words)], cwd=tmp_path, stderr=subprocess.DEVNULL) as running:
        while not (tmp_path / "stuck").exists():
            assert running.poll() is None
            time.sleep(0.1)
        assert survivors_of_killing(running) == []


@pytest.mark.slow
def test_the_grade_book_and_the_offline_page_keep_names_as_text_and_the_page_plays_replays(tmp_path):
    entries = {MARKUP: script(f"self.log({MARKUP!r})"), "Zoë": FIGHTER}
    entries["fails"] = script("assert self.me.time < 3 or self.log('my last words')")
    neatbots("tournament", hand_in(tmp_path / "class", **entries), *BRIEF, cwd=tmp_path)
    out = tmp_path / "runs" / "class-tournament"
    rows = list(csv.DictReader((out / "grades.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["name"], row["rank"], row["wins"]) for row in rows] == [
        ("Zoë", "1", "1"),
        (f"'{MARKUP}", "2", "0"),
        ("fails", "", ""),
    ]
    assert rows[2]["forfeit"] == "bot.py, line 5: AssertionError" and json.loads(rows[0]["settings"])["seconds"] == 20
    with page_at((out / "index.html").rename(tmp_path / "public.html").as_uri(), 900, 600) as page:
        assert page.inner_text("#forfeits") == "fails"
        page.click("#pairs button")
        page.frame_locator("iframe").locator("#scoreboard", has_text="Zoë").wait_for()
        assert page.errors == page.abroad == []
    with page_at((out / "teacher.html").rename(tmp_path / "alone.html").as_uri(), 390, 700) as page:
        page.click("#forfeits button")
        viewer = page.frame_locator("iframe")
        viewer.locator("#log li", has_text="Forfeit").wait_for()
        last_lines = [line.rpartition("fails")[2] for line in viewer.locator("#log li").all_text_contents()[:2]]
        assert last_lines == ["Forfeit: bot.py, line 5: AssertionError", "my last words"]
        assert viewer.locator("#view").bounding_box()["width"] > 340
        page.click("dialog form button")
        page.wait_for_selector("iframe", state="detached")
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert MARKUP in page.inner_text("#standings") and "AssertionError" in page.inner_text("#forfeits")
        assert page.locator("#pairs button").all_inner_texts() == ["100", "0"]
        page.click("#pairs button")
        viewer = page.frame_locator("iframe")
        viewer.locator("#log li", has_text=MARKUP).first.wait_for()
        assert "Zoë" in viewer.locator("#scoreboard").inner_text()
        page.click("dialog form button")
        page.wait_for_selector("iframe", state="detached")
        assert page.errors == page.abroad == []
