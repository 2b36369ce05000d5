"""A lock between processes, which also works on file systems that have no locks, as on many clusters."""

import errno
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import filelock

from gamebots_client.errors import Locked

# NFS without its lock daemon, Lustre without its flock option, and some FUSE and SMB mounts answer with these.
NO_LOCKS = {errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP, errno.ENOTSUP, errno.EINVAL}


@contextmanager
def locked(lock_file: Path, *, wait: float = 0.0) -> Iterator[None]:
    """Hold the lock on `lock_file`, waiting up to `wait` seconds for another holder to let go.

    The operating system drops its own lock however the holder ends. Where it has none, the lock is a second file,
    with `.held` added to the name, that records the holder. A dead holder on this machine is then replaced. One on
    another machine cannot be told from a live one, so the error says which file to delete.

    Raises `Locked` if the lock is taken, and `OSError` if the file cannot be made.
    """
    marker = lock_file.with_name(f"{lock_file.name}.held")
    with ExitStack() as held:
        try:
            held.enter_context(filelock.FileLock(lock_file, timeout=wait, thread_local=False, fallback_to_soft=False))
            needs_marker = marker.exists()  # Another machine may mount the same folder without locks.
        except filelock.Timeout:
            raise Locked(f"a running process holds {lock_file}") from None
        except OSError as error:
            if error.errno not in NO_LOCKS:
                raise
            needs_marker = True
        if needs_marker:
            marker_lock = filelock.MarkerSoftFileLock(marker, timeout=wait, thread_local=False)
            try:
                held.enter_context(marker_lock)
            except filelock.Timeout:
                raise Locked(_name_holder(marker, marker_lock.owner)) from None
        yield


def _name_holder(marker: Path, owner: filelock.OwnerRecord | None) -> str:
    holder = "another process"
    if owner is not None:
        host = owner.hostname.partition("?pidns-")[0]  # filelock adds the namespace of a container to the name.
        holder = f"process {owner.pid} on {host}"
    return f"{holder} took the lock {marker}. If that process has ended, the lock is stale: delete that file"
