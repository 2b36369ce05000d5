"""`tournament`, `check` and `init_bot`, as a program calls them."""

import json
import shutil
import subprocess
import sys

import pytest

import neatbots
from gamebots_client import ScriptedBot
from neatbots.errors import BadInput
from neatbots.tournaments import runner
from tests.support.classes import FIGHTER, hand_in, script
from tests.support.rig import FIXTURES
from tests.support.staged import StagedArena, a_result

BRIEF = {"matches": 2, "seconds": 5, "maps": "box"}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def staged(monkeypatch):
    """Runs a tournament of "one" and "two", with tallies that are dictated for each match."""

    def run(outcome, **arguments):
        arena = StagedArena(outcome)
        arena.close = lambda: None
        monkeypatch.setattr(runner, "open_arena", lambda *_, **__: arena)
        return neatbots.tournament({"one": "hunter", "two": "hunter"}, matches=4, maps="x", **arguments)

    return run


def test_plain_bots_are_ranked_by_duels_won_and_nothing_is_written_or_printed(tmp_path, capfd):
    result = neatbots.tournament(["random", "native7", "native1"], matches=4, seconds=40, maps="box", progress=False)
    first, second, _ = result.ranking
    assert [row["name"] for row in result.standings] == ["native7", "native1", "random"]
    assert first.against["native1"] + second.against["native7"] == 1
    assert sum(row["wins"] for row in result.rows) == 1.5
    assert repr(result) == "Tournament(entrants=3, matches=12: 1. native7, 2. native1, 3. random)"
    assert (result.folder, list(tmp_path.iterdir()), capfd.readouterr()) == (None, [], ("", ""))


def test_the_three_tables_go_into_pandas():
    pandas = pytest.importorskip("pandas")
    result = neatbots.tournament(["random", "hunter", "native1"], **BRIEF)
    shapes = [pandas.DataFrame(table).shape for table in (result.standings, result.matches, result.entrants)]
    assert shapes == [(3, 10), (6, 10), (3, 5)]


def test_an_advantage_of_the_first_seat_cancels_out(staged):
    assert [row["wins"] for row in staged(lambda match: {"score": [1, 0]}).standings] == [0.5, 0.5]


def test_equal_wins_are_ranked_by_score(staged):
    result = staged(lambda match: {"score": [5 if match.seats[0].name == "two" else 1, 0]})
    assert [row["name"] for row in result.standings] == ["two", "one"]


def test_a_standing_has_the_bots_own_deaths(staged):
    result = staged(lambda match: {"deaths": [{"one": 3, "two": 7}[seat.name] for seat in match.seats]})
    assert {row["name"]: row["deaths"] for row in result.standings} == {"one": 3, "two": 7}


def test_the_interval_of_a_share_of_wins_stays_between_none_and_all(staged):
    scores = iter([1, 1, 1, -1])
    result = staged(lambda match: {"score": [next(scores), 0]})
    assert all(0 <= end <= 1 for standing in result.ranking for end in standing.wins.interval)


def test_a_team_wins_by_the_games_score_and_not_by_its_frags(staged, monkeypatch):
    def play(arena, matches):
        for place, match in enumerate(matches):
            flags = [3, 0] if match.seats[0].name == "two" else [0, 3]
            frags = [9 if seat.name == "one" else 0 for seat in match.seats]
            yield place, a_result(score=frags).with_teams(match.teams, flags)

    monkeypatch.setattr(StagedArena, "play", play)
    result = staged(None, mode="team", team_size=2)
    assert [(row["name"], row["score"]) for row in result.standings] == [("two", 3), ("one", 0)]


@pytest.mark.parametrize("format", [{}, {"mode": "team", "team_size": 2}, {"free_for_all": 3}])
def test_keeping_a_folder_changes_no_result(format):
    bots = ["random", "hunter", "native7"]
    arguments = {"matches": 1, "seconds": 30, "maps": "box", **format}
    kept = neatbots.tournament(bots, out="out", keep_replays=0, **arguments)
    assert kept.matches == neatbots.tournament(bots, **arguments).matches
    assert any(row["winner"] for row in kept.matches) and kept.ranking[-1].name == "random"


def test_a_class_gets_a_folder_and_the_same_call_plays_nothing_again(tmp_path):
    folder = hand_in(tmp_path / "my class", ann=script("print('hello')"), bob=script("1 / 0"))
    first = neatbots.tournament([folder, "hunter"], **BRIEF)
    again = neatbots.tournament([folder, "hunter"], **BRIEF)
    assert (first.played, again.played, again.standings) == (2, 0, first.standings)
    assert first.folder.as_posix() == "runs/my_class-tournament" and (first.folder / "grades.csv").exists()
    assert first.standings[-1]["forfeit"].startswith("bot.py, line 5: ZeroDivisionError")
    assert "hello" in first.logs["ann"] and str(tmp_path) not in json.dumps(first.as_data() | first.provenance)


def test_a_stored_folder_goes_on_without_playing_again(tmp_path):
    shutil.copytree(FIXTURES / "tournament-1-resumable", "out")
    folder = hand_in(tmp_path / "class", ann=script("self.turn(30)"), bob=script("assert self.me.time < 1"))
    stored = sorted(tmp_path.glob("out/*/*.json"))
    result = neatbots.tournament([folder, "hunter"], out="out", keep_replays=0, **BRIEF)
    assert (result.played, len(result.matches), sorted(tmp_path.glob("out/*/*.json"))) == (0, 2, stored)


def test_a_list_finds_the_entrants_and_plays_nothing(tmp_path):
    result = neatbots.tournament(hand_in(tmp_path / "class", ann=script(), bob={"notes.txt": ""}), list_only=True)
    assert [(row["name"], row["file"]) for row in result.rows] == [("ann", "bot.py"), ("bob", "")]
    assert result.matches == result.standings == [] and not (tmp_path / "runs").exists()


def test_a_mapping_names_bots_and_single_submissions(tmp_path):
    hand_in(tmp_path / "class", ann=script(), bob=script())
    bots = {"Ann": "class/ann", "easy": neatbots.load_bot("hunter", difficulty=0.1), "hard": "hunter"}
    assert [row["name"] for row in neatbots.tournament(bots, **BRIEF).entrants] == ["Ann", "easy", "hard"]
    with pytest.raises(BadInput, match="'all' is for one entrant, and its submissions make 2"):
        neatbots.tournament({"all": "class", "hard": "hunter"})


def test_named_commands_are_entrants_and_the_stamp_has_none_of_their_paths():
    result = neatbots.tournament("hunter", programs={"mine": "/opt/secret/run {port}"}, list_only=True)
    assert [row["name"] for row in result.entrants] == ["hunter", "mine"]
    assert result.provenance["settings"]["programs"] == ["mine=run {port}"]


class Shooter(ScriptedBot):
    shoots = True

    def think(self):
        if self.enemy is not None and self.shoots:
            self.shoot_at(self.enemy)
        else:
            self.turn(60)


def test_a_class_and_an_object_of_the_calling_program_play():
    peaceful = Shooter()
    peaceful.shoots = False
    result = neatbots.tournament({"armed": Shooter, "peaceful": peaceful}, matches=2, seconds=60, maps="box")
    assert [(row["name"], row["score"] > 0) for row in result.standings] == [("armed", True), ("peaceful", False)]


def test_a_folder_plays_a_bot_of_the_calling_program_again_once_it_has_changed(monkeypatch):
    def played():
        return neatbots.tournament([Shooter, "random", "hunter"], out="out", keep_replays=0, **BRIEF).played

    assert (played(), played()) == (6, 0)
    monkeypatch.setattr(Shooter, "think", lambda self: self.stop())
    assert played() == 4


@pytest.mark.parametrize(
    ("bots", "arguments", "cause"),
    [
        ("hunter", {}, "hunter is not a folder or archive"),
        (Shooter, {}, "one bot is not a folder or archive"),
        ([], {}, "two or more bots"),
        (["hunter", "hunter"], {}, "each given once"),
        ([Shooter, Shooter], {}, "two entrants are called 'shooter'"),
        (["hunter", 7], {}, "not as int"),
        ({1: "hunter", 2: "random"}, {}, "their names as its keys"),
        (["hunter", "random"], {"matches": 0}, "`matches=` should be greater"),
        (["hunter", "random"], {"team_size": 2}, "`team_size=` is for `mode=team or ctf`"),
        (["hunter", "random"], {"mode": "team", "free_for_all": 3}, "`free_for_all=` is for `mode=deathmatch`"),
        (["hunter", "random"], {"out": "out", "servers": "mock"}, "are for this machine"),
        (["hunter", "random"], {"record": "traffic"}, "needs `servers=`"),
        (["hunter", "random"], {"programs": "python bot.py"}, "must have {port}"),
        (["hunter", "random"], {"programs": ["a {port}", "b {port}"]}, "twice with none"),
    ],
)
def test_bad_input_is_refused_by_name_and_leaves_nothing(tmp_path, bots, arguments, cause):
    with pytest.raises(BadInput, match=cause):
        neatbots.tournament(bots, **arguments)
    assert list(tmp_path.iterdir()) == []


def test_the_starter_passes_its_check_and_is_never_overwritten():
    file = neatbots.init_bot("mine")
    result = neatbots.check("mine", "random", **BRIEF)
    assert (file.as_posix(), result.passed, result.file, len(result.rows)) == ("mine/bot.py", True, "bot.py", 2)
    assert result.replay.exists() and repr(result).startswith("SubmissionCheck(mine passes")
    with pytest.raises(BadInput, match="exists, and is left as it is"):
        neatbots.init_bot(file)


def test_a_failed_check_raises_nothing_and_has_the_cause_the_log_and_the_replay(tmp_path):
    hand_in(tmp_path, mine=script("print('here'); assert self.me.time < 2"))
    result = neatbots.check("mine", Shooter, **BRIEF)
    assert result.failure == "mine would forfeit, against shooter on DM-Box: bot.py, line 5: AssertionError"
    assert not result.passed and "here" in result.log == result.log_file.read_text() and result.replay.exists()


@pytest.mark.parametrize(("submission", "cause"), [("nowhere", "there is no nowhere"), (Shooter, "that you hand in")])
def test_a_check_takes_only_what_could_be_handed_in(submission, cause):
    with pytest.raises(BadInput, match=cause):
        neatbots.check(submission)


UNGUARDED = """
import multiprocessing, sys, neatbots
open("runs of the script", "a").write("x")
if sys.platform != "win32" and sys.argv[1] == "1":
    from multiprocessing import forkserver
    forkserver.ensure_running()
print(neatbots.tournament("class", matches=1, seconds=1, maps="box", workers=int(sys.argv[1])).logs["ann"])
"""


@pytest.mark.slow
def test_a_script_needs_no_main_guard_for_one_worker_and_is_told_of_it_for_more(tmp_path):
    """The script has a fork server of its own, whose hash seed is random."""
    hand_in(tmp_path / "class", ann=script("print('seed', sys.flags.hash_randomization)", "import sys"), bob=FIGHTER)
    (tmp_path / "study.py").write_text(UNGUARDED)
    done = subprocess.run([sys.executable, "study.py", "1"], capture_output=True, text=True, check=True)
    assert "seed 0" in done.stdout and (tmp_path / "runs of the script").read_text() == "x"
    failed = subprocess.run([sys.executable, "study.py", "2"], capture_output=True, text=True)
    assert failed.stderr.count("Traceback") == 1 and "Add that guard" in failed.stderr
