"""The models that validate the content of a map file, which a replay holds too."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, NonNegativeInt, model_validator

from gamebots_client.documents.problems import one_of
from gamebots_client.level.catalogue import PICKUP_NAMES
from gamebots_client.level.navgraph import MAX_ITEMS, MAX_NAV_POINTS, NO_POINT, PointKind
from gamebots_client.play.percepts import MAX_RESOURCES
from gamebots_sim.maps.exports import Coordinate, Place
from gamebots_sim.state import rules
from gamebots_sim.state.game import MAX_FEATURES

MAX_SPLITS = 200_000
MAX_SHAPE_TRIANGLES = 2000
LEAST_GRAVITY, MOST_GRAVITY = 10.0, 100_000.0
LEAST_DAMAGE, MOST_DAMAGE = -100, 10_000
LONGEST_WAIT = 3600.0

Kind = Annotated[str, AfterValidator(str.lower), one_of("kind of point", [kind.name.lower() for kind in PointKind])]
Pickup = Annotated[str, one_of("pickup", PICKUP_NAMES)]
Seconds = Annotated[float, Field(ge=0, le=LONGEST_WAIT)]
Length = Annotated[float, Field(ge=0, le=1e6)]
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]*$")]
Number = NonNegativeInt
OptionalPoint = Annotated[int, Field(ge=NO_POINT)]
Corners = tuple[Number, Number, Number]
Box = tuple[Place, Place]
Team = Annotated[int, Field(ge=0, le=255)]


class _MapPart(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _from_list(cls, data: Any) -> Any:
        """Accept the values in the order of the keys, as version 1 has them."""
        if isinstance(data, list | tuple) and len(data) <= len(cls.model_fields):
            return dict(zip(cls.model_fields, data))
        return data


class SavedLift(_MapPart):
    """A lift."""

    point: OptionalPoint
    """The nav point at its centre, or -1."""
    low: Place
    """The lowest corner of the box that the platform would sweep if it had no `drift`."""
    high: Place
    """The highest corner of that box."""
    travel: Annotated[Seconds, Field(gt=0)]
    """The seconds that it takes to get to the other end."""
    wait: Seconds
    """The seconds for which it stays there."""
    delay: Seconds = 0.0
    """The seconds from a player's stepping on it until it moves."""
    eased: bool = True
    """Whether it gathers speed and slows down."""
    descends: bool = False
    """Whether it rests at the top."""
    drift: tuple[Coordinate, Coordinate] = (0.0, 0.0)
    """How far it moves along x and y."""
    depth: Length = 1000.0
    """The depth of the solid column under the platform's lowest position."""
    name: Name = ""
    """Its name in a server's messages."""


class SavedDoor(_MapPart):
    """A door. Each of its boxes is `[low corner, high corner]`."""

    at_rest: Box
    """The closed door."""
    moved: Box
    """The open door."""
    trigger: Box
    """What a body must touch to open it."""
    travel: Annotated[Seconds, Field(gt=0)]
    """The seconds that it takes to open."""
    wait: Seconds
    """The seconds for which it stays open."""
    delay: Seconds = 0.0
    """The seconds from the touch until it moves."""
    eased: bool = True
    """Whether it gathers speed and slows down."""
    point: OptionalPoint = NO_POINT
    """The nav point in the doorway, or -1."""
    name: Name = ""
    """Its name in a server's messages."""


class SavedPad(_MapPart):
    """A jump pad."""

    point: Number
    """The nav point on the pad."""
    target: Number
    """The nav point where a player lands."""
    velocity: Place | None = None
    """The velocity that it gives. With null, one is worked out that reaches the target."""
    radius: Length = rules.PAD_RADIUS
    """The radius of the cylinder that a player must touch."""
    half_height: Length = rules.PAD_HALF_HEIGHT
    """Half of that cylinder's height."""


class SavedTeleporter(_MapPart):
    """One direction of a teleporter."""

    point: Number
    """The nav point at the entrance."""
    exit: Number
    """The nav point where a player comes out."""
    radius: Length = rules.TELEPORTER_RADIUS
    """The radius of the cylinder that a player must touch."""
    half_height: Length = rules.TELEPORTER_HALF_HEIGHT
    """Half of that cylinder's height."""


class SavedVolume(_MapPart):
    """A region with its own physics, such as lava or water."""

    low: Place
    """The lowest corner of the box round it."""
    high: Place
    """The highest corner of that box."""
    damage: int = Field(ge=LEAST_DAMAGE, le=MOST_DAMAGE)
    """The damage that it does in a second."""
    water: bool = False
    """Whether players swim in it."""
    gravity: Annotated[float, Field(ge=-MOST_GRAVITY, le=MOST_GRAVITY)] | None = None
    """The downward acceleration inside it. With null, it is the level's."""
    shape: tuple[tuple[Place, Place, Place], ...] = Field((), max_length=MAX_SHAPE_TRIANGLES)
    """The triangles that enclose it, each as three places. With none, it fills its box."""
    name: Name = ""
    """Its name in a server's messages."""


class SavedZone(_MapPart):
    """A part of the level with its own kill height."""

    kill_height: float = rules.KILL_Z
    """A player in the zone dies below this height."""
    soft: bool = False
    """Whether a player in the air may fall 2,000 UU further."""
    bounds: Box | None = None
    """A box round the zone, for drawing it."""
    name: Name = "LevelInfo0"
    """Its name in a server's messages."""


class MapContent(BaseModel):
    """A whole level, as `neatbots map import` and `neatbots map scan` write it. A map file is always gzipped.

    A place is `[x, y, z]` in UU, with z upwards. Kinds of point and pickups are given by name. Vertices and nav points
    are referred to by their index in `vertices` and `points`, counted from 0.
    """

    model_config = ConfigDict(allow_inf_nan=False)

    name: str = Field(pattern=r"^[A-Za-z0-9_-]+$")
    """The level's name, which is also a part of every id that a server sends."""
    method: str
    """How the level was made, in words, such as "imported exactly, from its triangles"."""
    guesses: list[str]
    """A phrase for each thing that was guessed or left out."""
    vertices: list[Place]
    """The places of the triangles' corners."""
    triangles: list[Corners] = Field(min_length=1)
    """The floors, walls and ceilings that stop a body, each as the indices of three vertices."""
    sight_triangles: list[Corners] | None = None
    """Those that stop sight and shots, apart from the terrain. With null, they are the same as `triangles`."""
    terrain: list[Corners] = []
    """More triangles beside `sight_triangles`, which stop only the lines that come from above."""
    points: list[tuple[str, Kind, Place]] = Field(min_length=1, max_length=MAX_NAV_POINTS)
    """The nav points, each as `[id, kind, place]`.

    The kind is `path`, `start`, `item`, `lift_centre`, `lift_exit`, `jump_pad`, `teleporter` or `jump_spot`.
    """
    yaws: list[tuple[Number, Annotated[float, Field(ge=-1000, le=1000)]]]
    """The direction that each start and teleporter faces, as `[point, yaw in radians]`."""
    start_teams: list[tuple[Number, Team]] = []
    """The team of each start that is not red's, as `[point, team]`. Red is 0, and blue is 1."""
    flag_bases: list[tuple[Team, Number]] = []
    """Each team's flag base, as `[team, point]`."""
    links: list[tuple[Number, Number, bool]]
    """The one-way links between nav points, each as `[from, to, needs a jump]`."""
    items: list[tuple[str, Pickup, Place, Number]] = Field(max_length=MAX_ITEMS)
    """The items, each as `[id, pickup, place, point]`."""
    lifts: list[SavedLift] = Field(max_length=MAX_FEATURES)
    """The lifts."""
    doors: list[SavedDoor] = Field([], max_length=MAX_FEATURES)
    """The doors."""
    pads: list[SavedPad]
    """The jump pads."""
    teleporters: list[SavedTeleporter]
    """The teleporters."""
    volumes: list[SavedVolume]
    """The regions with their own physics. Where two overlap, the later one holds."""
    gravity: float = Field(rules.GRAVITY, ge=LEAST_GRAVITY, le=MOST_GRAVITY)
    """The downward acceleration outside the volumes, in UU per second squared."""
    zones: list[SavedZone] = Field(default_factory=lambda: [SavedZone()], min_length=1, max_length=MAX_FEATURES)
    """The zones. By default there is one, with a kill height of -10,000."""
    splits: list[tuple[Place, float, int, int]] = Field([], max_length=MAX_SPLITS)
    """The tree of planes that says which zone a place is in, each as `[normal, distance, back, front]`.

    Each side leads to a later split by its index, or to a zone: -1 is the first, -2 the second, and so on.
    """
    resources: list[Place] = Field([], max_length=MAX_RESOURCES)
    """The places of the energy resources. Only a level of Defend and Gather has them."""
    patrols: list[tuple[Place, Place]] = Field([], max_length=16)
    """The two ends of each patroller's route. Only a level of Defend and Gather has them."""
    hunter_starts: list[Place] = Field([], max_length=8)
    """The places where the hunters start. Only a level of Defend and Gather has them."""

    @model_validator(mode="after")
    def _references_hold(self) -> Self:
        points = [end for link in self.links for end in link[:2]]
        points += [item[3] for item in self.items] + [point for _, point in self.flag_bases]
        points += [lift.point for lift in self.lifts] + [door.point for door in self.doors]
        points += [end for pad in self.pads for end in (pad.point, pad.target)]
        points += [end for teleporter in self.teleporters for end in (teleporter.point, teleporter.exit)]
        last_vertex = max(map(max, [*self.triangles, *(self.sight_triangles or []), *self.terrain]))
        if max(points, default=0) >= len(self.points) or last_vertex >= len(self.vertices):
            raise ValueError("it refers to a nav point or a vertex that it does not have")
        for number, (_, _, *sides) in enumerate(self.splits):
            if not all(-len(self.zones) <= side < 0 or number < side < len(self.splits) for side in sides):
                raise ValueError("each side of a split must lead to a zone or to a later split")
        return self
