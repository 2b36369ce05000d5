"""Puts bots together as a team."""

import re
from collections.abc import Iterable, Mapping

from pydantic import SkipValidation

from gamebots_client.play.modes import MODES, MOST_ROLES, ROLE_NAME, TEAM, ModeName
from neatbots import __version__
from neatbots.api.arguments import BotLike, PathLike, Plugins, checked, optional_path, refuse_to_overwrite
from neatbots.api.bots import save_bot
from neatbots.errors import BadInput
from neatbots.players.bot_files import Bot, Member, check_roles
from neatbots.runs.bot_lookup import find_bot


@checked
def team(
    roles: SkipValidation[Mapping[str, BotLike] | Iterable[tuple[str, BotLike]]],
    *,
    out: PathLike | None = None,
    mode: ModeName | None = None,
    plugins: Plugins = (),
) -> Bot:
    """Combine bots into one team, with a bot for each role.

    Args:
        roles: The bot that plays each role, as in `{"collector": "imitator.json", "protector": "gather-script"}`, or a
            list of such pairs. A role's name is up to 16 letters and digits, and a bot is anything that `load_bot`
            accepts.
        out: The bot file in which to save the team. It must not exist yet. None saves no file.
        mode: The game: "deathmatch", "team" for team deathmatch, "ctf" for capture the flag, or "gather" for Defend and
            Gather. None means "gather" if a role is a collector or a protector, "ctf" if a bot was made for that, and
            otherwise "team".
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.

    Returns:
        The team, which is accepted wherever a bot is.

    Raises:
        BadInput: If a bot cannot be loaded, the roles do not suit the game, or `out` exists.
    """
    file = optional_path(out)
    refuse_to_overwrite(file)
    pairs = list(roles.items() if isinstance(roles, Mapping) else roles)
    if not all(isinstance(pair, tuple) and len(pair) == 2 for pair in pairs):
        raise BadInput('a team is given as a bot for each role, as in {"attacker": "hunter", "defender": "runs/mine"}')
    names = [role for role, _ in pairs]
    mode = mode or next((game.name for game in MODES.values() if game.roles.keys() & names), None)
    _check_names(mode or TEAM, names)
    bots = {role: find_bot(bot) for role, bot in pairs}
    mode = mode or next((bot.mode for bot in bots.values() if MODES[bot.mode].has_flags), TEAM)
    members = tuple(
        Member(role, MODES[mode].roles.get(role, 1), bot.in_role(role).player) for role, bot in bots.items()
    )
    origin = {"neatbots": __version__, "roles": {role: {"bot": bot.name} | bot.origin for role, bot in bots.items()}}
    joined = Bot(file.stem if file else "team", members[0].player, origin, mode, members)
    if file:
        save_bot(joined, file)
    return joined


def _check_names(mode: ModeName, roles: list[str]) -> None:
    if not 1 <= len(roles) <= MOST_ROLES:
        raise BadInput(f"that makes {len(roles)} roles; the limit is {MOST_ROLES}, and a team needs one")
    for role in roles:
        if not (isinstance(role, str) and re.fullmatch(ROLE_NAME, role)):
            raise BadInput(f"a role is a word of up to 16 letters and digits, not {role!r}")
    try:
        check_roles(mode, roles)
    except ValueError as error:
        raise BadInput(str(error)) from None
