"""A tournament goes on from its folder, and plays what the same bots would play in process."""

import base64
import csv
import gzip
import json
import re
import shutil
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamebots_client.level.catalogue import WEAPON_NAMES
from neatbots import plugins
from neatbots.errors import BadInput
from neatbots.files.result_cache import ResultCache
from neatbots.players.bot_files import bot_file_bytes
from neatbots.recordings.replays.frame_data import compact
from neatbots.recordings.replays.replay import load_replay
from neatbots.reports import grade_book
from neatbots.reports import standings_page as page
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.stamps import stamp
from neatbots.tournaments import runner
from neatbots.tournaments.folder import LOGS_OF_A_FRAME, TournamentFolder
from tests.support.classes import FIGHTER, TUTORIAL, causes, hand_in, play, rules, script
from tests.support.rig import FIXTURES


@pytest.fixture
def folder(tmp_path):
    return hand_in(tmp_path / "class", ann=FIGHTER, bob=script("self.turn(30)"), cy=script())


@pytest.mark.slow
def test_a_late_or_changed_entry_plays_only_its_own_matches(tmp_path, folder):
    out = tmp_path / "out"
    first = play(out, folder)
    assert (first.played_now, play(out, folder).played_now) == (6, 0)
    late = play(out, hand_in(folder, ben=script()))
    assert late.played_now == 6 and all(outcome in late.outcomes for outcome in first.outcomes)
    assert play(out, hand_in(folder, cy={"notes.py": "changed"})).played_now == 6
    assert play(out, folder, format=rules(matches=3)).played_now == 6
    assert play(out, folder, format=rules(maps=("DM-Box", "DM-Cloister"))).played_now == 12
    assert play(out, folder, format=rules(seconds=2)).played_now == 12


def test_each_match_is_looked_up_twice_at_most_however_many_waves_it_takes(tmp_path, monkeypatch):
    looked_up = []
    get = ResultCache.get

    def noting_get(cache, key):
        if cache.folder.name == "matches":
            looked_up.append(key)
        return get(cache, key)

    monkeypatch.setattr(runner, "WAVE", 1)
    monkeypatch.setattr(ResultCache, "get", noting_get)
    results = play(tmp_path / "out", "random", "hunter", "native1", "native2", format=rules(2, 1), replays=0)
    assert (results.played_now, len(looked_up)) == (12, 24)


def test_the_classs_page_has_no_text_from_a_submission_and_the_teachers_files_have_it(tmp_path):
    entries = {
        "logs": {"secret_file.py": script("self.log('secret line'); print('secret print')")},
        "raises": script("assert self.me.time < 1, 'secret cause'"),
        "empty": {"secret_report.pdf": ""},
    }
    results = play(tmp_path / "out", hand_in(tmp_path / "class", **entries), "random", format=rules(1, 3))
    out = TournamentFolder(tmp_path / "out")
    page.write_pages(results, out, "Class", "Duels.", stamp({}, [0]))
    grade_book.write_grades(results, out, stamp({}, [0]))

    def secrets_in(name):
        text = (out.path / name).read_text("utf-8")
        packed = re.findall(r'<script type="text/plain" id="[^"]+">([^<]+)', text)
        unpacked = [json.loads(gzip.decompress(base64.b64decode(one))) for one in packed]
        assert len(unpacked) >= 2
        return set(re.findall(r"secret[ _](\w+)", text + repr(unpacked)))

    assert secrets_in("index.html") == set()
    assert secrets_in("teacher.html") == {"line", "cause", "file", "report"}
    rows = list(csv.DictReader((out.path / "grades.csv").read_text("utf-8").splitlines()))
    assert {row["name"]: row["file"] for row in rows} == {
        "logs": "secret_file.py",
        "raises": "bot.py",
        "empty": "",
        "random": "",
    }


@given(st.lists(st.text(',"logs:[]\\0é'), min_size=1))
def test_logs_are_cut_from_frames_whatever_they_and_the_names_hold(lines):
    frame = {"time": 1, "names": [*lines, ',"logs":[[0,"x"]]']}
    frames = compact([frame | {"logs": list(enumerate(lines))}, frame]).encode()
    assert json.loads(LOGS_OF_A_FRAME.sub(b"", frames)) == [frame, frame]


def test_the_last_entrant_left_is_not_ranked_first_if_it_fails_too(tmp_path):
    folder = hand_in(tmp_path / "class", ann=script("1 / 0"), bob=script("1 / 0"))
    assert all(causes(play(tmp_path / "out", folder, format=rules(1, 1))).values())
    results = play(tmp_path / "out", hand_in(folder, bob=script()), format=rules(1, 1))
    assert [(one.name, one.rank, one.matches) for one in results.standings] == [("bob", 1, 0), ("ann", None, 0)]


def test_a_student_may_have_the_name_of_a_built_in_bot(tmp_path):
    results = play(tmp_path / "out", hand_in(tmp_path / "class", hunter="?"), "hunter", format=rules(1, 1))
    assert list(causes(results)) == ["hunter (yardstick)", "hunter"]


@pytest.mark.slow
def test_a_damaged_result_is_played_again(tmp_path, folder, caplog):
    first = play(tmp_path / "out", folder)
    next((tmp_path / "out" / "matches").glob("*.json")).write_text('{"format": "neatbots match", "version": 1}')
    again = play(tmp_path / "out", folder)
    assert (again.played_now, again.outcomes) == (1, first.outcomes) and "is played again" in caplog.text


def test_a_forfeit_stands_until_it_is_retried_but_a_failed_import_is_always_tried_again(tmp_path):
    needs = f"open({str(tmp_path / 'installed')!r})"
    folder = hand_in(tmp_path / "class", early=script(top=needs), late=script(needs), sound=script())
    assert [name for name, cause in causes(play(tmp_path / "out", folder)).items() if cause] == ["early", "late"]
    (tmp_path / "installed").touch()
    assert [name for name, cause in causes(play(tmp_path / "out", folder)).items() if cause] == ["late"]
    assert not any(causes(play(tmp_path / "out", folder, retry=True)).values())


@pytest.mark.parametrize("format", [rules(seconds=30), rules(1, 20, mode="team"), rules(1, 20, free_for_all=3)])
@pytest.mark.slow
def test_a_script_in_its_own_process_plays_the_match_that_it_would_in_ours(tmp_path, format, monkeypatch):
    from gamebots_client.scripting import ScriptedBot

    monkeypatch.setattr(ScriptedBot, "catalogue", {})
    (file := tmp_path / "bot.py").write_text(TUTORIAL[-1])
    apart = play(tmp_path / "out", "mybot", "hunter", "native3", format=format, plugins=[file])
    assert "mybot" not in ScriptedBot.catalogue
    exec(TUTORIAL[-1], {})
    together = play(None, "mybot", "hunter", "native3", format=format).outcomes
    assert apart.outcomes == together and any(max(one.scores) > 0 for one in together)


def test_a_script_is_sent_no_row_but_its_own(tmp_path):
    spy = script(
        "assert self.me.base.size == 1 and not {'gamebots_sim.session', 'sensors'} & {*sys.modules}", "import sys"
    )
    assert causes(play(tmp_path / "out", hand_in(tmp_path / "class", spy=spy), "hunter"))["spy"] is None


def test_what_a_bot_logs_is_in_the_replay_at_that_moment(tmp_path):
    entry = script("if self.me.time == 2:\n    self.log('two', 'seconds\\nin')")
    play(tmp_path / "out", hand_in(tmp_path / "class", entry=entry), "random", format=rules(2, 4))
    (file,) = (tmp_path / "out" / "replays").iterdir()
    logged = [(frame.time, frame.names[seat], text) for frame in load_replay(file).frames for seat, text in frame.logs]
    assert logged == [(2.0, "entry", "two seconds in")]


def test_plugins_forfeit_one_by_one_and_may_import_the_files_beside_them(tmp_path):
    entries = {
        "a": {"bot.py": script("assert tools.OWNER == 'a'", "import tools", "one"), "tools.py": "OWNER = 'a'"},
        "b": {"bot.py": script("assert tools.OWNER == 'b'", "import tools", "two"), "tools.py": "OWNER = 'b'"},
        "c": script(top="1 / 0", name="Three"),
        "d": script("exit()", name="four"),
    }
    files = [hand_in(tmp_path, **entries) / name / "bot.py" for name in entries]
    assert causes(play(tmp_path / "out", "one", "two", "three", "four", plugins=files)) == {
        "one": None,
        "two": None,
        "three": "bot.py, line 2: ZeroDivisionError: division by zero",
        "four": "bot.py, line 5: it called exit()",
    }
    (tmp_path / "a" / "tools.py").write_text("OWNER = 'a'  # This is a change.")
    assert play(tmp_path / "out", "one", "two", plugins=files[:2]).played_now == 2
    with pytest.raises(BadInput, match=r"bot\.py failed: bot\.py, line 2: ZeroDivisionError"):
        play(tmp_path / "out", "one", "two", plugins=files)


@pytest.mark.parametrize("apart", [True, False])
def test_a_plugins_bot_may_not_take_anothers_name_or_a_built_in_ones(tmp_path, monkeypatch, apart):
    from gamebots_client.scripting import ScriptedBot

    for owner, name, blank in ((ScriptedBot, "catalogue", {}), (plugins, "loaded", []), (plugins, "digests", {})):
        monkeypatch.setattr(owner, name, blank)
    monkeypatch.setattr(sys, "path", list(sys.path))
    hand_in(tmp_path, first=script(), copy=script("self.stop()"), ours=script(name="Hunter"))

    def load(*names):
        files = [tmp_path / name / "bot.py" for name in names]
        play(tmp_path / "out", "mybot", "random", plugins=files) if apart else plugins.load_plugins(files)

    with pytest.raises(BadInput, match=r"first.bot\.py and .*copy.bot\.py both define a bot called 'mybot'"):
        load("first", "copy")
    with pytest.raises(BadInput, match=r"ours.bot\.py calls a bot 'hunter', which is a built-in bot's name"):
        load("ours")


def test_a_folder_with_other_things_in_it_is_left_alone(tmp_path, folder):
    with pytest.raises(BadInput, match="holds files that are not from a tournament"):
        play(folder, folder)
    assert sorted(path.name for path in folder.iterdir()) == ["ann", "bob", "cy"]


def test_results_inside_the_classs_folder_are_no_entrant(folder):
    for _ in range(2):
        assert set(causes(play(folder / "runs" / "here", folder, format=rules(1, 1)))) == {"ann", "bob", "cy"}


def test_the_first_formats_of_a_match_and_a_forfeit_still_open(tmp_path):
    stored = TournamentFolder(shutil.copytree(FIXTURES / "tournament-1", tmp_path / "copy"))
    match = stored.matches.get("match")
    assert match.scores == [3, -1] and match.printed == {"one": "[   0.25] hello\n"}
    assert stored.forfeits.get("forfeit").cause == "bot.py, line 5: it called exit()"


def test_a_check_does_not_take_a_tournaments_folder(tmp_path, folder):
    play(tmp_path / "out", folder, format=rules(1, 1))
    with (
        pytest.raises(BadInput, match="files that are not from a check"),
        TournamentFolder(tmp_path / "out", "check").opened(),
    ):
        pass


def test_a_bot_file_that_is_handed_in_gets_no_weapon_that_the_others_lack(tmp_path):
    folder = hand_in(tmp_path / "class", handed={"mine.json": bot_file_bytes(find_bot("coach"))})
    play(tmp_path / "out", folder, "coach", format=rules(1, 3))
    last = load_replay(next((tmp_path / "out" / "replays").iterdir())).frames[-1]
    held = {name: WEAPON_NAMES[weapon] for name, weapon in zip(last.names, last.poses["weapon"])}
    assert held == {"coach": "rocket_launcher", "handed": "assault_rifle"}
