"""The command `front`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from neatbots.cli import options, reporting, terminal
from neatbots.errors import BadInput
from neatbots.plugins import load_plugins


def front(
    context: Context,
    run: Annotated[Path, Argument(metavar="RUN")],
    matches: Annotated[int, Option(min=1, max=1000, metavar="N", help="That each genome plays.")] = 10,
    seconds: Annotated[
        float | None, Option(min=1, max=1e6, callback=options.a_number, metavar="S", help="[default: as in training]")
    ] = None,
    map_name: options.Map = None,
    pick: Annotated[int | None, Option(metavar="GENOME", help="Save this one as a bot file, and play nothing.")] = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="For --pick.  [default: RUN/genome-GENOME.json]")] = None,
    workers: options.Workers = None,
    servers: options.Servers = None,
    cluster: options.Cluster = None,
    as_json: reporting.Json = False,
    record: options.Record = None,
    plugins: options.Plugins = None,
    table_file: reporting.TableFile = None,
) -> None:
    """Show a run's Pareto front, and how far it has moved. Its first and last parents are tested again."""
    load_plugins(plugins or [])
    if pick is not None:
        of_matches = ("matches", "seconds", "map_name", "servers", "cluster", "record", "table_file")
        options.refuse_given(context, "is for testing the front, and --pick plays nothing", *of_matches)
    options.start_recording(record, servers)
    from neatbots.arenas.arena import open_arena
    from neatbots.evaluation import fronts
    from neatbots.runs.bot_lookup import whole_run
    from neatbots.runs.home_map import map_as_trained

    folder = whole_run(run, "front")
    config = fronts.last_conditions(folder, map_name, matches, seconds)
    if pick is not None:
        out = out or run / f"genome-{pick}.json"
        _pick(run, pick, out)
        reporting.Reporter(context, [config.seed]).finish({"bot": str(out)})
        return
    if out:
        raise BadInput("--out is for the genome that --pick names")
    if config.map and not map_name and not servers:
        config = config.model_copy(update={"map": map_as_trained(run, config.map)})
    with closing(open_arena(servers or [], [config.map], workers, cluster=cluster)) as arena:
        terminal.note(
            f"Each of the first and last parents plays {matches} new matches of {config.session.seconds:g} s on "
            f"{Path(arena.find_map(config.map)).name}."
        )
        first, last = fronts.retest(folder, config, arena)
    reporter = reporting.Reporter(context, [config.seed], configuration=config.model_dump(mode="json"))
    # Programs go through this object as two generations, so each has the stamp, and the object gains no key.
    reporter.print_json(
        {
            name: {"generation": one.generation, **one.indicators._asdict()}
            | {
                "front": [{"id": genome["id"], **genome["scores"]} for genome in one.genomes],
                "provenance": reporter.made_by,
            }
            for name, one in (("first", first), ("last", last))
        }
    )
    reporter.table(
        ["generation", "on the front", "hypervolume", "additive epsilon", "multiplicative epsilon"],
        [[str(one.generation), str(len(one.genomes)), *[f"{x:.3f}" for x in one.indicators]] for one in (first, last)],
    )
    terminal.say("\nBoth are normalised together. More hypervolume is better, and less epsilon. The last front:\n")
    columns = list(dict.fromkeys([*config.fitness, "frags", "deaths"]))
    reporter.table(
        ["genome", *columns],
        [[str(one["id"]), *[f"{one['scores'][name]:.2f}" for name in columns]] for one in last.genomes],
    )
    terminal.say(f"\nTo save one as a bot:\n  {terminal.command_line('front', run, '--pick', last.genomes[0]['id'])}")


def _pick(run: Path, wanted: int, out: Path) -> None:
    from neatbots.players.bot_files import Bot, save_bot
    from neatbots.runs.run_folder import RunFolder

    folder = RunFolder(run)
    saved = folder.read_generation(folder.generation_numbers()[-1])
    genome = next((genome for genome in saved.ranked() if genome["id"] == wanted), None)
    if genome is None:
        raise BadInput(f"generation {saved.generation} has no genome {wanted}; without --pick, the front is listed")
    options.refuse_to_overwrite(out)
    save_bot(out, Bot(out.stem, saved.layout.describe(genome), {"run": folder.name, "generation": saved.generation}))
    terminal.say(f"Wrote {out}.")
