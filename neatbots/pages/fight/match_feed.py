"""What the pages are told of one match: its status, and a frame after each step."""

import secrets
from collections.abc import Callable

import numpy as np

from gamebots_client.play.modes import BLUE, MODES
from gamebots_sim.host.host import Host, HostedPlayer
from gamebots_sim.host.physics_data import body_as_data
from gamebots_sim.host.scorecard import Scorecard
from gamebots_sim.modes.gather import SIGHT_RANGE
from neatbots.pages.fight.blind import BlindGame
from neatbots.pages.fight.disguise import Disguise
from neatbots.pages.fight.hosted_game import HostedGame
from neatbots.recordings.replays.frame_data import compact, frame_as_data
from neatbots.recordings.replays.frames import UNKNOWN, Camera, Frame


class MatchFeed:
    """Makes the messages about the match that a game is playing now. Each match needs a feed of its own.

    Attributes:
        host: The match.
        scorecard: The players' shots and hits so far.
    """

    def __init__(self, game: HostedGame) -> None:
        self.host = game.host
        self.scorecard = Scorecard(self.host)
        self._game = game
        self._blind = game if isinstance(game, BlindGame) else None
        self._id = secrets.token_hex(8)
        self._camera = Camera()
        self._disguise = Disguise()

    def status_message(self) -> str:
        """Return the match's status. Once the match is over, that includes every player's use of each weapon."""
        host = self.host
        status = self._game.status()
        message = {"type": "status", "match": self._id, "map": host.level.name, "mode": host.mode} | status._asdict()
        if status.phase == "over":
            message["cards"] = {slot: self.scorecard.card_of(one).as_data() for slot, one in host.members.items()}
        return compact(message | (self._blind.public_news() if self._blind else {}))

    def take_frame(self) -> Callable[[HostedPlayer | None], str]:
        """Take a frame, and return a function that makes its message for the page of one player, or of an onlooker."""
        host = self.host
        frame = self._camera.take(host.snapshot(), host.members)
        self.scorecard.note_effects(frame.effects)
        frame.poses["health"] = UNKNOWN
        if self._blind:
            self._disguise.apply(frame)
        left = self._game.seconds_left()
        message: dict[str, object] = {"type": "frame", "left": left and round(left, 1)}
        if MODES[host.mode].has_own_enemies:
            _hide_far_enemies(frame, host)
            message["gathered"] = self.scorecard.gathered
        shared = compact(message | {"frame": frame_as_data(frame)})
        return lambda member: f'{shared[:-1]},"own":{compact(self._own_news(member))}}}'

    def _own_news(self, member: HostedPlayer | None) -> dict[str, object] | None:
        """Return what only this player's own page is told."""
        if member is None or member.controls is None:
            return None
        return {
            "slot": member.slot,
            "view": member.controls.view,
            "heard": member.controls.heard,
            "answered": member.controls.last.number,
            "body": body_as_data(self.host.game, member.pawn, member.controls),
            **self.host.kit_of(member)._asdict(),
            **(self._blind.private_news(member) if self._blind else {}),
        }


def _hide_far_enemies(frame: Frame, host: Host) -> None:
    """Hide the level's own enemies that are further from every person than bots can see.

    Once no person is alive, all are shown.
    """
    eyes = [member.pawn["location"] for member in host.members.values() if member.controls and member.pawn["alive"]]
    if eyes and frame.game_status:
        gaps = np.linalg.norm(frame.poses["location"][:, None] - np.array(eyes), axis=2).min(axis=1)
        hidden = (gaps > SIGHT_RANGE) & (np.array(frame.game_status.teams) == BLUE)
        frame.poses["alive"][hidden] = False
        frame.poses["location"][hidden] = 0.0
