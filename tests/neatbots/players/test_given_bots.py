"""A hand-written bot may be given as a class or an object."""

import copy
import importlib
import json
import pickle
import threading
from dataclasses import dataclass

import pytest

import neatbots
from gamebots_client import Match, PlayerError, ScriptedBot
from gamebots_sim import SimSession, load_level
from neatbots.errors import BadInput
from neatbots.players.bot_files import bot_file_bytes, save_bot
from neatbots.players.composite import CompositePlayer
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.user_parts import listed_name
from tests.support.parts import notebook, parts_restored

SPEAKER = """
from gamebots_client import ScriptedBot
class Speaker(ScriptedBot, name="speaker"):
    def think(self):
        self.log({!r})
"""


@pytest.fixture(autouse=True)
def _parts_restored():
    with parts_restored():
        yield


class Counter(ScriptedBot):
    def __init__(self, step=1):
        self.step = step
        self.counts = []

    def think(self):
        self.counts.append(self.step)
        self.log(sum(self.counts))


@dataclass
class Strafer(ScriptedBot):
    side: str = "left"

    def think(self):
        self.strafe(self.side)


def logs(*bots):
    """What each seat logs in a match of half a second."""
    match = Match("DM-Cloister", 1, 0.5, tuple(find_bot(bot).seat() for bot in bots))
    session = SimSession(load_level(match.map), [match], CompositePlayer)
    session.advance(match.seconds)
    return [session.roster.take_log(row) for row in range(len(bots))]


def test_each_seat_and_match_gets_a_fresh_copy_and_the_object_is_left_alone():
    given = Counter(5)
    bot = find_bot(given)
    assert logs(bot, bot) == logs(bot, bot) == [["5", "10"], ["5", "10"]]
    assert vars(given) == {"step": 5, "counts": []}


def test_two_objects_and_their_class_can_meet():
    assert logs(Counter(2), Counter(3), Counter) == [["2", "4"], ["3", "6"], ["1", "2"]]


def test_an_object_plays_as_it_was_when_it_was_given():
    given = Counter(2)
    before = find_bot(given)
    given.step = 7
    assert logs(before, given) == [["2", "4"], ["7", "14"]]


def test_a_class_that_is_defined_again_plays_its_new_code_and_can_meet_its_old_self():
    old = notebook(SPEAKER.format("old"))["Speaker"]
    by_name = find_bot("speaker")
    new = notebook(SPEAKER.format("new"))["Speaker"]
    assert [lines[0] for lines in logs(old, new, by_name, "speaker")] == ["old", "new", "old", "new"]


def test_a_changed_class_has_another_file_so_no_cached_result_is_taken_for_it():
    def saved(word):
        notebook(SPEAKER.format(word))
        return bot_file_bytes(find_bot("speaker"))

    assert saved("old") == saved("old") != saved("new")


@pytest.mark.parametrize(
    "constructor",
    [
        "def __init__(self, graph, seed):\n        super().__init__(graph, seed)",
        "def __init__(self, level, number):\n        super().__init__(level, number)",
        "def __init__(self, graph, seed, mood=1):\n        super().__init__(graph, seed)",
        "def __init__(self, *arguments):\n        super().__init__(*arguments)",
        "def __init__(self, mood=1, caution=2):\n        super().__init__()",
        "def __init__(self):\n        pass",
    ],
)
def test_a_class_s_constructor_can_use_the_graph(constructor):
    cell = f"class Mine(ScriptedBot):\n    {constructor}\n        self.start = self.graph.points[0].id\n"
    names = notebook("from gamebots_client import ScriptedBot", cell + "    def think(self): self.log(self.start)")
    assert logs(names["Mine"])[0][0] == load_level("DM-Cloister").graph.points[0].id


def test_a_class_that_needs_an_argument_is_told_to_give_an_object():
    class Needy(Counter):
        def __init__(self, step):
            super().__init__(step)

    with pytest.raises(PlayerError, match=r"needs step; .* as Needy\(step=\.\.\.\)"):
        logs(Needy)


def test_bots_are_named_by_their_class_their_arguments_or_their_own_name():
    class Hunter(Strafer):
        pass

    class Parent(Strafer, name="parent"):
        pass

    class Child(Parent):
        pass

    named = Strafer()
    named.name = "Lefty"
    given = (Strafer, Strafer("right"), named, Parent, Child, Hunter)
    assert [find_bot(bot).name for bot in given] == [
        *("strafer", "strafer(side=right)", "Lefty", "parent", "child", "my-hunter"),
    ]
    assert find_bot(Counter(1)).name == find_bot(Counter(1)).name != find_bot(Counter(2)).name


def test_a_class_called_hunter_does_not_get_hunters_skill():
    kind = notebook(SPEAKER.format("x").replace('Speaker(ScriptedBot, name="speaker")', "Hunter(ScriptedBot)"))[
        "Hunter"
    ]
    assert find_bot(kind).seat().skill == 7 != find_bot("hunter").seat().skill


def test_what_cannot_be_a_bot_is_refused_with_the_reason():
    locked = Counter()
    locked.lock = threading.Lock()
    for given, reason in [(ScriptedBot, "has no method think"), (locked, "cannot be copied"), (dict, "the class dict")]:
        with pytest.raises(BadInput, match=reason):
            find_bot(given)


def test_a_saved_bot_is_only_a_name_and_a_digest(tmp_path):
    save_bot(tmp_path / "saved.json", find_bot(notebook(SPEAKER.format("old"))["Speaker"]))
    player = json.loads((tmp_path / "saved.json").read_text())["player"]
    assert (player["type"], len(player["code"]), len(player)) == ("speaker", 16, 2)
    notebook(SPEAKER.format("new"))
    assert logs(tmp_path / "saved.json")[0][0] == "new"
    del ScriptedBot.catalogue["speaker"]
    with pytest.raises(BadInput, match="there is no player type 'speaker'"):
        find_bot(tmp_path / "saved.json")


def test_copying_a_bot_leaves_its_class_with_its_own_global_variables():
    importlib.import_module("twisted.persisted.styles")  # A server loads this. It changes how methods are pickled.
    names = notebook(SPEAKER.replace("{!r}", "WORD"), "WORD = 'before'")
    bot = find_bot(names["Speaker"])
    copies = [pickle.loads(pickle.dumps(bot)), copy.deepcopy(bot)]
    names["WORD"] = "after"
    assert [lines[0] for lines in logs(*copies, bot)] == ["after"] * 3


def test_configurations_tell_objects_apart_and_classes_from_one_function():
    def speaker(word):
        class Speaker(ScriptedBot):
            def think(self):
                self.log(word)

        return Speaker

    names = [listed_name(bot) for bot in (Counter(2), Counter(3), speaker("a"), speaker("b"))]
    assert [lines[0] for lines in logs(*names)] == ["2", "3", "a", "b"]
    assert listed_name(Counter(2)) == names[0]


@pytest.mark.slow
def test_workers_play_the_same_as_one_process_and_say_what_cannot_be_sent():
    names = notebook(
        "from gamebots_client import ScriptedBot",
        "class Gunner(ScriptedBot):\n def think(self):\n  self.shoot_at(self.enemy) if self.enemy else self.turn(TURN)",
    )

    def frags(workers):
        return neatbots.evaluate(names["Gunner"], Strafer("right"), matches=6, seconds=120, workers=workers).rows

    names["TURN"] = 40
    first = frags(1)
    assert frags(2) == first
    names["TURN"] = 0
    assert frags(2) == frags(1) != first
    names["LOCK"] = threading.Lock()
    notebook("Gunner.on_spawn = lambda self: LOCK.locked()", names=names)
    with pytest.raises(BadInput, match=r"the bot Gunner cannot be sent to another process .*lock"):
        frags(2)


class Sentry(ScriptedBot):
    def __init__(self, fires):
        self.fires = fires

    def think(self):
        if self.fires and self.enemy is not None:
            self.shoot_at(self.enemy)


@pytest.mark.slow
def test_two_objects_of_one_class_are_two_entrants_of_a_tournament(tmp_path):
    result = neatbots.tournament([Sentry(False), Sentry(True)], maps="box", matches=2, seconds=30, out=tmp_path / "cup")
    assert [row["name"] for row in result.rows] == ["sentry(fires=true)", "sentry(fires=false)"]
    assert result.rows[0]["rating"] > result.rows[1]["rating"]
