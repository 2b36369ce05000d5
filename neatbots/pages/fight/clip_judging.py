"""Serves the page of `judge`: one round of clips, a vote on each, and the answers only after the last."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from gamebots_sim.level import Level
from neatbots.pages.fight import messages
from neatbots.pages.page_data import level_json
from neatbots.pages.site import PageServer
from neatbots.pages.sockets import PageSocket
from neatbots.recordings.people import votes as voting
from neatbots.recordings.people.clips import Clip
from neatbots.recordings.people.identity import NAME_NEEDED, is_anonymous, is_same_person
from neatbots.recordings.people.votes import Identity, Kind, Unfairness, Vote, VoteFile
from neatbots.recordings.replays.clip_frames import frames_of
from neatbots.recordings.replays.frame_data import compact, frame_as_data


@dataclass(eq=False)
class ClipJudging:
    """One judge's round of clips. The first vote fixes the judge's name, and a reopened page carries on where it was.

    Attributes:
        reactor: The Twisted reactor that serves the page.
        level: The level on which the clips are shown.
        clips: The clips, in the order in which they are shown.
        vote_file: Where the votes are saved.
        on_end: Called after the last vote.
        recorded_names: The names of the people in the recordings. Votes do not count if the judge is one of them.
        are_own: Whether to treat the recordings as the judge's own, whatever the names are.
    """

    reactor: Any
    level: Level
    clips: Sequence[Clip]
    vote_file: VoteFile
    on_end: Callable[[], None]
    recorded_names: Collection[str]
    are_own: bool

    def __post_init__(self) -> None:
        self._judge = ""
        self._frames = [[*map(frame_as_data, frames_of(clip.poses, self.level))] for clip in self.clips]
        self._votes = self.vote_file.new_votes  # The votes of this round.
        self._pages: list[PageSocket] = []
        level = level_json(self.level, cutaway=True)
        self.server = PageServer(self.reactor, "judge.html")
        self.server.add_route("level.json", lambda query: level)
        self.server.add_socket(self)

    def opened(self, socket: PageSocket) -> None:
        """Send a newly connected page the state of the round."""
        self._pages.append(socket)
        self._tell(socket)

    def closed(self, socket: PageSocket) -> None:
        """Forget a page that has disconnected."""
        self._pages.remove(socket)

    def heard(self, socket: PageSocket, text: str) -> None:
        """Record a page's vote on the current clip, and send all pages the next clip or the results."""
        try:
            message = messages.VoteMessage.model_validate_json(text)
        except ValidationError:
            return socket.drop("This page sent a message that the server does not know.")
        # Ignore a vote on any other clip, so that a double click votes once.
        if message.clip != len(self._votes) or message.clip == len(self.clips):
            return
        if not self._judge:
            name = messages.cleaned(message.name)
            if is_anonymous(name):
                return socket.notify(NAME_NEEDED)
            self._judge = name
            if message.played or any(is_same_person(name, one) for one in self.recorded_names):
                self.are_own = True
        self._cast(self.clips[message.clip], message.said)
        for page in list(self._pages):
            self._tell(page)
        if len(self._votes) == len(self.clips):
            self.on_end()

    def _cast(self, clip: Clip, said: Kind) -> None:
        judge = Identity(self._judge, "human")
        test = {"test": "clip", "map": self.level.name, "clip_digest": clip.digest}
        vote = Vote.by(judge, clip.player, said=said, kept_apart=self._unfairness(clip), **test)
        self.vote_file.cast_or_warn(vote)

    def _unfairness(self, clip: Clip) -> Unfairness | None:
        if self.are_own:
            return "own recordings"
        digest = clip.digest
        if any(vote.clip_digest == digest and vote.judge == self._judge for vote in self.vote_file.votes):
            return "seen before"  # The judge was told its answer at the end of that round.
        return None

    def _tell(self, page: PageSocket) -> None:
        """Send the state of the round, and then the next clip or the results."""
        state = {
            "type": "round",
            "judge": self._judge,
            "own": self.are_own,
            "anonymous": any(map(is_anonymous, self.recorded_names)),
            "unsaved": len(self.vote_file.unsaved),
        }
        page.send(compact(state))
        number = len(self._votes)
        if number < len(self.clips):
            clip = {"type": "clip", "number": number, "count": len(self.clips), "frames": self._frames[number]}
            page.send(compact(clip))
        else:
            page.send(compact(self._results()))

    def _results(self) -> dict[str, object]:
        players, judges = voting.add_up(self.vote_file.votes)
        return {
            "type": "results",
            "answers": [[vote.player, vote.player_is, vote.said] for vote in self._votes],
            "round": voting.table_rows([voting.accuracy_of(Identity(self._judge, "human"), self._votes)]),
            "notes": voting.explain_kept_apart(self._votes),
            "players": voting.table_rows(players),
            "judges": voting.table_rows(judges),
        }

    def close(self) -> None:
        """Send every page the final state, disconnect it, and stop serving."""
        for page in list(self._pages):
            self._tell(page)  # Votes may have been saved since the page last heard.
            page.drop("The server has stopped.")
        self.server.close()
