"""The command `fight`."""

import gc
import os
import queue
import secrets
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from neatbots.cli import options, terminal
from neatbots.cli.pages import open_page
from neatbots.cli.train import configure
from neatbots.errors import BadInput, NeatbotsError
from neatbots.plugins import load_plugins

if TYPE_CHECKING:
    from gamebots_client.play.match import Seat
    from gamebots_sim.host.host import Host
    from neatbots.fight.saving import MatchSaver

MOST_BOTS = 31


def fight(
    bots: Annotated[list[str], Argument(metavar="BOT...", help=options.BOT_HELP)],
    map_name: options.Map = None,
    count: Annotated[int, Option(min=1, max=MOST_BOTS, metavar="N", help="Copies of each bot.")] = 1,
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
    port: Annotated[int, Option(min=0, max=65535, metavar="P", help="The next free one if it is busy.")] = 8080,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the page's address.")] = False,
    plugins: options.Plugins = None,
) -> None:
    """Play against bots, in first person, in the browser."""
    load_plugins(plugins or [])
    if len(bots) * count > MOST_BOTS:
        raise BadInput(f"that makes {len(bots) * count} bots; a match has room for {MOST_BOTS} and you")
    from gamebots_client.net import reactor_thread
    from gamebots_sim.maps.loading import DEFAULT_MAP, load_level
    from neatbots.fight.match import Fixture, LocalVenue, compile_fight
    from neatbots.fight.room import Room
    from neatbots.views.page_data import level_json

    fixture = Fixture(load_level(map_name or DEFAULT_MAP), _seats(bots, count), seconds, frags, secrets.randbits(32))
    saver = None if save is None else _saver(save)
    compile_fight(fixture)
    level_json(fixture.level)

    def end(game: "Host") -> None:
        _show_results(game)
        _save(saver)

    failures, reactor = queue.SimpleQueue[Exception](), reactor_thread.get_reactor()
    venue = LocalVenue(reactor, fixture, saver, end, failures.put)
    room = Room(reactor, venue, host)

    async def close() -> None:
        venue.clock.stop()
        room.close()
        _save(saver)

    gc.freeze()  # A full collection would otherwise hold the game up while it goes through the compiler's heap.
    open_page(room.server, port, in_browser=not no_browser)
    reactor.callFromThread(venue.clock.start)
    try:
        raise reactor_thread.take(failures)
    finally:
        reactor_thread.run(close())


def _seats(references: list[str], count: int) -> tuple["Seat", ...]:
    from neatbots.storage.bots import load_bot

    bots = [bot for bot in map(load_bot, references) for _ in range(count)]
    copies, numbers, seats = Counter(bot.name for bot in bots), Counter[str](), []
    for bot in bots:
        numbers[bot.name] += 1
        seats.append(bot.seat(name=(bot.name or "bot") + f" {numbers[bot.name]}" * (copies[bot.name] > 1)))
    return tuple(seats)


def _saver(name: str) -> "MatchSaver":
    from neatbots.fight.saving import RECORDING_ENDING, MatchSaver
    from neatbots.views.replay import ENDING

    path = Path(os.path.expanduser(name.removesuffix(ENDING).removesuffix(RECORDING_ENDING)))
    if not path.name or name.endswith(("/", os.sep)):
        raise BadInput("--save takes a name for the files, such as first-match")
    if not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise BadInput(f"--save cannot write in {path.parent}, which is not a folder that you may write in")
    return MatchSaver(path, configure(None, "imitation", None).layout())


def _show_results(game: "Host") -> None:
    members = sorted(game.members.values(), key=lambda member: (-member.pawn["score"], member.pawn["deaths"]))
    rows = [[member.name, str(member.pawn["score"]), str(member.pawn["deaths"])] for member in members]
    terminal.table([game.level.name, "score", "deaths"], rows)


def _save(saver: "MatchSaver | None") -> None:
    """A full disk does not end the game."""
    try:
        files = saver.save() if saver else []
    except NeatbotsError as failure:
        terminal.complain(f"error: {failure}")
        return
    if files:
        terminal.say(f"Wrote {', '.join(map(str, files))}. Next:\n  {terminal.command_line('watch', files[0])}")
    for file in files[1:2]:
        terminal.say(f"  {terminal.command_line('imitate', file, '--out', file.with_name('me.json'))}")
