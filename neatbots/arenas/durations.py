"""Works out how long matches will take on servers, and tells the user before any is played."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

from gamebots_client.level.catalogue import TIME_DILATION
from gamebots_client.net.address import ServerName, is_mock, server_text
from neatbots import progress
from neatbots.errors import NeatbotsError
from neatbots.plurals import count_of
from neatbots.runs.config.sections import SessionSettings

log = logging.getLogger(__name__)

MINUTE, HOUR, DAY = 60, 3600, 86_400
RESET_SECONDS = {"changemap": 10.0, "restart": 1.0}  # The real seconds that a server takes between two matches.
IN_SIMULATOR = "Leave out `servers=` to play in the simulator, which takes seconds or minutes"


class Workload(NamedTuple):
    """Some matches, and the real seconds for which they would keep the servers busy."""

    matches: int = 0
    seconds: float = 0.0

    @classmethod
    def of(cls, matches: int, game_seconds: float, servers: int, session: SessionSettings | None = None) -> "Workload":
        """Return the workload of matches of one length, which several servers can play side by side."""
        session = session or SessionSettings()
        each = game_seconds / (TIME_DILATION * session.game_speed) + RESET_SECONDS[session.reset]
        return cls(matches, -(-matches // servers) * each)

    def plus(self, other: "Workload", times: int = 1) -> "Workload":
        """Return the workload of these matches, followed by another's so many times."""
        return Workload(self.matches + times * other.matches, self.seconds + times * other.seconds)


def in_words(seconds: float) -> str:
    """Return a length of time in round figures, such as "about 5 minutes" or "about 3.2 days"."""
    if seconds < 1.5 * MINUTE:
        return "about a minute" if seconds > 0.75 * MINUTE else "under a minute"
    if seconds < 1.5 * HOUR:
        return f"about {seconds / MINUTE:.0f} minutes"
    amount, unit = (seconds / HOUR, "hours") if seconds < 1.5 * DAY else (seconds / DAY, "days")
    return f"about {amount:.2g} {unit}" if amount < 10 else f"about {amount:,.0f} {unit}"


def announce(servers: Sequence[ServerName], workload: Workload, quick_way: str = IN_SIMULATOR) -> None:
    """Say how long some matches will take on these servers. With no servers, or no matches, say nothing.

    If that is over a day, this also gives the sentence `quick_way`, and asks whether to go on where it can.

    Raises:
        BadInput: If a server's name is not one.
        NeatbotsError: If the user does not want to go on.
    """
    if not (servers and workload.matches):
        return
    from neatbots.arenas.server import check_name  # It brings Twisted, which play in the simulator does without.

    for server in servers:
        check_name(server)
    matches = count_of(workload.matches, "match")
    duration = in_words(workload.seconds)
    if all(is_mock(server_text(server)) for server in servers):
        log.info("Playing %s on a mock server, as fast as it can go. A real one would take %s.", matches, duration)
        return
    where = count_of(len(servers), "server") if len(servers) > 1 else "the server"
    if workload.seconds <= DAY:
        log.info("Playing %s on %s, in real time. That takes %s.", matches, where, duration)
        return
    log.warning("playing %s on %s takes %s, since a server runs in real time. %s.", matches, where, duration, quick_way)
    if not progress.ask("Go on all the same?"):
        raise NeatbotsError("nothing was started")
