"""Turns the text of a docstring, a comment or a command's help into Markdown for a page."""

import ast
import posixpath
import re
import textwrap

from docgen import markdown
from docgen.page import DOCS

PAGE_MENTION = re.compile(r"(?<![\w/.])`?docs/([\w/-]+\.md)(#[\w-]+)?`?")
FENCED_BLOCK = re.compile(r"(?ms)(^```.*?^```$)")


def inline(text: str, page: str) -> str:
    """Return the text on one line, with a link for each page of the manual that it names, as in docs/glossary.md.

    Args:
        text: Markdown, or plain text.
        page: The path, relative to `docs/`, of the page that the text will stand on.
    """

    def as_link(mention: re.Match[str]) -> str:
        target = posixpath.relpath(mention[1], posixpath.dirname(page))
        return markdown.link(_title_of(mention[1]), target + (mention[2] or ""))

    pieces = markdown.CODE_SPAN.split(PAGE_MENTION.sub(as_link, markdown.one_line(text)))
    # Outside code, Markdown would take these two characters for HTML and for emphasis.
    return "".join(piece if piece.startswith("`") else re.sub(r"[<*]", r"\\\g<0>", piece) for piece in pieces)


def paragraphs(text: str, page: str) -> str:
    """Return a longer text with its paragraphs and lists wrapped, and its indented listings fenced.

    Args:
        text: Markdown, or plain text.
        page: The path, relative to `docs/`, of the page that the text will stand on.
    """
    blocks = []
    for piece in FENCED_BLOCK.split(text):
        if piece.startswith("```"):
            blocks.append(piece)
        else:
            blocks += [_block(block, page) for block in _split_blocks(piece)]
    return markdown.blocks(*blocks)


def first_sentence(text: str) -> str:
    """Return the first paragraph of a docstring, up to the end of its first sentence."""
    return re.split(r"(?<=\.) (?=[A-Z`])", markdown.one_line(text.partition("\n\n")[0]))[0]


def _title_of(page: str) -> str:
    """Return the title of a page of the manual, or its path if it is a generated one that has yet to be written."""
    file = DOCS / page
    if not file.exists():
        return page
    return re.findall(r"(?m)^# (.+)$", file.read_text("utf-8"))[0]


def _split_blocks(text: str) -> list[str]:
    """Split a text at its blank lines, except at those inside an indented listing."""
    blocks: list[str] = []
    for block in re.split(r"\n\n+", text.strip("\n")):
        if blocks and _is_listing(block) and _is_listing(blocks[-1]):
            blocks[-1] += f"\n\n{block}"
        else:
            blocks.append(block)
    return blocks


def _is_listing(block: str) -> bool:
    return block.startswith("    ")


def _block(block: str, page: str) -> str:
    if _is_listing(block):
        code = textwrap.dedent(block)
        return markdown.listing("python" if _is_python(code) else "text", code)
    lead, *items = re.split(r"(?m)^- ", block)
    bullets = [markdown.bullet(inline(item, page)) for item in items]
    return markdown.blocks(markdown.paragraph(inline(lead, page)), "\n".join(bullets))


def _is_python(code: str) -> bool:
    try:
        ast.parse(code)
    except SyntaxError:
        return False
    return True
