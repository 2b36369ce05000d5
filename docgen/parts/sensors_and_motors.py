"""The pages that list the built-in sensors and motors, with their signals and options."""

import math
from collections.abc import Iterable

from docgen import markdown, prose, value_types
from docgen.page import Page, fill
from docgen.parts.docstrings import PartDocstring
from gamebots_client.level.catalogue import PICKUP_NAMES, WEAPON_COUNT, WEAPON_NAMES
from gamebots_client.play.parts import Part
from gamebots_client.play.percepts import MAX_RAYS
from gamebots_client.play.units import FULL_TURN, RANGE_SPAN, USUAL_RANGE
from motors import Motor
from sensors import Sensor

AIDS = ("Scripted", "Fitted")  # These sections of a docstring say what helps the network.


def pages() -> list[Page]:
    """Make the page of the sensors and that of the motors."""
    return [_page(Sensor), _page(Motor)]


def built_in_parts(family: type[Part]) -> dict[str, type[Part]]:
    """Return the built-in sensors or motors by name, in alphabetical order."""
    return {name: part for name, part in sorted(family.catalogue.items()) if part.is_built_in()}


def option_meanings(part: type[Part]) -> dict[str, str]:
    """Return the description of each of a part's options, from the nearest class whose docstring has one."""
    meanings: dict[str, str] = {}
    for base in reversed(part.__mro__):
        if issubclass(base, Part):
            meanings |= {entry.name: entry.meaning for entry in PartDocstring.of(base).entries("Attributes")}
    return meanings


def options_table(part: type[Part]) -> str:
    """Return the table of a part's options, or an empty string if it has none."""
    meanings = option_meanings(part)
    rows = []
    for name, schema in part.model_json_schema()["properties"].items():
        default = value_types.literal(schema["default"]) if "default" in schema else "required"
        rows.append([markdown.code(name), value_types.describe(schema, {}), default, meanings[name]])
    return markdown.table(["Option", "Type", "Default", "Meaning"], rows)


def _page(family: type[Part]) -> Page:
    plural = f"{family.family}s"
    path = f"reference/{plural}.md"
    parts = built_in_parts(family)
    overview = [_overview_row(name, PartDocstring.of(part)) for name, part in parts.items()]
    body = fill(
        plural,
        degrees=round(math.degrees(FULL_TURN)),
        range=f"{USUAL_RANGE:g} \N{MULTIPLICATION SIGN} {RANGE_SPAN:g}^x",
        most_rays=MAX_RAYS,
        weapons=markdown.bullet(f"WEAPON is, in this order, {_choice(WEAPON_NAMES)}."),
        pickups=markdown.bullet(f"PICKUP is a weapon, or else {_choice(PICKUP_NAMES[WEAPON_COUNT:])}."),
        overview=markdown.table([family.family.capitalize(), "Summary", "Origin", "Scripted or fitted"], overview),
        sections=markdown.blocks(*[_section(name, part, path) for name, part in parts.items()]),
    )
    return Page(path, f"the docstrings in {plural}/", body)


def _choice(names: Iterable[str]) -> str:
    return markdown.either([markdown.code(name) for name in names])


def _overview_row(name: str, docstring: PartDocstring) -> list[str]:
    first_origin = docstring.sections["Origin"].partition(".")[0]
    aids = ", ".join(title.lower() for title in AIDS if title in docstring.sections)
    return [markdown.link(markdown.code(name), f"#{markdown.anchor(name)}"), docstring.summary, first_origin, aids]


def _section(name: str, part: type[Part], path: str) -> str:
    docstring = PartDocstring.of(part)
    signals = [
        [markdown.code(signal.name), signal.range, prose.inline(signal.meaning, path)]
        for signal in docstring.entries("Signals")
    ]
    notes = [
        markdown.paragraph(f"**{title}:** {prose.inline(docstring.sections[title], path)}")
        for title in (*AIDS, "Origin")
        if title in docstring.sections
    ]
    return markdown.blocks(
        markdown.heading(2, name),
        prose.paragraphs(f"{docstring.summary}\n\n{docstring.details}", path),
        markdown.table(["Signal", "Values", "Meaning"], signals),
        options_table(part),
        *notes,
    )
