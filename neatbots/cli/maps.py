"""The commands under `map`."""

import time
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Context, Option

from neatbots.cli import options, reporting, terminal
from neatbots.errors import BadInput
from neatbots.plugins import load_plugins
from neatbots.progress import progress_meter

if TYPE_CHECKING:
    from gamebots_sim.level import Level

Out = Annotated[Path, Option(metavar="FILE", help="The map file to write.")]
PICTURE_ENDINGS = (".png", ".svg", ".pdf")
SHOWN_TRAPS = 3
SAVE_INTERVAL = 10.0  # A scan's progress is saved once in this many real seconds.

app = typer.Typer(no_args_is_help=True, help="The maps that bots play on.", rich_markup_mode=None)


@app.command("list")
def list_maps(
    context: Context,
    plugins: options.Plugins = None,
    as_json: reporting.Json = False,
    table_file: reporting.TableFile = None,
) -> None:
    """List the built-in maps."""
    load_plugins(plugins or [])
    from gamebots_sim.maps import generator
    from gamebots_sim.maps.loading import builtin_maps, gather_levels, read_blueprint

    plans = [read_blueprint(path) for path in (builtin_maps() | gather_levels()).values()]
    rows = [[plan.name, str(len(plan.starts)), str(sum(map(len, plan.items.values()))), plan.about] for plan in plans]
    plan = generator.generate_blueprint(0)
    rows.append(
        [generator.NAME.format("N"), str(len(plan.starts)), str(sum(map(len, plan.items.values()))), plan.about]
    )
    reporter = reporting.Reporter(context)
    reporter.table(["map", "starts", "items", ""], rows, numbers=False)
    maps = [
        {"name": name, "starts": int(starts), "items": int(items), "about": about}
        for name, starts, items, about in rows
    ]
    reporter.finish({"maps": maps})


def _describe(context: Context, level: "Level", file: Path) -> None:
    from gamebots_client.level.catalogue import PICKUP_NAMES
    from gamebots_client.level.navgraph import PointKind
    from gamebots_sim.maps.playability import cut_off_warning, find_traps, unreachable_items

    counts = (
        len(level.triangles),
        len(level.points),
        len(level.links),
        len(level.points_of(PointKind.START)),
        len(level.items),
    )
    terminal.say("{}: {:,} triangles, {} nav points, {} links, {} starts, {} items.".format(level.name, *counts))
    stranded = int((~level.graph.arrays.points["connected"]).sum())
    terminal.say(
        f"{stranded} nav points cannot be reached, or not left again." if stranded else "Everything can be reached."
    )
    if level.is_imported and (traps := find_traps(level)):
        places = "; ".join("{:.0f}, {:.0f}, {:.0f}".format(*place) for place in traps[:SHOWN_TRAPS])
        terminal.say(f"A body dies if it stays where there is no way out, as at {places}.")
    if warning := cut_off_warning(level):
        terminal.complain(f"warning: {warning}", "yellow")
    lost = [(PICKUP_NAMES[level.items[one].pickup], level.items[one].location) for one in unreachable_items(level)]
    for name, place in lost:
        terminal.say("  {} at {:.0f}, {:.0f}, {:.0f}".format(name, *place))
    figures = dict(zip(("triangles", "nav_points", "links", "starts", "items"), counts))
    faults = {"unreachable_nav_points": stranded, "unreachable_items": lost, "warning": warning}
    reporting.Reporter(context).finish({"map": level.name, "file": str(file), **figures, **faults})


def _save(context: Context, level: "Level", out: Path) -> None:
    from neatbots.arenas.mapping.files import save_map

    save_map(out, level)
    _describe(context, level, out)
    terminal.say(f"It is {'; '.join([level.method, *level.guesses])}.\n\nNext:")
    terminal.say(f"  {terminal.command_line('map', 'show', out)}\n  {terminal.command_line('train', '--map', out)}")


@app.command()
def show(
    context: Context,
    name: Annotated[str, Argument(metavar="MAP")],
    out: Annotated[Path | None, Option(metavar="FILE", help="A .png, .svg or .pdf.  [default: the map's name]")] = None,
    plugins: options.Plugins = None,
    as_json: reporting.Json = False,
) -> None:
    """Draw a map's floors, links, starts and items, and list what cannot be reached."""
    load_plugins(plugins or [])
    from gamebots_sim.maps.loading import load_level
    from neatbots.reports.map_picture import draw

    if out and out.suffix.lower() not in PICTURE_ENDINGS:
        raise BadInput(f"--out must end in {', '.join(PICTURE_ENDINGS)}")
    level = load_level(name)
    out = out or Path(f"{level.name}.png")
    draw(level, out)
    _describe(context, level, out)
    terminal.say(f"The picture is {out}.")


@app.command("import")
def import_map(
    context: Context,
    source: Annotated[str, Argument(metavar="SOURCE", help="A level's .obj or .navmesh, or their common stem.")],
    out: Out,
    server: Annotated[
        str | None, Option("--server", metavar="SERVER", help="On this level; it stands in for a .nav.json.")
    ] = None,
    record: options.Record = None,
    plugins: options.Plugins = None,
    as_json: reporting.Json = False,
) -> None:
    """Make a map file from a level's exported files: exact from an .obj, approximate from a .navmesh."""
    load_plugins(plugins or [])
    from gamebots_client.net import reactor_thread
    from gamebots_sim.maps.loading import find_map, is_built_in, load_level
    from gamebots_sim.maps.real_level import load_exported
    from neatbots.arenas.mapping.files import check_target
    from neatbots.arenas.mapping.scanner import read_outline
    from neatbots.arenas.server import reach

    check_target(out)
    options.start_recording(record, [server] if server else [])
    found, outline = find_map(source), None
    if is_built_in(found) or Path(found).is_file():
        options.refuse_given(context, f"gives nav points to exported files, and {source} has its own", "server")
        _save(context, load_level(found), out)
        return
    if server:
        with ExitStack() as cleanup:
            outline = reactor_thread.run(read_outline(reactor_thread.get_reactor(), reach(server, [found], cleanup)))
        if outline.level.name.lower() != Path(found).name.lower():
            raise BadInput(f"the server is on {outline.level.name}, not on {Path(found).name}; change its map")
    _save(context, load_exported(Path(found), outline, prefer_navmesh=source.lower().endswith(".navmesh")), out)


@app.command()
def export(
    name: Annotated[str, Argument(metavar="MAP")],
    out: Annotated[Path | None, Option(metavar="FILE", help="[default: the map's name, with .navmesh]")] = None,
    plugins: options.Plugins = None,
) -> None:
    """Write a map's floors as a .navmesh, which Pogamut's navigation needs."""
    load_plugins(plugins or [])
    from gamebots_sim.maps.loading import load_level
    from gamebots_sim.maps.navmesh_export import navmesh_text
    from neatbots.files.writing import write_keeping

    if out and out.suffix.lower() != ".navmesh":
        raise BadInput("--out must end in .navmesh")
    level = load_level(name)
    out, text = out or Path(f"{level.name}.navmesh"), navmesh_text(level)
    write_keeping(out, text.encode())
    terminal.say(f"Wrote {text.count('p'):,} polygons to {out}.")
    terminal.say(f"Pogamut looks for it as navmesh/{level.name}.navmesh, in the folder where the bot runs.")


@app.command()
def scan(
    context: Context,
    server: options.Server,
    out: Out,
    rate: Annotated[int, Option(min=1, metavar="N", help="Traces a second, at most.")] = 500,
    record: options.Record = None,
    plugins: options.Plugins = None,
    as_json: reporting.Json = False,
) -> None:
    """Rebuild the level that a server is on, by asking it for traces. The same command resumes."""
    load_plugins(plugins or [])
    from gamebots_client.net import reactor_thread
    from neatbots.arenas.mapping import files
    from neatbots.arenas.mapping.scanner import Scanner
    from neatbots.arenas.server import reach

    files.check_target(out)
    options.start_recording(record, [server])
    progress, saved_at = files.progress_file(out), time.monotonic()
    with ExitStack() as cleanup:
        scanner = Scanner(
            reactor_thread.get_reactor(), reach(server, [None], cleanup), files.read_replies(progress), rate
        )
        meter = cleanup.enter_context(progress_meter("trace", None))

        def keep_progress() -> None:
            if scanner.replies:
                files.save_replies(progress, scanner.level_name, dict(scanner.replies))

        def on_progress(done: int, known: int) -> None:
            nonlocal saved_at
            meter.update(done, f"{known - done} more are known to be needed")
            if time.monotonic() - saved_at > SAVE_INTERVAL:
                saved_at = time.monotonic()
                keep_progress()

        scanner.on_progress = on_progress
        cleanup.callback(keep_progress)
        level = reactor_thread.run(scanner.scan())
    _save(context, level, out)
    progress.unlink(missing_ok=True)
