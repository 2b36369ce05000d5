"""How a command gives its results: as tables on the terminal, as those tables in files, or as one JSON object."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Annotated, Any

from typer import Context, Option

from neatbots.cli import terminal
from neatbots.terminal_text import harmless_data

JSON_STREAM = "neatbots.json_stream"
# A result under one of these keys says where the command has written.
OUTPUTS = ("champion", "figures", "file", "files", "folder", "page", "replay", "run")


@contextmanager
def _only_json() -> Iterator[None]:
    """Whatever else is printed, such as by a plugin, goes to standard error."""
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


def _check_table(file: Path | None) -> Path | None:
    from neatbots.files.tables import TABLE_ENDINGS, check_target

    if file:
        check_target(file, "--table", TABLE_ENDINGS)
    return file


def _check_rows(file: Path | None) -> Path | None:
    from neatbots.files.tables import check_target

    if file:
        check_target(file, "--csv", (".csv",))
    return file


Json = Annotated[bool, Option("--json", callback=_keep_output_for_json, help="Print one JSON object.")]
TableFile = Annotated[
    Path | None, Option("--table", metavar="FILE", callback=_check_table, help="Save the table too, as .csv or .tex.")
]
MatchRows = Annotated[
    Path | None, Option("--csv", metavar="FILE", callback=_check_rows, help="Write a row for each match.")
]


def _columns(heading: str, cell: str, is_estimated: bool) -> dict[str, Any]:
    if not is_estimated:
        return {heading: cell}
    mean, low, high = getattr(cell, "estimate", (cell, None, None))
    return {heading: mean, f"{heading} (low)": low, f"{heading} (high)": high}


def _as_shown(key: str, result: Any) -> Any:
    from neatbots.files.path_names import output_place, without_paths

    if key in OUTPUTS and isinstance(result, str):
        return output_place(result)
    if key in OUTPUTS and isinstance(result, list):
        return [_as_shown(key, one) for one in result]
    return harmless_data(without_paths(result, (key,)))


class Output:
    """Prints a command's result, and saves its tables, with the stamp that the API gave it."""

    def __init__(self, context: Context, provenance: dict[str, Any]) -> None:
        self.made_by = provenance
        self._json = context.meta.get(JSON_STREAM)
        self._tables = 0
        self._file = Path(file) if (file := context.params.get("table_file")) else None

    def table(self, headings: Sequence[str], rows: Iterable[Sequence[str]], *, numbers: bool = True) -> None:
        cells = list(rows)
        terminal.table(headings, cells, numbers=numbers)
        self.save_table(headings, cells, numbers=numbers)

    def save_table(self, headings: Sequence[str], rows: Sequence[Sequence[str]], *, numbers: bool = True) -> None:
        """With --table. A command's second table gets a 2 in its name, and in a CSV an estimate gets three columns."""
        from neatbots.files import tables
        from neatbots.files import writing as files

        if not self._file:
            return
        self._tables += 1
        file = self._file if self._tables == 1 else self._file.with_stem(f"{self._file.stem}.{self._tables}")
        if file.suffix.lower() == ".tex":
            files.write_keeping(file, tables.latex_bytes(headings, rows, self.made_by, numbers))
        else:
            names = [heading or ("notes" if place else "name") for place, heading in enumerate(headings)]
            estimated = [any(hasattr(row[place], "estimate") for row in rows) for place in range(len(names))]
            lines = [
                {k: v for column in zip(names, row, estimated) for k, v in _columns(*column).items()} for row in rows
            ]
            tables.write_csv(file, lines, self.made_by, names[:1])
        terminal.note(f"Wrote {file}.")

    def save_rows(self, file: Path | None, rows: Iterable[Mapping[str, Any]]) -> None:
        from neatbots.files.tables import write_csv

        if file:
            write_csv(file, rows, self.made_by)
            terminal.note(f"Wrote {file}.")

    def finish(self, data: Mapping[str, Any]) -> None:
        """With --json, print these results and the stamp."""
        self.print_json({**data, "provenance": self.made_by})

    def print_json(self, data: Mapping[str, Any]) -> None:
        """With --json, print this. It has names in place of paths, but for the way to what the command wrote."""
        if self._json:
            shown = {key: _as_shown(key, value) for key, value in data.items()}
            print(json.dumps(shown), file=self._json, flush=True)
