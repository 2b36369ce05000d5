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
from benchmarks.harness.checkout import ROOT, UNCOMMITTED
from benchmarks.harness.stored import StoredResult
from neatbots.errors import BadInput

# A block never reaches over the start of another. Otherwise a forgotten end would have the text between them replaced.
BLOCK = re.compile(
    r"(?ms)^<!-- benchmark: (?P<name>[\w-]+)\.(?P<table>[\w-]+) -->\n"
    r"(?:(?!^<!-- benchmark: ).)*?"
    r"^<!-- end of benchmark -->$"
)


class Manual:
    """The pages of a checkout, with the benchmarks whose stored results they show."""

    def __init__(self, benchmarks: Mapping[str, Benchmark], root: Path = ROOT) -> None:
        self.benchmarks = benchmarks
        self.root = root
        self.pages = [root / "README.md", *sorted((root / "docs").rglob("*.md"))]
        files = sorted((root / "benchmarks" / "results").glob("*.json"))
        self.results = {file.stem: StoredResult.read(file.stem, file.parent) for file in files}

    def write_tables(self) -> list[Path]:
        """Bring every table that has a stored result up to date, and return the pages that changed."""
        changed = self._with_new_tables()
        for page, text in changed.items():
            page.write_text(text, encoding="utf-8")
        return list(changed)

    def differences(self) -> list[str]:
        """Return a sentence for each way in which the pages, the stored results and the benchmarks disagree."""
        stale = [
            f"{page.relative_to(self.root).as_posix()} has a table that differs from its stored result; "
            "`python -m benchmarks docs` rewrites it"
            for page in self._with_new_tables()
        ]
        return [*self._unusable_results(), *stale, *self._tables_not_shown_once(), *self._wrong_quotes()]

    def _unusable_results(self) -> Iterator[str]:
        for name in sorted(self.benchmarks.keys() - self.results.keys()):
            yield f"no result of {name!r} is stored; `python -m benchmarks run {name}` makes it"
        for name, result in self.results.items():
            if name not in self.benchmarks:
                yield f"benchmarks/results/{name}.json belongs to no benchmark; delete it"
            elif result.commit.endswith(UNCOMMITTED):
                yield f"the result of {name!r} was measured with uncommitted changes; commit them, and run it again"

    def _with_new_tables(self) -> dict[Path, str]:
        """Return the right text of each page that does not have it."""
        changed = {}
        for page in self.pages:
            text = page.read_text("utf-8")
            new_text = BLOCK.sub(self._new_block, text)
            if new_text != text:
                changed[page] = new_text
        return changed

    def _new_block(self, block: re.Match[str]) -> str:
        name, table = block["name"], block["table"]
        if name not in self.benchmarks:
            raise BadInput(f"a page asks for a table of {name!r}, which is no benchmark")
        if name not in self.results:
            return block[0]
        benchmark = self.benchmarks[name]
        result = self.results[name]
        tables = benchmark.tables(result.figures)
        if table not in tables:
            raise BadInput(f"a page asks for the table {table!r} of {name!r}, which has only {', '.join(tables)}")
        command = f"python -m benchmarks run {name} {benchmark.flags}".strip()
        machine = f"{result.machine.processor}, {result.machine.cores} cores"
        caption = f"Measured by `{command}` at commit {result.commit} ({machine})."
        parts = [
            f"<!-- benchmark: {name}.{table} -->",
            tables[table].markdown(),
            f"*{caption}*",
            "<!-- end of benchmark -->",
        ]
        return "\n\n".join(parts)

    def _tables_not_shown_once(self) -> Iterator[str]:
        shown = [found.groups() for page in self.pages for found in BLOCK.finditer(page.read_text("utf-8"))]
        for name in sorted(self.benchmarks.keys() & self.results.keys()):
            for table in self.benchmarks[name].tables(self.results[name].figures):
                if (count := shown.count((name, table))) != 1:
                    yield f"the table {name}.{table} should be in the manual once, and is there {count} times"

    def _wrong_quotes(self) -> Iterator[str]:
        quotes = yaml.safe_load((self.root / "benchmarks" / "quotes.yaml").read_text("utf-8")) or {}
        for page, by_benchmark in quotes.items():
            text = " ".join((self.root / page).read_text("utf-8").split())
            for name, templates in by_benchmark.items():
                if name not in self.results:
                    yield f"{page} quotes {name!r}, which has no stored result"
                    continue
                for template in templates:
                    try:
                        phrase = template.format_map(self.results[name].figures)
                    except LookupError:
                        yield f"the quote {template!r} names a figure that the result of {name!r} does not have"
                        continue
                    # Without the guards, a page that says "12 times" would pass for a result of "2 times".
                    if not re.search(rf"(?<!\d)(?<!\d[.,]){re.escape(phrase)}(?![.,]?\d)", text):
                        yield f"{page} should say {phrase!r}, by the result of {name!r}"
