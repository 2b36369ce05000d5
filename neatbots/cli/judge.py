"""The command `judge`."""

import queue
import secrets
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from neatbots.cli import bot_options, options, terminal
from neatbots.cli.pages import open_page
from neatbots.cli.saving import RETRY_SECONDS, Saving, stop_serving
from neatbots.cli.votes import show_standings
from neatbots.errors import BadInput, NeatbotsError
from neatbots.interrupts import interrupts_sent_to
from neatbots.plugins import load_plugins

if TYPE_CHECKING:
    from neatbots.recordings.people.votes import Vote, VoteFile

People = Annotated[
    list[Path] | None,
    Option(
        metavar="FOLDER", help="People's traces, or what fight --save or record wrote; a folder or a file. Repeatable."
    ),
]


def judge(
    bots: Annotated[
        list[str] | None, Argument(metavar="[BOT...]", help=f"{options.BOT_HELP}  [default: hunter]")
    ] = None,
    people: People = None,
    clips: Annotated[int, Option(min=1, max=200, metavar="N", help="In the round, at most.")] = 10,
    seconds: Annotated[float, Option(min=2, max=60, callback=options.a_number, metavar="S", help="In a clip.")] = 8.0,
    against: Annotated[
        str | None,
        Option(metavar="BOT", help="The others in a bot's clip.  [default: those that the people met, or hunter]"),
    ] = None,
    map_name: options.Map = None,
    votes_file: options.Votes = options.VOTES,
    difficulty: bot_options.Difficulty = None,
    limits: bot_options.Limits = None,
    port: options.PagePort = 8080,
    no_browser: options.NoBrowser = False,
    plugins: options.Plugins = None,
) -> None:
    """Watch clips, and vote on which are bots and which are people.

    Without --people, it takes the recordings that fight --save left in this folder. Those are taken to be your
    own, so the round is practice, and its votes do not count.
    """
    load_plugins(plugins or [])
    from gamebots_client.net import reactor_thread
    from gamebots_sim.host.clock import Clock
    from neatbots.pages.fight.clip_judging import ClipJudging
    from neatbots.pages.fight.saving import RECORDING_ENDING
    from neatbots.recordings.people.clips import ClipPool
    from neatbots.recordings.people.sources import HOW_TO_RECORD, find_people
    from neatbots.recordings.people.votes import VoteFile
    from neatbots.runs.bot_lookup import find_bot

    recordings = people or sorted(Path().glob(f"*{RECORDING_ENDING}"))
    if not recordings:
        raise BadInput(f"there is no recording of a person in this folder, and no --people. {HOW_TO_RECORD}")
    changes, box = bot_options.Adjustments(difficulty, limits), VoteFile(votes_file)
    players = [
        replace(bot, name=changes.label(bot.name)) for bot in changes.applied_to(*map(find_bot, bots or ["hunter"]))
    ]
    opponent = find_bot(against) if against else None
    reel = ClipPool(find_people(recordings), players, opponent, map_name, seconds, secrets.randbits(63))
    if reel.most_clips < clips:
        terminal.note(f"The recordings have enough for a round of {reel.most_clips} clips.")
    if not people:
        terminal.note("This round is practice. For votes that count, give somebody else's recordings with --people.")
    endings = queue.SimpleQueue[list["Vote"] | KeyboardInterrupt]()
    reactor = reactor_thread.get_reactor()
    screening = ClipJudging(
        reactor, reel.level, reel.draw(clips), box, endings.put, recorded_names=reel.recorded_names, are_own=not people
    )
    saving = Saving(box)
    retries = Clock(reactor, RETRY_SECONDS, saving.retry_votes)

    async def close() -> None:
        retries.stop()
        saving.retry_votes()
        screening.close()
        await screening.server.wait_closed()

    with interrupts_sent_to(endings.put):
        open_page(screening.server, port, in_browser=not no_browser)
        reactor.callFromThread(retries.start)
        ending = reactor_thread.take(endings)
        stop_serving(close())
        unsaved = saving.finish()
        if isinstance(ending, list):
            with terminal.if_open():
                _show_round(ending, box)
        if unsaved:
            raise NeatbotsError(unsaved)
    if isinstance(ending, KeyboardInterrupt):
        raise ending


def _show_round(cast: list["Vote"], box: "VoteFile") -> None:
    terminal.say(f"\n{sum(vote.is_right for vote in cast)} of {len(cast)} right.")
    if box.votes:
        terminal.say(f"With all the votes in {box.path}:\n")
        show_standings(box.votes)
