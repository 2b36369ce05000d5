"""The command `team`."""

import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gamebots_client.play.modes import GATHER, MODES, TEAM, ModeName
from neatbots import __version__
from neatbots.cli import options, terminal
from neatbots.errors import BadInput
from neatbots.plugins import load_plugins


def team(
    roles: Annotated[list[str], Argument(metavar="ROLE=BOT...", help="Such as collector=pupil.json.")],
    out: Annotated[Path, Option(metavar="FILE", help="The bot file to write.")],
    mode: Annotated[
        ModeName | None, Option(help="[default: gather for a collector and a protector, or else team]")
    ] = None,
    plugins: options.Plugins = None,
) -> None:
    """Put bots together as one team, in one bot file."""
    load_plugins(plugins or [])
    options.refuse_to_overwrite(out)
    from neatbots.players.bot_files import MOST_ROLES, ROLE_NAME, Bot, Member, check_roles, save_bot
    from neatbots.runs.bot_lookup import find_bot

    pairs = [word.partition("=")[::2] for word in roles]
    for word, (role, reference) in zip(roles, pairs):
        if not (reference and re.fullmatch(ROLE_NAME, role)):
            raise BadInput(f"give ROLE=BOT, where ROLE is a word of up to 16 letters and digits, not {word!r}")
    if len(pairs) > MOST_ROLES:
        raise BadInput(f"that makes {len(pairs)} roles; the limit is {MOST_ROLES}")
    mode = mode or (GATHER if any(role in MODES[GATHER].roles for role, _ in pairs) else TEAM)
    try:
        check_roles(mode, [role for role, _ in pairs])
    except ValueError as error:
        raise BadInput(str(error)) from None
    bots = {role: find_bot(reference) for role, reference in pairs}
    members = tuple(
        Member(role, MODES[GATHER].roles[role] if mode == GATHER else 1, bot.in_role(role).player)
        for role, bot in bots.items()
    )
    origin = {"neatbots": __version__, "roles": {role: {"bot": bot.name} | bot.origin for role, bot in bots.items()}}
    save_bot(out, Bot(out.stem, members[0].player, origin, mode, members))
    terminal.say(f"Wrote {out}. Next:\n  {terminal.command_line('eval', out)}")
