"""Finds a server's password: in the file that `neatbots launch` keeps while it runs, or in the environment."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import platformdirs

from gamebots_client.documents.locks import locked
from gamebots_client.errors import Locked
from gamebots_client.net.address import Address

PASSWORD_VARIABLE = "NEATBOTS_PASSWORD"
THIS_MACHINE = ("127.0.0.1", "localhost")


def _note_of(port: int) -> Path:
    return platformdirs.user_state_path("neatbots", appauthor=False) / "servers" / f"{port}.password"


def _lock_of(port: int) -> Path:
    return _note_of(port).with_suffix(".lock")


def is_launched(port: int) -> bool:
    """Return whether a server that we launched is running on this bot port.

    The launcher holds a lock while it runs, so a password file that a killed process left behind does not count.
    """
    if not _note_of(port).exists():
        return False
    try:
        with locked(_lock_of(port)):
            return False
    except Locked:
        return True


@contextmanager
def noting_password(port: int, password: str) -> Iterator[None]:
    """Keep a server's password in a private file during this block, for this user's other processes to find.

    `port` is the server's bot port.
    """
    note = _note_of(port)
    note.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with locked(_lock_of(port), wait=5):
        note.touch(mode=0o600)
        note.write_text(password, encoding="utf-8")
        try:
            yield
        finally:
            note.unlink(missing_ok=True)


def with_password(address: Address) -> Address:
    """Return the address with a password filled in, if one can be found.

    The address's own password comes first, then that of a server that we launched on this machine, and then the
    environment variable NEATBOTS_PASSWORD.
    """
    if address.password:
        return address
    with suppress(OSError):
        if address.host.lower() in THIS_MACHINE and is_launched(address.port):
            return replace(address, password=_note_of(address.port).read_text(encoding="utf-8"))
    return replace(address, password=os.environ.get(PASSWORD_VARIABLE, ""))
