"""Tells an entrant's own fault, which is a forfeit, from a fault of the machine, which never is."""

import errno
import re
import shutil
import signal
from contextlib import suppress
from pathlib import Path

from neatbots.errors import NeatbotsError

# The operating system gives these when the machine has run short of something, or is failing.
MACHINE_ERRORS = {errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.EROFS, errno.ENFILE, errno.EMFILE, errno.ENOMEM}
DISK_FULL_ERRORS = {errno.ENOSPC, errno.EDQUOT}
SIGKILL = 9
LEAST_FREE_BYTES = 256 << 10  # A disk with less room than this counts as full.


class Forfeit(Exception):
    """An entrant broke a rule. The text is the cause."""


class ProcessKilled(Forfeit):
    """An entrant's process was killed. The machine may be at fault, since Linux does that when memory runs out."""


class MachineFault(NeatbotsError):
    """The machine could not give the entrants what the rules promise them, so nobody forfeits."""

    def __str__(self) -> str:
        return f"{self.args[0]}. Nobody forfeits for this, and running the tournament again resumes it"


def forfeit_by_exit(status: int, before: str = "", after: str = "") -> Forfeit:
    """Return the forfeit for a process that ended with this status, which is negative for a signal."""
    what = f"it exited with status {status}" if status >= 0 else f"it crashed: {signal.strsignal(-status) or -status}"
    kind = ProcessKilled if status == -SIGKILL else Forfeit
    return kind(f"{before}{what}{after}")


def raise_if_machine_fault(error: BaseException) -> None:
    """Raise `MachineFault` if this error shows that the machine, and not a submission, is at fault."""
    if isinstance(error, OSError) and error.errno in MACHINE_ERRORS:
        raise MachineFault(f"cannot read or copy a submission: {error.strerror}") from None


def is_disk_full(folder: Path) -> bool:
    """Return whether the disk that holds this folder has almost no space left."""
    return shutil.disk_usage(folder).free < LEAST_FREE_BYTES


def out_of_memory_kills() -> int:
    """Return how many processes Linux has killed for lack of memory, in containers too. Other systems give 0."""
    with suppress(OSError):
        found = re.search(r"(?m)^oom_kill (\d+)", Path("/proc/vmstat").read_text())
        if found:
            return int(found[1])
    return 0
