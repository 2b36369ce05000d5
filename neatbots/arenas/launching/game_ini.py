"""Prepares the ini files of a launched server, without changing the user's own settings.

The server runs on a temporary copy of the game's ini. The ini of the GameBots2004 mod is restored afterwards.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gamebots_client.documents.text import DocumentError, read_bytes, text_stream
from gamebots_client.net.batch_rate import needed_tick_rate
from gamebots_client.net.passwords import is_launched
from neatbots.arenas.launching.installation import Installation
from neatbots.errors import BadInput
from neatbots.files.writing import write_atomically

LARGEST_INI = 8 << 20  # In bytes. The game's own ini has about 25,000.
COPY_NAME = re.compile(r"neatbots-(\d+)\.ini")
MOD_BACKUP = "GameBots2004.before-neatbots"
NET_DRIVER = "IpDrv.TcpNetDriver"
UPLINK = "IpDrv.MasterServerUplink"


class GameIni:
    """An Unreal ini file, edited line by line so that everything else in it is preserved.

    Its keys may repeat and its names are case-insensitive, so configparser would lose some of its lines.
    """

    def __init__(self, text: str, encoding: str = "ascii") -> None:
        self._encoding = encoding
        self._lines = re.split(r"\r\n|\r|\n", text.rstrip("\r\n"))

    def _find(self, section: str, key: str) -> list[int]:
        """Return the indices of the lines that set a key."""
        numbers = []
        is_inside = False
        for number, line in enumerate(self._lines):
            plain = line.strip().lower()
            if plain.startswith("["):
                is_inside = plain == f"[{section.lower()}]"
            elif is_inside and plain.partition("=")[0].strip() == key.lower():
                numbers.append(number)
        return numbers

    def get(self, section: str, key: str) -> str:
        """Return a key's last value, or an empty string if it is not set."""
        numbers = self._find(section, key)
        return self._lines[numbers[-1]].partition("=")[2].strip() if numbers else ""

    def set(self, section: str, key: str, value: object) -> None:
        """Set a key wherever it occurs. A missing key or section is added."""
        setting = f"{key}={value}"
        if numbers := self._find(section, key):
            for number in numbers:
                self._lines[number] = setting
            return
        for number, line in enumerate(self._lines):
            if line.strip().lower() == f"[{section.lower()}]":
                self._lines.insert(number + 1, setting)
                return
        self._lines += ["", f"[{section}]", setting]

    def __str__(self) -> str:
        return "\r\n".join(self._lines) + "\r\n"

    def as_bytes(self) -> bytes:
        """Return the file's content, in the encoding in which it was read."""
        return str(self).encode(self._encoding, "replace")


def server_ini(game: Installation, game_password: str, game_speed: float) -> GameIni:
    """Return the game's settings, with a tick rate that is high enough for `game_speed`.

    With a `game_password` the server is also made private: people need that password, it is not listed on the internet,
    and its web interface is off.

    Raises:
        BadInput: If the game's ini cannot be read.
    """
    source = game.find_ini("UT2004.ini") or game.find_ini("Default.ini")  # The game makes the first from the second.
    try:
        stream = text_stream(read_bytes(source, LARGEST_INI) if source else b"")
    except DocumentError as error:
        raise BadInput(str(error)) from None
    ini = GameIni(stream.read(), stream.encoding)
    if game_password:
        for key in ("DoUplink", "UplinkToGamespy", "SendStats"):
            ini.set(UPLINK, key, False)
        ini.set("Engine.AccessControl", "GamePassword", game_password)
        ini.set("UWeb.WebServer", "bEnabled", False)
    if game_speed > 1:
        needed = needed_tick_rate(game_speed)
        present = ini.get(NET_DRIVER, "NetServerMaxTickRate")
        if not re.fullmatch(r"[0-9]{1,9}", present) or int(present) < needed:
            ini.set(NET_DRIVER, "NetServerMaxTickRate", needed)
    return ini


@contextmanager
def temporary_ini(game: Installation, port: int, ini: GameIni) -> Iterator[Path]:
    """Write `ini` into the game's settings folder for the duration of a `with` block, and give the block its path.

    The mod saves a server's options, such as its ports and limits, in GameBots2004.ini, and cannot be given another
    file. So the first server in a folder also makes a backup of that, and the last one to end restores it. `port` is
    the server's bot port, which names the copy.

    Raises:
        BadInput: If the settings folder cannot be written.
    """
    copy = game.settings / f"neatbots-{port}.ini"
    try:
        copy.touch(mode=0o600)  # It holds the game's passwords.
    except OSError as error:
        raise BadInput(
            f"cannot write the server's settings in {game.settings}: {error.strerror}. "
            "Install the game in a folder that you can write to"
        ) from None
    try:
        write_atomically(copy, ini.as_bytes())
        if not _has_other_server(copy):
            _back_up_mod_ini(game)
        yield copy
    finally:
        copy.unlink(missing_ok=True)
        if not _has_other_server(copy):
            _restore_mod_ini(game, keep_old=False)


def _has_other_server(copy: Path) -> bool:
    names = [COPY_NAME.fullmatch(file.name) for file in copy.parent.iterdir() if file != copy]
    return any(is_launched(int(name[1])) for name in names if name)


def _back_up_mod_ini(game: Installation) -> None:
    # A killed launch leaves its backup behind, which is restored first. The user may have edited the ini since, so that
    # version is kept under another name.
    _restore_mod_ini(game, keep_old=True)
    if mod_ini := game.find_ini("GameBots2004.ini"):
        write_atomically(game.settings / MOD_BACKUP, mod_ini.read_bytes())


def _restore_mod_ini(game: Installation, *, keep_old: bool) -> None:
    backup = game.settings / MOD_BACKUP
    mod_ini = game.find_ini("GameBots2004.ini")
    if mod_ini is None or not backup.exists():
        return
    if mod_ini.read_bytes() != backup.read_bytes():
        write_atomically(mod_ini, backup.read_bytes(), keep_old=keep_old)
    backup.unlink()
