"""A connection to a server's observer port, which reports what one remote bot or human does and sees."""

from gamebots_client.errors import Refused
from gamebots_client.net.connection import Connection
from gamebots_client.protocol import commands, messages

FAILURES = ("UNKNOWN", "ERROR")  # The first words of the plain-text lines by which the server refuses.


class ObserverConnection(Connection):
    """A connection to the observer port. Call `handshake` and then `follow`."""

    greeting = messages.HelloObserver
    port_field = "observer_port"

    async def follow(self, name: str, period: float = 0.25) -> None:
        """Follow the player called `name`. A batch about it then reaches the listeners every `period` seconds.

        Raises:
            Refused: If no remote bot or human has that name.
        """
        self.send(commands.Init(name=name), commands.Configure(update_time=period))
        # A player who is dead or spectating has batches too, though with no SLF.
        answers = (*FAILURES, "SLF", "BEG")
        reply = await self.expect(messages.Message, "a first report on the player", lambda line: line.word in answers)
        if reply.word in FAILURES:
            raise Refused(f"{self.label} has no remote bot or human called {name!r}")
