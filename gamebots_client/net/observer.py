"""An observer's connection, which reports what one remote bot or human does and sees."""

from gamebots_client.errors import Refused
from gamebots_client.net.connection import Connection
from gamebots_client.protocol import commands, messages

FAILURES = ("UNKNOWN", "ERROR")  # These are the first words of the server's bare text.


class ObserverConnection(Connection):
    greeting = messages.HelloObserver
    port_field = "observer_port"

    async def follow(self, name: str, period: float = 0.25) -> None:
        """Follow a player, after the handshake. Batches about the player then come to the listeners."""
        self.send(commands.Init(name=name), commands.Configure(update_time=period))
        # A player who is dead or spectating has batches too, though with no SLF.
        answers = (*FAILURES, "SLF", "BEG")
        reply = await self.expect(messages.Message, "word of the player", lambda line: line.word in answers)
        if reply.word in FAILURES:
            raise Refused(f"{self.label} has no remote bot or human called {name!r}")
