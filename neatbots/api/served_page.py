"""What `fight`, `judge` and `watch` return: a page that is being served."""

import atexit
import html
import math
import threading
import time
import webbrowser
from collections.abc import Callable
from typing import Generic, Self, TypeVar

from gamebots_client.net.reactor_thread import POLL_SECONDS
from neatbots.interrupts import interrupts_sent_to
from neatbots.pages.serving import PageRunner

PageResult = TypeVar("PageResult", covariant=True)


class ServedPage(Generic[PageResult]):
    """A page that is served in the background, until it ends by itself or is closed. Any thread may use it.

    A `with` block closes it, and so does Python's exit.

    Attributes:
        address: Open this in a browser on this machine.
        public_address: Others open this, if the page listens beyond loopback. It has the code in it.
        code: Others need this to join. It is empty on loopback.
    """

    def __init__(self, runner: PageRunner, result: Callable[[], PageResult]) -> None:
        self.address: str = runner.server.address
        self.public_address: str = runner.server.public_address
        self.code: str = runner.server.code
        self._runner = runner
        self._result = result
        atexit.register(self.close)

    @property
    def result(self) -> PageResult:
        """What has happened so far. It can still be read once the page is closed."""
        return self._result()

    @property
    def is_open(self) -> bool:
        """This is false once the page has ended, and its saving is done."""
        return not self._runner.has_ended.is_set()

    def open_browser(self) -> None:
        """Show the page in this machine's browser."""
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(self.address,), daemon=True).start()

    def wait(self, timeout: float | None = None) -> PageResult:
        """Wait for the page to end, and return its result. Ctrl-C, SIGTERM or a closed terminal ends it, after saving.

        Raises:
            TimeoutError: If it has not ended in `timeout` seconds. It stays open.
            NeatbotsError: If a vote or a match could not be saved. The message says where a copy is kept.
            Exception: Whatever stopped the game, such as a bot's or a callback's fault. Each is raised only once.
        """
        if self._runner.is_own_thread():
            raise RuntimeError("a callback cannot wait for the page, which waits for it; it may call close()")
        deadline = math.inf if timeout is None else time.monotonic() + timeout
        with interrupts_sent_to(self._runner.stop):
            while self.is_open and time.monotonic() < deadline and not self._runner.is_stopping:
                self._runner.has_ended.wait(min(POLL_SECONDS, deadline - time.monotonic()))
            if not self._runner.is_stopping:
                raise TimeoutError(f"{self.address} is still open after {timeout:g} s")
            while self.is_open:
                self._runner.has_ended.wait(POLL_SECONDS)
            atexit.unregister(self.close)
            self._runner.raise_failure()
        return self.result

    def close(self) -> None:
        """End the page, and save what was played or voted. It raises as `wait` does. A callback may call it too."""
        self._runner.stop()
        if not self._runner.is_own_thread():
            self.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<ServedPage {self.address}{'' if self.is_open else ', closed'}>"

    def _repr_html_(self) -> str | None:
        address = html.escape(self.address)
        return f'<a href="{address}" target="_blank">{address}</a>' if self.is_open else None
