"""The commands `humanness`, `judge` and `votes`."""

import queue
import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from neatbots.cli import bot_options, options, reporting, terminal
from neatbots.cli.interrupts import interrupts_sent_to
from neatbots.cli.pages import open_page
from neatbots.cli.saving import RETRY_SECONDS, Saving, stop_serving
from neatbots.errors import BadInput, NeatbotsError
from neatbots.plugins import load_plugins

if TYPE_CHECKING:
    from neatbots.recordings.people.votes import Vote, VoteFile

People = Annotated[
    list[Path] | None,
    Option(
        metavar="FOLDER", help="People's traces, or what fight --save or record wrote; a folder or a file. Repeatable."
    ),
]


def humanness(
    context: Context,
    bot: options.BotName,
    people: People = None,
    map_name: options.BotsMap = None,
    seed: options.Seed = 0,
    report: Annotated[
        Path | None,
        Option(metavar="FILE", help="The page of distributions.  [default: humanness.html; none with --json]"),
    ] = None,
    difficulty: bot_options.Difficulty = None,
    limits: bot_options.Limits = None,
    as_json: reporting.Json = False,
    plugins: options.Plugins = None,
    figures: options.Figures = None,
    figure_format: options.FigureFormat = "pdf",
) -> None:
    """Measure how often a classifier tells a bot from people. Says what gives it away."""
    load_plugins(plugins or [])
    from neatbots.evaluation.humanness import FLOOR, measure
    from neatbots.reports.charts.humanness import sentence_of, verdict_of
    from neatbots.reports.run_report import humanness_sections, write_humanness
    from neatbots.runs.bot_lookup import find_bot

    if figures is None:
        options.refuse_given(context, "is for the charts that --figures saves", "figure_format")
    if report and not report.parent.is_dir():
        raise BadInput(f"there is no folder {report.parent}")
    changes = bot_options.Adjustments(difficulty, limits)
    (player,) = changes.applied_to(find_bot(bot))
    found = measure(replace(player, name=changes.label(player.name)), people or [], map_name, seed)
    reporter = reporting.Reporter(context, [seed])
    reporter.finish(found.as_data())
    terminal.say(f"{found.bot}, alone on {found.map}, beside {found.reference}.")
    floor = f"\n50% is a guess. No bot that plays through GameBots can get much under the floor of {FLOOR:.0%}."
    for title, part, more in (("Moving, for ten", found.moving, floor), ("Fighting, for five", found.fighting, "")):
        if part:
            terminal.say(f"\n{title} seconds: {verdict_of(part)}{more}")
            terminal.say("What gives it away:" if part.tells else "No one habit gives it away.")
            for tell in part.tells:
                terminal.say(f"  {sentence_of(tell)}")
    if not people:
        terminal.say("\nThose people were not fighting, so this says nothing of how it fights; see --people.")
    if found.notes:
        terminal.say("\n" + "\n".join(found.notes))
    reporting.save_figures(humanness_sections(found), figures, figure_format, reporter.made_by)
    if report or not as_json:
        write_humanness(found, report := report or Path("humanness.html"), reporter.made_by)
        terminal.note(f"Wrote {report}, which has both sides' distributions.")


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


def show_standings(cast: Sequence["Vote"], table: Callable[..., None] = terminal.table) -> None:
    from neatbots.recordings.people.votes import explain_kept_apart, standings, table_rows

    for side, headings in zip(standings(cast), (("player", "called human"), ("judge", "right"))):
        table([headings[0], "is", f"{headings[1]}, with 95% interval"], table_rows(side))
        terminal.say()
    for sentence in explain_kept_apart(cast):
        terminal.say(sentence)


def votes(
    context: Context,
    file: Annotated[Path, Argument(metavar="[FILE]")] = options.VOTES,
    more_files: Annotated[list[Path] | None, Argument(metavar="[MORE...]", help="Add these files' votes too.")] = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write every vote to this file too.")] = None,
    as_json: reporting.Json = False,
    table_file: reporting.TableFile = None,
) -> None:
    """Add up the votes of fight --blind and judge."""
    from neatbots.files.writing import write_keeping
    from neatbots.recordings.people.votes import as_csv, count_kept_apart, count_of, counted, read_pooled, standings

    files = [file, *(more_files or [])]
    for one in files:
        if not one.exists():
            raise BadInput(f"there are no votes in {one} yet; cast some with neatbots fight --blind or neatbots judge")
        if csv and csv.exists() and csv.samefile(one):
            raise BadInput("--csv must not be the file of votes itself")
    cast = read_pooled(files)
    reporter = reporting.Reporter(context)
    players, judges = standings(cast)
    reporter.finish(
        {
            "votes": len(counted(cast)),
            "kept_apart": count_kept_apart(cast),
            "players": [one.as_data() for one in players],
            "judges": [one.as_data() for one in judges],
        }
    )
    show_standings(cast, reporter.table)
    if csv:
        write_keeping(csv, as_csv(cast, reporter.made_by))
        terminal.note(f"Wrote {count_of(len(cast))} to {csv}.")
