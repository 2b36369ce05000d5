"""A program that runs another, and ends it when its own standard input closes.

That happens however its parent ends, so even a killed neatbots leaves no server behind. It imports nothing of ours.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

GRACE = 5.0  # A server has this many seconds to end by itself.


def _end(server: "subprocess.Popen[bytes]", *, by_force: bool) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            server.terminate()
        else:  # The program may be a script that starts the real one, so its whole group is ended.
            os.killpg(server.pid, signal.SIGKILL if by_force else signal.SIGTERM)


def _end_with_parent(server: "subprocess.Popen[bytes]") -> None:
    os.read(sys.stdin.fileno(), 1)
    _end(server, by_force=False)
    with suppress(subprocess.TimeoutExpired):
        server.wait(GRACE)
    _end(server, by_force=True)


def main() -> None:
    try:
        server = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL, start_new_session=True)
    except OSError as error:
        sys.exit(f"cannot run {sys.argv[1]}: {error.strerror}")
    threading.Thread(target=_end_with_parent, args=(server,), daemon=True).start()
    status = server.wait()
    _end(server, by_force=True)
    sys.exit(status if status >= 0 else 128 - status)


if __name__ == "__main__":
    main()
