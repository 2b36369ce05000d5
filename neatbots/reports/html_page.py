"""Writes a page from its template, as one file that works offline."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from neatbots.files.tables import Stamp, stamp_text
from neatbots.files.writing import write_atomically
from neatbots.pages.offline_viewer import static_text
from neatbots.terminal_text import harmless

LOADER = PackageLoader("neatbots.reports")
TEMPLATES = Environment(loader=LOADER, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
TEMPLATES.globals.update(static_text=static_text, stamp_text=stamp_text)


def write_page(file: Path, template: str, title: str, about: str, made_by: Stamp, **content: object) -> None:
    """Write a page from a template that extends `page.html`.

    An earlier page of ours is replaced. Any other file of that name is kept under a numbered name.
    """
    text = TEMPLATES.get_template(template).render(content, title=title, about=about, made_by=made_by)
    page = harmless(text).encode()
    first_line = page[: page.index(b"\n")]
    write_atomically(file, page, keep_old=file.is_file() and not _starts_with(file, first_line))


def _starts_with(file: Path, opening: bytes) -> bool:
    with file.open("rb") as stream:
        return stream.read(len(opening)) == opening
