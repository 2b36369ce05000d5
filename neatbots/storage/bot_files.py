"""A bot, the built-in scripted bots, and the bot file."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from evolution.network import compile_network
from gamebots_client.play.match import Description, Seat
from motors.bank import SCRIPTED_SKILL
from neatbots.players import coach
from neatbots.players.composite import player_types
from neatbots.players.layout import Layout
from neatbots.storage.files import checking, read_json, write_json

FORMAT, VERSION = "neatbots bot", 1
NATIVE_SKILLS = range(1, 8)
SCRIPTED_OUTFITS: dict[str, dict[str, Any]] = {"hunter": {"skill": SCRIPTED_SKILL}, "coach": coach.OUTFIT}


@dataclass(frozen=True)
class Bot:
    name: str
    player: Description
    origin: dict[str, Any] = field(default_factory=dict)

    def seat(self, **changes: Any) -> Seat:
        return replace(Seat(self.player, self.name), **self._outfit() | changes)

    def _outfit(self) -> dict[str, Any]:
        player = self.player
        if player["type"] == "network":
            return Layout(player["sensors"], player["motors"]).outfit()
        if player["type"] == "native":
            return {"skill": player["skill"], "native": True}
        return SCRIPTED_OUTFITS.get(player["type"], {})


def scripted_bots() -> dict[str, Bot]:
    plain = {name: Bot(name, {"type": name}) for name in player_types() if name not in ("network", "native")}
    return plain | {
        f"native{skill}": Bot(f"native{skill}", {"type": "native", "skill": skill}) for skill in NATIVE_SKILLS
    }


def save_bot(path: Path, bot: Bot) -> None:
    player = dict(bot.player)
    if player["type"] == "network":
        player |= Layout(player["sensors"], player["motors"]).as_data()
    write_json(path, FORMAT, VERSION, {"player": player, "origin": bot.origin})


def check_network(player: Description) -> None:
    """Raises ValueError unless the genome fits the sensors and motors, and those still give the signals saved."""
    layout = Layout(player["sensors"], player["motors"])
    layout.check()
    inputs, outputs = layout.names()
    if (inputs, outputs) != (player.get("inputs", inputs), player.get("outputs", outputs)):
        raise ValueError("its sensors or motors no longer give the signals that it was trained with")
    compile_network(player["genome"], len(inputs), len(outputs))


def read_bot(path: Path, name: str) -> Bot:
    content = read_json(path, FORMAT, VERSION)
    with checking(path):
        player = content["player"]
        if player["type"] not in player_types():
            raise ValueError(f"there is no player type {player['type']!r}")
        if player["type"] == "network":
            check_network(player)
        bot = Bot(name, player, dict(content["origin"]))
        bot.seat()
    return bot
