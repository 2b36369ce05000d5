"""The page that lists the bots that come with neatbots."""

from typing import NamedTuple

from docgen import markdown, prose
from docgen.page import Page, fill
from docgen.parts.docstrings import PartDocstring
from gamebots_client.play.parts import PartSpec, name_in
from motors.bank import Pilot
from neatbots.players.bot_files import SKILLS, Bot, shipped_champions
from neatbots.players.bot_notes import bot_notes
from neatbots.players.composite import PLAYER_TYPES
from neatbots.players.layout import Layout

PATH = "reference/built-in-bots.md"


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
    sections = [markdown.blocks(markdown.heading(2, bot.name), bot.summary, bot.details) for bot in bots]
    body = fill(
        "built_in_bots", overview=markdown.table(["Name", "Summary"], overview), sections=markdown.blocks(*sections)
    )
    return Page(PATH, "the docstrings and the champions in neatbots/players/", body)


def entries() -> list[BotEntry]:
    """Describe the scripted bots, and then the shipped champions."""
    scripted = [_scripted(name) for name in PLAYER_TYPES if name != "network"]
    return scripted + [_champion(bot) for bot in shipped_champions().values()]


def _scripted(name: str) -> BotEntry:
    docstring = PartDocstring.of(PLAYER_TYPES[name])
    by_skill = [f"{name}{skill}" for skill in SKILLS]
    names = {"hunter": [name, *by_skill], "native": by_skill, "ctf-script": [name, f"{name}7"]}.get(name, [name])
    return BotEntry(name, names, docstring.summary, prose.paragraphs(docstring.details, PATH))


def _names(bot: BotEntry) -> str:
    """Return a bot's names for the overview, with its skills as a range."""
    names = [markdown.code(name) for name in bot.names]
    if len(names) >= len(SKILLS):
        names[-len(SKILLS) :] = [f"{names[-len(SKILLS)]} to {names[-1]}"]
    return ", ".join(names)


def _champion(bot: Bot) -> BotEntry:
    command = bot_notes()[bot.name].command
    preset = bot.name if command else bot.name.removesuffix("-champion")
    parts = Layout.of(bot.player).parts()
    scripted = [part.registered_name() for part in parts if "Scripted" in PartDocstring.of(type(part)).sections]
    is_piloted = any(isinstance(part, Pilot) for part in parts)
    kind = "A scripted bot with an evolved part" if is_piloted else "An evolved network"
    if "base" in bot.origin:
        kind += " that gradients refined"
    run = f"the run that `{command}` makes" if command else f"a run on {bot.origin['map']}"
    details = f"""
{bot_notes()[bot.name].plays} It is from generation {bot.origin["generation"]} of {run}.

- Sensors: {_part_links(bot.player["sensors"], "sensors.md")}
- Motors: {_part_links(bot.player["motors"], "motors.md")}
- Scripted among these: {", ".join(map(markdown.code, scripted)) or "none"}
"""
    return BotEntry(bot.name, [bot.name], f"{kind}, from the preset `{preset}`.", prose.paragraphs(details, PATH))


def _part_links(specs: list[PartSpec], page_name: str) -> str:
    names = dict.fromkeys(map(name_in, specs))
    return ", ".join(markdown.link(markdown.code(name), f"{page_name}#{markdown.anchor(name)}") for name in names)
