"""The base class of the built-in scripted players."""

from typing import Any, ClassVar

from gamebots_client.level.navgraph import NavGraph
from gamebots_client.play.match import Description
from gamebots_client.play.parts import Workspace
from gamebots_client.play.percepts import Needs


class KernelPlayer(Workspace):
    """A player whose `act` calls a kernel. Each row has a record in `states`, of the subclass's `state_record`."""

    state_record: ClassVar[Any]
    needs = Needs()

    def __init__(self, graph: NavGraph, size: int, description: Description) -> None:
        super().__init__(graph, size)
        self.states = self.memory(self.state_record)

    def seat(self, row: int, description: Description, seed: int) -> Needs:
        """Clear and seed a row's state for a match, and return the costly percepts that the player needs."""
        self.reset(row, seed)
        return self.needs
