"""The one entry point of the benchmarks: `python -m benchmarks --help`."""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from benchmarks.harness.catalogue import Benchmark, all_benchmarks
from benchmarks.harness.checkout import ROOT, code_of, current_commit
from benchmarks.harness.manual import Manual
from benchmarks.harness.setup import Setup
from benchmarks.harness.stored import RESULTS, StoredResult
from benchmarks.harness.tables import Table
from benchmarks.speed.race import Side, race, race_cells
from neatbots.errors import BadInput

RACE_GENERATIONS = 10

app = typer.Typer(
    help="Measure neatbots, store each result as JSON, and make the manual's tables from those files.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.command("list")
def list_benchmarks() -> None:
    """List the benchmarks, with what each measures and needs."""
    for name, benchmark in all_benchmarks().items():
        print(f"{name} {benchmark.flags}".strip())
        print(f"    {benchmark.summary}")
        if benchmark.needs_idle_machine:
            print("    It reads the clock, so run it on an idle machine.")


@app.command()
def run(
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="The benchmarks to run, or `all`.")],
    tiny: Annotated[
        bool, typer.Option("--tiny", help="Only show that they work, in seconds. It needs no data, and stores nothing.")
    ] = False,
    levels: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="The folder of the game's exported levels.")
    ] = None,
    traces: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="The folder of traces of people's play.")
    ] = None,
    work: Annotated[
        Path | None,
        typer.Option(
            file_okay=False,
            help="Where runs are kept, so that none is trained twice. The default is runs/benchmarks/COMMIT.",
        ),
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, help="The processes to train and play in. Every core gets one unless given.")
    ] = None,
) -> None:
    """Run benchmarks, print their tables, and store their results in benchmarks/results/."""
    chosen = _choose(names)
    commit = current_commit()
    if tiny:
        with TemporaryDirectory() as folder:
            setup = Setup(Path(folder), tiny=True, workers=workers or 1)
            _run_each(chosen, setup, commit, Path(folder, "results"))
        return
    setup = Setup((work or ROOT / "runs" / "benchmarks" / commit).resolve(), False, workers, levels, traces)
    _check_data(chosen, setup)
    _run_each(chosen, setup, commit, RESULTS)
    print("The results are stored. `python -m benchmarks docs` puts them into the manual.")


@app.command()
def docs(
    check: Annotated[bool, typer.Option("--check", help="Change nothing, and fail if a page differs.")] = False,
) -> None:
    """Write the manual's tables from the stored results, and check the figures that its sentences quote."""
    manual = Manual(all_benchmarks())
    if not check:
        for page in manual.write_tables():
            print(f"Rewrote the tables of {page.relative_to(ROOT)}")
    if differences := manual.differences():
        sys.exit("\n".join(differences))


@app.command("race")
def race_commit(
    commit: Annotated[str, typer.Argument(metavar="COMMIT", help="The commit, branch or tag to race against.")],
    preset: Annotated[str, typer.Argument(metavar="PRESET", help="The preset that both sides train.")],
    settings: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[KEY=VALUE]...",
            help=f"Settings, as for `neatbots train --set`. Unless given, generations is {RACE_GENERATIONS}.",
        ),
    ] = None,
    rounds: Annotated[int, typer.Option(min=1, help="How many times to race.")] = 3,
) -> None:
    """Race this checkout's training against another commit's, on one core. It stores nothing, and needs Linux."""
    for setting in settings or ():
        if "=" not in setting:
            raise BadInput(f"the setting {setting!r} should be KEY=VALUE, such as generations=5")
    words = [preset, f"generations={RACE_GENERATIONS}", *(settings or ())]
    with code_of(commit) as code:
        figures = race(Side(words), Side(words, code), rounds)
    headings = ["This checkout, game seconds per CPU second", f"{commit}, the same", "Ratio (range)"]
    print(Table(headings, [race_cells(figures)], 0).markdown())


@app.command("fit-people")
def fit_people(
    traces: Annotated[
        Path, typer.Argument(exists=True, file_okay=False, help="The folder of traces of people's play.")
    ],
) -> None:
    """Fit the gait and the statistics of people that neatbots ships, and overwrite both files in this checkout."""
    from benchmarks.people import fitting  # It loads scikit-learn, which the other commands should not wait for.

    for file in fitting.fit_people(traces, ROOT):
        print(f"Wrote {file.relative_to(ROOT)}")


def _choose(names: list[str]) -> dict[str, Benchmark]:
    benchmarks = all_benchmarks()
    if names == ["all"]:
        return benchmarks
    if unknown := [name for name in names if name not in benchmarks]:
        raise BadInput(f"there is no benchmark {unknown[0]!r}; there are {', '.join(benchmarks)}")
    return {name: benchmarks[name] for name in names}


def _check_data(chosen: dict[str, Benchmark], setup: Setup) -> None:
    """Refuse at once what would fail for want of data, since that could be hours into the work."""
    for name, benchmark in chosen.items():
        for flag, folder in (("--levels", setup.levels), ("--traces", setup.traces)):
            if flag in benchmark.flags and folder is None:
                raise BadInput(f"the benchmark {name!r} needs {flag} FOLDER; `run --help` says what that holds")


def _run_each(chosen: dict[str, Benchmark], setup: Setup, commit: str, results: Path) -> None:
    setup.work.mkdir(parents=True, exist_ok=True)
    for name, benchmark in chosen.items():
        print(f"## {name}\n", flush=True)
        began = time.perf_counter()
        StoredResult.of(benchmark.measure(setup), commit).write(name, results)
        figures = StoredResult.read(name, results).figures
        for table in benchmark.tables(figures).values():
            print(table.markdown(), end="\n\n")
        for file_name, draw in benchmark.pictures.items():
            draw(figures, (setup.work if setup.tiny else ROOT / "docs" / "images") / file_name)
        print(f"It took {time.perf_counter() - began:.0f} s.\n", flush=True)


if __name__ == "__main__":
    try:
        app(prog_name="python -m benchmarks")
    except BadInput as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
