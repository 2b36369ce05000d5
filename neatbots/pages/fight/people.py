"""The people who have opened a game's page: who they are, which of them hosts, and who is ready for the next match."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from gamebots_sim.host.host import HostedPlayer
from neatbots.pages.sockets import PageSocket

MOST_REMEMBERED = 1000  # People who are remembered. Beyond this, the earliest of those who have left is forgotten.
PATIENCE = 30.0  # After waiting this many real seconds, anybody who is ready may start without the others.


@dataclass(eq=False)
class Person:
    """Somebody who has opened the page. They are remembered after they leave, since they may come back."""

    token: str = field(default_factory=lambda: secrets.token_urlsafe(16))
    name: str = ""
    page: PageSocket | None = None
    member: HostedPlayer | None = None
    playing: bool = False  # Whether their page has captured the mouse.
    # What they had when they left this match, to restore if they return.
    score_and_deaths: tuple[int, int] | None = None
    ready_since: float | None = None  # When they agreed to the next match, by the reactor's clock.
    farewell: str = ""  # Why the server closed their last page, if it did.


class Attendance:
    """Everybody who has opened the page, in the order in which they first came.

    Args:
        now: Returns the present time in real seconds.
    """

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._by_token: dict[str, Person] = {}
        self._by_page: dict[PageSocket, Person] = {}

    def __iter__(self) -> Iterator[Person]:
        return iter(self._by_token.values())

    @property
    def present(self) -> dict[PageSocket, Person]:
        """The people whose pages are open, by page. It is a copy, so pages may close while it is being read."""
        return dict(self._by_page)

    def with_token(self, token: str) -> Person | None:
        """Return the person to whom this token was given, or None."""
        return self._by_token.get(token)

    def recognise(self, token: str, earlier_tokens: Sequence[str]) -> Person:
        """Return the person that a page stands for, who may be new.

        A reloaded tab has its own `token`. A new tab has only the `earlier_tokens` of its browser, and becomes the
        first of those people who has no page. So a tab that is closed and opened again is the same person, and a second
        tab beside the first is another.
        """
        earlier = [self._by_token[one] for one in earlier_tokens if one in self._by_token]
        absent = next((person for person in earlier if person.page is None), None)
        return self.with_token(token) or absent or Person()

    def arrive(self, person: Person, page: PageSocket) -> None:
        """Note that a person has opened this page."""
        person.page = page
        person.farewell = ""
        self._by_page[page] = person
        self._by_token[person.token] = person
        if len(self._by_token) > MOST_REMEMBERED:
            del self._by_token[next(other.token for other in self if other.page is None)]

    def leave(self, page: PageSocket) -> Person | None:
        """Note that a page has closed, and return its person, if it had one."""
        person = self._by_page.pop(page, None)
        if person:
            person.page = None
            person.playing = False
            person.ready_since = None
            person.farewell = page.farewell
        return person

    @property
    def host(self) -> Person | None:
        """The person who chooses the matches, which is the one who came first among those who are present."""
        return next((person for person in self if person.page), None)

    def set_ready(self, person: Person) -> None:
        """Note that a person has agreed to the next match."""
        if person.ready_since is None:
            person.ready_since = self._now()

    def ask_again(self) -> None:
        """Forget who has agreed, because the next match has begun or has been changed."""
        for person in self._by_page.values():
            person.ready_since = None

    @property
    def unready(self) -> list[Person]:
        """The people who are present, and have not agreed to the next match."""
        return [person for person in self._by_page.values() if person.ready_since is None]

    @property
    def all_agree(self) -> bool:
        """Whether somebody is present, and everybody who is has agreed to the next match."""
        return bool(self._by_page) and not self.unready

    def may_start_alone(self, person: Person) -> bool:
        """Return whether a person may start the next match without those who have not agreed."""
        if person.ready_since is None:
            return False
        return person is self.host or self._now() >= person.ready_since + PATIENCE
