"""Which file of a submission plays."""

from pathlib import PurePosixPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from neatbots.errors import BadInput
from neatbots.players.bot_files import bot_file_bytes
from neatbots.runs.bot_lookup import find_bot
from neatbots.tournaments.commands import files_named, parse_commands, require_installed
from neatbots.tournaments.folder import file_name
from neatbots.tournaments.submissions.reading import read_submission
from neatbots.tournaments.submissions.scripts import starter_bytes
from tests.support.classes import entrants_of, hand_in, notebook, script, zipped

BOT, OTHER = script("self.turn(10)"), script("self.turn(20)")
LONGER = script("self.turn(10)\nself.jump()")
STARTER = starter_bytes().replace(b"\n", b"\r\n") + b"# By me"
SAVED = bot_file_bytes(find_bot("hunter"))


def read(tmp_path, files, commands=None):
    """Reads it as `check` does and as `tournament` does, which must agree."""
    folder = hand_in(tmp_path / "class", mine=files, other=script("self.stop()"))
    in_class = entrants_of(tmp_path, folder, commands)["mine"]
    alone = read_submission(folder / "mine", tmp_path / "scratch", commands or {})
    assert all(getattr(alone, key) == getattr(in_class, key) for key in ("file", "digest", "forfeit", "notes"))
    return alone


@pytest.mark.parametrize(
    ("files", "plays", "doubts"),
    [
        ({"fighter.py": BOT, "aim.py": "RANGE = 3", "run.py": "import fighter"}, "fighter.py", None),
        ({"mine.py": "from base import MyBot\nclass Mine(MyBot):\n    x = 1", "base.py": BOT}, "mine.py", None),
        ({"bot.py": "from ai.bot import MyBot", "ai/bot.py": BOT}, "bot.py", None),
        ({"bot.py": BOT, "old/bot.py": LONGER, "tests/test_it.py": LONGER}, "bot.py", None),
        ({"bot.py": STARTER, "mybot/bot.py": BOT}, "mybot/bot.py", None),
        ({"bot.py": STARTER, "fighter.py": BOT}, "fighter.py", None),
        ({"bot.py": STARTER, "work.zip": zipped({"bot.py": BOT})}, "work.zip/bot.py", None),
        ({"bot.py": STARTER, "run/champion.json": SAVED, "run/other.json": SAVED}, "run/champion.json", None),
        ({"bot.py": BOT, "bot.zip": zipped({"bot.py": BOT, "aim.py": ""})}, "bot.zip/bot.py", None),
        ({"bot.py": script("'''Fill this in.'''\n...") + "x = [1, 2, 3, 4, 5]", "a/b.py": BOT}, "a/b.py", "bot.py"),
        ({"bot.py": "", "fighter.py": BOT}, "fighter.py", "bot.py"),
        ({"bot.py": BOT, "work/bot.py": LONGER}, "work/bot.py", "bot.py"),
        ({"bot.py": LONGER, "work/bot.py": BOT}, "bot.py", "work/bot.py"),
        ({"bot.py": BOT, "fighter.py": LONGER}, "bot.py", "fighter.py"),
        ({"bot.py": BOT, "sparring/bot.py": LONGER}, "bot.py", None),
        ({"starter/bot.py": BOT, "dummy.py": LONGER}, "starter/bot.py", "dummy.py"),
        ({"old/bot.py": BOT, "fighter.py": OTHER}, "fighter.py", "old/bot.py"),
        ({"v2/bot.py": BOT, "v1/bot.py": LONGER}, "v2/bot.py", "v1/bot.py"),
        ({"bot (9).py": LONGER, "bot (10).py": BOT}, "bot (10).py", "bot (9).py"),
        ({"mine.py": BOT, "mine.ipynb": notebook(LONGER)}, "mine.py", "mine.ipynb"),
        ({"bot.py": BOT, "champion.json": SAVED}, "bot.py", "champion.json"),
        ({"parts.py": BOT, "champion.json": SAVED}, "champion.json", "parts.py"),
    ],
)
def test_the_students_own_work_plays_and_a_doubt_is_named(tmp_path, files, plays, doubts):
    entrant = read(tmp_path, files)
    assert (entrant.file, entrant.forfeit) == (plays, None)
    assert entrant.notes == ((f"doubtful: it also has {doubts}",) if doubts else ())


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"one.py": BOT, "two.py": OTHER}, "it has several bots, and should have one: one.py, two.py"),
        ({"a/bot.py": BOT, "b/bot.py": LONGER}, "it has several bots, and should have one: a/bot.py, b/bot.py"),
        ({"bot.py": STARTER, "work.rar": ""}, "work.rar is a kind of archive that cannot be read; hand in a zip"),
        ({"a.py": "x = 1", "b.py": "x = 2"}, "it has no bot.py and no bot file, only a.py, b.py"),
        ({"bot.py": "\n"}, "bot.py is empty"),
    ],
)
def test_a_submission_with_nothing_clear_to_play_forfeits_with_the_cause(tmp_path, files, cause):
    assert read(tmp_path, files).forfeit == cause


def test_a_change_anywhere_in_a_submission_changes_its_digest(tmp_path):
    files = {"src/bot.py": BOT, "data/gain.txt": "3"}
    assert read(tmp_path, files).digest != read(tmp_path, files | {"data/gain.txt": "4"}).digest


def test_only_the_teachers_flag_gives_a_submission_a_command(tmp_path):
    files = {"run.sh": "echo {port}", "Makefile": "all:"}
    assert read(tmp_path, files).command == ()
    assert read(tmp_path, files, {"": ("sh", "run.sh", "{port}")}).command == ("sh", "run.sh", "{port}")


@pytest.mark.parametrize(("file", "is_program"), [("bot.py", False), ("fighter.py", False), ("main.py", True)])
def test_a_script_is_a_program_only_if_the_command_names_it(tmp_path, file, is_program):
    assert bool(read(tmp_path, {file: BOT}, {"": ("python", "main.py", "{port}")}).command) == is_program


def test_a_program_runs_in_the_folder_where_its_command_finds_it(tmp_path):
    files = {"notes.txt": "", "work.zip": zipped({"project/target/bot.jar": "", "project/lib/a.jar": "", "x.txt": ""})}
    entrant = read(tmp_path, files, {"": ("java", "-jar", "target/bot.jar", "{port}")})
    assert (entrant.folder.name, entrant.file) == ("project", "work.zip/project/target/bot.jar")


@pytest.mark.parametrize(
    ("names", "outcome"),
    [
        (["bot.py", "mine.jar"], "mine.jar"),
        (["build/libs/mine.jar", "gradle/wrapper/gradle-wrapper.jar", "lib/pogamut.jar"], "build/libs/mine.jar"),
        (["target/m.jar", "target/m.one-jar.jar", "target/original-m.jar"], "target/m.one-jar.jar"),
        (["a.jar", "b.jar"], "it has no bot.jar, and several other jars: a.jar, b.jar"),
        (["Bot.java"], "it has no bot.jar, and no other jar"),
    ],
)
def test_the_students_own_jar_plays_or_the_forfeit_names_the_jars(tmp_path, names, outcome):
    entrant = read(tmp_path, dict.fromkeys(names, STARTER), {"": ("java", "-jar", "bot.jar")})
    assert (entrant.forfeit or entrant.file) == outcome


def test_a_starter_is_known_whatever_its_docstrings_say(tmp_path):
    reworded = starter_bytes().replace(b'"""My bot.', b'"""A bot.')
    assert reworded != starter_bytes()
    assert read(tmp_path, {"bot.py": reworded, "mine.py": BOT}).file == "mine.py"


def test_where_the_starter_plays_the_other_files_are_named(tmp_path):
    entrant = read(tmp_path, {"bot.py": STARTER, "mybot": BOT, "report.pdf": ""})
    assert entrant.notes == ("it is the unchanged starter", "it also has mybot")


def test_a_command_is_found_by_the_students_name_or_by_the_folders(tmp_path):
    folder = hand_in(tmp_path / "class", **{f"{name}_1{len(name)}_assignsubmission_file": BOT for name in ("A", "Bo")})
    found = entrants_of(tmp_path, folder, {"A": ("one",), "Bo_12_assignsubmission_file": ("two",)})
    assert [entrant.command for entrant in found.values()] == [("one",), ("two",)]


@pytest.mark.parametrize(
    ("text", "parsed"),
    [
        ("java -Dport={port} -jar 'my bot.jar'", ("", ("java", "-Dport={port}", "-jar", "my bot.jar"))),
        ("'team red'=./bot {port}; rm x", ("team red", ("./bot", "{port};", "rm", "x"))),
        ("java -jar bot.jar", ("", ("java", "-jar", "bot.jar"))),
        ("env PORT={port} ./bot", ("", ("env", "PORT={port}", "./bot"))),
    ],
)
def test_a_programs_command_is_split_without_a_shell(text, parsed):
    assert parse_commands([text]) == dict([parsed])


def test_only_relative_paths_in_a_command_are_a_submissions_files():
    command = ("python3.11", "-Dx=a.b", "/opt/run.py", "{host}:{port}", "0.25", "bin/bot", "main.py")
    assert files_named(command) == [PurePosixPath("bin/bot"), PurePosixPath("main.py")]


def test_a_program_that_the_machine_lacks_is_refused_before_anybody_forfeits_for_it():
    require_installed({"": ("./bot", "{port}")})
    with pytest.raises(BadInput, match="no-such-java, which is not installed"):
        require_installed({"": ("no-such-java", "{port}")})


@given(st.text(min_size=1, max_size=300), st.text(min_size=1, max_size=300))
def test_every_name_has_a_file_of_its_own_inside_the_folder(one, other):
    assert not set(file_name(one)) & set('/\\:*?"<>|\0') and len(file_name(one).encode()) < 200
    assert (file_name(one) == file_name(other)) == (one == other)
