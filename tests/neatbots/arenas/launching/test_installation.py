"""Finding the game's program, mod and maps on each system."""

import pytest

from neatbots.arenas.launching.installation import find_installation
from neatbots.errors import BadInput

MOD = ("System/GameBots2004.u", "System/GameBots2004.ini")
MAC_MOD = tuple(f"home/Library/Application Support/UT2004/{name}" for name in MOD)
APP = "UT2004.app/Contents"


def install(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch(0o755)
    return folder


@pytest.mark.parametrize(
    ("system", "machine", "files", "base"),
    [
        ("Windows", "AMD64", ("System/UCC.exe", "System/UCC", *MOD), "System"),
        ("Linux", "x86_64", ("System/UCC", "System/ucc-bin", "System/UCC.exe", "SystemARM64/UCC", *MOD), "System"),
        ("Linux", "x86_64", ("System/ucc-bin-linux-amd64", "System/ucc-bin", *MOD), "System"),
        ("Linux", "i686", ("system/ucc-bin", "system/gamebots2004.u", "system/gamebots2004.ini"), "system"),
        ("Linux", "aarch64", ("SystemARM64/UCC", "System/UCC", *MOD), "SystemARM64"),
        ("Linux", "ppc64le", ("SystemPPC64LE/UCC", "System/UCC", *MOD), "SystemPPC64LE"),
        ("Darwin", "arm64", (f"{APP}/MacOS/UCC", f"{APP}/Resources/System/x", *MAC_MOD), f"{APP}/Resources/System"),
        ("Darwin", "x86_64", ("System/ucc-bin", *MOD), "System"),
    ],
)  # fmt: skip
def test_the_program_of_each_patch_and_system_is_found(tmp_path, monkeypatch, system, machine, files, base):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    game = find_installation(install(tmp_path, *files), system, machine)
    assert (game.program, game.base) == (tmp_path / files[0], tmp_path / base)
    assert game.switches == ("-nohomedir",) * (system == "Linux")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ((), "there is no folder"),
        (("System/UCC.exe", *MOD), "no server program for Linux"),
        (("System/UCC", MOD[1]), "has no GameBots2004.u. Copy .*kefik/Pogamut3"),
        (("System/UCC", MOD[0]), "has no GameBots2004.ini"),
    ],
)
def test_what_is_missing_is_named(tmp_path, files, cause):
    with pytest.raises(BadInput, match=cause):
        find_installation(install(tmp_path / "game", *files), "Linux", "x86_64")


def test_a_map_is_spelt_as_the_game_spells_it_and_cannot_add_options_to_the_url(tmp_path):
    bare = find_installation(install(tmp_path, "System/UCC", *MOD) / "System", "Linux", "x86_64")
    game = find_installation(install(tmp_path, "Maps/DM-Rankin.ut2", "Maps/CTF-Face.ut2"), "Linux", "x86_64")
    assert [*map(game.find_map, (None, "rankin", "dm-RANKIN.ut2")), bare.find_map(None)] == ["DM-Rankin"] * 3 + [
        "DM-Asbestos"
    ]
    for installed, name in ((game, "DM-Rankn"), (bare, "DM-Rankin?Password=x"), (bare, "-ini=x")):
        with pytest.raises(BadInput, match="the game has no map"):
            installed.find_map(name)
