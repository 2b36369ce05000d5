"""The command `front`."""

from pathlib import Path
from typing import Annotated

from typer import Context, Option

import neatbots
from neatbots.cli import options, reporting, terminal
from neatbots.cli.flags import given
from neatbots.cli.options import between
from neatbots.errors import BadInput


def front(
    context: Context,
    run: options.Run,
    matches: Annotated[int, between(1, 1000, "N", "How many new matches each genome plays.")] = 10,
    seconds: Annotated[
        float | None, between(1, 1e6, "S", "The length of each match, in game seconds.  [default: as in training]")
    ] = None,
    map: options.Map = None,
    pick: Annotated[
        int | None, Option(metavar="GENOME", help="Save the genome with this id as a bot file, and play no matches.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="The bot file that --pick writes.  [default: RUN/genome-GENOME.json]")
    ] = None,
    workers: options.Workers = None,
    servers: options.Servers = None,
    cluster: options.Cluster = None,
    as_json: reporting.Json = False,
    record: options.Record = None,
    plugins: options.Plugins = None,
    table_file: reporting.TableFile = None,
) -> None:
    """Show a run's trade-offs between fitness terms.

    The Pareto front is the set of genomes that no other genome beats on every fitness term at once. The parents of the
    first and the last generation play new matches, and the command shows how far the front has moved and which genomes
    are on it.
    """
    if pick is not None and table_file:
        raise BadInput("--table is for testing the front, and --pick plays nothing")
    result = neatbots.front(**given(context))
    output = reporting.Output(context, result)
    if isinstance(result, neatbots.PickedGenome):
        terminal.say(f"Wrote {result.file}.")
        output.finish()
        return
    output.finish(stamped=False)
    rows = [
        [str(one.generation), str(len(one.genomes)), *[f"{value:.3f}" for value in one.indicators]]
        for one in (result.first, result.last)
    ]
    output.table(["generation", "on the front", "hypervolume", "additive epsilon", "multiplicative epsilon"], rows)
    terminal.say(
        "\nThe two fronts are normalised together. A higher hypervolume is better, and so is a lower epsilon. The "
        "last front:\n"
    )
    columns = list(dict.fromkeys([*result.objectives, "frags", "deaths"]))
    rows = [[str(row["id"]), *[f"{row[name]:.2f}" for name in columns]] for row in result.rows]
    output.table(["genome", *columns], rows)
    terminal.say(f"\nTo save one as a bot:\n  {terminal.command_line('front', run, '--pick', result.rows[0]['id'])}")
