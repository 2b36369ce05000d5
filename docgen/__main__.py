"""The command `python -m docgen`, which writes the manual's reference pages."""

import sys
from typing import Annotated

import typer

from docgen import reference
from docgen.page import DOCS, ROOT

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.command()
def generate(
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing, and fail if a page is out of date or left over.")
    ] = False,
) -> None:
    """Write the reference pages under docs/reference/ from the code, and delete generated pages that are left over."""
    pages = reference.all_pages()
    stale = reference.stale_pages(pages, DOCS)
    left_over = reference.left_over_files(pages, DOCS)
    if check:
        faults = [f"docs/{page.path} is out of date." for page in stale]
        faults += [f"{file.relative_to(ROOT).as_posix()} is left over." for file in left_over]
        if faults:
            sys.exit("\n".join([*faults, "Run `python -m docgen`, and commit what it changes."]))
        return
    for page in stale:
        reference.write(page, DOCS)
        print(f"Wrote docs/{page.path}")
    for file in left_over:
        file.unlink()
        print(f"Deleted {file.relative_to(ROOT).as_posix()}")


if __name__ == "__main__":
    app(prog_name="python -m docgen")
