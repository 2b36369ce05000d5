"""Counts the actions that a duelist's network chooses."""

from collections import Counter
from collections.abc import Iterable

import neatbots
from gamebots_client.play.match import Match
from neatbots.players.layout import Layout
from neatbots.recordings.demonstrations.simulated import tap_network

CHARACTERS = ("ogre", "wizard", "bird")
BOX = "DM-Box"
SAMPLED_FIGHTS = 20


def commonest_actions(bot: neatbots.Bot, fights: Iterable[Match], count: int) -> dict[str, float]:
    """Return the bot's commonest actions, with the share of the ticks for each. The bot has the first seat."""
    names = [name.removeprefix("action.") for name in Layout.of(bot.player).names().outputs]
    chosen = Counter(names[output] for fight in fights for output in tap_network(fight).actions.argmax(axis=1))
    return {name: ticks / chosen.total() for name, ticks in chosen.most_common(count)}


def actions_text(shares: dict[str, float]) -> str:
    """Word the result of `commonest_actions`, as "zig 63%, zag 35%"."""
    return ", ".join(f"{name} {share:.0%}" for name, share in shares.items())
