"""The layout of a network: the sensors that give its inputs, and the motors that take its outputs."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from evolution.optimiser import Genome
from evolution.rewiring import Names
from gamebots_client.documents.problems import first_problem, one_of
from gamebots_client.level.catalogue import MAX_HEALTH, PICKUP_NAMES
from gamebots_client.level.navgraph import NavGraph
from gamebots_client.play.match import Description
from gamebots_client.play.parts import Part, PartSpec, signal_names
from motors import Motor
from motors.bank import Button
from neatbots.players.network import NetworkPlayer
from sensors import Sensor


class _Outfit(BaseModel):
    """The limits on what a server lets a bot ask for, against which a motor's outfit is checked."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)
    name: str = ""
    skill: float = Field(7.0, ge=0, le=7)
    speed: float = Field(1.0, ge=0.1, le=2)
    loadout: tuple[Annotated[str, one_of("pickup", PICKUP_NAMES)], ...] = ()
    health: int = Field(1, ge=1, le=MAX_HEALTH)
    leads: bool = False


class Layout(NamedTuple):
    """The parts whose signals are a network's inputs and outputs.

    Attributes:
        sensors: The sensors in order, each as a name or as a mapping from a name to options.
        motors: The motors, in the same form.
    """

    sensors: Sequence[PartSpec]
    motors: Sequence[PartSpec]

    @classmethod
    def of(cls, player: Description) -> "Layout":
        """Return the layout of a network's description."""
        return cls(player["sensors"], player["motors"])

    def parts(self) -> list[Part]:
        """Return the sensors, and then the motors."""
        return [*map(Sensor.named, self.sensors), *map(Motor.named, self.motors)]

    def names(self) -> Names:
        """Return the names of the input and output signals, in order."""
        return Names(signal_names([*map(Sensor.named, self.sensors)]), signal_names([*map(Motor.named, self.motors)]))

    def buttons(self) -> dict[int, float]:
        """Return the threshold of each output that belongs to a `Button` motor, by the output's index."""
        owners = [motor for motor in map(Motor.named, self.motors) for _ in motor.signals()]
        return {place: motor.threshold for place, motor in enumerate(owners) if isinstance(motor, Button)}

    def check(self) -> None:
        """Raise ValueError if the parts do not go together."""
        NetworkPlayer(NavGraph.empty(), 1, self._asdict())
        for motor in map(Motor.named, self.motors):
            try:
                _Outfit.model_validate(motor.outfit())
            except ValidationError as error:
                raise ValueError(f"the outfit of {motor.label()} has {first_problem(error)}") from None

    def outfit(self) -> dict[str, Any]:
        """Return the loadout, speed, health and skill that a bot with these motors takes to every match."""
        return {key: value for spec in self.motors for key, value in Motor.named(spec).outfit().items()}

    def extended(self, more: "Layout") -> "Layout":
        """Return this layout with the parts of `more` added, skipping any that does not work with the rest.

        A part that the layout already has takes on the other's options instead, if that only adds signals.
        """
        layout = self
        for field, family in (("motors", Motor), ("sensors", Sensor)):  # Some sensors read motors.
            for spec in getattr(more, field):
                ways = _ways_to_add(family, list(getattr(layout, field)), spec)
                candidates = (layout._replace(**{field: parts}) for parts in ways)
                layout = next(filter(_works, candidates), layout)
        return layout

    def spelled_out(self) -> "Layout":
        """Return the layout with every option stated, so that a saved bot does not change if a default does."""
        return Layout([*map(Sensor.spell_out, self.sensors)], [*map(Motor.spell_out, self.motors)])

    def as_data(self) -> dict[str, Any]:
        """Return the layout as files hold it, spelled out and with the names of its signals."""
        return self.spelled_out()._asdict() | self.names()._asdict()

    def describe(self, genome: Genome) -> Description:
        """Return the description of the player that has this layout and this genome."""
        return {"type": "network", "sensors": self.sensors, "motors": self.motors, "genome": genome}


def _ways_to_add(family: type[Part], own: list[PartSpec], spec: PartSpec) -> Iterator[list[PartSpec]]:
    """Yield each list of parts that adds `spec`: first by widening one of `own`, and last by appending it."""
    for place, one in enumerate(own):
        wider = _widened(family, one, spec)
        if wider:
            yield [*own[:place], wider, *own[place + 1 :]]
    yield [*own, spec]


def _widened(family: type[Part], own: PartSpec, other: PartSpec) -> PartSpec | None:
    """Return `own` with the options of `other`, if they are the same part and that only adds signals, or else None."""
    part = family.named(own)
    if isinstance(other, str) or type(family.named(other)) is not type(part):
        return None
    ((name, options),) = other.items()
    wider = {name: part.model_dump(mode="json") | options}
    return wider if set(family.named(wider).signals()) > set(part.signals()) else None


def _works(layout: Layout) -> bool:
    try:
        layout.check()
    except ValueError:
        return False
    return True
