"""A Sphinx extension that gives a page to each file outside `docs/` that the manual links to.

On a forge, a link such as `../examples/cma_es.py` leads to the file. The site has only what lies under `docs/`, so for
the length of a build each such file is copied into a page under `docs/repository/`, and the links are pointed there.
"""

import posixpath
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from docgen.markdown import link

FOLDER = "repository"
# The copies have an ending of their own, so that nothing else takes one for a page of the manual during a build.
ENDING = ".page"
LANGUAGES = {".py": "python", ".yaml": "yaml", ".cff": "yaml", ".json": "json", ".toml": "toml"}
# The first two alternatives match code, in which nothing is a link.
LINK = re.compile(r"(?ms)^ *```.*?^ *```|`[^`\n]+`|\]\((?P<target>[^)#:\s]+)(?P<anchor>#[^)\s]*)?\)")


def setup(app: Sphinx) -> dict[str, Any]:
    """Register the extension. Sphinx calls this."""
    # These files of the repository's top folder get a page even if no link leads to them.
    app.add_config_value("repository_pages", [], "env")
    app.add_source_suffix(ENDING, "markdown")
    app.connect("builder-inited", _copy_linked_files)
    app.connect("source-read", _point_links_at_copies)
    app.connect("build-finished", _delete_copies)
    return {"parallel_read_safe": True}


def site_path(path: str) -> str:
    """Return where the site has a file, given its path relative to `docs/`. One under `docs/` stays where it is."""
    if not path.startswith("../"):
        return path
    # Without the dots, `a.py` and `a.yaml` get different pages, and `.ci` does not become a hidden folder.
    return f"{FOLDER}/{path.removeprefix('../').replace('.', '-')}{ENDING}"


def _linked_path(docs: Path, page: str, target: str) -> str:
    """Return the path, relative to `docs`, that a link on this page leads to."""
    path = posixpath.normpath(posixpath.join(posixpath.dirname(page), target))
    return path.removeprefix(f"../{docs.name}/")


def _is_in_repository(docs: Path, path: str) -> bool:
    return path.startswith("../") and not path.startswith("../../") and (docs / path).exists()


def _linked_files(docs: Path, page: str, text: str) -> Iterator[str]:
    for found in LINK.finditer(text):
        if found["target"] and _is_in_repository(docs, path := _linked_path(docs, page, found["target"])):
            yield path


def _with_site_links(docs: Path, page: str, text: str) -> str:
    """Return a page's text with its links as the site needs them. A broken link is left for Sphinx to warn of."""

    def relinked(found: re.Match[str]) -> str:
        if not found["target"]:
            return found[0]
        path = _linked_path(docs, page, found["target"])
        if path.startswith("../") and not _is_in_repository(docs, path):
            return found[0]
        target = posixpath.relpath(f"/{site_path(path)}", posixpath.dirname(f"/{site_path(page)}"))
        return f"]({target}{found['anchor'] or ''})"

    return LINK.sub(relinked, text)


def _as_markdown(docs: Path, path: str) -> str:
    """Return the text of a file's page: Markdown as it is, any other file as a listing, and a folder as a list."""
    file = docs / path
    title = f"# `{path.removeprefix('../')}`"
    if file.is_dir():
        names = sorted(one.name for one in file.iterdir() if one.is_file() and not one.name.startswith("."))
        return "\n".join([title, "", *(f"- {link(f'`{name}`', f'{file.name}/{name}')}" for name in names), ""])
    text = file.read_text("utf-8")
    if file.suffix == ".md":
        return text
    # The fence is longer than any that the file itself may hold.
    return f"{title}\n\n``````{LANGUAGES.get(file.suffix, 'text')}\n{text.rstrip()}\n``````\n"


def _copy_linked_files(app: Sphinx) -> None:
    docs = Path(app.srcdir)
    _delete_copies(app, None)
    waiting = [f"../{name}" for name in app.config.repository_pages]
    for page in sorted(docs.rglob("*.md")):
        waiting += _linked_files(docs, page.relative_to(docs).as_posix(), page.read_text("utf-8"))
    while waiting:
        path = waiting.pop()
        copy = docs / site_path(path)
        if not copy.exists():
            text = _as_markdown(docs, path)
            waiting += _linked_files(docs, path, text)
            copy.parent.mkdir(parents=True, exist_ok=True)
            # An orphan is a page that need not be in the sidebar.
            copy.write_text(f"---\norphan: true\n---\n{_with_site_links(docs, path, text)}", "utf-8")


def _point_links_at_copies(app: Sphinx, document: str, text: list[str]) -> None:
    if not document.startswith(f"{FOLDER}/"):
        text[0] = _with_site_links(Path(app.srcdir), document, text[0])


def _delete_copies(app: Sphinx, error: Exception | None) -> None:
    shutil.rmtree(Path(app.srcdir, FOLDER), ignore_errors=True)
