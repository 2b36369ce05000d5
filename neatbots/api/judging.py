"""Shows a person clips of people and of bots, and takes their votes on which is which."""

import logging
import secrets
from contextlib import ExitStack
from dataclasses import field
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from gamebots_client.net import reactor_thread
from gamebots_sim.host.clock import Clock
from neatbots.api.arguments import (
    USUAL_PAGE_PORT,
    BotLike,
    Bots,
    PathLike,
    PathList,
    Plugins,
    Port,
    checked,
    optional_text,
)
from neatbots.api.bots import Difficulty, LimitsLike, load_changed
from neatbots.api.results import Rows, StampedResult
from neatbots.api.served_page import ServedPage
from neatbots.api.votes import VoteSummary
from neatbots.errors import BadInput
from neatbots.pages.fight.autosave import RETRY_SECONDS, Autosave
from neatbots.pages.fight.clip_judging import ClipJudging
from neatbots.pages.fight.saving import RECORDING_ENDING
from neatbots.pages.serving import PageRunner
from neatbots.recordings.people.clips import ClipPool
from neatbots.recordings.people.sources import HOW_TO_RECORD, find_people
from neatbots.recordings.people.votes import USUAL_FILE, Vote, VoteFile
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.stamps import stamp_call

log = logging.getLogger(__name__)


class JudgeResult(StampedResult):
    """One round of clips, as far as it has come.

    Attributes:
        clips: How many the round has.
        right: How many of them the judge got right.
        is_complete: Whether every clip has a vote.
        votes: The round's votes, in the order of the clips.
        all_votes: What all the votes in the file add up to.
        provenance: The version, the settings and the seed that made the round.
    """

    clips: int
    right: int
    is_complete: bool
    votes: list[Vote] = field(repr=False)
    all_votes: VoteSummary = field(repr=False)

    @property
    def rows(self) -> Rows:
        """A row for each vote of the round."""
        return [vote.as_row() for vote in self.votes]

    def as_data(self) -> dict[str, Any]:
        """Return the round as plain data."""
        return {"clips": self.clips, "right": self.right, "votes": self.rows}


@checked
def judge(
    bots: Bots = "hunter",
    *,
    people: PathList = (),
    clips: Annotated[int, Field(ge=1, le=200)] = 10,
    seconds: Annotated[float, Field(ge=2, le=60)] = 8.0,
    against: BotLike | None = None,
    map: PathLike | None = None,
    votes: PathLike = USUAL_FILE,
    difficulty: Difficulty | None = None,
    limits: LimitsLike | None = None,
    port: Port = USUAL_PAGE_PORT,
    plugins: Plugins = (),
) -> ServedPage[JudgeResult]:
    """Serve a round of clips, in which a person votes on who is a bot and who is a person.

    Args:
        bots: The bot to be judged, or a list of them.
        people: People's traces or recordings, as files or folders. Without them it takes the recordings in the working
            folder. Those are taken to be the judge's own, so the round is practice, and its votes do not count.
        clips: The most that the round has. It has fewer if the recordings are too short.
        seconds: The length of a clip.
        against: The others in a bot's clip. By default they are those that the people met, or Hunters.
        map: The level of the recordings to use. By default it is the one with the most play.
        votes: The file to which each vote is added as it is cast.
        difficulty: The bots', as in `load_bot`.
        limits: The bots', as in `load_bot`.
        port: On loopback. If it is busy the next free one is taken, and 0 takes any.
        plugins: Python files that define the bots or their parts.

    Returns:
        The page, at once. It ends by itself after the last vote.

    Raises:
        BadInput: If there are no usable recordings, a bot cannot be loaded, or the votes could not be saved there.
    """
    arguments = dict(locals())
    recordings = [Path(one) for one in people] or sorted(Path().glob(f"*{RECORDING_ENDING}"))
    if not recordings:
        raise BadInput(f"there is no recording of a person in this folder, and no `people=`. {HOW_TO_RECORD}")
    vote_file = VoteFile(Path(votes))
    players = load_changed(bots, difficulty, limits)
    opponent = None if against is None else find_bot(against)
    seed = secrets.randbits(63)
    pool = ClipPool(find_people(recordings), players, opponent, optional_text(map), seconds, seed)
    if pool.most_clips < clips:
        log.info("The recordings have enough for a round of %d clips.", pool.most_clips)
    if not people:
        log.info("This round is practice. For votes that count, give somebody else's recordings with `people=`.")
    drawn = pool.draw(clips)
    provenance = stamp_call("judge", arguments, [seed])

    def result() -> JudgeResult:
        cast = list(vote_file.new_votes)
        return JudgeResult(
            clips=len(drawn),
            right=sum(vote.is_right for vote in cast),
            is_complete=len(cast) == len(drawn),
            votes=cast,
            all_votes=VoteSummary.of([vote_file.path], vote_file.votes, provenance),
            provenance=provenance,
        )

    reactor = reactor_thread.get_reactor()
    runner = PageRunner()
    autosave = Autosave(vote_file)
    judging = ClipJudging(
        reactor, pool.level, drawn, vote_file, runner.stop, recorded_names=pool.recorded_names, are_own=not people
    )
    runner.start(judging, port, ExitStack(), [Clock(reactor, RETRY_SECONDS, autosave.retry_votes)], autosave)
    return ServedPage(runner, result)
