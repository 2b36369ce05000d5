"""The pieces of Markdown that the generated pages are made of."""

import re
import textwrap
from collections.abc import Iterable, Sequence

LINE_LENGTH = 120
CODE_SPAN = re.compile(r"(`[^`]+`)")
# At the start of a line, each of these words would begin a list, a quotation, a heading or a table.
SPACE_BEFORE_MARKER = re.compile(r" (?=(?:[-+*=]+|\d+[.)]|#+)(?: |$)|[>|])")
LINK_OR_CODE = re.compile(r"`[^`]+`|\[[^\[\]`]+\]\([^) ]+\)")
UNBREAKABLE_SPACE = "\0"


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
    return _wrapped(text, "", "")


def bullet(text: str) -> str:
    """Return the text as one item of a list, wrapped at the manual's line length."""
    return _wrapped(text, "- ", "  ")


def entry(name: str, notes: Iterable[str], meaning: str) -> str:
    """Return a list item that defines an argument, a key or a field.

    Args:
        name: What is defined, as it is typed.
        notes: Short phrases, such as its type and its default, which go in brackets. Empty ones are left out.
        meaning: The sentences that describe it.
    """
    text = f"**{code(name)}**"
    if shown := "; ".join(note for note in notes if note):
        text += f" ({shown})"
    return bullet(f"{text}: {meaning}" if meaning else text)


def either(choices: Sequence[str]) -> str:
    """Join some alternatives, as "a, b or c"."""
    if len(choices) < 2:
        return "".join(choices)
    return f"{', '.join(choices[:-1])} or {choices[-1]}"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Return a table, or an empty string if there are no rows. A cell may hold line breaks and `|`."""
    lines = [_table_row(row) for row in rows]
    if not lines:
        return ""
    return "\n".join([_table_row(headings), "|" + "---|" * len(headings), *lines])


def blocks(*pieces: str) -> str:
    """Join headings, paragraphs and tables with a blank line between them, leaving out those that are empty."""
    return "\n\n".join(piece.strip("\n") for piece in pieces if piece.strip())


def _wrapped(text: str, first_indent: str, indent: str) -> str:
    """Wrap text without breaking a link or inline code, so that either can be found by searching the file."""
    glued = LINK_OR_CODE.sub(lambda span: span[0].replace(" ", UNBREAKABLE_SPACE), one_line(text))
    glued = SPACE_BEFORE_MARKER.sub(UNBREAKABLE_SPACE, glued)
    lines = textwrap.wrap(
        glued,
        LINE_LENGTH,
        initial_indent=first_indent,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return "\n".join(lines).replace(UNBREAKABLE_SPACE, " ")


def _table_row(cells: Sequence[str]) -> str:
    return "| " + " | ".join(one_line(cell).replace("|", r"\|") for cell in cells) + " |"
