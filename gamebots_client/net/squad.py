"""Keeps a path of release 0.1.0 working. The code is in `gamebots_client.net.bot_group`."""

from gamebots_client.net.bot_group import BotGroup as Squad

__all__ = ["Squad"]
