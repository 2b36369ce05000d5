"""The parts of a level that act on players: lifts, doors, jump pads, teleporters, volumes and zones."""

from typing import NamedTuple

from gamebots_client.kernels.vectors import Vec
from gamebots_client.level.navgraph import NO_POINT
from gamebots_sim.state import rules

Box = tuple[Vec, Vec]  # The lowest and the highest corner of a box whose sides lie along the axes.
Triangle = tuple[Vec, Vec, Vec]


class Lift(NamedTuple):
    """A platform that moves when a player steps on it, waits at the other end, and comes back.

    Attributes:
        point: The index in `Level.points` of the nav point at the lift's centre, or -1 if it has none.
        low: The lowest corner of the box that the platform would sweep if it had no `drift`, in UU.
        high: The highest corner of that box.
        travel: The game seconds that the platform takes to get to the other end, and again to come back.
        wait: The game seconds for which it stays there.
        delay: The game seconds from a player's stepping on it until it moves.
        eased: Whether it gathers speed and slows down. Otherwise its speed is constant.
        descends: Whether it rests at the top, and goes down.
        drift: How far it moves along x and y on its way, in UU.
        depth: The UU of solid column under the platform's lowest position.
        name: Its name in a server's messages. If this is empty, the mock server makes one up.
    """

    point: int
    low: Vec
    high: Vec
    travel: float = 1.0
    wait: float = 4.0
    delay: float = 0.0
    eased: bool = True
    descends: bool = False
    drift: tuple[float, float] = (0.0, 0.0)
    depth: float = 1000.0
    name: str = ""

    @property
    def at_rest(self) -> Box:
        """The solid column, whose top is the platform, while nobody uses the lift."""
        return self._column(0.0, 0.0, self.high[2] if self.descends else self.low[2])

    @property
    def moved(self) -> Box:
        """The column at the other end of the lift's travel."""
        return self._column(*self.drift, self.low[2] if self.descends else self.high[2])

    def _column(self, x: float, y: float, top: float) -> Box:
        return (self.low[0] + x, self.low[1] + y, self.low[2] - self.depth), (self.high[0] + x, self.high[1] + y, top)


class Door(NamedTuple):
    """A solid box that moves out of the way when a player comes to it, and closes again.

    Attributes:
        at_rest: The lowest and the highest corner of the closed door, in UU.
        moved: Those of the open door.
        trigger: Those of the box that a body must touch to open the door, or to keep it from closing.
        travel: The game seconds that it takes to open, and again to close.
        wait: The game seconds for which it stays open.
        delay: The game seconds from the touch until it moves.
        eased: Whether it gathers speed and slows down. Otherwise its speed is constant.
        point: The index in `Level.points` of the nav point in the doorway, or -1 if it has none.
        name: Its name in a server's messages. If this is empty, the mock server makes one up.
    """

    at_rest: Box
    moved: Box
    trigger: Box
    travel: float = 1.0
    wait: float = 4.0
    delay: float = 0.0
    eased: bool = True
    point: int = NO_POINT
    name: str = ""


class Pad(NamedTuple):
    """A jump pad, which throws a player who touches it to another place.

    Attributes:
        point: The index in `Level.points` of the nav point on the pad.
        target: The index of the nav point where the player lands.
        velocity: The velocity that it gives, in UU per game second. With None, `Level.pad_velocity` works one out.
        radius: The radius of the cylinder that a player must touch, in UU.
        half_height: Half of that cylinder's height.
    """

    point: int
    target: int
    velocity: Vec | None = None
    radius: float = rules.PAD_RADIUS
    half_height: float = rules.PAD_HALF_HEIGHT


class Teleporter(NamedTuple):
    """One direction of a teleporter. A pair that works both ways is two of these.

    If several have the same entrance, one of their exits is chosen at random.

    Attributes:
        point: The index in `Level.points` of the nav point at the entrance.
        exit: The index of the nav point where the player comes out.
        radius: The radius of the cylinder that a player must touch, in UU.
        half_height: Half of that cylinder's height.
    """

    point: int
    exit: int
    radius: float = rules.TELEPORTER_RADIUS
    half_height: float = rules.TELEPORTER_HALF_HEIGHT


class Volume(NamedTuple):
    """A region with its own physics, such as lava or water. It acts on a player whose centre is inside it.

    Attributes:
        low: The lowest corner of the box round it, in UU.
        high: The highest corner of that box.
        damage: The damage in each game second. A negative number heals.
        water: Whether players swim in it.
        gravity: The downward acceleration inside it, in UU per game second squared. None means the level's.
        shape: The triangles that enclose it. If there are none, it fills its box.
        name: Its name in a server's messages. If this is empty, the mock server makes one up.
    """

    low: Vec
    high: Vec
    damage: int = 40
    water: bool = False
    gravity: float | None = None
    shape: tuple[Triangle, ...] = ()
    name: str = ""


class Zone(NamedTuple):
    """A part of a level that has its own kill height, which is how the game makes a pit deadly.

    Attributes:
        kill_height: A player in the zone dies if its centre is below this height, in UU.
        soft: Whether a player in the air may fall 2,000 UU further before it dies.
        bounds: The lowest and the highest corner of a box round the zone, for drawing it, or None.
        name: Its name in a server's messages.
    """

    kill_height: float = rules.KILL_Z
    soft: bool = False
    bounds: Box | None = None
    name: str = "LevelInfo0"

    @property
    def deadly_box(self) -> Box | None:
        """The part of `bounds` that is below the kill height, or None if there is none."""
        if self.bounds is None or self.kill_height <= self.bounds[0][2]:
            return None
        low, (x, y, z) = self.bounds
        return low, (x, y, min(z, self.kill_height))


class Split(NamedTuple):
    """One plane of the tree that says which zone a place is in.

    A place is in front of the plane if its dot product with `normal` is at least `distance`. Each side leads to a later
    split, by its index in `Level.splits`, or to a zone: -1 stands for the first of `Level.zones`, -2 for the second,
    and so on.

    Attributes:
        normal: The plane's normal.
        distance: The plane's distance from the origin along that normal, in UU.
        back: Where the side behind the plane leads.
        front: Where the side in front of it leads.
    """

    normal: Vec
    distance: float
    back: int
    front: int
