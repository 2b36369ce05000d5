"""Lists and draws maps, and makes map files from a level's own or exported files, or from a server."""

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
from gamebots_sim.maps.game_folder import games_for, is_level_file, using_game
from gamebots_sim.maps.level_files.importing import read_level_file
from gamebots_sim.maps.loading import (
    GENERATORS,
    find_map,
    is_built_in,
    load_level,
    read_blueprint,
    shipped_levels,
)
from gamebots_sim.maps.navmesh_export import navmesh_text
from gamebots_sim.maps.outline import Outline
from gamebots_sim.maps.playability import cut_off_warning, find_traps, unreachable_items
from gamebots_sim.maps.real_level import load_exported
from gamebots_sim.maps.symmetry import both_halves
from neatbots.api.arguments import PathLike, Plugins, checked, refuse_given
from neatbots.api.results import Rows, StampedResult
from neatbots.api.server_options import ServerLike, recording_traffic
from neatbots.arenas.mapping import files
from neatbots.arenas.mapping.scanner import USUAL_RATE, read_outline, scan_to_file
from neatbots.arenas.server import reach
from neatbots.errors import BadInput
from neatbots.files.tables import Stamp
from neatbots.files.writing import write_keeping
from neatbots.progress import progress_meter
from neatbots.runs.stamps import stamp_call


@dataclass(frozen=True)
class ListedMap:
    """One built-in map in the result of `list_maps`.

    Attributes:
        name: The name by which the map is chosen.
        starts: The number of places where players spawn.
        items: The number of pickups.
        about: A short description.
    """

    name: str
    starts: int
    items: int
    about: str


class MapCatalogue(StampedResult):
    """The result of `list_maps`: the built-in maps.

    Attributes:
        maps: Each map's `name`, numbers of `starts` and `items`, and description (`about`). The last entry stands for
            all the generated maps.
        provenance: The version, settings and seeds that produced the result.
    """

    maps: tuple[ListedMap, ...]

    def __repr__(self) -> str:
        return f"<MapCatalogue: {', '.join(one.name for one in self.maps)}>"

    @property
    def rows(self) -> Rows:
        """A row for each map."""
        return [asdict(one) for one in self.maps]

    def as_data(self) -> dict[str, Any]:
        """Return the maps as plain data, as `neatbots map list` prints them in JSON."""
        return {"maps": self.rows}


class MapSummary(StampedResult):
    """The result of `show_map`, `import_map` and `scan_map`: what a map contains, and what bots cannot reach.

    Attributes:
        map: The map's name.
        file: The file that was written: the picture for `show_map`, and otherwise the map file.
        triangles: The number of triangles in the map's geometry.
        nav_points: The number of nav points, which are the waypoints that bots plan routes over.
        links: The number of links between nav points.
        starts: The number of places where players spawn.
        items: The number of pickups.
        unreachable_nav_points: The number of nav points that cannot be reached, or cannot be left again.
        unreachable_items: The name and the coordinates of each pickup that cannot be reached.
        warning: A warning if some players would spawn where the others cannot reach them. Otherwise None.
        traps: The coordinates of the places on an exported or scanned level that have no way out.
        origin: A description of how the map was made, followed by one of each thing that had to be guessed or left out.
        provenance: The version, settings and seeds that produced the result.
    """

    map: str
    file: Path
    triangles: int
    nav_points: int
    links: int
    starts: int
    items: int
    unreachable_nav_points: int
    unreachable_items: tuple[tuple[str, Vec], ...] = field(repr=False)
    warning: str | None = field(repr=False)
    traps: tuple[Vec, ...] = field(repr=False)
    origin: tuple[str, ...] = field(repr=False)

    @property
    def rows(self) -> Rows:
        """A table of one row, with the map's figures."""
        return [self.as_data()]

    def as_data(self) -> dict[str, Any]:
        """Return the map's figures as plain data, as the `neatbots map` commands print them in JSON."""
        data = {name: value for name, value in vars(self).items() if name not in ("traps", "origin", "provenance")}
        return data | {"file": str(self.file)}


@dataclass(frozen=True)
class NavmeshFile:
    """The result of `export_map`: a map's floors, written as a navmesh for Pogamut.

    Attributes:
        map: The map's name.
        file: The `.navmesh` file that was written.
        polygons: The number of polygons in the navmesh.
    """

    map: str
    file: Path
    polygons: int


@checked
def list_maps(*, plugins: Plugins = ()) -> MapCatalogue:
    """List the maps that are built into the simulator.

    Args:
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.

    Returns:
        Each map's name, description, and numbers of starts and items.
    """
    provenance = stamp_call("map list", locals())
    plans = {plan.name: both_halves(plan) for plan in map(read_blueprint, shipped_levels().values())}
    for maker in GENERATORS:
        plans[maker.NAME.format("N")] = both_halves(maker.generate_blueprint(0))
    maps = [
        ListedMap(name, len(plan.starts), sum(map(len, plan.items.values())), plan.about)
        for name, plan in plans.items()
    ]
    return MapCatalogue(maps=tuple(maps), provenance=provenance)


@checked
def show_map(
    map: PathLike, *, out: PathLike | None = None, game: PathLike | None = None, plugins: Plugins = ()
) -> MapSummary:
    """Draw a map from above with its floors, links, starts and items, and find what bots cannot reach.

    Args:
        map: The map to draw: a built-in map's name, a map file, a blueprint, or the common stem of a level's exported
            files. A file is always read again, so edits to it show.
        out: The picture to write, ending in `.png`, `.svg` or `.pdf`. None means the map's name with `.png`, in the
            working folder.
        game: The folder where the game is installed, so that `map` may be the name of one of its levels. None means the
            one in the environment variable UT2004_FOLDER, if that is set.
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.

    Returns:
        A summary of the map, whose `file` is the picture.

    Raises:
        BadInput: If `out` has any other ending.
        MapError: If the map cannot be found or read.
    """
    with using_game(game):
        provenance = stamp_call("map show", locals())
        level, file = _level_and_file(map, out, (".png", ".svg", ".pdf"))
    from neatbots.reports.map_picture import draw

    draw(level, file)
    return _summarise(level, file, provenance)


@checked
def import_map(
    source: PathLike,
    *,
    out: PathLike | None = None,
    game: PathLike | None = None,
    allow_missing: bool = False,
    server: ServerLike | None = None,
    record: PathLike | None = None,
    plugins: Plugins = (),
) -> MapSummary:
    """Make a map file for the simulator from one of the game's levels.

    The best source is the level's own `.ut2` file, which has its walls, paths, items, lifts, doors, water and lava.
    Most of its meshes are in other files of the game, which are looked for beside its `Maps` folder and in `game`.

    The files that Pogamut exports will do too. An `.obj` file, with its `.scale` and `.centre`, gives the exact
    geometry. A `.navmesh` has only floors, and gives an approximation. The nav points and items then come from the
    level's `.nav.json`, or from `server`.

    Args:
        source: The level's `.ut2` file, or its name if the game's folder is known. Or its exported `.obj` or `.navmesh`
            file, or the common stem of those.
        out: The map file to write. An existing map file is kept under a numbered name. None means the level's name with
            `.map`, in the working folder.
        game: The folder where the game is installed. None means the one in the environment variable UT2004_FOLDER, if
            that is set.
        allow_missing: Whether to import a `.ut2` file although some of its meshes cannot be found. The level then has
            holes where they would be.
        server: For exported files, a server that is running this level, from which to read the nav points and items: an
            `Address`, "HOST[:PORT]", or the game's folder. None reads them from the `.nav.json`.
        record: A file in which to save the raw traffic with the server, without its password. None saves nothing.
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.

    Returns:
        A summary of the map, which includes how it was made and what was guessed or left out.

    Raises:
        BadInput: If `out` exists and is not a map file, or the server is on another level.
        MapError: If the level's files cannot be found or read, or a package that it needs is missing.
        GameBotsError: If a server cannot be reached, or refuses the connection.
    """
    if out:
        files.check_target(Path(out))
    with using_game(game), recording_traffic(record, server=server):
        provenance = stamp_call("map import", locals())
        found = find_map(str(source))
        if not is_level_file(Path(found)):
            refuse_given(f"is for the game's own .ut2 files, and {source} is none", allow_missing=allow_missing)
        if is_built_in(found) or Path(found).is_file():
            refuse_given(f"gives nav points to exported files, and {source} has its own", server=server)
            if allow_missing:
                level = read_level_file(Path(found), games_for(Path(found)), allow_missing=True)
            else:
                level = load_level(found, fresh=True)
        else:
            outline = _outline_from(server, found) if server else None
            level = load_exported(Path(found), outline, prefer_navmesh=str(source).lower().endswith(".navmesh"))
    file = Path(out or f"{level.name}.map")
    if not out:
        files.check_target(file)
    files.save_map(file, level)
    return _summarise(level, file, provenance)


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
    rate: Annotated[int, Field(ge=1)] = USUAL_RATE,
    record: PathLike | None = None,
    plugins: Plugins = (),
    progress: bool = True,
) -> MapSummary:
    """Make a map file of the level that a server is running, by probing its geometry with line traces.

    This needs no exported files. After an interruption, the same call resumes where it stopped.

    Args:
        server: The server to scan: an `Address`, "HOST[:PORT]", the game's folder (a server is started there), or
            "mock" for a mock server.
        out: The map file to write. An existing map file is kept under a numbered name.
        rate: The greatest number of traces to request from the server in a second.
        record: A file in which to save the raw traffic with the server, without its password. None saves nothing.
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.
        progress: Whether to show progress while the call runs.

    Returns:
        A summary of the map, which includes how it was made and what was guessed.

    Raises:
        BadInput: If `out` exists and is not a map file.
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
    """Write a map's floors as a `.navmesh` file, which Pogamut's bots need in order to navigate it.

    Args:
        map: The map to export: a built-in map's name, a map file, a blueprint, or the common stem of a level's exported
            files.
        out: The file to write, ending in `.navmesh`. None means the map's name with that ending, in the working folder.
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.

    Returns:
        The map's name as `map`, the `file` that was written, and its number of `polygons`.

    Raises:
        BadInput: If `out` has any other ending.
        MapError: If the map cannot be found or read.
    """
    level, file = _level_and_file(map, out, (".navmesh",))
    text = navmesh_text(level)
    write_keeping(file, text.encode())
    return NavmeshFile(level.name, file, polygons=text.count("p"))


def _level_and_file(map: PathLike, out: PathLike | None, endings: tuple[str, ...]) -> tuple[Level, Path]:
    """Load a level, and choose its output file. The default file has the level's name and the first ending."""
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
        traps=tuple(find_traps(level)) if level.lacks_hazards else (),
        origin=(level.method, *level.guesses),
        provenance=provenance,
    )
