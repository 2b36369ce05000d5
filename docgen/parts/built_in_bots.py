"""The page that lists the bots that come with neatbots."""

from typing import NamedTuple

from docgen import markdown
from docgen.page import Page
from docgen.parts.docstrings import PartDocstring, prose
from gamebots_client.play.parts import PartSpec, name_in
from motors.bank import Pilot
from neatbots.players.bot_files import SKILLS, Bot, shipped_champions
from neatbots.players.composite import PLAYER_TYPES
from neatbots.players.layout import Layout

OPENING = """
neatbots comes with some [bots](../glossary.md#bot) that need no training. Use them as opponents in training, as
yardsticks for your own bots, or to try a command. Wherever a command or a function takes a bot, you can give one of the
names on this page:
"""
EXAMPLE = "neatbots eval reflex-champion --against hunter3"
ABOUT_SKILL = """
Several of these bots have a [skill](../glossary.md#skill) from 1 to 7. A bot can name a player as its target and let
the server aim, and its skill decides how well the server does that. A network that does its own aiming plays at skill
7, and the scripted parts of the [published bots](../explanation/published-bots.md) play at skill 5.
"""
ABOUT_CHAMPIONS = """
Each bot whose name ends in `-champion` is a frozen [champion](../glossary.md#champion), which the
[preset](../glossary.md#preset) of that name once gave from [seed](../glossary.md#seed) 0. Their files never change, so
they serve as yardsticks. Training that preset today need not give the same bot.
"""


class BotEntry(NamedTuple):
    """One bot's section of the page.

    Attributes:
        name: The section's heading.
        names: Every name that gives this bot. If it has a name for each skill, those come last.
        summary: One sentence for the overview.
        details: The rest of the section, as Markdown.
    """

    name: str
    names: list[str]
    summary: str
    details: str


def page() -> Page:
    """Make the page of the built-in bots."""
    bots = entries()
    overview = [[markdown.link(_names(bot), f"#{markdown.anchor(bot.name)}"), bot.summary] for bot in bots]
    body = markdown.blocks(
        markdown.heading(1, "Built-in bots"),
        prose(OPENING.strip()),
        markdown.listing("sh", EXAMPLE),
        markdown.heading(2, "Overview"),
        markdown.table(["Name", "Summary"], overview),
        prose(ABOUT_SKILL.strip()),
        prose(ABOUT_CHAMPIONS.strip()),
        *[markdown.blocks(markdown.heading(2, bot.name), prose(bot.summary), bot.details) for bot in bots],
    )
    return Page("reference/built-in-bots.md", "the docstrings and the champions in neatbots/players/", body)


def entries() -> list[BotEntry]:
    """Describe the scripted bots, and then the shipped champions."""
    scripted = [_scripted(name) for name in PLAYER_TYPES if name != "network"]
    return scripted + [_champion(bot) for bot in shipped_champions().values()]


def _scripted(name: str) -> BotEntry:
    docstring = PartDocstring.of(PLAYER_TYPES[name])
    by_skill = [f"{name}{skill}" for skill in SKILLS]
    names = {"hunter": [name, *by_skill], "native": by_skill}.get(name, [name])
    return BotEntry(name, names, docstring.summary, prose(docstring.details))


def _names(bot: BotEntry) -> str:
    """Return a bot's names for the overview, with its skills as a range."""
    names = [markdown.code(name) for name in bot.names]
    if len(names) >= len(SKILLS):
        names[-len(SKILLS) :] = [f"{names[-len(SKILLS)]} to {names[-1]}"]
    return ", ".join(names)


def _champion(bot: Bot) -> BotEntry:
    preset = bot.name.removesuffix("-champion")
    parts = Layout.of(bot.player).parts()
    scripted = [part.registered_name() for part in parts if "Scripted" in PartDocstring.of(type(part)).sections]
    is_piloted = any(isinstance(part, Pilot) for part in parts)
    kind = "A scripted bot with an evolved part" if is_piloted else "An evolved network"
    details = f"""
It is from generation {bot.origin["generation"]} of a run on {bot.origin["map"]}.

- Sensors: {_part_links(bot.player["sensors"], "sensors.md")}

- Motors: {_part_links(bot.player["motors"], "motors.md")}

- Scripted among these: {", ".join(map(markdown.code, scripted)) or "none"}
"""
    return BotEntry(bot.name, [bot.name], f"{kind}, from the preset `{preset}`.", prose(details.strip()))


def _part_links(specs: list[PartSpec], page_name: str) -> str:
    names = dict.fromkeys(map(name_in, specs))
    return ", ".join(markdown.link(markdown.code(name), f"{page_name}#{markdown.anchor(name)}") for name in names)
