"""What the built-in scripted players have in common."""

from typing import Any, ClassVar

from gamebots_client.level.navgraph import NavGraph
from gamebots_client.play.match import Description
from gamebots_client.play.parts import Workspace
from gamebots_client.play.percepts import Needs


class KernelPlayer(Workspace):
    """A player whose `act` is a kernel. Each row has a record in `states`, which is cleared when it takes its seat."""

    state_record: ClassVar[Any]
    needs = Needs()

    def __init__(self, graph: NavGraph, size: int, description: Description) -> None:
        super().__init__(graph, size)
        self.states = self.memory(self.state_record)

    def seat(self, row: int, description: Description, seed: int) -> Needs:
        self.reset(row, seed)
        return self.needs
