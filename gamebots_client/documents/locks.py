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
    """Hold an exclusive lock for the duration of a `with` block.

    Normally this is the operating system's lock, which is released however the holder ends. On a file system without
    locks, it is a second file that records the holder, with `.held` added to the name. That file is taken over if its
    holder was on this machine and has died. A dead holder on another machine cannot be told from a live one, so the
    error then says which file to delete.

    Args:
        lock_file: The file to lock, which is created if it is missing.
        wait: The seconds to wait for another holder to release the lock.

    Raises:
        Locked: If another process holds the lock.
        OSError: If the file cannot be created.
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
