"""The built-in bots `native1` to `native7`, as the simulator plays them."""

from gamebots_client.kernels.records import Array
from gamebots_client.level.navgraph import NavGraph
from gamebots_client.play.match import Description
from gamebots_client.play.percepts import Needs
from neatbots.players.flag_script import SilentFlagScript
from neatbots.players.footwork import CirclingHunter


class Native(CirclingHunter):
    """The game's own bots at a skill from 1 to 7, or a stand-in for them.

    `native1` to `native7` name the skill. On a real server they add the game's own bots. In the simulator and the mock
    server a stand-in plays, whose aim, sight, speed and turning follow the published rules for those bots at that
    skill.

    Their decision code is not modelled. The stand-in hunts as Hunter does, but it circles its enemy from skill 2 up,
    and dodges from skill 3 up. In capture the flag it plays as `ctf-script` does, but it sends no reports, and every
    fourth one defends.
    """

    def __init__(self, graph: NavGraph, size: int, description: Description) -> None:
        super().__init__(graph, size, description)
        self._flag_script = SilentFlagScript(graph, size, description) if graph.flag_bases else None

    def seat(self, row: int, description: Description, seed: int) -> Needs:
        """Put a bot in a row with its description's `skill`, and return the costly percepts that it needs."""
        needs = super().seat(row, description, seed)
        return self._flag_script.seat(row, description, seed) if self._flag_script else needs

    def act(self, percepts: Array, orders: Array, rows: Array) -> None:
        """Write an order for each of these rows."""
        if self._flag_script:
            self._flag_script.act(percepts, orders, rows)
        else:
            super().act(percepts, orders, rows)
