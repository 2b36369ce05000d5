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
    """A browser page that is being served in the background, as `fight`, `judge` and `watch` return it.

    The page runs until it ends by itself or is closed. The end of a `with` block closes it, and so does Python's exit.
    Whatever was played or voted is saved when it closes. Any thread may use this object.

    Attributes:
        address: The URL to open in a browser on this machine.
        public_address: The URL for other machines, if the page listens for them. It includes the `code`.
        code: The code that people on other machines need in order to join. It is empty if only this machine can reach
            the page.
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
        """The result of what has happened on the page so far. It can still be read after the page is closed."""
        return self._result()

    @property
    def is_open(self) -> bool:
        """Whether the page is still open. This becomes False once it has ended and finished saving."""
        return not self._runner.has_ended.is_set()

    def open_browser(self) -> None:
        """Open the page in this machine's default browser, and return at once."""
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(self.address,), daemon=True).start()

    def wait(self, timeout: float | None = None) -> PageResult:
        """Wait for the page to end, and return its result.

        Ctrl-C, SIGTERM or a closed terminal ends the page, after whatever was played or voted has been saved.

        Args:
            timeout: The longest time to wait, in seconds. None waits for as long as it takes.

        Returns:
            The final result: a `FightResult`, a `JudgeResult` or a `WatchResult`.

        Raises:
            TimeoutError: If the page has not ended within `timeout`. It stays open.
            NeatbotsError: If a vote or a match could not be saved. The message says where a copy is kept.
            RuntimeError: If this is called from one of the page's own callbacks.
            Exception: Any error that stopped the game, such as a bot's or a callback's. Each is raised only once.
        """
        if self._runner.is_own_thread():
            raise RuntimeError(
                "a callback cannot wait for the page, because the page waits for the callback; call close() instead"
            )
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
        """End the page, and save whatever was played or voted. A callback may call this too.

        Raises:
            NeatbotsError: If a vote or a match could not be saved. The message says where a copy is kept.
            Exception: Any error that stopped the game, unless `wait` has already raised it.
        """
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
