"""Makes the page of presets, from their YAML files and the comment at the head of each."""

import re
from typing import NamedTuple

from docgen import markdown, prose
from docgen.page import Page, fill
from neatbots.runs.config.loading import preset_names
from neatbots.runs.config.staging import PRESETS

PATH = "reference/presets.md"
HEAD_COMMENT = re.compile(r"(?:#.*\n)*")


class Preset(NamedTuple):
    """A preset's file, taken apart.

    Attributes:
        name: The preset's name.
        description: The comment at the head of the file, whose first paragraph is a summary.
        settings: The rest of the file.
    """

    name: str
    description: str
    settings: str


def read_preset(name: str) -> Preset:
    """Read the file of a preset."""
    text = (PRESETS / f"{name}.yaml").read_text("utf-8")
    settings = HEAD_COMMENT.sub("", text, count=1)
    comment = text.removesuffix(settings)
    return Preset(name, re.sub(r"(?m)^# ?", "", comment).strip(), settings)


def pages() -> list[Page]:
    """Make the page of presets."""
    presets = [read_preset(name) for name in preset_names()]
    overview = markdown.table(["Preset", "What it trains"], map(_row, presets))
    body = fill("presets", overview=overview, sections=markdown.blocks(*map(_section, presets)))
    return [Page(PATH, "the files in neatbots/runs/config/presets/", body)]


def _row(preset: Preset) -> list[str]:
    summary = preset.description.partition("\n\n")[0]
    return [markdown.link(markdown.code(preset.name), f"#{preset.name}"), prose.inline(summary, PATH)]


def _section(preset: Preset) -> str:
    return markdown.blocks(
        markdown.heading(2, markdown.code(preset.name)),
        prose.paragraphs(preset.description, PATH),
        markdown.listing("yaml", preset.settings) if preset.settings.strip() else "",
    )
