"""Puts the stored results into the manual, and finds where the two differ.

A page asks for a table with two comments, which do not show when it is read. All between them is written from here:

    <!-- benchmark: NAME.TABLE -->
    <!-- end of benchmark -->

A figure in a sentence is listed in `benchmarks/quotes.yaml`. Such a sentence is checked, but is not rewritten, since a
new figure may call for new words.
"""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import yaml

from benchmarks.harness.catalogue import Benchmark
from benchmarks.harness.stored import ROOT, StoredResult
from neatbots.errors import BadInput

BLOCK = re.compile(r"(?ms)^<!-- benchmark: (?P<name>[\w-]+)\.(?P<table>[\w-]+) -->\n.*?^<!-- end of benchmark -->$")


class Manual:
    """The pages of a checkout, with the benchmarks whose stored results they show."""

    def __init__(self, benchmarks: Mapping[str, Benchmark], root: Path = ROOT) -> None:
        self.benchmarks = benchmarks
        self.root = root
        self.pages = [root / "README.md", *sorted((root / "docs").rglob("*.md"))]

    def write_tables(self) -> list[Path]:
        """Bring every table up to date, and return the pages that changed."""
        changed = self._with_new_tables()
        for page, text in changed.items():
            page.write_text(text, encoding="utf-8")
        return list(changed)

    def differences(self) -> list[str]:
        """Return a sentence for each way in which the pages differ from the stored results."""
        stale = [
            f"{page.relative_to(self.root)} has a table that differs from its stored result"
            for page in self._with_new_tables()
        ]
        return [*stale, *self._tables_not_shown_once(), *self._wrong_quotes()]

    def _result(self, name: str) -> StoredResult:
        try:
            return StoredResult.read(name, self.root / "benchmarks" / "results")
        except FileNotFoundError:
            raise BadInput(f"no result of {name!r} is stored; `python -m benchmarks run {name}` makes it") from None

    def _with_new_tables(self) -> dict[Path, str]:
        """Return the right text of each page that does not have it."""
        changed = {}
        for page in self.pages:
            text = page.read_text("utf-8")
            new_text = BLOCK.sub(lambda found: self._block(found["name"], found["table"]), text)
            if new_text != text:
                changed[page] = new_text
        return changed

    def _block(self, name: str, table: str) -> str:
        if name not in self.benchmarks:
            raise BadInput(f"a page asks for a table of {name!r}, which is no benchmark")
        benchmark = self.benchmarks[name]
        result = self._result(name)
        tables = benchmark.tables(result.figures)
        if table not in tables:
            raise BadInput(f"a page asks for the table {table!r} of {name!r}, which has only {', '.join(tables)}")
        command = f"python -m benchmarks run {name} {benchmark.flags}".strip()
        machine = f"{result.machine.processor}, {result.machine.cores} cores"
        parts = [
            f"<!-- benchmark: {name}.{table} -->",
            tables[table].markdown(),
            f"*Measured by `{command}` at commit {result.commit} ({machine}).*",
            "<!-- end of benchmark -->",
        ]
        return "\n\n".join(parts)

    def _tables_not_shown_once(self) -> Iterator[str]:
        shown = [found.groups() for page in self.pages for found in BLOCK.finditer(page.read_text("utf-8"))]
        for name, benchmark in self.benchmarks.items():
            for table in benchmark.tables(self._result(name).figures):
                if (count := shown.count((name, table))) != 1:
                    yield f"the table {name}.{table} should be in the manual once, and is there {count} times"

    def _wrong_quotes(self) -> Iterator[str]:
        quotes = yaml.safe_load((self.root / "benchmarks" / "quotes.yaml").read_text("utf-8")) or {}
        for page, by_benchmark in quotes.items():
            text = " ".join((self.root / page).read_text("utf-8").split())
            for name, templates in by_benchmark.items():
                for template in templates:
                    phrase = template.format_map(self._result(name).figures)
                    if phrase not in text:
                        yield f"{page} should say {phrase!r}, by the result of {name!r}"
