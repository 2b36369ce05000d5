"""A Sphinx extension that builds the sidebar from `docs/navigation.yaml`.

Sphinx takes its sidebar from `toctree` directives, which would show as clutter when a page is read as a plain file. So
they are added to the pages only as Sphinx reads them. A page that the file leaves out gets a warning from Sphinx.
"""

import posixpath
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import yaml
from sphinx.application import Sphinx

from docgen.site.repository_files import site_path

FILE = "navigation.yaml"
# A page, or a mapping from a page to the pages that the sidebar folds under it.
Item = str | dict[str, list[str]]


def setup(app: Sphinx) -> dict[str, Any]:
    """Register the extension. Sphinx calls this."""
    app.connect("source-read", _add_toctrees)
    return {"parallel_read_safe": True}


def read_sections(docs: Path) -> dict[str, list[Item]]:
    """Return the items of each section of the sidebar, by the section's caption."""
    sections: dict[str, list[Item]] = yaml.safe_load((docs / FILE).read_text("utf-8"))
    return sections


def listed_pages(docs: Path) -> list[str]:
    """Return the path, relative to `docs`, of every page in the sidebar."""
    items = [item for section in read_sections(docs).values() for item in section]
    return [*_top_pages(items), *(page for _, pages in _folded(items) for page in pages)]


def _top_pages(items: Sequence[Item]) -> list[str]:
    return [page for item in items for page in ([item] if isinstance(item, str) else item)]


def _folded(items: Sequence[Item]) -> Iterator[tuple[str, list[str]]]:
    for item in items:
        if isinstance(item, dict):
            yield from item.items()


def _document(page: str) -> str:
    """Return the name by which Sphinx knows a page."""
    return posixpath.splitext(site_path(page))[0]


def _toctree(pages: Sequence[str], caption: str = "") -> str:
    options = [":hidden:", f":caption: {caption}"] if caption else [":hidden:"]
    return "\n".join(["", "```{toctree}", *options, "", *(f"/{_document(page)}" for page in pages), "```", ""])


def _add_toctrees(app: Sphinx, document: str, text: list[str]) -> None:
    for caption, items in read_sections(Path(app.srcdir)).items():
        toctrees = [_toctree(pages) for parent, pages in _folded(items) if _document(parent) == document]
        if document == app.config.root_doc:
            toctrees.append(_toctree(_top_pages(items), caption))
        if toctrees:
            app.env.note_dependency(Path(app.srcdir, FILE))
            text[0] += "".join(toctrees)
