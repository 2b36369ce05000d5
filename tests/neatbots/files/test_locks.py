import errno
import os
import socket
import subprocess
import sys

import pytest

from gamebots_client.documents.locks import Locked, locked
from gamebots_client.net import passwords
from neatbots.errors import BadInput
from neatbots.runs.run_folder import RunFolder

fcntl = pytest.importorskip("fcntl")

DIES_HOLDING = """
import errno, fcntl, os, pathlib, sys
from gamebots_client.documents.locks import locked
def refuse(*_):
    raise OSError(errno.ENOLCK, "refused")
fcntl.flock = refuse
with locked(pathlib.Path(sys.argv[1])):
    os._exit(9)
"""


def refuse_locks(monkeypatch, code=errno.ENOLCK):
    def flock(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(fcntl, "flock", flock)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("code", [None, errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP])
def test_a_lock_has_one_holder_at_a_time_whether_or_not_the_file_system_has_locks(tmp_path, monkeypatch, code):
    if code:
        refuse_locks(monkeypatch, code)
    for _ in range(2):
        with locked(tmp_path / "lock"), pytest.raises(Locked), locked(tmp_path / "lock"):
            pass
    assert not (tmp_path / "lock.held").exists()


def test_a_machine_with_locks_respects_a_holder_on_one_without(tmp_path, monkeypatch):
    refuse_locks(monkeypatch)
    with locked(tmp_path / "lock"):
        monkeypatch.undo()
        with pytest.raises(Locked, match=f"process {os.getpid()} on "), locked(tmp_path / "lock"):
            pass


def test_a_failing_disk_is_not_taken_for_one_without_locks(tmp_path, monkeypatch):
    refuse_locks(monkeypatch, errno.EIO)
    with pytest.raises(OSError, match=os.strerror(errno.EIO)), locked(tmp_path / "lock"):
        pass


def test_a_launched_server_is_found_in_a_home_folder_without_locks(tmp_path, monkeypatch):
    monkeypatch.setattr(passwords, "_note_of", lambda port: tmp_path / f"{port}.password")
    refuse_locks(monkeypatch)
    with passwords.noting_password(3000, "secret"):
        assert passwords.is_launched(3000)
    assert not passwords.is_launched(3000)


@pytest.mark.slow
def test_a_killed_holder_is_replaced_on_its_machine_and_named_on_another(tmp_path, monkeypatch):
    holder = subprocess.Popen([sys.executable, "-c", DIES_HOLDING, tmp_path / ".lock"])
    assert holder.wait() == 9
    refuse_locks(monkeypatch)
    host = socket.gethostname()
    monkeypatch.setattr(socket, "gethostname", lambda: "elsewhere")
    with pytest.raises(BadInput) as refusal, RunFolder(tmp_path).locked():
        pass
    assert f"process {holder.pid} on {host} took the lock {tmp_path / '.lock.held'}" in str(refusal.value)
    assert "stale: delete" in str(refusal.value)
    monkeypatch.setattr(socket, "gethostname", lambda: host)
    with RunFolder(tmp_path).locked():
        assert f"pid={os.getpid()}" in (tmp_path / ".lock.held").read_text()
