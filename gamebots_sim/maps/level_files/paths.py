"""Reads a level's nav points and links, and the jump pads, teleporters, starts and flag bases among those points."""

import math

from gamebots_client.level.navgraph import MAX_NAV_POINTS, NavLink, PointKind
from gamebots_client.play.modes import BLUE, RED
from gamebots_client.world.level_info import REACH_JUMP, suits_a_bot
from gamebots_sim.errors import MapError
from gamebots_sim.level import Level, Pad, Teleporter
from gamebots_sim.maps.level_files.actors import Contents, LevelActor
from gamebots_sim.maps.level_files.packages import NOTHING
from gamebots_sim.maps.level_files.properties import Properties, read_object
from gamebots_sim.state.game import MAX_FEATURES

MAX_LINKS = 60_000
MAX_UPSTREAM_PATHS = 64  # The links into one jump spot whose needed jumps are read.
KINDS = {
    "PlayerStart": PointKind.START,
    "InventorySpot": PointKind.ITEM,
    "LiftCenter": PointKind.LIFT_CENTRE,
    "LiftExit": PointKind.LIFT_EXIT,
    "JumpPad": PointKind.JUMP_PAD,
    "Teleporter": PointKind.TELEPORTER,
    "JumpSpot": PointKind.JUMP_SPOT,
}
FLAG_BASES = {"xRedFlagBase": RED, "xBlueFlagBase": BLUE}


class Paths:
    """A level's nav points, which the constructor adds to `level`, and the links that the file gives them.

    Attributes:
        numbers: The index in the level's `points` of each actor that is a nav point, by the actor's reference.
        listed: The number of links that the file lists.
        links: Those links that a remote bot might take, going by what the file says of them.
    """

    def __init__(self, contents: Contents, level: Level) -> None:
        self._contents, self._level = contents, level
        specs = self._read_specs()
        ends = {spec.reference("End") for _, spec in specs.values()}
        self._actors = [
            actor
            for actor in contents.actors.values()
            if actor.is_a("NavigationPoint") or actor.properties.has("PathList") or actor.reference in ends
        ]
        if len(self._actors) > MAX_NAV_POINTS:
            raise MapError(
                f"{level.name} has {len(self._actors)} nav points; the simulator allows at most {MAX_NAV_POINTS}"
            )
        self.numbers = {actor.reference: self._add_point(actor) for actor in self._actors}
        self.listed = len(specs)
        self.links = self._usable_links(specs)
        self._add_pads()
        self._add_teleporters()

    def _read_specs(self) -> dict[int, tuple[LevelActor, Properties]]:
        """Return each link, which the game calls a reach spec, with the actor that it leaves, by its reference."""
        owners = {
            reference: actor
            for actor in self._contents.actors.values()
            for reference in actor.properties.references("PathList")
            if reference != NOTHING
        }
        if len(owners) > MAX_LINKS:
            raise MapError(f"{self._level.name} has {len(owners):,} links, and the limit is {MAX_LINKS:,}")
        package = self._contents.library.level
        return {reference: (actor, read_object(package, reference)[0]) for reference, actor in owners.items()}

    def _add_point(self, actor: LevelActor) -> int:
        level, properties = self._level, actor.properties
        kind = next((kind for name, kind in KINDS.items() if actor.is_a(name)), PointKind.PATH)
        if kind == PointKind.START and not properties.flag("bEnabled"):
            kind = PointKind.PATH
        point = level.add_point(actor.name, kind, actor.location)
        if kind in (PointKind.START, PointKind.TELEPORTER):
            level.yaws[point] = math.remainder(properties.rotator("Rotation")[1], math.tau)
        if kind == PointKind.START and 0 < properties.number("TeamNumber") < 256:
            level.start_teams[point] = int(properties.number("TeamNumber"))
        level.flag_bases |= {team: point for name, team in FLAG_BASES.items() if actor.is_a(name)}
        return point

    def _usable_links(self, specs: dict[int, tuple[LevelActor, Properties]]) -> list[NavLink]:
        needed_jumps = {
            upstream: actor.properties.vector("NeededJump", position)[2]
            for actor in self._contents.all_of("JumpDest")
            for position in range(MAX_UPSTREAM_PATHS)
            if (upstream := actor.properties.reference("UpstreamPaths", position)) != NOTHING
        }
        links = {}
        for reference, (owner, spec) in specs.items():
            start, end = self.numbers[owner.reference], self.numbers.get(spec.reference("End"))
            flags, needed = int(spec.number("reachFlags")), needed_jumps.get(reference, 0.0)
            if end is not None and end != start and suits_a_bot(flags, *spec.collision_size(), needed):
                links[start, end] = NavLink(start, end, bool(flags & REACH_JUMP) or needed > 0)
        return list(links.values())

    def _add_pads(self) -> None:
        for actor in self._contents.all_of("JumpPad"):
            point, properties = self.numbers[actor.reference], actor.properties
            target = self.numbers.get(properties.reference("JumpTarget"), point)
            self._level.pads.append(Pad(point, target, properties.vector("JumpVelocity"), *properties.collision_size()))

    def _add_teleporters(self) -> None:
        teleporters = self._contents.all_of("Teleporter")
        if len(teleporters) > 2 * MAX_FEATURES:
            raise MapError(f"{self._level.name} has {len(teleporters)} teleporters; the limit is {2 * MAX_FEATURES}")
        for entrance in teleporters:
            address = entrance.properties.text("URL").lower()
            for way_out in teleporters if address and entrance.properties.flag("bEnabled") else []:
                if way_out is not entrance and way_out.properties.name("Tag") == address:
                    ends = self.numbers[entrance.reference], self.numbers[way_out.reference]
                    self._level.teleporters.append(Teleporter(*ends, *entrance.properties.collision_size()))
