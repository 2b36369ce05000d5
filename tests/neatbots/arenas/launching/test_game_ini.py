"""The ini that a launched server runs on, and the user's own, which stay as they were."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamebots_client.net.passwords import noting_password
from neatbots.arenas.launching.game_ini import GameIni, server_ini, temporary_ini
from neatbots.arenas.launching.installation import find_installation
from neatbots.errors import BadInput
from tests.neatbots.arenas.launching.test_installation import MOD, install

STOCK_INI = """\
[Engine.GameEngine]
ServerActors=IpDrv.MasterServerUplink
ServerActors=UWeb.WebServer

[Engine.DemoRecDriver]
NetServerMaxTickRate=7

[IpDrv.TcpNetDriver]
NetServerMaxTickRate=20

[ipdrv.masterserveruplink]
douplink = True
UplinkToGamespy=True
MasterServerList=(Address="one")
MasterServerList=(Address="two")
"""


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    return find_installation(install(tmp_path, "System/UCC", *MOD), "Linux", "x86_64")


@pytest.mark.parametrize(
    ("name", "encoding", "line_end"),
    [
        ("UT2004.ini", "utf-8", "\n"),
        ("ut2004.ini", "utf-16", "\r\n"),
        ("UT2004.ini", "utf-8-sig", "\r\n"),
        ("Default.ini", "ascii", "\r\n"),
    ],
)
def test_the_server_gets_a_private_fast_copy_and_the_users_ini_is_untouched(game, name, encoding, line_end):
    saved = STOCK_INI.replace("\n", line_end).encode(encoding)
    (game.settings / name).write_bytes(saved)
    before = sorted(game.settings.iterdir())
    with temporary_ini(game, 3000, server_ini(game, "sesame", 4)) as copy:
        lines = copy.read_text(encoding).splitlines()
    expected = STOCK_INI.replace("=20", "=88").replace("douplink = True", "SendStats=False\nDoUplink=False")
    expected = expected.replace("Gamespy=True", "Gamespy=False")
    expected += "\n[Engine.AccessControl]\nGamePassword=sesame\n\n[UWeb.WebServer]\nbEnabled=False"
    assert lines == expected.splitlines()
    assert ((game.settings / name).read_bytes(), sorted(game.settings.iterdir())) == (saved, before)


@pytest.mark.parametrize(
    ("own", "speed", "rate"), [("20", 1, "20"), ("100", 2, "100"), ("", 2, "44"), ("20", 8, "176")]
)
def test_the_tick_rate_is_raised_only_as_far_as_the_speed_needs(game, own, speed, rate):
    (game.settings / "Default.ini").write_text("[IpDrv.TcpNetDriver]\nNetServerMaxTickRate=999\n")
    (game.settings / "UT2004.ini").write_text(f"[IpDrv.TcpNetDriver]\nNetServerMaxTickRate={own}\n")
    assert str(server_ini(game, "", speed)).split() == ["[IpDrv.TcpNetDriver]", f"NetServerMaxTickRate={rate}"]


@given(st.lists(st.sampled_from(["[A]", "[a] ", "[B]", "Key=1", "key = 2", "KeyX=3", ";Key=4", "", "Name=\x85é"])))
def test_setting_a_key_changes_no_other_line(lines):
    def others(text):
        return [line for line in text.split("\r\n") if line.partition("=")[0].strip().lower() not in ("key", "[a]", "")]

    text = "\r\n".join(lines)
    ini = GameIni(text)
    in_other_section = ini.get("B", "Key")
    ini.set("A", "Key", 9)
    written = GameIni(str(ini))
    assert (written.get("A", "Key"), written.get("B", "Key")) == ("9", in_other_section)
    assert others(str(ini)) == others(text)


def test_the_mods_ini_is_put_back_when_the_last_server_ends_whichever_began_first(game):
    mod_ini = game.settings / "GameBots2004.ini"
    mod_ini.write_text("GoalScore=25")
    first = temporary_ini(game, 3000, GameIni(""))
    with noting_password(3000, ""), noting_password(3010, ""):
        first.__enter__()
        mod_ini.write_text("GoalScore=0")
        with temporary_ini(game, 3010, GameIni("")):
            first.__exit__(None, None, None)
            assert mod_ini.read_text() == "GoalScore=0"
    assert mod_ini.read_text() == "GoalScore=25"


def test_the_next_launch_puts_back_what_a_killed_one_left_and_keeps_later_edits(game):
    (game.settings / "GameBots2004.before-neatbots").write_text("GoalScore=25")
    (game.settings / "GameBots2004.ini").write_text("GoalScore=0")
    (game.settings / "neatbots-3020.ini").touch()
    with temporary_ini(game, 3000, GameIni("")):
        pass
    assert (game.settings / "GameBots2004.ini").read_text() == "GoalScore=25"
    assert (game.settings / "GameBots2004-1.ini").read_text() == "GoalScore=0"


def test_a_game_whose_settings_cannot_be_written_is_refused(game):
    (game.settings / "neatbots-3000.ini").symlink_to(game.settings / "missing" / "folder")
    with pytest.raises(BadInput, match="a folder that you can write to"), temporary_ini(game, 3000, GameIni("")):
        pass
