"""Shows a person clips of people and of bots, and takes their votes on which is which."""

import logging
import secrets
from collections.abc import Callable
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
from neatbots.plurals import count_of
from neatbots.recordings.people.clips import ClipPool
from neatbots.recordings.people.sources import HOW_TO_RECORD, find_people
from neatbots.recordings.people.votes import USUAL_FILE, Vote, VoteFile
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.stamps import stamp_call

log = logging.getLogger(__name__)


class JudgeResult(StampedResult):
    """The result of a page of `judge`: one round of clips, with the votes cast so far.

    Attributes:
        clips: The number of clips in the round.
        right: How many of the judge's votes were right.
        is_complete: Whether every clip has been voted on.
        votes: The round's votes, in the order of the clips.
        all_votes: The totals of every vote in the votes file, including those of earlier rounds.
        provenance: The version, settings and seeds that produced the result.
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
    on_end: Callable[[JudgeResult], object] | None = None,
) -> ServedPage[JudgeResult]:
    """Serve a blind test in the browser, in which a person watches clips and votes on whether each shows a bot.

    A coin decides whether each clip is of a person or of a bot. The answers are shown after the last vote.

    Args:
        bots: The bot to be judged, or a list of bots. Each is anything that `load_bot` accepts.
        people: Files or folders of people's traces or recordings, from which the clips of people are cut. Left out, the
            recordings in the working folder are used. Those are assumed to be the judge's own, so the round is practice
            and its votes do not count.
        clips: The number of clips in the round. There are fewer if the recordings are too short.
        seconds: The length of each clip, in seconds.
        against: The bot that plays everybody else in a bot's clip. None means the bots that the recorded people met, or
            Hunters where those are not available.
        map: The map whose recordings are used. Traces need it, to say where they were made. None means the map with the
            most recorded play.
        votes: The file to which each vote is added as it is cast.
        difficulty: How well the bot plays, from 0 for a beginner to 1 for full strength. At lower values it reacts
            later, sees less and aims worse. None leaves the bot as it is.
        limits: Human-like limits on reaction, view and aim, in place of the bot's own: "person", "none", or values such
            as `{"reaction": 0.3, "fov": 90}`. None keeps the bot's own.
        port: The page's port, which only this machine can reach. If it is busy, the next free port is used, and 0 picks
            any free port.
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.
        on_end: A function that is called with the `JudgeResult` after the last vote, in another thread. If one is
            given, the page goes on showing the answers until it is closed. With None, the page ends there.

    Returns:
        The page, as soon as it is being served. Its result is a `JudgeResult`.

    Raises:
        BadInput: If there are no usable recordings, a bot cannot be loaded, or the votes file cannot be written.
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
        log.info("The recordings have enough for a round of %s.", count_of(pool.most_clips, "clip"))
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

    def end_round() -> None:
        if on_end:
            runner.guarded(on_end)(result())
        else:
            runner.stop()

    judging = ClipJudging(
        reactor, pool.level, drawn, vote_file, end_round, recorded_names=pool.recorded_names, are_own=not people
    )
    runner.start(judging, port, ExitStack(), [Clock(reactor, RETRY_SECONDS, autosave.retry_votes)], autosave)
    return ServedPage(runner, result)
