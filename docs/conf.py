"""Configures the manual's site. Build it with `sphinx-build -W docs build/manual`, which fails on any warning."""

import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))  # The package docgen is not installed, because it is not in the wheel.

project = "neatbots"
author = "the neatbots developers"
project_copyright = author
release = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
language = "en"

extensions = ["myst_parser", "docgen.site.navigation", "docgen.site.repository_files"]
source_suffix = {".md": "markdown"}
repository_pages = ["CHANGELOG.md", "CONTRIBUTING.md"]
myst_heading_anchors = 4  # Headings down to this level can be linked to by the same anchors as on a forge.
smartquotes = False  # They would turn the two dashes of a flag into one long dash.

html_theme = "furo"
html_title = project
html_static_path = ["static"]
html_css_files = ["manual.css"]
html_copy_source = False
html_use_index = False
