"""Reads the code of a Jupyter notebook."""

import json
import re

ENDING = ".ipynb"
# IPython runs lines such as `%pip install` and `!ls` itself. A line that goes on with `% 2` or `!= 2` is Python.
IPYTHON_LINE = re.compile(r"(?m)^([ \t]*)(?:%%?[a-z]|![a-z./]).*$")
# The rest of a cell that begins with any other cell magic is not Python.
FOREIGN_CELL = re.compile(r"\s*%%(?!writefile|file|time|capture)")


def is_notebook(name: str) -> bool:
    """Return whether a file's name is a Jupyter notebook's."""
    return name.lower().endswith(ENDING)


def code_cells(data: bytes) -> dict[int, str]:
    """Return the Python of each code cell, by the cell's number from 1. Raise `ValueError` if this is no notebook."""
    try:
        cells = json.loads(data)["cells"]
        code = {number: "".join(cell["source"]) for number, cell in enumerate(cells, 1) if cell["cell_type"] == "code"}
    except (ValueError, KeyError, TypeError, RecursionError):
        raise ValueError("it is damaged, or is not a Jupyter notebook") from None
    return {number: IPYTHON_LINE.sub(r"\1pass", text) for number, text in code.items() if not FOREIGN_CELL.match(text)}
