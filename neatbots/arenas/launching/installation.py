"""Finds the server's program, the mod, the maps and the settings in a folder where the game is installed."""

import os
import platform
import re
from dataclasses import dataclass
from pathlib import Path

from gamebots_client.documents.problems import suggest
from gamebots_client.play.modes import DEATHMATCH, MODES, ModeName
from neatbots.errors import BadInput

MOD_FILES = ("GameBots2004.u", "GameBots2004.ini")
USUAL_MAPS = {"DM-": "DM-Asbestos", "CTF-": "CTF-Citadel"}  # By the prefix of a game's maps.
# The program names of patch 3374 come first, since an upgrade leaves behind older programs that do not start.
PROGRAMS = {"Windows": ("ucc.exe",), "Linux": ("ucc", "ucc-bin-linux-amd64", "ucc-bin"), "Darwin": ("ucc", "ucc-bin")}
OWN_SYSTEM_FOLDERS = {"aarch64": "SystemARM64", "arm64": "SystemARM64", "ppc64le": "SystemPPC64LE"}
MAC_DATA = "~/Library/Application Support/UT2004"
MAC_PROGRAM_FOLDERS = ("Contents/MacOS", "Contents/Resources/System", "System")


@dataclass(frozen=True)
class Installation:
    """Where the parts of an installed game are.

    Attributes:
        program: The server's executable.
        base: The folder in which the program must be started.
        settings: The folder that has UT2004.ini.
        maps: The names of the maps of the games that neatbots plays.
        switches: The command-line switches that the program needs on this system.
        ini_folders: The folders in which the game looks for an ini file, in order.
    """

    program: Path
    base: Path
    settings: Path
    maps: tuple[str, ...]
    switches: tuple[str, ...]
    ini_folders: tuple[Path, ...]

    def find_ini(self, name: str) -> Path | None:
        """Return the ini file of this name that the game would use, or None if there is none."""
        return next(iter(_existing(list(self.ini_folders), name)), None)

    def find_map(self, name: str | None, mode: ModeName = DEATHMATCH) -> str:
        """Return the game's own spelling of the name of one of a mode's maps, or of its usual map if `name` is None.

        Raises:
            BadInput: If the game has no such map. If no maps were found at all, any name is accepted that is safe to
                put in the server's URL.
        """
        prefix = MODES[mode].map_prefix
        maps = [one for one in self.maps if one.upper().startswith(prefix)]
        if name is None and (maps or not self.maps):
            usual = USUAL_MAPS[prefix]
            return next((one for one in maps if one.lower() == usual.lower()), (*maps, usual)[0])
        if name is None:
            raise BadInput(f"the game has no map for {MODES[mode].title}, whose names begin with {prefix}")
        stem = re.sub(r"(?i)\.ut2$", "", Path(name.replace("\\", "/")).name)
        found = next((one for one in maps if one.lower() in (stem.lower(), f"{prefix}{stem}".lower())), None)
        if found is None and (self.maps or not _is_plain(stem)):
            hint = f"; {suggest(stem, maps)}" if maps else ""
            if stem.lower() in map(str.lower, self.maps):
                hint = f" for {MODES[mode].title}; choose its game with `mode=`"
            raise BadInput(f"the game has no map {name!r}{hint}")
        return found or stem


def _is_plain(name: str) -> bool:
    return re.fullmatch(r"\w[\w\[\]().+!'-]*", name, re.ASCII) is not None


def entry(folder: Path, relative: str) -> Path | None:
    """Find a path inside a folder, ignoring case, which differs between the game's versions. Return None if missing."""
    for name in relative.split("/"):
        found = [one for one in folder.iterdir() if one.name.lower() == name.lower()] if folder.is_dir() else []
        if not found:
            return None
        folder = max(found, key=lambda one: (one.name == name, one.name))
    return folder


def _existing(folders: list[Path], *relatives: str) -> list[Path]:
    return [found for folder in folders for relative in relatives if (found := entry(folder, relative))]


def find_installation(given: Path, system: str | None = None, machine: str | None = None) -> Installation:
    """Find the game's server program, the mod and the maps.

    Args:
        given: The game's folder or its System folder. On macOS, the app or the folder that contains it.
        system: The operating system as `platform.system` names it, or None for this machine's.
        machine: The processor as `platform.machine` names it, or None for this machine's.

    Raises:
        BadInput: If the folder, the program or the mod is missing, or the program is not executable.
    """
    system = system or platform.system()
    machine = (machine or platform.machine()).lower()
    root = Path(os.path.abspath(given.expanduser()))
    if not root.is_dir():
        raise BadInput(f"there is no folder {given}; give the one where UT2004 is installed")
    if root.name.lower().startswith("system"):
        root = root.parent
    roots, data = [root], [root]
    if system == "Darwin":
        roots += [app for app in sorted(root.glob("*.app")) if "2004" in app.name]
        data = [Path(MAC_DATA).expanduser(), *_existing(roots, "Contents/Resources"), *roots]
        folders = _existing(roots, *MAC_PROGRAM_FOLDERS)
    elif system == "Linux" and machine in OWN_SYSTEM_FOLDERS:
        folders = _existing(roots, OWN_SYSTEM_FOLDERS[machine], "System")
    else:
        folders = _existing(roots, "System")
    names = PROGRAMS.get(system, PROGRAMS["Linux"])
    program = next((one for one in _existing(folders, *names) if one.is_file()), None)
    if program is None:
        raise BadInput(
            f"{given} has no server program for {'macOS' if system == 'Darwin' else system}, such as "
            f"System/{'UCC.exe' if system == 'Windows' else 'UCC'}. Give the folder where UT2004 is installed; "
            "docs/how-to/set-up-a-server.md says how to get the game"
        )
    if not os.access(program, os.X_OK):
        raise BadInput(f"{program} is not executable; make it so with chmod +x")
    base = (*_existing(roots, "Contents/Resources/System"), program.parent)[0]
    settings = (*_existing(data[:1], "System"), base)[0] if system == "Darwin" else base
    ini_folders = [settings, base, *_existing(data, "System")]
    _check_mod(ini_folders)
    files = [file for folder in _existing(data, "Maps") if folder.is_dir() for file in folder.iterdir()]
    levels = [file.stem for file in files if file.suffix.lower() == ".ut2" and _is_plain(file.stem)]
    maps = {name for name in levels if name.upper().startswith(tuple(USUAL_MAPS))}
    # Without this switch, a server on Linux keeps a second set of settings in the home folder.
    switches = ("-nohomedir",) if system == "Linux" else ()
    return Installation(program, base, settings, tuple(sorted(maps)), switches, tuple(ini_folders))


def _check_mod(folders: list[Path]) -> None:
    if missing := [name for name in MOD_FILES if not _existing(folders, name)]:
        raise BadInput(
            f"the mod GameBots2004 is not installed: {folders[0]} has no {' or '.join(missing)}. Copy "
            f"{' and '.join(MOD_FILES)} there, from Main/GameBotsUT2004/System of https://github.com/kefik/Pogamut3"
        )
