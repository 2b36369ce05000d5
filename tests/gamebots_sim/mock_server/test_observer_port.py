"""How an observer's batches differ from a bot's own."""

import re

import pytest

from tests.support.rig import Served


@pytest.fixture
def watched():
    served = Served()
    bot, observer = served.bot(-2000, 0, init="{Name Ann} {ManualSpawn True}"), served.wire(2)
    observer.say("READY", "INIT {Name Ann}", "CONF {UpdateTime 0.25}")
    return served, bot, observer


def names(wire):
    return {re.search(r"\{Name (\w+)\}", line)[1] for line in wire.lines("PLR")}


def test_players_show_only_within_42_degrees_or_300_uu_and_hold_inventory_ids(watched):
    served, bot, observer = watched
    for name, x, y in (("Ahead", -1400, -500), ("Aside", -1500, -500), ("Near", -2250, 0), ("Behind", -2400, 100)):
        served.bot(x, y, init=f"{{Name {name}}}")
    bot.data = b""
    observer.say(wait=0.3)
    assert (names(observer), names(bot)) == ({"Ahead", "Near"}, {"Ahead", "Aside"})
    assert (observer.last("PLR")["Weapon"], bot.last("PLR")["Weapon"]) == (
        "DM-Range.AssaultRifle",
        "XWeapons.AssaultRifle",
    )


def test_sounds_come_outside_batches_with_no_distance(watched):
    served, _, observer = watched
    other = served.bot(-2000, -600)
    other.say("SHOOT {Location 0,-600,82}")
    observer.say(wait=0.3)
    assert observer.lines("HRN")[0] == f"HRN {{Source {other.id}}} {{Type GameBots2004.GBxPawn}} {{Rotation 0,49152,0}}"
    observer.say("INIT {Id " + served.bot(500, -800).id + "}")
    served.bot(0, -800)
    assert re.fullmatch(
        r"HRP \{Source \S+\} \{Type XWeapons.FlakCannonPickup\} \{Rotation \d+,32768,0\}", *observer.lines("HRP")
    )
    assert not re.search(r"BEG((?!END).)*HR[NP]", " ".join(observer.words()))


def test_a_dead_players_batches_go_on_with_no_slf_and_no_batch_has_scores(watched):
    served, bot, observer = watched
    observer.say(wait=1.5)
    assert (observer.words()[:3], "PLS" in observer.words()) == (["BEG", "NFO", "SLF"], False)
    served.control().say(f"KILL {{Id {bot.id}}}")
    observer.say(wait=0.5)
    assert observer.words() == ["DIE", *["BEG", "NFO", "END"] * 2]


def test_a_native_bot_cannot_be_followed(watched):
    served, _, observer = watched
    served.control().say("ADDBOT {Name Foe}")
    assert observer.say("INIT {Name Foe}")[-1] == "ERROR"


def test_asking_for_a_player_who_is_not_there_is_answered(watched):
    observer = watched[2]
    observer.say("INIT {Name Nobody}")
    assert b"UNKNOWN PLAYER\r\n" in observer.data
