"""The command `fight`."""

import gc
import os
import queue
import secrets
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from gamebots_client.play.modes import BLUE, DEATHMATCH, GATHER, RED, TEAM, TEAM_NAMES, USUAL_TEAM_SIZE, ModeName
from neatbots.cli import bot_options, options, terminal
from neatbots.cli.pages import open_page
from neatbots.cli.saving import RETRY_SECONDS, Saving, stop_serving
from neatbots.cli.train import configure, imitation_preset
from neatbots.errors import BadInput, NeatbotsError
from neatbots.interrupts import interrupts_sent_to
from neatbots.plugins import load_plugins

if TYPE_CHECKING:
    from gamebots_client.play.match import Seat
    from gamebots_sim.host.host import Host
    from neatbots.pages.fight.saving import MatchSaver
    from neatbots.players.bot_files import Bot
    from neatbots.recordings.people.votes import VoteFile

MOST_BOTS = 31


def fight(
    context: Context,
    bots: Annotated[list[str], Argument(metavar="BOT...", help=options.BOT_HELP)],
    map_name: options.BotsMap = None,
    count: Annotated[
        int, Option(min=1, max=MOST_BOTS, metavar="N", help="Copies of each bot. One alone makes a team of four.")
    ] = 1,
    seconds: Annotated[
        float, Option(min=1, max=3600, callback=options.a_number, metavar="S", help="Real seconds in a match.")
    ] = 300.0,
    frags: Annotated[int, Option(min=0, max=10_000, metavar="N", help="The score that ends it. 0 is no limit.")] = 0,
    save: Annotated[
        str | None, Option(metavar="NAME", help="Write NAME.replay.json.gz, and NAME.recording.json.gz for imitate.")
    ] = None,
    host: Annotated[
        str, Option(metavar="H", help="The address to listen on. Beyond loopback, joining takes a code.")
    ] = "127.0.0.1",
    port: options.PagePort = 8080,
    no_browser: options.NoBrowser = False,
    plugins: options.Plugins = None,
    difficulty: bot_options.LiveDifficulty = None,
    limits: bot_options.Limits = None,
    traces: bot_options.Traces = None,
    blind: Annotated[
        bool, Option("--blind", help="Play under aliases by BotPrize's rules, and judge who is human.")
    ] = False,
    people: Annotated[
        int, Option(min=1, max=MOST_BOTS, metavar="N", help="A blind match waits for this many. One alone is practice.")
    ] = 1,
    votes_file: options.Votes = options.VOTES,
    mode: options.Mode = None,
    allies: Annotated[
        int | None,
        Option(min=0, max=15, metavar="N", help="Copies of the first bot on your team.  [default: to make it even]"),
    ] = None,
    friendly_fire: options.FriendlyFire = 0.0,
    role: options.GatherRole = "protector",
) -> None:
    """Play against bots, in first person, in the browser."""
    load_plugins(plugins or [])
    if len(bots) * count > MOST_BOTS:
        raise BadInput(f"that makes {len(bots) * count} bots; a match has room for {MOST_BOTS} and you")
    if not blind and (people, votes_file) != (1, options.VOTES):
        raise BadInput("--people and --votes are for a match that is --blind")
    if len(bots) * count + people > MOST_BOTS + 1:
        raise BadInput(f"that makes {len(bots) * count + people} players; a match has room for {MOST_BOTS + 1}")
    from gamebots_client.net import reactor_thread
    from gamebots_sim.host.clock import Clock
    from gamebots_sim.maps.loading import DEFAULT_MAP, GATHER_MAP, load_level
    from neatbots.pages.fight.blind import LEAST_PEOPLE, BlindGame, Panel
    from neatbots.pages.fight.match import FightSettings, LocalGame, compile_fight
    from neatbots.pages.fight.room import Room
    from neatbots.pages.page_data import level_json
    from neatbots.players.difficulty import AutoDifficulty
    from neatbots.players.games import GAMES
    from neatbots.players.lineups import numbered
    from neatbots.recordings.people.votes import VoteFile
    from neatbots.runs.bot_lookup import find_bot
    from neatbots.runs.home_map import home_map

    changes = bot_options.Adjustments(difficulty, limits, traces, live=True)
    loaded = changes.applied_to(*map(find_bot, bots))
    mode = mode or (DEATHMATCH if blind else loaded[0].mode)
    options.refuse_outside(context, mode, blind=(DEATHMATCH,), allies=(TEAM,), friendly_fire=(TEAM,), role=(GATHER,))
    options.refuse_outside(context, mode, count=(DEATHMATCH, TEAM), frags=(DEATHMATCH, TEAM))
    map_name = map_name or home_map(loaded[0], mode)
    players, venue_name = [bot for bot in loaded for _ in range(count)], map_name or DEFAULT_MAP
    if mode == GATHER:
        if len(loaded) > 1:
            raise BadInput("in Defend and Gather one bot plays all your teammates; neatbots team joins two into one")
        seats = GAMES[mode].line_up(loaded[0], loaded[0], 0, 0, venue_name := map_name or GATHER_MAP)
    elif mode == TEAM:
        alone = len(loaded) == 1 and not options.is_given(context, "count")
        seats = _team_seats(loaded, USUAL_TEAM_SIZE if alone else count, allies)
    else:
        seats = tuple(bot.seat() for bot in players)
    level, auto = load_level(venue_name), AutoDifficulty() if changes.is_auto else None
    fixture = FightSettings(
        level, numbered(seats), seconds, frags, secrets.randbits(63), auto, mode, role, friendly_fire
    )
    panel = Panel(VoteFile(votes_file), tuple(changes.label(bot.name) for bot in players), people) if blind else None
    saver = None if save is None else _saver(save, mode)
    compile_fight(fixture)
    level_json(fixture.level, mode)

    saving = Saving(panel.box if panel else None, saver)

    def end(game: "Host") -> None:
        with terminal.if_open():
            _show_results(game, venue.unmasked() if isinstance(venue, BlindGame) else [])
            if panel and isinstance(venue, BlindGame):
                _show_votes(panel.box, venue.kept_apart())
            if auto:
                terminal.say(f"The difficulty ended at {auto():.2f}.")
        saving.save_match()

    endings, reactor = queue.SimpleQueue[BaseException](), reactor_thread.get_reactor()
    parts = reactor, fixture, saver, end, endings.put
    venue = BlindGame(*parts, panel) if panel else LocalGame(*parts)
    room = Room(reactor, venue, host)

    def retry() -> None:
        saving.retry_votes()
        if venue.status().phase != "running":  # Writing a long match would hold the game up.
            saving.retry_matches()

    retries = Clock(reactor, RETRY_SECONDS, retry)

    async def close() -> None:
        venue.clock.stop()
        retries.stop()
        room.close()
        await room.server.wait_closed()

    if blind and people < LEAST_PEOPLE:
        terminal.note("Votes count only while two or more people play. With --people 2, the match waits for two.")
    gc.freeze()  # A full collection would otherwise hold the game up while it goes through the compiler's heap.
    with interrupts_sent_to(endings.put):
        open_page(room.server, port, in_browser=not no_browser)
        reactor.callFromThread(venue.clock.start)
        reactor.callFromThread(retries.start)
        ending = reactor_thread.take(endings)
        stop_serving(close())
        if unsaved := saving.finish():
            if isinstance(ending, KeyboardInterrupt):
                raise NeatbotsError(unsaved)
            terminal.complain(f"error: {unsaved}")
    raise ending


def _team_seats(bots: list["Bot"], count: int, allies: int | None) -> tuple["Seat", ...]:
    from neatbots.players.lineups import team_seats

    blue = [seat for bot in bots for seat in team_seats(bot, BLUE, count)]
    red = team_seats(bots[0], RED, len(blue) - 1 if allies is None else allies)
    if len(red) + len(blue) > MOST_BOTS:
        raise BadInput(f"that makes {len(red) + len(blue)} bots; a match has room for {MOST_BOTS} and you")
    return (*red, *blue)


def _saver(name: str, mode: ModeName) -> "MatchSaver":
    from neatbots.pages.fight.saving import RECORDING_ENDING, MatchSaver
    from neatbots.recordings.replays.replay import ENDING

    path = Path(os.path.expanduser(name.removesuffix(ENDING).removesuffix(RECORDING_ENDING)))
    if not path.name or name.endswith(("/", os.sep)):
        raise BadInput("--save takes a name for the files, such as first-match")
    if not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise BadInput(f"--save cannot write in {path.parent}, which is not a folder that you may write in")
    return MatchSaver(path, configure(None, imitation_preset(mode), None).layout())


def _show_results(game: "Host", unmasked: list[dict[str, object]]) -> None:
    members = sorted(game.members.values(), key=lambda member: (-member.pawn["score"], member.pawn["deaths"]))
    rows = [[member.name, str(member.pawn["score"]), str(member.pawn["deaths"])] for member in members]
    more = {"name": "who", "kind": "is", "humanness": "called human", "accuracy": "judged right"} if unmasked else {}
    for row, member in zip(rows, members):
        row += [str(unmasked[member.slot][key]) for key in more]
    terminal.table([game.level.name, "score", "deaths", *more.values()], rows)
    if (contest := game.snapshot().game_status) and game.mode == GATHER:
        terminal.say(f"It ended: {(contest.ending or 'out of time').replace('_', ' ')}.")
    elif contest:
        terminal.say(", ".join(f"{name} {score}" for name, score in zip(TEAM_NAMES, contest.team_scores)).capitalize())


def _show_votes(box: "VoteFile", kept_apart: list[str]) -> None:
    from neatbots.recordings.people.votes import count_of

    for sentence in kept_apart:
        terminal.say(sentence)
    if box.unsaved:
        terminal.complain(
            f"Not saved yet: {count_of(len(box.unsaved))}. Keep this command running, and it tries again."
        )
    if box.votes:
        terminal.say(f"To add up all the votes: {terminal.command_line('votes', box.path)}")
