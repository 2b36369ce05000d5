"""Replays what Pogamut's team bots and TeamComm's relay were recorded sending to the mock server."""

import pytest

from gamebots_client.protocol.messages import split_message
from tests.gamebots_sim.mock_server.test_mock_server import assert_pogamut_can_read
from tests.support.rig import Served


@pytest.fixture
def served():
    return Served(maps=("DM-Foundry",), mode="team")


def replayed(served, shared, name, port=0):
    wire = served.wire(port)
    for line in (shared / "pogamut-client" / f"{name}.txt").read_bytes().splitlines(keepends=True):
        wire.transport.write(line)
        served.network.run_for(0.02)
    assert wire.state == "open"
    assert_pogamut_can_read(wire)
    return wire


def listener(served, team):
    wire = served.wire()
    wire.say(f"INIT {{Team {team}}} {{ManualSpawn True}}")
    return wire


def test_a_course_bot_joins_the_team_that_it_asks_for_and_moves(served, shared):
    wire = replayed(served, shared, "tdmbot-DM-Foundry-team")
    selves = [split_message(line)[1] for line in wire.lines("SLF")]
    assert (wire.last("NFO")["Gametype"], {fields["Team"] for fields in selves}) == ("BotTeamGame", {"0"})
    assert len({fields["Location"] for fields in selves}) > 10


def test_hunters_team_chat_reaches_its_team_and_its_global_chat_everybody(served, shared):
    red, blue = listener(served, 0), listener(served, 1)
    replayed(served, shared, "hunter-with-chat-DM-Foundry-team")
    assert [(len(wire.lines("VMT")), len(wire.lines("VMS"))) for wire in (red, blue)] == [(1, 1), (0, 1)]
    assert red.last("VMT")["Text"] == "from-red0"
    assert_pogamut_can_read(red)


def test_teamcomms_relay_tells_every_bot_where_it_listens(served, shared):
    bots = listener(served, 0), listener(served, 1)
    assert "EMAP" in replayed(served, shared, "teamcomm-server-control", port=1).words()
    for bot in bots:
        told = bot.last("CTRLMSG")
        assert (told["Type"], told["PS1"], told["PI1"]) == ("TCControlServerAlive", "127.0.0.1", "23139")
        assert_pogamut_can_read(bot)
