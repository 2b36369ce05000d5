"""The `Bot` class, the built-in bots, and the reading and writing of bot files."""

import functools
import json
import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, Field, StrictStr

from evolution.dense import DENSE
from evolution.schemas import AnyGenome, Number, Whole
from gamebots_client.documents.problems import unknown
from gamebots_client.play.match import Description, Seat
from gamebots_client.play.modes import CTF, DEATHMATCH, GATHER, MODES, ROLE_NAME, ModeName
from gamebots_client.play.percepts import MAX_PLAYERS
from motors.bank import SCRIPTED_SKILL, Motor, Pilot
from neatbots.errors import BadInput
from neatbots.files.writing import as_json, checking, read_json, validated, write_atomically
from neatbots.players import coach
from neatbots.players.composite import player_types
from neatbots.players.layout import Layout
from neatbots.players.limiter import AUTO, limits_of
from neatbots.players.saved_layout import SavedLayout

FORMAT = "neatbots bot"
VERSION = 3
"""The newest version. A file is saved in the lowest version that can hold its bot.

- Version 1 holds one player for deathmatch.
- Version 2 may also hold a `dense` genome, or a player with `limits` or a `difficulty` of its own.
- Version 3 holds a bot for a game with teams, or a bot with roles. It adds `mode` and `members`.
"""
MOST_BYTES = 32 * 2**20  # The largest network that the settings allow takes about half of this.
SKILLS = range(1, 8)
LEAST_SKILL = 1.0  # Difficulty 0 lowers the skill to this. A server would take a skill of 0 for 7.
FLAG_TEAMS = ("ctf-script", "ctf-rush", "ctf-fight", "ctf-example", "ctf-idle")
# The game of each scripted bot that is not for deathmatch.
SCRIPTED_MODES: dict[str, ModeName] = {"gather-script": GATHER, "gather-idle": GATHER} | dict.fromkeys(FLAG_TEAMS, CTF)
SCRIPTED_OUTFITS: dict[str, dict[str, Any]] = {
    "coach": coach.OUTFIT,
    **{name: {"skill": SCRIPTED_SKILL} for name in ("hunter", *FLAG_TEAMS)},
}
ANY_SKILL = ("hunter", "ctf-script")  # The description of one of these scripted bots may give it another `skill`.


def check_roles(mode: ModeName, roles: list[str]) -> None:
    """Raise ValueError unless a team of these roles can play the game."""
    if len(set(roles)) < len(roles):
        raise ValueError("a role is given twice")
    game = MODES[mode]
    if game.roles and roles and set(roles) != game.roles.keys():
        raise ValueError(f"the roles of {game.title} are {' and '.join(game.roles)}, not {' and '.join(roles)}")


class Member(NamedTuple):
    """One role of a team.

    Attributes:
        role: The role's name.
        copies: The number of the team's players that have this role.
        player: The description of what plays the role, in the form of `Bot.player`.
    """

    role: str
    copies: int
    player: Description

    def __repr__(self) -> str:
        return f"Member(role={self.role!r}, copies={self.copies})"


@dataclass(frozen=True)
class Bot:
    """A named player, which can be seated in matches, evaluated and saved.

    You usually get one from `load_bot`, or as the champion of a run. It is immutable, so its methods return changed
    copies. Each attribute is also an argument of the constructor.

    Attributes:
        name: What results and scoreboards call the bot.
        player: Plain data that describes what plays. Its "type" is "network", in which case it also has "sensors",
            "motors" and a "genome", or else the name of a scripted bot. With roles, it is the first member's.
        origin: How the bot was made, such as its run, seed and generation.
        mode: The game that the bot was made for.
        members: The roles of a team, or an empty tuple for a bot without roles.
        run: The folder of the run that the bot came from, or None. It is never saved, and is ignored when bots are
            compared.
    """

    name: str
    player: Description = field(repr=False)
    origin: dict[str, Any] = field(default_factory=dict, repr=False)
    mode: ModeName = DEATHMATCH
    members: tuple[Member, ...] = ()
    run: Path | None = field(default=None, compare=False)

    def in_role(self, role: str) -> "Bot":
        """Return one member of a team as a bot of its own.

        Args:
            role: The role's name. A bot without roles plays any role.

        Returns:
            A bot with that member's player, and no members.

        Raises:
            BadInput: If the bot has roles, and this is not one of them.
        """
        players = {member.role: member.player for member in self.members} or {role: self.player}
        if role not in players:
            raise BadInput(f"{self.name} has no role {role!r}; it has {', '.join(players)}")
        return replace(self, player=players[role], members=())

    def changed(self, **changes: Any) -> "Bot":
        """Return a copy of the bot with some keys of its player's description replaced, in every role.

        Args:
            **changes: The keys and their values, such as `difficulty=0.5`. They are not validated here.

        Returns:
            The changed copy.
        """
        members = tuple(member._replace(player={**member.player, **changes}) for member in self.members)
        return replace(self, player={**self.player, **changes}, members=members)

    def seat(self, **changes: Any) -> Seat:
        """Return a seat for this bot, to put in a `Match`.

        The seat has the skill, speed, health and loadout that the bot takes to every match. If the server aims for the
        bot, a difficulty below 1 also lowers its skill.

        Args:
            **changes: Values for other fields of `Seat`, such as `name` or `team`.

        Returns:
            The seat.
        """
        seat = replace(Seat(self.player, self.name), **self._outfit())
        difficulty = self.player.get("difficulty", 1.0)
        if difficulty not in (1.0, AUTO) and self._lets_server_aim():
            lowest = min(LEAST_SKILL, seat.skill)
            seat = replace(seat, skill=round(lowest + difficulty * (seat.skill - lowest), 2))
        return replace(seat, **changes)

    def _lets_server_aim(self) -> bool:
        """Return whether the bot may name a player as its target. Only a network under direct control never does."""
        motors = map(Motor.named, self.player.get("motors", ()))
        return self.player["type"] != "network" or any(isinstance(motor, Pilot) for motor in motors)

    def _outfit(self) -> dict[str, Any]:
        player = self.player
        if player["type"] == "network":
            return Layout.of(player).outfit()
        if player["type"] == "native":
            return {"skill": player["skill"], "native": True}
        if player["type"] in ANY_SKILL and "skill" in player:
            return {"skill": player["skill"]}
        return SCRIPTED_OUTFITS.get(player["type"], {})


@functools.cache
def shipped_champions() -> dict[str, Bot]:
    """Return the trained bots that come with neatbots. Their files never change, so they serve as yardsticks."""
    files = sorted(Path(__file__).with_name("champions").glob("*.json"))
    saved = {file.stem: read_json(file, FORMAT, VERSION) for file in files}
    return {name: _bot_in(content, name) for name, content in saved.items()}


def _bot_in(content: dict[str, Any], name: str) -> Bot:
    members = tuple(Member(one["role"], one["copies"], one["player"]) for one in content.get("members", []))
    return Bot(name, content["player"], content["origin"], content.get("mode", DEATHMATCH), members)


def built_in_bots() -> dict[str, Bot]:
    """Return every bot that can be given by name, including the hand-written ones that have been defined so far."""
    bots = dict(shipped_champions())
    for skill in SKILLS:
        bots[f"hunter{skill}"] = Bot(f"hunter{skill}", {"type": "hunter", "skill": float(skill)})
    for name in player_types():
        if name not in ("network", "native"):
            bots[name] = Bot(name, {"type": name}, mode=SCRIPTED_MODES.get(name, DEATHMATCH))
    bots["ctf-script7"] = Bot("ctf-script7", {"type": "ctf-script", "skill": 7.0}, mode=CTF)
    for skill in SKILLS:
        bots[f"native{skill}"] = Bot(f"native{skill}", {"type": "native", "skill": skill})
    return bots


class _Player(BaseModel):
    """What plays: a network, or a scripted bot that is named by its type."""

    type: StrictStr
    """`network` for an evolved or learnt bot, `native` for the game's own, or the name of a scripted bot."""
    limits: dict[str, Any] = {}
    """The options of the motor `limits`. They replace those of any such motor among the player's own."""
    difficulty: Annotated[Number, Field(ge=0, le=1)] = 1.0
    """How well the bot plays. At 1 it plays at full strength, and lower values handicap it."""
    traces: None = None
    """Must be absent or null, because only the argument `traces=` may give a bot traces to follow."""
    judging: None = None
    """Must be absent or null, because only a blind match may tell a bot that it is being judged."""
    route: None = None
    """Must be absent or null. Only a level of Defend and Gather may give a route, to an enemy that patrols."""


class _Skilled(_Player):
    """A player of the type `native`, which must have a skill, or `hunter` or `ctf-script`, which may."""

    skill: Annotated[Number, Field(ge=0, le=7)]
    """The game's skill level, which sets how well the bot aims."""


class _Network(_Player, SavedLayout):
    """A player of the type `network`."""

    genome: AnyGenome
    """The network. Its `kind` says which kind of genome it is."""


class _Member(BaseModel):
    """One role of a team."""

    role: Annotated[StrictStr, Field(pattern=ROLE_NAME)]
    """The role's name."""
    copies: Annotated[Whole, Field(ge=1, le=MAX_PLAYERS)]
    """How many of the team's players have this role."""
    player: _Player
    """What plays the role."""


class _BotFile(BaseModel):
    """A bot, with all that is needed to play it, such as a run's `champion.json`.

    The file is plain data, and never holds or runs a user's code. It is gzipped if its name ends in `.gz`.
    """

    player: _Player
    """What plays. In a bot with roles, this is the player of the first role."""
    origin: dict[str, Any]
    """How the bot was made. The keys depend on what made it.

    A champion has the version of `neatbots`, its `run`, `seed`, `map`, `generation` and `method`, the opponent that it
    was `tested_against`, and its `record` in those tests. It also has `tested_on` if its run has a `validation.map`.
    """
    mode: ModeName = DEATHMATCH
    """The game that the bot was made for."""
    members: list[_Member] = Field([], max_length=MAX_PLAYERS)
    """The roles of a team. A bot with no roles has none."""


def _player_as_data(description: Description) -> dict[str, Any]:
    player = {key: value for key, value in description.items() if key != "traces"}
    if player["type"] == "network":
        player.update(Layout.of(player).as_data())
    return player


def bot_as_data(bot: Bot) -> dict[str, Any]:
    """Return the contents of a bot's file, without the format's name and version."""
    data: dict[str, Any] = {"player": _player_as_data(bot.player), "origin": bot.origin}
    if _states_mode(bot):
        data["mode"] = bot.mode
        data["members"] = [member._replace(player=_player_as_data(member.player))._asdict() for member in bot.members]
    return data


def _states_mode(bot: Bot) -> bool:
    """Return whether a bot's file has `mode` and `members`. A deathmatch bot without roles needs neither."""
    return bool(bot.members) or bot.mode != Bot.mode


def _lowest_version(bot: Bot) -> int:
    """Return the lowest version of the format that can hold this bot, which is the version that it is saved in."""
    if _states_mode(bot):
        return 3
    if bot.player.get("genome", {}).get("kind") == DENSE or "limits" in bot.player or "difficulty" in bot.player:
        return 2
    return 1


def bot_file_bytes(bot: Bot, *, pack: bool = False) -> bytes:
    """Serialise a bot as the bytes of a bot file, which are gzipped if `pack` is true."""
    return as_json(FORMAT, _lowest_version(bot), bot_as_data(bot), pack=pack)


def save_bot(path: str | os.PathLike[str], bot: Bot) -> None:
    """Write a bot to a self-contained bot file, atomically. A path that ends in `.gz` is compressed."""
    path = Path(path)
    write_atomically(path, bot_file_bytes(bot, pack=path.suffix == ".gz"))


def read_bot(path: Path, name: str) -> Bot:
    """Read and validate a bot file, and give the bot this name. An invalid file raises a `NeatbotsError`."""
    content = read_json(path, FORMAT, VERSION, MOST_BYTES)
    saved = validated(path, _BotFile, content)
    bot = _bot_in(content, name)
    _check_player(path, bot.player, "player")
    for number, member in enumerate(bot.members):
        _check_player(path, member.player, "members", number, "player")
    with checking(path):
        check_roles(saved.mode, [member.role for member in bot.members])
        json.dumps(content, allow_nan=False)  # A NaN in an unchecked field would fail later, when the bot is copied.
    return bot


def _check_player(path: Path, player: Description, *place: str | int) -> None:
    kind = player["type"]
    with checking(path):
        if kind not in player_types():
            raise ValueError(unknown("player type", kind, player_types()))
    if kind == "network":
        validated(path, _Network, player, *place).usable(path, [player["genome"]])
    elif kind == "native" or (kind in ANY_SKILL and "skill" in player):
        validated(path, _Skilled, player, *place)
    with checking(path):
        limits_of(player if kind == "network" else {**player, "motors": ()})
