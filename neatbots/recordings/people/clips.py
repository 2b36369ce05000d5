"""Short clips of people and of bots, made alike from poses so that only their play differs."""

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
LEAST_TRAVEL = 300.0  # A clip in which the player goes fewer UU than this, as when somebody is away, is not shown.
MOST_OTHERS = 15


class Clip(NamedTuple):
    player: Identity
    poses: Array  # The axes are [tick, player], and the first player is the one to be judged.

    @property
    def digest(self) -> str:
        """This is the same whenever the clip is cut from its recording again."""
        return digest_of(self.poses["location"][:, 0].tobytes())


def _is_bare(play: PersonsPlay) -> bool:
    """Whether its source tells only of one player's own movement, as a trace or a server's observer does."""
    return play.is_trace or play.track.kind == "observed"


def _others(track: Track, match: MatchTracks) -> list[Track]:
    return [one for one in match.tracks if one is not track and len(one.poses)][:MOST_OTHERS]


def _strip(poses: Array) -> None:
    """Remove what a trace does not tell."""
    poses["pitch"] = 0.0
    poses["firing"] = False
    poses["crouched"] = False
    poses["weapon"] = ASSAULT_RIFLE


def _scene(own: Array, others: Sequence[Track]) -> Array:
    """Put a player's poses beside the others' at the same times, which then count from zero."""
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
    """Return who played. People who gave no name are told apart by their play, since they may not be one."""
    name = play.track.name
    return Identity(name, "human", digest_of(play.track.poses["location"].tobytes()) if is_anonymous(name) else "")


def level_for(people: People, map_name: str | None) -> tuple[str, Level]:
    """Return the map that was asked for, or else the one with the most play among those that are at hand."""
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
    """Draws clips. Each is a person's or a bot's at random, so that the answers so far say nothing of the next.

    The others in a bot's clip are copies of `against`. Without it they are the bots that the person met, as far as
    those are built in or among `bots`, and otherwise Hunters.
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
        """How many clips a round can have. None is shown twice, since it would be known for a person's."""
        return len(self._people)

    def draw(self, count: int) -> list[Clip]:
        return [clip if self._rng.random() < 0.5 else self._of_a_bot(play) for play, clip in self._people[:count]]

    def _cut(self, player: Identity, track: Track, match: MatchTracks, bare: bool) -> Iterator[Clip]:
        """Cut clips in which the player stays alive, since respawning differs. A `bare` one is like a trace."""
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
        """Make a clip of a bot, with as many others about as this person had."""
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
