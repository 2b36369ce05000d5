"""Fills the lobby's catalogue: the built-in levels and bots, the user's runs, and whatever was given to `fight`."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gamebots_client.play.modes import CTF, DEATHMATCH, GATHER, TEAM, ModeName
from gamebots_sim.maps.loading import blueprint_of, find_map
from neatbots.errors import NeatbotsError
from neatbots.pages.fight.catalogue import MatchChoice, OfferedBot, OfferedDifficulty, OfferedGame, OfferedLevel
from neatbots.pages.fight.lineup import MOST_BOTS
from neatbots.players.bot_files import Bot, built_in_bots
from neatbots.players.bot_notes import bot_notes
from neatbots.players.games import GAMES
from neatbots.players.limiter import AUTO
from neatbots.runs.run_folder import RunFolder

log = logging.getLogger(__name__)

RUNS_FOLDER = Path("runs")
MOST_RUNS = 12  # Only the newest runs are offered.
MOST_IN_A_TEAM = 8
BEGINNERS_DIFFICULTY = 0.2  # Where `auto` begins, in a game that opens with the lobby.
DIFFICULTIES = (
    OfferedDifficulty("Auto", AUTO),
    OfferedDifficulty("Beginner", 0.0),
    OfferedDifficulty("Easy", 0.25),
    OfferedDifficulty("Medium", 0.5),
    OfferedDifficulty("Hard", 0.75),
    OfferedDifficulty("Full strength", None),
)


class Offer(NamedTuple):
    """What the lobby has for one game. The first level and the first `favourites` of the bots are offered first."""

    about: str
    levels: tuple[str, ...]
    bots: tuple[str, ...]
    favourites: int
    opponent_count: int


ARENAS = ("DM-Cloister", "DM-Caldera", "DM-Foundry", "DM-Compact-2", "DM-Generated-1")
FIGHTERS = ("humanlike-champion", "default-champion", "league-champion", "ut2-champion", "hunter", "native7")
OFFERS: dict[ModeName, Offer] = {
    DEATHMATCH: Offer(
        "Everybody against everybody. The most kills win.", ARENAS, FIGHTERS, favourites=2, opponent_count=3
    ),
    TEAM: Offer(
        "Your team against another. The team with the most kills wins.",
        ("DM-Caldera", *(name for name in ARENAS if name != "DM-Caldera")),
        ("teams-champion", *FIGHTERS),
        favourites=1,
        opponent_count=3,
    ),
    CTF: Offer(
        "Bring the enemy's flag to your base, and keep your own at home.",
        ("CTF-Outpost", "CTF-Ramparts", "CTF-Generated-1"),
        ("ctf-champion", "ctf-script", "ctf-rush"),
        favourites=1,
        opponent_count=3,
    ),
    GATHER: Offer(
        "Gather energy with your team, and spend it on the level's enemies. Nobody has a gun.",
        ("DG-1", "DG-2", "DG-3", "DG-4"),
        ("gather-champion", "gather-script"),
        favourites=1,
        opponent_count=1,
    ),
}
# The lobby describes these levels itself, since their blueprints speak of a whole family or of the command line.
LEVEL_NOTES = {
    "DM-Cloister": "Small, for two to four players. A yard with a terrace, inside a ring of covered walks.",
    "DM-Foundry": "Large, on three floors, with every pickup. It suits eight players or more.",
    "DM-Compact-2": "Small and quick. A hall with lava, and its side rooms.",
    "DM-Generated-1": "Nine rooms, with stairs, ledges, gaps and doorways.",
    "CTF-Generated-1": "A maze of rooms, which is the same for both teams.",
}


def _offered_level(name: str) -> OfferedLevel:
    return OfferedLevel(name, LEVEL_NOTES.get(name) or blueprint_of(name).about, name, picture_of(name))


def picture_of(level_name: str) -> str:
    """Return the name of the file in `static/` that has the picture of one of the offered levels."""
    return f"{level_name}.jpg"


def own_champions() -> list[Bot]:
    """Return the champions of the newest runs under `runs/`. One that cannot be loaded is left out, with a warning."""
    files = sorted(RUNS_FOLDER.glob("*/champion.json"), key=lambda file: file.lstat().st_mtime, reverse=True)
    champions = []
    for file in files[:MOST_RUNS]:
        try:
            champions.append(RunFolder(file.parent).champion())
        except (NeatbotsError, OSError) as problem:
            log.warning("The lobby leaves out %s: %s", file.parent, problem)
    return champions


def _can_play(bot: Bot, mode: ModeName) -> bool:
    """Return whether the bot's game is this one, or that of a built-in bot which is offered for this one."""
    built_in = built_in_bots()
    return bot.mode in {built_in[name].mode for name in OFFERS[mode].bots}


def offered_game(mode: ModeName, place: int, champions: Sequence[Bot]) -> OfferedGame:
    """Return what the lobby offers for a game, which has this `place` in its list, with the user's `champions`."""
    game = GAMES[mode]
    offer = OFFERS[mode]
    built_in = built_in_bots()
    levels = [_offered_level(name) for name in offer.levels]
    bots = [OfferedBot(built_in[name], bot_notes()[name].plays, is_own=False) for name in offer.bots]
    bots += [OfferedBot(bot, "The champion of one of your runs.", True) for bot in champions if _can_play(bot, mode)]
    most = MOST_IN_A_TEAM if game.has_teams else MOST_BOTS
    offered = OfferedGame(game, offer.about, levels, bots, 1 if game.has_own_enemies else most)
    favourites = tuple(range(offer.favourites))
    offered.usual = MatchChoice(
        game=place, level=0, opponents=favourites, count=offer.opponent_count, difficulty=0, role=0
    )
    return offered


def place_of_level(offered: OfferedGame, name: str) -> int:
    """Return the position of a level that the user named, after adding it to the game's list if it is not there."""
    source = find_map(name)
    sources = [level.source for level in offered.levels]
    if source not in sources:
        offered.levels.append(OfferedLevel(Path(source).name, "The level that you gave.", source))
        return len(sources)
    return sources.index(source)


def place_of_bot(offered: OfferedGame, bot: Bot) -> int:
    """Return the position of a bot that the user named, after adding it to the game's list if it is not there."""
    bots = [one.bot for one in offered.opponents]
    if bot not in bots:
        offered.opponents.append(OfferedBot(bot, "A bot that you gave.", is_own=True))
        return len(bots)
    return bots.index(bot)
