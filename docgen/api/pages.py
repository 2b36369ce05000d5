"""Puts the pages of the API reference together."""

from docgen import markdown, prose, source
from docgen.api import contents
from docgen.api.contents import ApiPage, Entry
from docgen.api.sections import section, target_of
from docgen.markdown import code
from docgen.page import Page, fill

INDEX = "reference/api/index.md"


def pages() -> list[Page]:
    """Make the index of the API reference, and a page for each package."""
    entries = list(contents.entries())
    return [_index(entries), *(_package_page(page, entries) for page in contents.PAGES)]


def _of_group(entries: list[Entry], page: ApiPage, group: str) -> list[Entry]:
    return [entry for entry in entries if entry.page is page and entry.group == group]


def _link(entry: Entry, page: str) -> str:
    return markdown.link(code(entry.definition.name), target_of(entry, page))


def _index(entries: list[Entry]) -> Page:
    packages = [[markdown.link(code(page.package), f"{page.file}.md"), page.about] for page in contents.PAGES]
    main = contents.PAGES[0]
    jobs = []
    for group in main.groups:
        functions = [_link(one, INDEX) for one in _of_group(entries, main, group) if one.definition.is_function]
        if functions:
            jobs.append([markdown.link(group, f"{main.file}.md#{markdown.anchor(group)}"), ", ".join(functions)])
    body = fill(
        "api_index",
        packages=markdown.table(["Package", "What it has"], packages),
        jobs=markdown.table(["Job", "Functions"], jobs),
    )
    return Page(INDEX, "docgen/api/contents.py and docgen/templates/", body)


def _package_page(page: ApiPage, entries: list[Entry]) -> Page:
    groups = []
    for group in page.groups:
        of_group = _of_group(entries, page, group)
        overview = markdown.table(["Name", "Summary"], [_row(entry) for entry in of_group]) if len(of_group) > 1 else ""
        groups.append(markdown.blocks(markdown.heading(2, group), overview, *map(section, of_group)))
    contents_line = ", ".join(markdown.link(group, f"#{markdown.anchor(group)}") for group in page.groups)
    body = markdown.blocks(
        markdown.heading(1, f"The {code(page.package)} API"),
        markdown.paragraph(
            f"{page.about} The [index of the API](index.md) explains the conventions and the shared types, and the "
            "[glossary](../../glossary.md) explains the terms."
        ),
        markdown.paragraph(f"The sections are: {contents_line}.") if len(page.groups) > 1 else "",
        *groups,
    )
    return Page(page.path, f"the docstrings of {page.package}", body)


def _row(entry: Entry) -> list[str]:
    summary = prose.first_sentence(source.docstring_of(entry.definition).text)
    return [_link(entry, entry.page.path), prose.inline(summary, entry.page.path)]
