"""The checks that are made before a run with refinement starts. This module does not import JAX."""

import json
from dataclasses import replace
from importlib.util import find_spec

from gamebots_client.play.modes import MODES
from neatbots.errors import BadInput, NeatbotsError
from neatbots.players.bot_files import Bot
from neatbots.players.layout import Layout
from neatbots.plugins import digest_of
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.config.schema import ARCHIVE, Config
from neatbots.runs.run_folder import RunFolder
from neatbots.training.branching import Source, label


def check_refinement(config: Config, elsewhere: bool) -> None:
    """Raise an error if a run will reach refinement but cannot refine. `elsewhere` means on servers or a cluster."""
    if not config.is_refined_at(config.generations):
        return
    if elsewhere:
        raise BadInput(
            "refinement needs millions of ticks, so it plays only in this machine's simulator; leave out "
            "`servers=` and `cluster=`"
        )
    if ARCHIVE in config.refinement.opponents:
        raise BadInput(f"a league has no {ARCHIVE}; its earlier bests are set by refinement.past_selves")
    if not (find_spec("jax") and find_spec("optax")):
        raise NeatbotsError('refinement needs JAX: in the neatbots folder, run pip install -e ".[refine]"')


def network_bot(source: Source) -> Bot:
    """Load a bot that can be refined, and add the digest of its genome to its origin."""
    bot = find_bot(source)
    if bot.player["type"] != "network":
        raise BadInput(f"{label(source)} is scripted, and has no network to refine")
    if MODES[bot.mode].has_own_enemies or bot.members:
        raise BadInput(f"refinement is for one bot in deathmatch, and {label(source)} has roles or is for another game")
    genome = json.dumps(bot.player["genome"], sort_keys=True).encode()
    return replace(bot, origin=bot.origin | {"digest": digest_of(genome)})


def check_same_source(folder: RunFolder, bot: Bot, source: Source) -> None:
    """Raise BadInput if the folder holds a run that was refined from a different genome."""
    saved = folder.newest_generation(repair=False, quiet=True)
    if saved and saved.champion.get("base", {}).get("digest") != bot.origin["digest"]:
        raise BadInput(
            f"{folder.path} holds a run that did not start from {label(source)} as it is now. Nothing was changed. "
            f"To resume it, use train with just `run={folder.path}`; or choose another `run=`"
        )


def source_bot(source: Source | None, config: Config) -> Bot:
    """Return the bot that a run with no evolution refines. Raise BadInput if it is missing or has other signals."""
    if source is None:
        raise BadInput("with refinement.after at 0 nothing is evolved, so name the bot to refine: neatbots refine BOT")
    bot = network_bot(source)
    if Layout.of(bot.player).names() != config.layout().names():
        raise BadInput(f"{label(source)} does not have the configuration's sensors and motors; refine sets those")
    return bot
