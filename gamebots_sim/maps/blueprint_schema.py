"""The models that validate a blueprint. docs/how-to/draw-a-level.md shows how to write one."""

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
from gamebots_sim.state.rules import GRAVITY

MAX_BOXES = 2000  # A blueprint may have this many each of rooms, blocks and ramps.
MOST_DEGREES = 720.0  # A yaw of over two turns is in the game's rotator units.


def _ascending(span: tuple[float, float]) -> tuple[float, float]:
    if span[0] >= span[1]:
        raise ValueError("give the lower coordinate first")
    return span


def _fit_for_ids(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]+", name):
        raise ValueError(
            "the name becomes part of every id that a server sends, "
            f"so it takes only A to Z, digits, - and _, not {name!r:.60}"
        )
    return name


def _in_degrees(yaw: float) -> float:
    if abs(yaw) > MOST_DEGREES:
        raise ValueError(
            f"a yaw is in degrees, but {yaw:g} looks like the game's rotator units; in degrees it is "
            f"{yaw * 360 / 65536:g}"
        )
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
    """A box whose sides lie along the axes."""

    x: Span
    """Its extent along x, as `[low, high]`."""
    y: Span
    """Its extent along y, as `[low, high]`."""
    z: Span
    """Its extent along z, as `[bottom, top]`."""

    @property
    def low(self) -> Vec:
        """The corner with the lowest coordinates."""
        return self.x[0], self.y[0], self.z[0]

    @property
    def high(self) -> Vec:
        """The corner with the highest coordinates."""
        return self.x[1], self.y[1], self.z[1]


class RoomBox(Box):
    """A box of open air."""

    kill_height: Coordinate | None = None
    """A player whose centre is in the room and below this height dies at once, as in a bottomless pit."""


class Ramp(Box):
    """A wedge that fills half of a box, sloping from the box's bottom to its top."""

    rises: Literal["+x", "-x", "+y", "-y"]
    """The direction in which the ramp goes up."""


class LiftShaft(Box):
    """A lift. Its box is the space that its platform sweeps."""

    exits: list[Spot]
    """A spot beside the lift at each end of its travel."""


class SlidingDoor(Box):
    """A door. Its box is the closed door, which slides away by its own size when a player comes near."""

    slides: Literal["+x", "-x", "+y", "-y", "+z", "-z"] = "+z"
    """The direction in which it opens. The default is upwards."""
    travel: float = Field(1.0, gt=0, le=60)
    """The seconds that it takes to open."""
    wait: float = Field(4.0, ge=0, le=3600)
    """The seconds for which it stays open."""
    reach: float = Field(100.0, ge=1, le=9000)
    """How near a player must come to open it."""


class GravityBox(Box):
    """A box with its own gravity."""

    gravity: float = Field(300.0, ge=-10000, le=10000)
    """The downward acceleration inside it, in UU per second squared."""


class Lava(Box):
    """A box that hurts every player inside it."""

    damage: int = Field(40, ge=-100, le=10000)
    """The damage that it does in a second."""


class JumpPad(_Part):
    """A pad that throws whoever steps on it to another spot."""

    at: Spot
    """The spot where the pad lies."""
    to: Spot
    """The spot where a player lands."""


class Gather(_Part):
    """The places that a level needs for the game Defend and Gather. Such a level also needs five starts.

    At least one of `patrols` and `hunters` must be given. The built-in levels are in `gamebots_sim/maps/gather/`.
    """

    resources: list[Spot] = Field(min_length=1, max_length=MAX_RESOURCES)
    """The spots where the collectors gather energy."""
    patrols: list[tuple[Spot, Spot]] = Field([], max_length=16)
    """For each patrolling enemy, the two spots between which it goes."""
    hunters: list[Spot] = Field([], max_length=8)
    """For each hunting enemy, the spot where it starts."""

    @model_validator(mode="after")
    def _has_enemies(self) -> Self:
        if not self.patrols and not self.hunters:
            raise ValueError("it needs at least one of patrols and hunters")
        return self


class FlagBases(_Part):
    """The spots of the two flags, in a level for capture the flag. Each start belongs to the team of the nearer one."""

    red: Spot
    """The spot where the red team's flag stands."""
    blue: Spot | None = None
    """The spot of the blue team's flag. Leave it out in a `symmetric` level, where it is opposite the red one."""


class Blueprint(_Part):
    """A level that is drawn by hand, as a YAML file of boxes and spots.

    The rooms are carved out of solid rock, and the blocks and ramps are then put back in. Path nodes and the links
    between them are found by trying them. Lengths are in UU, with z upwards. A spot is `[x, y, floor]`, where `floor`
    is the height of the floor there. A yaw is in degrees. The names of rooms, blocks and other boxes are yours to
    choose.
    """

    version: Literal[1]
    """The version of the format."""
    name: Annotated[str, AfterValidator(_fit_for_ids)]
    """The level's name. It becomes a part of every id, so it takes only A to Z, a to z, digits, `-` and `_`."""
    about: str = ""
    """A description of the level, for its readers."""
    rooms: dict[str, RoomBox] = Field(min_length=1, max_length=MAX_BOXES)
    """The boxes of open air, by name. Rooms that touch or overlap are joined."""
    blocks: dict[str, Box] = Field({}, max_length=MAX_BOXES)
    """The solid boxes inside the rooms, such as ledges and pillars, by name."""
    ramps: dict[str, Ramp] = Field({}, max_length=MAX_BOXES)
    """The ramps, by name."""
    lifts: dict[str, LiftShaft] = Field({}, max_length=MAX_FEATURES)
    """The lifts, by name."""
    lava: dict[str, Lava] = Field({}, max_length=MAX_FEATURES)
    """The boxes that hurt, by name."""
    water: dict[str, Box] = Field({}, max_length=MAX_FEATURES)
    """The boxes of water, by name. A player swims wherever its centre, 44 UU above its feet, is in one."""
    doors: dict[str, SlidingDoor] = Field({}, max_length=MAX_FEATURES)
    """The doors, by name."""
    gravity: float = Field(GRAVITY, ge=10, le=10000)
    """The downward acceleration in the level, in UU per second squared."""
    low_gravity: dict[str, GravityBox] = Field({}, max_length=MAX_FEATURES)
    """The boxes that have another gravity, by name."""
    pads: list[JumpPad] = Field([], max_length=MAX_FEATURES)
    """The jump pads."""
    teleporters: list[tuple[FacingSpot, FacingSpot]] = Field([], max_length=MAX_FEATURES // 2)
    """The teleporters, each as its two ends, which are `[x, y, floor, yaw]`. They work both ways."""
    nodes: list[Spot] = Field([], max_length=MAX_BOXES)
    """Spots for path nodes of your own, for where too few are found. They are placed before those."""
    jumps: bool = False
    """Whether a link may need a jump, where no route on foot is near."""
    starts: list[FacingSpot] = Field(min_length=1, max_length=MAX_FEATURES)
    """Where players spawn, each as `[x, y, floor, yaw]`."""
    items: dict[Annotated[str, one_of("pickup", PICKUP_NAMES)], list[Spot]] = {}
    """The spots of the items, under the name of each pickup, such as `flak_cannon`.

    For all the names, see docs/reference/api/gamebots_client.md#pickupname.
    """
    gather: Gather | None = None
    """The places for Defend and Gather. Leave it out for any other level."""
    flags: FlagBases | None = None
    """The flag bases for capture the flag. Leave it out for any other level."""
    symmetric: bool = False
    """Whether everything is built twice: as it is given, and turned by 180 degrees about x = 0, y = 0.

    Then only one team's half needs to be drawn. Whatever is its own copy, such as an item at the centre, is built once.
    """

    @model_validator(mode="before")
    @classmethod
    def _without_empty_headings(cls, data: Any) -> Any:
        """Drop the headings whose entries are all commented out, which YAML reads as null."""
        return {key: value for key, value in data.items() if value is not None} if isinstance(data, dict) else data

    @model_validator(mode="after")
    def _has_two_flags(self) -> Self:
        if self.flags and self.symmetric and self.flags.blue:
            raise ValueError("a symmetric level has its blue flag opposite the red one, so leave flags.blue out")
        if self.flags and not self.symmetric and not self.flags.blue:
            raise ValueError("flags.blue is missing; give its spot, or set symmetric to true")
        if self.symmetric and self.gather:
            raise ValueError("a level for Defend and Gather cannot be symmetric")
        return self

    @model_validator(mode="after")
    def _yaws_are_not_radians(self) -> Self:
        yaws = [spot[3] for spot in [*self.starts, *chain.from_iterable(self.teleporters)]]
        if are_radians(yaws):
            raise ValueError(f"the yaws of the starts, such as {max(yaws, key=abs):g}, look like radians; give degrees")
        return self
