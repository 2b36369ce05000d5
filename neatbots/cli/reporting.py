"""How a command gives its results: as tables on the terminal, as those tables in files, or as one JSON object."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import CallbackParam, Context, Option

from neatbots.cli import terminal
from neatbots.files.path_names import output_place, without_paths
from neatbots.terminal_text import harmless_data

if TYPE_CHECKING:
    from neatbots.api.results import StampedResult

JSON_STREAM = "neatbots.json_stream"
# The keys of a result whose values are paths that the command has written.
OUTPUTS = ("champion", "figures", "file", "files", "folder", "page", "replay", "run")


@contextmanager
def _only_json() -> Iterator[None]:
    """Keep standard output for the JSON: silence the tables, and send other prints to standard error."""
    terminal.results.quiet = True
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        terminal.results.quiet = False


def _keep_output_for_json(context: Context, wanted: bool) -> bool:
    if wanted:
        context.meta[JSON_STREAM] = sys.stdout
        context.with_resource(_only_json())
    return wanted


def _check_file(option: CallbackParam, file: Path | None) -> Path | None:
    if file:
        from neatbots.files.tables import TABLE_ENDINGS, check_target  # It loads pydantic, which the help does without.

        check_target(file, option.opts[0], TABLE_ENDINGS if option.name == "table_file" else (".csv",))
    return file


Json = Annotated[
    bool,
    Option(
        "--json",
        callback=_keep_output_for_json,
        help="Print the result as one JSON object, with nothing else on standard output.",
    ),
]
TableFile = Annotated[
    Path | None,
    Option(
        "--table",
        metavar="FILE",
        callback=_check_file,
        help="Save the result's table in this file too, as CSV (.csv) or LaTeX (.tex).",
    ),
]
MatchRows = Annotated[
    Path | None,
    Option("--csv", metavar="FILE", callback=_check_file, help="Save a row for each match in this CSV file."),
]


def _csv_rows(names: Sequence[str], rows: Sequence[Sequence[str]]) -> list[dict[str, Any]]:
    """Name each cell by its column. A column with any estimate becomes three: the mean, the low and the high."""
    lines: list[dict[str, Any]] = [{} for _ in rows]
    for name, cells in zip(names, zip(*rows)):
        has_estimates = any(hasattr(cell, "estimate") for cell in cells)
        headings = [name, f"{name} (low)", f"{name} (high)"] if has_estimates else [name]
        for line, cell in zip(lines, cells):
            line.update(zip(headings, getattr(cell, "estimate", (cell, None, None))))
    return lines


def _as_shown(key: str, result: Any) -> Any:
    if key in OUTPUTS and isinstance(result, str):
        return output_place(result)
    if key in OUTPUTS and isinstance(result, list):
        return [_as_shown(key, one) for one in result]
    return harmless_data(without_paths(result, (key,)))


class Output:
    """Prints a command's result and saves its tables, each with the provenance that the API gave the result."""

    def __init__(self, context: Context, result: "StampedResult") -> None:
        self._context = context
        self._result = result
        self._tables = 0

    def table(self, headings: Sequence[str], rows: Sequence[Sequence[str]], *, numbers: bool = True) -> None:
        """Print a table, and save it too if --table was given. With `numbers`, the figures are aligned right."""
        terminal.table(headings, rows, numbers=numbers)
        self.save_table(headings, rows, numbers=numbers)

    def save_table(self, headings: Sequence[str], rows: Sequence[Sequence[str]], *, numbers: bool = True) -> None:
        """Save a table if --table was given.

        A command's second table gets a 2 in its file's name. In a CSV file, an estimate becomes three columns.
        """
        from neatbots.files.tables import latex_bytes, write_csv
        from neatbots.files.writing import write_keeping

        if not self._context.params.get("table_file"):
            return
        file = Path(self._context.params["table_file"])
        self._tables += 1
        if self._tables > 1:
            file = file.with_stem(f"{file.stem}.{self._tables}")
        if file.suffix.lower() == ".tex":
            write_keeping(file, latex_bytes(headings, rows, self._result.provenance, numbers))
        else:
            names = [heading or ("notes" if place else "name") for place, heading in enumerate(headings)]
            write_csv(file, _csv_rows(names, rows), self._result.provenance, names[:1])
        terminal.note(f"Wrote {file}.")

    def save_rows(self, rows: Iterable[Mapping[str, Any]]) -> None:
        """Save these rows if --csv was given."""
        from neatbots.files.tables import write_csv

        if file := self._context.params["csv"]:
            write_csv(Path(file), rows, self._result.provenance)
            terminal.note(f"Wrote {file}.")

    def finish(self, *, stamped: bool = True) -> None:
        """Print the result as JSON if --json was given, with its provenance if `stamped`.

        Paths are replaced by names, so that the output reveals no folders of this machine. The files that the command
        wrote keep a relative path.
        """
        if stream := self._context.meta.get(JSON_STREAM):
            data = self._result.as_data()
            if stamped:
                data = {**data, "provenance": self._result.provenance}
            print(json.dumps({key: _as_shown(key, value) for key, value in data.items()}), file=stream, flush=True)
