"""Lists the generated pages, and compares them with the files under `docs/`."""

from collections.abc import Callable, Iterable
from pathlib import Path

from docgen import commands, configuration, formats, parts, presets, weapons
from docgen.api import pages as api
from docgen.page import NOTICE, Page

# Each kind of page has a module of its own, with a function `pages`.
PAGE_MAKERS: list[Callable[[], Iterable[Page]]] = [
    api.pages,
    commands.pages,
    configuration.pages,
    presets.pages,
    parts.pages,
    weapons.pages,
    formats.pages,
]


def all_pages() -> list[Page]:
    """Make every generated page."""
    return [page for make in PAGE_MAKERS for page in make()]


def stale_pages(pages: Iterable[Page], docs: Path) -> list[Page]:
    """Return the pages whose file under `docs` is missing, or holds another text."""
    stale = []
    for page in pages:
        file = docs / page.path
        if not file.exists() or file.read_text("utf-8") != page.text():
            stale.append(page)
    return stale


def left_over_files(pages: Iterable[Page], docs: Path) -> list[Path]:
    """Return the files under `docs` that say that they are generated, but are not among the pages."""
    wanted = {docs / page.path for page in pages}
    others = [file for file in sorted(docs.rglob("*.md")) if file not in wanted]
    return [file for file in others if file.read_text("utf-8").startswith(NOTICE)]


def write(page: Page, docs: Path) -> None:
    """Write a page's file under `docs`, with the same line ends on every system."""
    file = docs / page.path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(page.text(), encoding="utf-8", newline="\n")
