"""Runs a page from start to finish in background threads, so that its results are saved whatever the caller does."""

import logging
import queue
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import Protocol, TypeVar

from twisted.python.threadable import isInIOThread

from gamebots_client.net import reactor_thread
from gamebots_sim.host.clock import Clock
from neatbots.errors import NeatbotsError
from neatbots.pages.fight.autosave import Autosave
from neatbots.pages.site import PageServer

log = logging.getLogger(__name__)

News = TypeVar("News")
STOP_SECONDS = 10.0  # A game that takes longer than this to stop is taken to be stuck, for example in a user's bot.


class Page(Protocol):
    """What a `PageRunner` serves: any object that has a `PageServer` and can be closed."""

    server: PageServer

    def close(self) -> None:
        """Say goodbye to the browsers, and close the server."""


class PageRunner:
    """Serves a page until it is asked to stop, and then closes the page, finishes the saving and cleans up.

    Attributes:
        has_ended: An event that is set once all of that is done.
        server: The page's server, once `start` has been called.
    """

    def __init__(self) -> None:
        self.has_ended = threading.Event()
        self._causes: list[BaseException | None] = []
        self._wake_ups = queue.SimpleQueue[None]()
        self._unsaved = ""

    def start(
        self, page: Page, port: int, cleanup: ExitStack, clocks: Sequence[Clock] = (), autosave: Autosave | None = None
    ) -> None:
        """Start listening and start the clocks, and then return.

        Args:
            page: The page to serve.
            port: The port to listen on, or the first to try if it is busy.
            cleanup: What to release at the end. If listening fails, it stays with the caller.
            clocks: The clocks that drive the game. They are stopped at the end, with any that the caller adds later.
            autosave: What has to be saved at the end. None means nothing.

        Raises:
            BadInput: The server cannot listen on that address.
        """

        async def listen() -> None:
            page.server.listen(port)
            for clock in clocks:
                clock.start()

        reactor_thread.run(listen())
        self.server = page.server
        arguments = page, cleanup.pop_all(), clocks, autosave or Autosave()
        self._thread = threading.Thread(target=self._end_when_asked, args=arguments, name="page", daemon=True)
        self._thread.start()

    def stop(self, cause: BaseException | None = None) -> None:
        """Ask the page to end, and return at once. Any thread or signal handler may call this.

        `cause` is the failure or interrupt that `raise_failure` is to raise, or None for a normal end.
        """
        self._causes.append(cause)
        self._wake_ups.put(None)

    @property
    def is_stopping(self) -> bool:
        """Whether `stop` has been called."""
        return bool(self._causes)

    def is_own_thread(self) -> bool:
        """Return whether the caller is in a thread that is needed to end the page, and so must not wait for the end."""
        return isInIOThread() or threading.current_thread() is self._thread

    def guarded(self, callback: Callable[[News], object] | None) -> Callable[[News], None]:
        """Wrap a user's callback, so that an exception in it stops the page but does not interrupt the saving."""

        def call(news: News) -> None:
            try:
                if callback:
                    callback(news)
            except BaseException as failure:
                self.stop(failure)

        return call

    def _end_when_asked(self, page: Page, cleanup: ExitStack, clocks: Sequence[Clock], autosave: Autosave) -> None:
        async def close() -> None:
            for clock in clocks:
                clock.stop()
            autosave.retry_votes()  # The page's last message says whether they are saved.
            page.close()
            await page.server.wait_closed()

        self._wake_ups.get()
        try:
            with cleanup:
                outcomes = queue.SimpleQueue[object]()
                reactor_thread.start(close(), outcomes.put)
                with suppress(queue.Empty):  # Neither a failure nor a stuck game may keep anything from being saved.
                    outcomes.get(timeout=STOP_SECONDS)
                self._unsaved = autosave.finish()
        except BaseException as failure:
            self._causes.insert(0, failure)
        finally:
            self.has_ended.set()

    def raise_failure(self) -> None:
        """Once the page has ended, raise the exception that stopped it, if any. A second call raises nothing.

        Raises:
            NeatbotsError: Something could not be saved. If an error stopped the page too, that error is raised and this
                one is logged.
        """
        cause = next((one for one in self._causes if one is not None), None)
        unsaved = self._unsaved
        self._causes = [None]
        self._unsaved = ""
        if unsaved and not isinstance(cause, Exception):
            raise NeatbotsError(unsaved)
        if unsaved:
            log.error("%s", unsaved)
        if cause is not None:
            raise cause
