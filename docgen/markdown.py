"""The pieces of Markdown that the generated pages are made of."""

import re
import textwrap
from collections.abc import Iterable, Sequence

LINE_LENGTH = 120


def heading(level: int, title: str) -> str:
    """Return a heading. Level 1 is a page's title."""
    return f"{'#' * level} {title}"


def anchor(title: str) -> str:
    """Return the anchor, without its `#`, that forges and the site give a heading with this title."""
    return re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")


def code(text: object) -> str:
    """Return the text as inline code."""
    return f"`{text}`"


def link(label: str, target: str) -> str:
    """Return a link to a page, to an anchor, or to both."""
    return f"[{label}]({target})"


def listing(language: str, text: str) -> str:
    """Return a fenced block of code."""
    return f"```{language}\n{text.strip()}\n```"


def one_line(text: str) -> str:
    """Return the text with each run of spaces and line breaks as one space."""
    return " ".join(text.split())


def paragraph(text: str) -> str:
    """Return the text as one paragraph, wrapped at the manual's line length."""
    return textwrap.fill(one_line(text), LINE_LENGTH, break_long_words=False, break_on_hyphens=False)


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Return a table, or an empty string if there are no rows. A cell may hold line breaks and `|`."""
    lines = [_table_row(row) for row in rows]
    if not lines:
        return ""
    return "\n".join([_table_row(headings), "|" + "---|" * len(headings), *lines])


def blocks(*pieces: str) -> str:
    """Join headings, paragraphs and tables with a blank line between them, leaving out those that are empty."""
    return "\n\n".join(piece.strip("\n") for piece in pieces if piece.strip())


def _table_row(cells: Sequence[str]) -> str:
    return "| " + " | ".join(one_line(cell).replace("|", r"\|") for cell in cells) + " |"
