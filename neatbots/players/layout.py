"""A network's sensors and motors."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from evolution.optimiser import Genome
from evolution.rewiring import Names
from gamebots_client.level.navgraph import NavGraph
from gamebots_client.play.match import Description
from gamebots_client.play.parts import PartSpec, signal_names
from motors import Motor
from neatbots.players.network import NetworkPlayer
from sensors import Sensor


class Layout(NamedTuple):
    sensors: Sequence[PartSpec]
    motors: Sequence[PartSpec]

    def names(self) -> Names:
        return Names(signal_names([*map(Sensor.named, self.sensors)]), signal_names([*map(Motor.named, self.motors)]))

    def check(self) -> None:
        """Raises ValueError if the parts do not go together."""
        NetworkPlayer(NavGraph.empty(), 1, self._asdict())

    def outfit(self) -> dict[str, Any]:
        """The loadout, speed, health and skill that a bot with these motors takes to every match."""
        return {key: value for spec in self.motors for key, value in Motor.named(spec).outfit().items()}

    def spelled_out(self) -> "Layout":
        """State every option, so that a saved bot does not depend on the defaults of a later release."""
        return Layout(
            [Sensor.spell_out(spec) for spec in self.sensors], [Motor.spell_out(spec) for spec in self.motors]
        )

    def as_data(self) -> dict[str, Any]:
        """Returns the layout as files hold it, spelled out and with the names of its signals."""
        return self.spelled_out()._asdict() | self.names()._asdict()

    def describe(self, genome: Genome) -> Description:
        return {"type": "network", "sensors": self.sensors, "motors": self.motors, "genome": genome}
