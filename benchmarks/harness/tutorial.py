"""Reads the bots that the manual's tutorial builds, so that benchmarks measure what a student types."""

import re

from benchmarks.harness.checkout import ROOT

PAGE = ROOT / "docs" / "tutorials" / "write-a-bot.md"


def tutorial_bots() -> list[str]:
    """Return the text of each whole `bot.py` in the tutorial, in the order of its steps."""
    listings = re.findall(r"(?s)```python\n(.*?)```", PAGE.read_text("utf-8"))
    return [listing for listing in listings if "class MyBot(" in listing]
