"""The lobby, in which the next match is chosen. It prepares that match in another thread while people look at it."""

import logging
import queue
import threading
from collections.abc import Callable
from typing import Any

from gamebots_client.kernels.progress import CompileCounter
from gamebots_sim.errors import MapError
from gamebots_sim.host.clock import Clock
from neatbots.errors import NeatbotsError
from neatbots.pages.fight.catalogue import Catalogue, MatchChoice
from neatbots.pages.fight.match import FightSettings

log = logging.getLogger(__name__)

NEWS_PERIOD = 0.1  # The real seconds between two looks at how the preparation is going.
FIRST_COMPILE = 600  # About this many functions are compiled before the first match after an installation.
NEARLY_DONE = 0.95  # The count is a guess, so the progress waits at this share until the work is really done.


class Lobby:
    """Keeps the choice of the next match, and starts that match. Only the reactor's thread may call its methods.

    Args:
        reactor: The Twisted reactor that serves the page.
        catalogue: What can be chosen.
        choice: The match that is offered first.
        prepare: Loads and compiles all that a choice needs, and returns its settings. Another thread calls it.
        play: Starts a match.
        on_failure: Called with an exception from those two, unless it is one that another choice might avoid.

    Attributes:
        is_open: Whether the next match is being chosen. If not, a match is under way or its results are showing.
        listeners: Functions that are called a few times a second, so that they can pass the `news` on.
        clock: The clock that calls them. The caller starts and stops it.
    """

    def __init__(
        self,
        reactor: Any,
        catalogue: Catalogue,
        choice: MatchChoice,
        prepare: Callable[[MatchChoice], FightSettings],
        play: Callable[[FightSettings], None],
        on_failure: Callable[[Exception], None],
    ) -> None:
        self.catalogue = catalogue
        self.choice = choice
        self.is_open = False
        self.listeners: list[Callable[[], None]] = []
        self.clock = Clock(reactor, NEWS_PERIOD, self._tick)
        self._prepare = prepare
        self._play = play
        self._on_failure = on_failure
        self._worker: threading.Thread | None = None
        self._outcomes = queue.SimpleQueue[tuple[MatchChoice, FightSettings | Exception]]()
        self._compiled = CompileCounter()
        self._prepared: FightSettings | None = None
        self._trouble = ""
        self._is_wanted = False  # Whether people are waiting for the chosen match to start.

    def open(self) -> None:
        """Begin to choose the next match, starting from the last choice."""
        self.is_open = True
        self.choose(self.choice)

    def choose(self, choice: MatchChoice) -> None:
        """Change the next match to one that the catalogue offers."""
        self.choice = choice
        self._prepared = None
        self._trouble = ""
        self._is_wanted = False

    def start(self) -> None:
        """Close the lobby and start the chosen match, as soon as it has been prepared."""
        self._is_wanted = True
        if self._prepared:
            self.is_open = False
            try:
                self._play(self._prepared)
            except Exception as failure:
                self._on_failure(failure)

    def _tick(self) -> None:
        if not self._outcomes.empty():
            self._take(*self._outcomes.get())
        if self.is_open and self._worker is None and not (self._prepared or self._trouble):
            self._worker = threading.Thread(target=self._work, args=(self.choice,), name="lobby", daemon=True)
            self._worker.start()
        if self.is_open and self._is_wanted:
            self.start()
        for listener in self.listeners:
            listener()

    def _work(self, choice: MatchChoice) -> None:
        try:
            with self._compiled.counting():
                self._outcomes.put((choice, self._prepare(choice)))
        except Exception as failure:
            self._outcomes.put((choice, failure))

    def _take(self, choice: MatchChoice, outcome: FightSettings | Exception) -> None:
        self._worker = None
        if isinstance(outcome, Exception) and not isinstance(outcome, NeatbotsError | MapError):
            self._trouble = "The game has failed."
            self._on_failure(outcome)
        elif choice != self.choice:
            return
        elif isinstance(outcome, Exception):
            log.error("%s", outcome)  # The message may hold a path, which is not for people on other machines.
            self._trouble = "This match cannot be played. The terminal that runs neatbots says why."
        else:
            self._prepared = outcome
            self._compiled = CompileCounter()

    def news(self) -> dict[str, object]:
        """Return what every page is told. `compiled` is the share of the compiling that is done, if any is needed."""
        count = self._compiled.count
        return {
            "isOpen": self.is_open,
            "choice": self.choice.model_dump(),
            "isPrepared": self._prepared is not None,
            "compiled": round(min(count / FIRST_COMPILE, NEARLY_DONE), 2) if count else None,
            "trouble": self._trouble,
        }
