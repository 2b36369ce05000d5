"""Makes short clips of people and of bots for judging. Both kinds are built alike, so that only the play differs."""

import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import ASSAULT_RIFLE, BATCH_PERIOD
from gamebots_client.play.match import Match
from gamebots_client.play.modes import MODES
from gamebots_client.play.units import FULL_TURN
from gamebots_sim.errors import MapError
from gamebots_sim.level import Level
from gamebots_sim.maps.loading import load_level
from neatbots.errors import BadInput
from neatbots.players.bot_files import Bot, built_in_bots
from neatbots.plugins import digest_of
from neatbots.recordings.demonstrations.simulated import track_players
from neatbots.recordings.demonstrations.tracks import MatchTracks, Track
from neatbots.recordings.humanness.features import wrapped
from neatbots.recordings.people.fitting import fitted_parts
from neatbots.recordings.people.identity import bot_digest, is_anonymous, without_number
from neatbots.recordings.people.sources import HOW_TO_RECORD, People, PersonsPlay, lives_by_tick, resampled
from neatbots.recordings.people.votes import Identity

BOT_SECONDS = 90.0  # A bot plays at least this long for a clip.
TRIES = 8
LEAST_TRAVEL = 300.0  # A clip is not shown if the player travels fewer UU than this, as when a person is idle.
MOST_OTHERS = 15


class Clip(NamedTuple):
    """A few seconds of play to be judged.

    Attributes:
        player: Who is really playing.
        poses: The poses, as [tick, player]. The first player is the one to be judged.
    """

    player: Identity
    poses: Array

    @property
    def digest(self) -> str:
        """A hash that identifies the clip, and is the same each time that it is cut from its recording."""
        return digest_of(self.poses["location"][:, 0].tobytes())


def _is_bare(play: PersonsPlay) -> bool:
    """Return whether a play has only the player's own movement, as one from a trace or a server's observer does."""
    return play.is_trace or play.track.kind == "observed"


def _others(track: Track, match: MatchTracks) -> list[Track]:
    return [one for one in match.tracks if one is not track and len(one.poses)][:MOST_OTHERS]


def _strip(poses: Array) -> None:
    """Blank out the fields that a trace does not have, so that they cannot give a bot away."""
    poses["pitch"] = 0.0
    poses["firing"] = False
    poses["crouched"] = False
    poses["weapon"] = ASSAULT_RIFLE


def _scene(own: Array, others: Sequence[Track]) -> Array:
    """Put a player's poses beside the others' at the same moments, as [tick, player], with time starting from zero."""
    times = own["time"]
    columns = [own]
    for other in others:
        column = resampled(other.poses, times)
        column["alive"] &= (times >= other.poses["time"][0]) & (times <= other.poses["time"][-1])
        columns.append(column)
    poses = np.column_stack(columns)
    poses["time"] = BATCH_PERIOD * np.arange(len(poses))[:, None]
    for tick in range(1, len(poses)):  # Nobody is shown to turn faster than a bot can.
        before = poses["yaw"][tick - 1]
        poses["yaw"][tick] = before + wrapped(poses["yaw"][tick] - before).clip(-FULL_TURN, FULL_TURN)
    return poses


def _person_in(play: PersonsPlay) -> Identity:
    """Return who played. Anonymous players are identified by their movement, since they may be different people."""
    name = play.track.name
    return Identity(name, "human", digest_of(play.track.poses["location"].tobytes()) if is_anonymous(name) else "")


def level_for(people: People, map_name: str | None) -> tuple[str, Level]:
    """Return the name and the level of the map to cut clips on.

    That is `map_name` if it is given, or else the available map on which the people played most.

    Raises:
        BadInput: If nobody played on the given map, or none of the people's maps is available.
    """
    poses = Counter[str]()
    for play in people.plays:
        poses[play.match.map] += len(play.track.poses)
    names = [name for name, _ in poses.most_common()]
    if map_name:
        level = load_level(map_name)
        if level.name not in names:
            raise BadInput(f"nobody was recorded on {level.name}; the people played on {', '.join(names)}")
        return map_name, level
    for name in names:
        with suppress(MapError):
            level = load_level(name)
            if level.name == name:
                return name, level
    raise BadInput(f"the people played on {', '.join(names)}, which neatbots does not have; give the level with `map=`")


class ClipPool:
    """Draws clips for judging. Each is a person's or a bot's at random, so that past answers do not hint at the next.

    Args:
        people: The people's recorded play.
        bots: The bots to be judged.
        against: The opponent to copy into a bot's clips. With None, the opponents are the bots that the person met,
            where those are built in or among `bots`, and otherwise Hunters.
        map_name: The map, or None for the available one on which the people played most.
        seconds: The length of a clip, in game seconds.
        seed: The seed of the draw.

    Raises:
        BadInput: If a recording is of a bot, or no person's play gives a clip of this length.
    """

    def __init__(
        self, people: People, bots: Sequence[Bot], against: Bot | None, map_name: str | None, seconds: float, seed: int
    ) -> None:
        if people.bots:
            raise BadInput(f"{people.bots[0]} was recorded, and is a bot and not a person. {HOW_TO_RECORD}")
        self._map_name, self.level = level_for(people, map_name)
        self._bots = bots
        self._against = against
        self._seconds = seconds
        self._rng = random.Random(seed)
        plays = [play for play in people.plays if play.match.map == self.level.name]
        self.recorded_names = {play.track.name for play in plays}
        self._people = [
            (play, clip)
            for play in plays
            for clip in self._cut(_person_in(play), play.track, play.match, _is_bare(play))
        ]
        if not self._people:
            raise BadInput(
                f"nobody in the recordings moves about for {seconds:g} s without dying, or passing through the walls "
                f"and floors of this {self.level.name}; try fewer `seconds=`"
            )
        self._rng.shuffle(self._people)

    @property
    def most_clips(self) -> int:
        """The most clips that a round can have. A person's clip is not repeated, as a repeat would give it away."""
        return len(self._people)

    def draw(self, count: int) -> list[Clip]:
        """Return up to `count` clips, each of which is a person's or, with equal chance, a freshly simulated bot's."""
        return [clip if self._rng.random() < 0.5 else self._of_a_bot(play) for play, clip in self._people[:count]]

    def _cut(self, player: Identity, track: Track, match: MatchTracks, bare: bool) -> Iterator[Clip]:
        """Yield clips of a track in which the player stays alive, since people and bots respawn differently.

        A `bare` clip keeps only what a trace would have.
        """
        ticks = math.floor(self._seconds / BATCH_PERIOD + 1e-6)
        others = _others(track, match)
        for poses in lives_by_tick(track.poses):
            if len(poses) <= ticks:
                continue
            if bare:
                _strip(poses)
            for part in fitted_parts(poses, self.level):
                for start in range(0, len(part) - ticks, ticks):
                    own = part[start : start + ticks + 1]
                    if np.linalg.norm(np.diff(own["location"], axis=0), axis=1).sum() >= LEAST_TRAVEL:
                        yield Clip(player, _scene(own, others))

    def _of_a_bot(self, like: PersonsPlay) -> Clip:
        """Simulate a clip of a bot, with as many other players as this person had."""
        bot = self._rng.choice(self._bots)
        player = Identity(bot.name, "bot", bot_digest(bot.player))
        others = _others(like.track, like.match)
        seats = (bot.seat(), *[self._opponent_for(other).seat() for other in others])
        for _ in range(TRIES):
            length = math.ceil(max(BOT_SECONDS, 3 * self._seconds))
            match = track_players(Match(self._map_name, self._rng.getrandbits(63), length, seats))
            if clips := list(self._cut(player, match.tracks[0], match, _is_bare(like))):
                return self._rng.choice(clips)
        raise BadInput(f"{bot.name} never moves about for {self._seconds:g} s without dying, so it has no clips")

    def _opponent_for(self, met: Track) -> Bot:
        if self._against:
            return self._against
        known = built_in_bots() | {bot.name: bot for bot in self._bots}
        bot = known.get(met.name) or known.get(without_number(met.name))
        return bot if bot and met.kind == "bot" and not MODES[bot.mode].has_teams else built_in_bots()["hunter"]
