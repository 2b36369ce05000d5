"""The keys of a blueprint, and their limits. The format is in docs/maps.md."""

import re
from itertools import chain
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from gamebots_client.documents.angles import are_radians
from gamebots_client.documents.problems import one_of
from gamebots_client.kernels.vectors import Vec
from gamebots_client.level.catalogue import PICKUP_NAMES
from gamebots_client.play.percepts import MAX_RESOURCES
from gamebots_sim.state.game import MAX_FEATURES

MAX_BOXES = 2000  # A blueprint may have this many each of rooms, blocks and ramps.
MOST_DEGREES = 720.0  # A yaw of over two turns is in the game's rotator units.


def _ascending(span: tuple[float, float]) -> tuple[float, float]:
    if span[0] >= span[1]:
        raise ValueError("give the lower coordinate first")
    return span


def _fit_for_ids(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]+", name):
        raise ValueError(
            f"it is part of every id on the wire, so it takes only A to Z, digits, - and _, not {name!r:.60}"
        )
    return name


def _in_degrees(yaw: float) -> float:
    if abs(yaw) > MOST_DEGREES:
        raise ValueError(f"a yaw is in degrees, and {yaw:g} looks like rotator units; that is {yaw * 360 / 65536:g}")
    return yaw


def _numbers(*names: str) -> BeforeValidator:
    def check(value: Any) -> Any:
        if isinstance(value, list) and len(value) != len(names):
            lack = f"the {names[len(value)]} is missing" if len(value) < len(names) else "there are too many numbers"
            raise ValueError(f"{lack} in {value!r:.60}; write [{', '.join(names)}]")
        return value

    return BeforeValidator(check)


Coordinate = Annotated[float, Field(ge=-9000, le=9000)]
Span = Annotated[tuple[Coordinate, Coordinate], _numbers("low", "high"), AfterValidator(_ascending)]
Spot = Annotated[tuple[Coordinate, Coordinate, Coordinate], _numbers("x", "y", "floor")]
Degrees = Annotated[float, AfterValidator(_in_degrees)]
FacingSpot = Annotated[tuple[Coordinate, Coordinate, Coordinate, Degrees], _numbers("x", "y", "floor", "yaw")]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)


class Box(_Part):
    x: Span
    y: Span
    z: Span

    @property
    def low(self) -> Vec:
        return self.x[0], self.y[0], self.z[0]

    @property
    def high(self) -> Vec:
        return self.x[1], self.y[1], self.z[1]


class Ramp(Box):
    rises: Literal["+x", "-x", "+y", "-y"]


class LiftShaft(Box):
    exits: list[Spot]


class Lava(Box):
    damage: int = Field(40, ge=-100, le=10000)


class JumpPad(_Part):
    at: Spot
    to: Spot


class Gather(_Part):
    """What makes a level one of Defend and Gather."""

    resources: list[Spot] = Field(min_length=1, max_length=MAX_RESOURCES)
    patrols: list[tuple[Spot, Spot]] = Field([], max_length=16)
    hunters: list[Spot] = Field([], max_length=8)

    @model_validator(mode="after")
    def _has_enemies(self) -> Self:
        if not self.patrols and not self.hunters:
            raise ValueError("it needs at least one of patrols and hunters")
        return self


class Blueprint(_Part):
    version: Literal[1]
    name: Annotated[str, AfterValidator(_fit_for_ids)]
    about: str = ""
    rooms: dict[str, Box] = Field(min_length=1, max_length=MAX_BOXES)
    blocks: dict[str, Box] = Field({}, max_length=MAX_BOXES)
    ramps: dict[str, Ramp] = Field({}, max_length=MAX_BOXES)
    lifts: dict[str, LiftShaft] = Field({}, max_length=MAX_FEATURES)
    lava: dict[str, Lava] = Field({}, max_length=MAX_FEATURES)
    pads: list[JumpPad] = Field([], max_length=MAX_FEATURES)
    teleporters: list[tuple[FacingSpot, FacingSpot]] = Field([], max_length=MAX_FEATURES // 2)
    nodes: list[Spot] = Field([], max_length=MAX_BOXES)  # These path nodes are placed before any that are found.
    jumps: bool = False  # With this, a link may need a jump where no way on foot is near.
    starts: list[FacingSpot] = Field(min_length=1, max_length=MAX_FEATURES)
    items: dict[Annotated[str, one_of("pickup", PICKUP_NAMES)], list[Spot]] = {}
    gather: Gather | None = None

    @model_validator(mode="before")
    @classmethod
    def _without_empty_headings(cls, data: Any) -> Any:
        """A heading whose entries are all commented out means none."""
        return {key: value for key, value in data.items() if value is not None} if isinstance(data, dict) else data

    @model_validator(mode="after")
    def _yaws_are_not_radians(self) -> Self:
        yaws = [spot[3] for spot in [*self.starts, *chain.from_iterable(self.teleporters)]]
        if are_radians(yaws):
            raise ValueError(f"the yaws of the starts, such as {max(yaws, key=abs):g}, look like radians; give degrees")
        return self
