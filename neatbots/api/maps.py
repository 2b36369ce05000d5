"""Lists and draws maps, and makes map files from a level's exported files or from a server."""

from contextlib import ExitStack
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from gamebots_client.kernels.vectors import Vec
from gamebots_client.level.catalogue import PICKUP_NAMES
from gamebots_client.level.navgraph import PointKind
from gamebots_client.net import reactor_thread
from gamebots_sim.level import Level
from gamebots_sim.maps import generator
from gamebots_sim.maps.loading import builtin_maps, find_map, gather_levels, is_built_in, load_level, read_blueprint
from gamebots_sim.maps.navmesh_export import navmesh_text
from gamebots_sim.maps.outline import Outline
from gamebots_sim.maps.playability import cut_off_warning, find_traps, unreachable_items
from gamebots_sim.maps.real_level import load_exported
from neatbots.api.arguments import PathLike, Plugins, checked, refuse_given
from neatbots.api.results import Rows, StampedResult
from neatbots.api.server_options import ServerLike, recording_traffic
from neatbots.arenas.mapping import files
from neatbots.arenas.mapping.scanner import read_outline, scan_to_file
from neatbots.arenas.server import reach
from neatbots.errors import BadInput
from neatbots.files.tables import Stamp
from neatbots.files.writing import write_keeping
from neatbots.progress import progress_meter
from neatbots.runs.stamps import stamp_call


@dataclass(frozen=True)
class ListedMap:
    """A built-in map."""

    name: str
    starts: int
    items: int
    about: str


class MapCatalogue(StampedResult):
    """The built-in maps. The last stands for all the generated ones."""

    maps: tuple[ListedMap, ...]

    def __repr__(self) -> str:
        return f"<MapCatalogue: {', '.join(one.name for one in self.maps)}>"

    @property
    def rows(self) -> Rows:
        """A row for each map."""
        return [asdict(one) for one in self.maps]

    def as_data(self) -> dict[str, Any]:
        """Return the result as plain data."""
        return {"maps": self.rows}


class MapSummary(StampedResult):
    """What a map has, and which parts of it bots cannot reach or leave."""

    map: str
    file: Path  # This was written: the map file, or the picture.
    triangles: int
    nav_points: int
    links: int
    starts: int
    items: int
    unreachable_nav_points: int  # These cannot be reached, or not left again.
    unreachable_items: tuple[tuple[str, Vec], ...] = field(repr=False)  # Each is a pickup's name and its place.
    warning: str | None = field(repr=False)  # This is given if some players would spawn out of the others' reach.
    traps: tuple[Vec, ...] = field(repr=False)  # There is no way out of these places of an imported level.
    origin: tuple[str, ...] = field(repr=False)  # This says how it was made, and then what had to be guessed.

    @property
    def rows(self) -> Rows:
        """One row, with the figures."""
        return [self.as_data()]

    def as_data(self) -> dict[str, Any]:
        """Return the result as plain data."""
        data = {name: value for name, value in vars(self).items() if name not in ("traps", "origin", "provenance")}
        return data | {"file": str(self.file)}


@dataclass(frozen=True)
class NavmeshFile:
    """A map's floors, as written for Pogamut."""

    map: str
    file: Path
    polygons: int


@checked
def list_maps(*, plugins: Plugins = ()) -> MapCatalogue:
    """List the built-in maps.

    Args:
        plugins: Python files to load first.

    Returns:
        Each map's name, size and description.
    """
    provenance = stamp_call("map list", locals())
    plans = {plan.name: plan for plan in map(read_blueprint, (builtin_maps() | gather_levels()).values())}
    plans[generator.NAME.format("N")] = generator.generate_blueprint(0)
    maps = [
        ListedMap(name, len(plan.starts), sum(map(len, plan.items.values())), plan.about)
        for name, plan in plans.items()
    ]
    return MapCatalogue(maps=tuple(maps), provenance=provenance)


@checked
def show_map(map: PathLike, *, out: PathLike | None = None, plugins: Plugins = ()) -> MapSummary:
    """Draw a map's floors, links, starts and items, and find what cannot be reached.

    Args:
        map: A built-in map, a map file, or a level's exported files. A file that was edited is read again.
        out: The picture, a .png, .svg or .pdf. The default is the map's name, in the working folder.
        plugins: Python files to load first.

    Returns:
        What the map has, with the picture as its `file`.

    Raises:
        BadInput: If `out` has another ending.
        MapError: If the map cannot be found or read.
    """
    provenance = stamp_call("map show", locals())
    from neatbots.reports.map_picture import draw

    level, file = _level_and_file(map, out, (".png", ".svg", ".pdf"))
    draw(level, file)
    return _summarise(level, file, provenance)


@checked
def import_map(
    source: PathLike,
    *,
    out: PathLike,
    server: ServerLike | None = None,
    record: PathLike | None = None,
    plugins: Plugins = (),
) -> MapSummary:
    """Make a map file from a level's exported files: exact from an .obj, approximate from a .navmesh.

    Args:
        source: A level's .obj or .navmesh, or their common stem.
        out: The map file to write. An earlier map file there is kept under another name.
        server: A server that is on this level, to give the nav points where there is no .nav.json.
        record: A file for the raw traffic with that server.
        plugins: Python files to load first.

    Returns:
        What the map has, and how it was made.

    Raises:
        BadInput: If `out` is some other file, or the server is on another level.
        MapError: If the files cannot be found or read.
    """
    provenance = stamp_call("map import", locals())
    files.check_target(Path(out))
    found = find_map(str(source))
    with recording_traffic(record, server=server):
        if is_built_in(found) or Path(found).is_file():
            refuse_given(f"gives nav points to exported files, and {source} has its own", server=server)
            level = load_level(found, fresh=True)
        else:
            outline = _outline_from(server, found) if server else None
            level = load_exported(Path(found), outline, prefer_navmesh=str(source).lower().endswith(".navmesh"))
    files.save_map(Path(out), level)
    return _summarise(level, Path(out), provenance)


def _outline_from(server: ServerLike, stem: str) -> Outline:
    with ExitStack() as cleanup:
        outline = reactor_thread.run(read_outline(reactor_thread.get_reactor(), reach(server, [stem], cleanup)))
    if outline.level.name.lower() != Path(stem).name.lower():
        raise BadInput(f"the server is on {outline.level.name}, not on {Path(stem).name}; change its map")
    return outline


@checked
def scan_map(
    server: ServerLike,
    *,
    out: PathLike,
    rate: Annotated[int, Field(ge=1)] = 500,
    record: PathLike | None = None,
    plugins: Plugins = (),
    progress: bool = True,
) -> MapSummary:
    """Rebuild the level that a server is on, by asking it for traces. After an interruption, the same call resumes.

    Args:
        server: An Address, "HOST[:PORT]", the game's folder to start a server in, or "mock".
        out: The map file to write. An earlier map file there is kept under another name.
        rate: The most traces to ask for in a second.
        record: A file for the raw traffic.
        plugins: Python files to load first.
        progress: Whether to show how many traces are done.

    Returns:
        What the map has, and how it was made.

    Raises:
        BadInput: If `out` is some other file.
        GameBotsError: If the server cannot be reached, does not answer traces, or changes its map.
    """
    provenance = stamp_call("map scan", locals())
    file = Path(out)
    files.check_target(file)
    with recording_traffic(record), ExitStack() as cleanup:
        address = reach(server, [None], cleanup)
        meter = cleanup.enter_context(progress_meter("trace", None, progress))
        level = scan_to_file(address, file, rate, meter)
    return _summarise(level, file, provenance)


@checked
def export_map(map: PathLike, *, out: PathLike | None = None, plugins: Plugins = ()) -> NavmeshFile:
    """Write a map's floors as a .navmesh, which Pogamut's navigation needs.

    Args:
        map: A built-in map, a map file, or a level's exported files.
        out: The file to write. The default is the map's name with .navmesh, in the working folder.
        plugins: Python files to load first.

    Returns:
        The file, and how many polygons it has.

    Raises:
        BadInput: If `out` has another ending.
        MapError: If the map cannot be found or read.
    """
    level, file = _level_and_file(map, out, (".navmesh",))
    text = navmesh_text(level)
    write_keeping(file, text.encode())
    return NavmeshFile(level.name, file, polygons=text.count("p"))


def _level_and_file(map: PathLike, out: PathLike | None, endings: tuple[str, ...]) -> tuple[Level, Path]:
    """Load a level, and name the file to make of it. By default that has the level's name and the first ending."""
    if out and Path(out).suffix.lower() not in endings:
        raise BadInput(f"`out=` must end in {', '.join(endings)}")
    level = load_level(str(map), fresh=True)
    return level, Path(out or level.name + endings[0])


def _summarise(level: Level, file: Path, provenance: Stamp) -> MapSummary:
    lost = [level.items[number] for number in unreachable_items(level)]
    return MapSummary(
        map=level.name,
        file=file,
        triangles=len(level.triangles),
        nav_points=len(level.points),
        links=len(level.links),
        starts=len(level.points_of(PointKind.START)),
        items=len(level.items),
        unreachable_nav_points=int((~level.graph.arrays.points["connected"]).sum()),
        unreachable_items=tuple((PICKUP_NAMES[item.pickup], item.location) for item in lost),
        warning=cut_off_warning(level),
        traps=tuple(find_traps(level)) if level.is_imported else (),
        origin=(level.method, *level.guesses),
        provenance=provenance,
    )
