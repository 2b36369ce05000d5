"""Keeps the parts that a test defines from reaching other tests, and runs code as a notebook would."""

from contextlib import contextmanager

from gamebots_client.play.guards import warn_once
from neatbots import plugins


@contextmanager
def parts_restored():
    tables = [*plugins.catalogues().values(), plugins.digests]
    before = [dict(table) for table in tables]
    loaded = list(plugins.loaded)
    warn_once.cache_clear()
    try:
        yield
    finally:
        plugins.loaded[:] = loaded
        for table, content in zip(tables, before):
            table.clear()
            table.update(content)


def notebook(*cells, names=None):
    """Run cells that have no file, and return their variables."""
    names = {"__name__": "__main__"} if names is None else names
    for cell in cells:
        exec(cell, names)
    return names
