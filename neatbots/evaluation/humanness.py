"""Measures how often a fresh classifier tells a bot from people: as it moves alone, and as it fights."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.play.match import Match
from gamebots_sim.maps.loading import DEFAULT_MAP, builtin_maps, find_map, load_level
from neatbots.errors import BadInput
from neatbots.files.path_names import name_of
from neatbots.players.bot_files import Bot
from neatbots.recordings.demonstrations.simulated import track_players
from neatbots.recordings.humanness.classifier import FOLDS, Separation, separate
from neatbots.recordings.humanness.features import FIGHT_WINDOW, FIGHTING, MOVING, describe, is_fight, windows_of
from neatbots.recordings.humanness.objective import features_alone
from neatbots.recordings.humanness.reference import Sample, shipped_people
from neatbots.recordings.people.sources import People, PersonsPlay, find_people, stretches_of
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.home_map import home_map

FLOOR = 0.75  # People's own moves, replayed through Orders, are told from people about this often.
SHIPPED = "the shipped statistics of 33 recordings of people by Karpov, Schrum and Miikkulainen"
MATCHES, SECONDS = 100, 121.0
LEAST_WINDOWS = 20
MOST_FIGHTS, FIGHT_SECONDS, USUAL_OPPONENTS = 40, 180.0, 3


@dataclass
class HumannessMeasure:
    bot: str
    map: str
    reference: str  # This says whose movement the bot's was compared with.
    moving: Separation
    fighting: Separation | None = None
    notes: list[str] = field(default_factory=list)

    def as_data(self) -> dict[str, Any]:
        def data_of(found: Separation) -> dict[str, Any]:
            windows = {"people": len(found.people.groups), "bot": len(found.bot.groups)}
            tells = [tell._asdict() for tell in found.tells]
            return {"accuracy": found.accuracy, "interval": found.interval, "windows": windows, "tells": tells}

        about = {"bot": self.bot, "map": self.map, "reference": self.reference, "floor": FLOOR, "notes": self.notes}
        return data_of(self.moving) | about | {"fighting": self.fighting and data_of(self.fighting)}


def _calm_features(play: PersonsPlay) -> Array:
    windows = windows_of(stretches_of(play.track.poses))
    return describe(windows[~windows["firing"].any(axis=1)])


def _fight_features(poses: Array) -> Array:
    windows = windows_of(stretches_of(poses), FIGHT_WINDOW)
    return describe(windows[is_fight(windows)], FIGHTING)


def _by_recording(plays: Sequence[PersonsPlay], tables: Sequence[Array], notes: list[str]) -> Sample | None:
    """Returns None if there is too little to learn from."""
    recordings: dict[str, list[Array]] = {}
    for play, table in zip(plays, tables):
        if len(table):
            recordings.setdefault(play.recording, []).append(table)
    joined = [np.concatenate(parts) for parts in recordings.values()]
    if sum(map(len, joined)) < LEAST_WINDOWS:
        return None
    if len(joined) < FOLDS:
        note = f"Fewer than {FOLDS} recordings are split by time, so the interval is narrower than it should be."
        notes += [note] * (note not in notes)
        joined = np.array_split(np.concatenate(joined), FOLDS)
    return Sample.of(joined)


def sample_alone(bot: Bot, venue: str, seed: int, matches: int = MATCHES) -> Sample:
    seeds = [derive_seed("humanness", seed, number) for number in range(matches)]
    sample = Sample.of(features_alone([Match(venue, one, SECONDS, (bot.seat(),)) for one in seeds]))
    if len(sample.groups) < LEAST_WINDOWS:
        raise BadInput(f"{bot.name} hardly ever lives for ten seconds when alone, so its movement cannot be judged")
    return sample


def _fighting(
    bot: Bot, plays: Sequence[PersonsPlay], map_name: str | None, seed: int, notes: list[str]
) -> Separation | None:
    people = _by_recording(plays, [_fight_features(play.track.poses) for play in plays], notes)
    if people is None:
        notes.append(f"Fighting is not judged: the recordings have under {LEAST_WINDOWS} fights of five seconds.")
        return None
    theirs = Counter(play.match.map for play in plays).most_common(1)[0][0]
    venue = find_map(map_name or (theirs if theirs in builtin_maps() else home_map(bot) or DEFAULT_MAP))
    opponents = int(np.median([len(play.match.tracks) - 1 for play in plays])) or USUAL_OPPONENTS
    seats, tables = (bot.seat(), *[find_bot("hunter").seat()] * min(opponents, 15)), list[Array]()
    while len(tables) < FOLDS or (len(tables) < MOST_FIGHTS and sum(map(len, tables)) < len(people.groups)):
        match = Match(venue, derive_seed("humanness in fights", seed, len(tables)), FIGHT_SECONDS, seats)
        tables.append(_fight_features(track_players(match).tracks[0].poses))
    if sum(map(len, tables)) < LEAST_WINDOWS or sum(len(table) > 0 for table in tables) < FOLDS:
        notes.append(f"Fighting is not judged: {bot.name} hardly fights.")
        return None
    notes.append(f"It fought {len(seats) - 1} x hunter on {load_level(venue).name}. The people mostly played {theirs}.")
    return separate(people, Sample.of(tables), FIGHTING, seed)


def measure(bot: Bot, paths: Sequence[Path] = (), map_name: str | None = None, seed: int = 0) -> HumannessMeasure:
    """With no `paths` of people's traces or recordings, the shipped statistics stand for people."""
    people, notes = find_people(paths) if paths else People(), list[str]()
    venue = find_map(map_name or home_map(bot) or DEFAULT_MAP)
    recorded = [play for play in people.plays if not play.is_trace]
    if people.bots:
        notes.append(f"The recordings of {', '.join(people.bots)} are of bots, which here stand in for people.")
    calm = _by_recording(people.plays, [*map(_calm_features, people.plays)], notes)
    fighting = _fighting(bot, recorded, map_name, seed, notes) if recorded else None
    named = ", ".join(map(name_of, paths))
    if paths and calm is None:
        lack = f"{named} has under {math.ceil(LEAST_WINDOWS / 6)} minutes of moving about with no firing"
        if fighting is None:
            raise BadInput(f"{lack}, and too little fighting. Record more, or leave out --people")
        notes.append(f"{lack}, so movement is compared with the shipped statistics.")
    moving = separate(calm or shipped_people(), sample_alone(bot, venue, seed), MOVING, seed)
    return HumannessMeasure(
        bot.name, load_level(venue).name, f"the play in {named}" if calm else SHIPPED, moving, fighting, notes
    )
