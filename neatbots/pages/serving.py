"""Runs a page from its start to its end, in threads of its own, so that saving goes on whatever its caller does."""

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
STOP_SECONDS = 10.0  # A game that takes longer than this to stop is stuck, as in a plugin's endless loop.


class Page(Protocol):
    server: PageServer

    def close(self) -> None:
        """Tell the browsers, and close the server."""


class PageRunner:
    """Serves a page until it is asked to stop. Then it closes the page, finishes the saving, and runs `cleanup`."""

    def __init__(self) -> None:
        self.has_ended = threading.Event()
        self._causes: list[BaseException | None] = []
        self._wake_ups = queue.SimpleQueue[None]()
        self._unsaved = ""

    def start(
        self, page: Page, port: int, cleanup: ExitStack, clocks: Sequence[Clock] = (), autosave: Autosave | None = None
    ) -> None:
        """Listen, and start the clocks. If that works, this takes over what `cleanup` holds."""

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
        """Ask for the end, because of a failure, an interrupt or neither. Any thread or signal handler may call it."""
        self._causes.append(cause)
        self._wake_ups.put(None)

    @property
    def is_stopping(self) -> bool:
        return bool(self._causes)

    def is_own_thread(self) -> bool:
        """Whether the caller is in a thread that the end needs, and which must therefore not wait for it."""
        return isInIOThread() or threading.current_thread() is self._thread

    def guarded(self, callback: Callable[[News], object] | None) -> Callable[[News], None]:
        """Wrap a user's callback, so that its failure stops the page, and does not break off the saving."""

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
        """After the end, raise what stopped it, or a NeatbotsError if something is not saved. It raises once."""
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
