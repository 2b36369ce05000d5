"""The commands under `map`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Context, Option

import neatbots
from neatbots.cli import options, reporting, terminal
from neatbots.cli.doctor import MEASURED_FILE
from neatbots.cli.flags import given
from neatbots.cli.options import between
from neatbots.plurals import count_of

MapName = Annotated[str, Argument(metavar="MAP", help=f"The map: {options.MAP_FORMS}")]
OUT_HELP = "The map file to write. An existing map file is kept under a numbered name."
Out = Annotated[Path, Option(metavar="FILE", help=OUT_HELP)]
SHOWN_TRAPS = 3
PLACE = "{:.0f}, {:.0f}, {:.0f}"

app = typer.Typer(no_args_is_help=True, help="List, draw, import, export and scan maps.", rich_markup_mode=None)


@app.command("list")
def list_maps(
    context: Context,
    plugins: options.Plugins = None,
    as_json: reporting.Json = False,
    table_file: reporting.TableFile = None,
) -> None:
    """List the built-in maps."""
    listed = neatbots.list_maps(**given(context))
    output = reporting.Output(context, listed)
    rows = [[one.name, str(one.starts), str(one.items), one.about] for one in listed.maps]
    output.table(["map", "starts", "items", ""], rows, numbers=False)
    output.finish()


def _print_summary(context: Context, summary: "neatbots.MapSummary") -> None:
    counts = {
        "triangle": summary.triangles,
        "nav point": summary.nav_points,
        "link": summary.links,
        "start": summary.starts,
        "item": summary.items,
    }
    terminal.say(f"{summary.map}: {', '.join(count_of(count, noun) for noun, count in counts.items())}.")
    if summary.unreachable_nav_points:
        cut_off = count_of(summary.unreachable_nav_points, "nav point")
        terminal.say(f"{cut_off} cannot be reached, or cannot be left again.")
    else:
        terminal.say("Everything can be reached.")
    if summary.traps:
        places = "; ".join(PLACE.format(*place) for place in summary.traps[:SHOWN_TRAPS])
        terminal.say(f"A player dies if it stays in a place with no way out, such as {places}.")
    if summary.warning:
        terminal.complain(f"warning: {summary.warning}", "yellow")
    for name, place in summary.unreachable_items:
        terminal.say(f"  {name} at {PLACE.format(*place)}")
    reporting.Output(context, summary).finish()


def _print_new_map(context: Context, summary: "neatbots.MapSummary") -> None:
    _print_summary(context, summary)
    measured = [MEASURED_FILE] if MEASURED_FILE.is_file() else []  # `doctor` has measured a server here.
    method, *guesses = summary.origin
    terminal.say(f"It is {method}{', and:' if guesses else '.'}")
    for guess in guesses:
        terminal.say(f"  - {guess}")
    terminal.say(f"The map file is {summary.file}.\n\nNext:")
    terminal.say(f"  {terminal.command_line('map', 'show', summary.file)}")
    terminal.say(f"  {terminal.command_line('train', *measured, '--map', summary.file)}")


@app.command()
def show(
    context: Context,
    map: MapName,
    out: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="The picture to write, ending in .png, .svg or .pdf.  [default: the map's name, with .png]",
        ),
    ] = None,
    game: options.Game = None,
    plugins: options.Plugins = None,
    as_json: reporting.Json = False,
) -> None:
    """Draw a map, and list what bots cannot reach.

    The picture shows the floors from above, with the links between nav points, the starts and the items.
    """
    summary = neatbots.show_map(**given(context))
    _print_summary(context, summary)
    terminal.say(f"The picture is {summary.file}.")


@app.command("import")
def import_map(
    context: Context,
    source: Annotated[
        str,
        Argument(
            metavar="SOURCE",
            help="The level's .ut2 file, or its name if the game's folder is known. Or its exported .obj or .navmesh "
            "file, or the common stem of those.",
        ),
    ],
    out: Annotated[
        Path | None, Option(metavar="FILE", help=f"{OUT_HELP}  [default: the level's name, with .map]")
    ] = None,
    game: options.Game = None,
    allow_missing: Annotated[
        bool,
        Option(
            "--allow-missing", help="Import a .ut2 file although some meshes are missing, with holes in their place."
        ),
    ] = False,
    server: Annotated[
        str | None,
        Option(
            "--server",
            metavar="SERVER",
            help="For exported files, read the nav points and items from this server, which must be running the level, "
            "in place of a .nav.json file.",
        ),
    ] = None,
    record: options.Record = None,
    plugins: options.Plugins = None,
    as_json: reporting.Json = False,
) -> None:
    """Make a map file from one of the game's levels.

    The best source is the level's own .ut2 file, which needs the game's folder for its meshes. The files that Pogamut
    exports will do too: an .obj gives the exact geometry, and a .navmesh gives an approximation. The nav points and
    items then come from the level's .nav.json, or from --server.
    """
    _print_new_map(context, neatbots.import_map(**given(context)))


@app.command()
def export(
    context: Context,
    map: MapName,
    out: Annotated[
        Path | None,
        Option(metavar="FILE", help="The file to write, ending in .navmesh.  [default: the map's name, with .navmesh]"),
    ] = None,
    plugins: options.Plugins = None,
) -> None:
    """Write a map's floors as a .navmesh for Pogamut.

    Pogamut's bots need this file in order to navigate the map.
    """
    written = neatbots.export_map(**given(context))
    terminal.say(f"Wrote {count_of(written.polygons, 'polygon')} to {written.file}.")
    terminal.say(f"Pogamut looks for it as navmesh/{written.map}.navmesh, in the folder where the bot runs.")


@app.command()
def scan(
    context: Context,
    server: options.Server,
    out: Out,
    rate: Annotated[
        int, between(1, None, "N", "The greatest number of traces to request from the server in a second.")
    ] = 500,
    record: options.Record = None,
    plugins: options.Plugins = None,
    as_json: reporting.Json = False,
) -> None:
    """Make a map file of the level that a server is running.

    The command probes the level's geometry with line traces, so it needs no exported files. Repeat it to resume after
    an interruption.
    """
    _print_new_map(context, neatbots.scan_map(**given(context)))
