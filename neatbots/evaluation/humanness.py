"""Measures how often a newly trained classifier tells a bot from people, both in moving alone and in fighting."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.rng import derive_seed
from gamebots_sim.maps.loading import DEFAULT_MAP, builtin_maps, find_map, load_level
from neatbots.errors import BadInput
from neatbots.files.path_names import name_of
from neatbots.players.bot_files import Bot
from neatbots.players.match_settings import MatchSettings
from neatbots.recordings.demonstrations.simulated import track_players
from neatbots.recordings.humanness.classifier import FOLDS, Separation, separate
from neatbots.recordings.humanness.features import FIGHT_WINDOW, FIGHTING, MOVING, describe, is_fight, windows_of
from neatbots.recordings.humanness.objective import features_alone
from neatbots.recordings.humanness.reference import Sample, shipped_people
from neatbots.recordings.people.sources import People, PersonsPlay, find_people, stretches_of
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.home_map import home_map

FLOOR = 0.75  # The classifier's accuracy on people's own moves when they are replayed through Orders.
SHIPPED = "the shipped statistics of 33 recordings of people by Karpov, Schrum and Miikkulainen"
ALONE = MatchSettings(opponents=0, matches=100, seconds=121.0)
LEAST_WINDOWS = 20
WINDOWS_A_MINUTE = 6
MOST_FIGHTS = 40
FIGHT_SECONDS = 180.0
USUAL_OPPONENTS, MOST_OPPONENTS = 3, 15
STEPS = 3  # The steps of `measure`: people and fights, moving alone, and the classifier of movement.


@dataclass(frozen=True, repr=False)
class HumannessMeasure:
    """How easily a classifier tells a bot from people.

    Attributes:
        bot: The bot's name.
        map: The map on which the bot moved about alone.
        reference: A description of the people with whom the bot was compared.
        moving: The classifier's result on ten-second windows of movement: its `accuracy`, the `interval` of that, and
            the `tells` that give the bot away. An accuracy of 0.5 is chance.
        fighting: The same for five-second windows of fighting, or None without recordings of people who fight.
        notes: Sentences on what limits these figures.
        floor: About the lowest accuracy that a bot can reach through GameBots, which allows only four orders a second.
    """

    bot: str
    map: str
    reference: str
    moving: Separation
    fighting: Separation | None = None
    notes: list[str] = field(default_factory=list)
    floor: float = FLOOR

    def as_data(self) -> dict[str, Any]:
        """Return what `neatbots humanness` prints as JSON."""
        about = {key: getattr(self, key) for key in ("bot", "map", "reference", "floor", "notes")}
        return {**self.moving.as_data(), **about, "fighting": self.fighting.as_data() if self.fighting else None}


def measure(
    bot: Bot,
    paths: Sequence[Path] = (),
    map_name: str | None = None,
    seed: int = 0,
    on_step: Callable[[], None] = lambda: None,
) -> HumannessMeasure:
    """Compare a bot with the people whose traces or recordings are at `paths`, or else with the shipped statistics."""
    people = find_people(paths) if paths else People()
    level = find_map(map_name or home_map(bot) or DEFAULT_MAP)
    notes = []
    if people.bots:
        notes.append(f"The recordings of {', '.join(people.bots)} are of bots, which here stand in for people.")
    calm = _sample_people(people.plays, _calm_features, notes)
    recorded = [play for play in people.plays if not play.is_trace]
    fighting = _judge_fighting(bot, recorded, map_name, seed, notes) if recorded else None
    named = ", ".join(map(name_of, paths))
    if paths and calm is None:
        lack = f"{named} has under {math.ceil(LEAST_WINDOWS / WINDOWS_A_MINUTE)} minutes of moving about with no firing"
        if fighting is None:
            raise BadInput(f"{lack}, and too little fighting. Record more, or leave out `people=`")
        notes.append(f"{lack}, so movement is compared with the shipped statistics.")
    on_step()
    alone = sample_alone(bot, level, seed)
    on_step()
    moving = separate(calm or shipped_people(), alone, MOVING, seed)
    on_step()
    reference = f"the play in {named}" if calm else SHIPPED
    return HumannessMeasure(bot.name, load_level(level).name, reference, moving, fighting, notes)


def sample_alone(bot: Bot, map_name: str, seed: int, matches: int = ALONE.matches) -> Sample:
    """Play the bot alone, and return the features of its movement in each ten-second window."""
    seeds = [derive_seed("humanness", seed, number) for number in range(matches)]
    sample = Sample.of(features_alone([ALONE.match([bot.seat()], map_name, one) for one in seeds]))
    if len(sample.groups) < LEAST_WINDOWS:
        raise BadInput(f"{bot.name} hardly ever lives for ten seconds when alone, so its movement cannot be judged")
    return sample


def _calm_features(poses: Array) -> Array:
    windows = windows_of(stretches_of(poses))
    return describe(windows[~windows["firing"].any(axis=1)])


def _fight_features(poses: Array) -> Array:
    windows = windows_of(stretches_of(poses), FIGHT_WINDOW)
    return describe(windows[is_fight(windows)], FIGHTING)


def _sample_people(
    plays: Sequence[PersonsPlay], features_of: Callable[[Array], Array], notes: list[str]
) -> Sample | None:
    """Return the features of people's play, grouped by recording, or None if there is too little to learn from."""
    by_recording: dict[str, list[Array]] = {}
    for play in plays:
        table = features_of(play.track.poses)
        if len(table):
            by_recording.setdefault(play.recording, []).append(table)
    tables = [np.concatenate(parts) for parts in by_recording.values()]
    if sum(map(len, tables)) < LEAST_WINDOWS:
        return None
    if len(tables) < FOLDS:
        note = f"Fewer than {FOLDS} recordings are split by time, so the interval is narrower than it should be."
        if note not in notes:
            notes.append(note)
        tables = np.array_split(np.concatenate(tables), FOLDS)
    return Sample.of(tables)


def _judge_fighting(
    bot: Bot, plays: Sequence[PersonsPlay], map_name: str | None, seed: int, notes: list[str]
) -> Separation | None:
    """Compare the bot's fighting with the people's. Return None, and add a note, if either side has too few fights.

    The bot plays against as many Hunters as the people had opponents, on their map if that is built in.
    """
    people = _sample_people(plays, _fight_features, notes)
    if people is None:
        notes.append(f"Fighting is not judged: the recordings have under {LEAST_WINDOWS} fights of five seconds.")
        return None
    their_map = Counter(play.match.map for play in plays).most_common(1)[0][0]
    if not map_name:
        map_name = their_map if their_map in builtin_maps() else home_map(bot)
    level = find_map(map_name or DEFAULT_MAP)
    their_opponents = int(np.median([len(play.match.tracks) - 1 for play in plays]))
    settings = MatchSettings(opponents=min(their_opponents or USUAL_OPPONENTS, MOST_OPPONENTS), seconds=FIGHT_SECONDS)
    seats = settings.line_up(bot, find_bot("hunter"), level)
    tables: list[Array] = []
    while len(tables) < FOLDS or (len(tables) < MOST_FIGHTS and sum(map(len, tables)) < len(people.groups)):
        match = settings.match(seats, level, derive_seed("humanness in fights", seed, len(tables)))
        tables.append(_fight_features(track_players(match).tracks[0].poses))
    if sum(map(len, tables)) < LEAST_WINDOWS or sum(len(table) > 0 for table in tables) < FOLDS:
        notes.append(f"Fighting is not judged: {bot.name} hardly fights.")
        return None
    fought = f"{settings.opponents} x hunter on {load_level(level).name}"
    notes.append(f"It fought {fought}. The people mostly played {their_map}.")
    return separate(people, Sample.of(tables), FIGHTING, seed)
