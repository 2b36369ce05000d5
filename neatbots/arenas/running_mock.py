"""Runs a mock server in this process, on the reactor's thread."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from twisted.internet.task import deferLater

from gamebots_client.kernels.records import Array
from gamebots_client.level.navgraph import NavGraph
from gamebots_client.net import reactor_thread
from gamebots_client.play.match import Seat
from gamebots_sim.mock_server.server import MockServer
from gamebots_sim.mock_server.settings import MockSettings
from gamebots_sim.mock_server.warm_up import compile_mock_kernels
from neatbots.players.composite import CompositePlayer

CLOSING_SECONDS = 0.001  # Twisted closes sockets in its next iteration, so waiting for any later timer is enough.


class _GuardedPlayer(CompositePlayer):
    """Plays the mock server's own bots, and collects their errors in `failures`.

    An error that escaped would stop the server's clock. After the first one, the bots stop thinking.
    """

    def __init__(self, failures: list[BaseException], graph: NavGraph, size: int) -> None:
        super().__init__(graph, size)
        self._failures = failures

    def act(self, percepts: Array, orders: Array, rows: Array) -> None:
        if self._failures:
            return
        try:
            super().act(percepts, orders, rows)
        except BaseException as failure:
            self._failures.append(failure)


@contextmanager
def running_mock(settings: MockSettings, residents: Sequence[Seat] = ()) -> Iterator[MockServer]:
    """Run a mock server in this process for the duration of a `with` block, and give the block the server.

    `residents` are the bots that the server plays itself. If one of them raises an error, that error is raised again
    when the block ends.
    """
    failures: list[BaseException] = []
    server = MockServer(reactor_thread.get_reactor(), settings, partial(_GuardedPlayer, failures), residents)
    compile_mock_kernels(settings.maps[0], CompositePlayer)
    try:
        reactor_thread.call(server.start)
        yield server
    finally:
        reactor_thread.run(_stop(server))
        if failures:
            raise failures[0]


async def _stop(server: MockServer) -> None:
    server.stop()
    await deferLater(server.reactor, CLOSING_SECONDS)
