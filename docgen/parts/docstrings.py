"""Splits the docstring of a part into its sections, by the convention that `Part` describes."""

import inspect
import re
import textwrap
from typing import NamedTuple

from docgen import markdown

_SECTION_TITLE = re.compile(r"^([A-Z][a-z]+):\n(?=    )", re.MULTILINE)
_ENTRY = re.compile(r"(?P<name>\S+)(?: \((?P<range>[^)]+)\))?: (?P<meaning>.+)")


class DocstringEntry(NamedTuple):
    """One item of a section, written as `name (range): meaning`. The range is empty if it was left out."""

    name: str
    range: str
    meaning: str


class PartDocstring(NamedTuple):
    """A docstring, split into its first line, the paragraphs after that, and its indented sections by their titles."""

    summary: str
    details: str
    sections: dict[str, str]

    @classmethod
    def of(cls, definition: object) -> "PartDocstring":
        """Parse the docstring of a class or a function. A class does not inherit one."""
        text, *rest = _SECTION_TITLE.split(inspect.cleandoc(definition.__doc__ or ""))
        summary, _, details = text.partition("\n")
        sections = {title: textwrap.dedent(body).strip() for title, body in zip(rest[::2], rest[1::2])}
        return cls(summary, details.strip(), sections)

    def entries(self, title: str) -> list[DocstringEntry]:
        """Return the items of a section, if there is one. Raise ValueError for an item that is malformed."""
        entries = []
        for item in re.findall(r"^\S.*(?:\n +.*)*", self.sections.get(title, ""), re.MULTILINE):
            found = _ENTRY.fullmatch(markdown.one_line(item))
            if not found:
                raise ValueError(f"an item under {title}: must read 'name (range): meaning', not {item!r}")
            entries.append(DocstringEntry(found["name"], found["range"] or "", found["meaning"]))
        return entries
