"""The pages that list the built-in sensors and motors, with their signals and options."""

import math
from collections.abc import Iterable

from docgen import markdown
from docgen.page import Page
from docgen.parts import origins
from docgen.parts.docstrings import PartDocstring, prose, with_links
from docgen.parts.options import options_table
from gamebots_client.level.catalogue import PICKUP_NAMES, WEAPON_COUNT, WEAPON_NAMES
from gamebots_client.play.parts import Part
from gamebots_client.play.percepts import MAX_RAYS
from gamebots_client.play.units import FULL_TURN, RANGE_SPAN, USUAL_RANGE
from motors import Motor
from sensors import Sensor

AIDS = ("Scripted", "Fitted")  # These sections of a docstring say what helps the network.


def _listed(names: Iterable[str]) -> str:
    return ", ".join(map(markdown.code, names))


SENSORS_OPENING = """
A [sensor](../glossary.md#sensor) turns what a bot perceives into numbers, called [signals](../glossary.md#signal),
which are the inputs of its network. The sensors are read once in each [tick](../glossary.md#tick), which is four times
a [game second](../glossary.md#game-second). This page lists every built-in sensor with its signals and options. The
network's outputs go to the [motors](motors.md), and you can also [write your own](../how-to/add-your-own-parts.md).

A configuration lists each sensor by its name, or as its name with options:
"""
SENSORS_EXAMPLE = """
sensors:
  - constants
  - target
  - terrain_rays: {yaws: [-45, 0, 45], pitches: [0]}
"""
SENSORS_RULES = f"""
- Distances are in Unreal units ([UU](../glossary.md#uu)). A bot is 50 UU wide, and runs 440 UU in a second.

- A **signed angle** of 1 is {math.degrees(FULL_TURN):.0f} degrees, which is the most that a bot can turn in a tick.
Positive is to the right, or up.

- A **range** of x is a distance of {USUAL_RANGE:g} \N{MULTIPLICATION SIGN} {RANGE_SPAN:g}^x UU. The motors use the same
two units, so a signal that passes straight through a network, with a weight of 1, turns or aims the bot correctly.

- Sensors know only what a server would tell the bot, so they sense an enemy only while it is in view or heard. A
[pickup](../glossary.md#pickup) is believed to be there unless the bot took it, or saw it gone, within its respawn time.

- Paths follow the level's [nav graph](../glossary.md#nav-graph), which links its
[nav points](../glossary.md#nav-point).

- A bot's sensors may cast at most {MAX_RAYS} [rays](../glossary.md#ray) between them. A ray that two sensors ask for is
cast once.

- No two of a bot's sensors may give a signal of the same name. A sensor can be listed twice if its options give it
different names.

Capitals in a signal's name stand for a family of signals. For example, `holding.WEAPON` stands for `holding.minigun`
and the like.

- WEAPON is one of these, in this order: {_listed(WEAPON_NAMES)}.

- PICKUP is a weapon, or one of {_listed(PICKUP_NAMES[WEAPON_COUNT:])}.
"""

MOTORS_OPENING = """
A [motor](../glossary.md#motor) turns some of a network's outputs, called [signals](../glossary.md#signal), into what
the bot does. Together the motors make one [order](../glossary.md#order) in each [tick](../glossary.md#tick), which is
four times a [game second](../glossary.md#game-second). This page lists every built-in motor with its signals and
options. The network's inputs come from the [sensors](sensors.md), and you can also
[write your own](../how-to/add-your-own-parts.md).

A configuration lists each motor by its name, or as its name with options:
"""
MOTORS_EXAMPLE = """
motors:
  - move
  - turn
  - fire: {threshold: 0.1}
"""
MOTORS_RULES = f"""
- Distances are in Unreal units ([UU](../glossary.md#uu)). Signed angles and ranges are in
[the sensors' units](sensors.md#units-and-rules): an angle of 1 is {math.degrees(FULL_TURN):.0f} degrees to the right,
or up.

- The column "Values" gives what a motor expects. A **button** acts while its signal is above the motor's
`threshold`.

- Motors act in the order in which they are listed, and what they ask for adds up. `gait` and `mimic` act last, and can
replace what the others asked for.

- Movement is relative to the way that the bot faces after this tick's turn.

- A server aims for any bot that names a player as its target. The ordinary motors name only points, so the network has
to do its own aiming. Such a bot plays at [skill](../glossary.md#skill) 7.

- `ut2`, `dodger` and `duelist` are different. Each is a whole scripted bot that leaves a few choices to the network,
plays at skill 5, and cannot be listed with any other motor that acts.

Capitals in a signal's name stand for a family of signals. For example, `bid.WEAPON` stands for `bid.minigun` and the
like. [The sensors' page](sensors.md#units-and-rules) lists the weapons, and the [`way`](sensors.md#way) sensor lists
the goals.
"""


def pages() -> list[Page]:
    """Make the page of the sensors and that of the motors."""
    return [
        _page(Sensor, SENSORS_OPENING, SENSORS_EXAMPLE, SENSORS_RULES),
        _page(Motor, MOTORS_OPENING, MOTORS_EXAMPLE, MOTORS_RULES),
    ]


def built_in_parts(family: type[Part]) -> dict[str, type[Part]]:
    """Return the built-in sensors or motors by name, in alphabetical order."""
    return {name: part for name, part in sorted(family.catalogue.items()) if part.is_built_in()}


def _page(family: type[Part], opening: str, example: str, rules: str) -> Page:
    plural = f"{family.family}s"
    parts = built_in_parts(family)
    overview = [_overview_row(name, PartDocstring.of(part)) for name, part in parts.items()]
    body = markdown.blocks(
        markdown.heading(1, plural.capitalize()),
        prose(opening.strip()),
        markdown.listing("yaml", example),
        markdown.heading(2, "Units and rules"),
        prose(rules.strip()),
        markdown.heading(2, "Overview"),
        markdown.paragraph(
            """The last column marks the parts in which a script, or a model that was fitted to data, does work that
            the network would otherwise have to learn. The [origins](#origins) are explained at the end."""
        ),
        markdown.table([family.family.capitalize(), "Summary", "Origin", "Scripted or fitted"], overview),
        *[_section(name, part) for name, part in parts.items()],
        origins.SECTION,
    )
    return Page(f"reference/{plural}.md", f"the docstrings in {plural}/", body)


def _overview_row(name: str, docstring: PartDocstring) -> list[str]:
    first_origin = docstring.sections["Origin"].partition(".")[0]
    aids = ", ".join(title.lower() for title in AIDS if title in docstring.sections)
    return [markdown.link(markdown.code(name), f"#{markdown.anchor(name)}"), docstring.summary, first_origin, aids]


def _section(name: str, part: type[Part]) -> str:
    docstring = PartDocstring.of(part)
    signals = [[markdown.code(one.name), one.range, with_links(one.meaning)] for one in docstring.entries("Signals")]
    notes = [title for title in (*AIDS, "Origin") if title in docstring.sections]
    return markdown.blocks(
        markdown.heading(2, name),
        prose(docstring.summary),
        prose(docstring.details),
        markdown.table(["Signal", "Values", "Meaning"], signals),
        options_table(part),
        *[prose(f"**{title}:** {docstring.sections[title]}") for title in notes],
    )
