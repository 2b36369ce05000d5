"""The command `watch`."""

import queue
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option

from gamebots_client.play.modes import DEATHMATCH, TEAM, USUAL_TEAM_SIZE, ModeName
from neatbots.cli import bot_options, options, terminal
from neatbots.cli.pages import open_page
from neatbots.errors import BadInput
from neatbots.plugins import load_plugins

REPLAY_ENDING = ".replay.json.gz"


def watch(
    context: Context,
    subject: Annotated[
        str | None, Argument(metavar="[BOT | REPLAY]", help=f"A bot, or a file ending in {REPLAY_ENDING}.")
    ] = None,
    server: Annotated[str | None, Option("--server", metavar="SERVER", help="Watch this server live instead.")] = None,
    against: options.Against = "hunter",
    opponents: options.Opponents = 5,
    seconds: Annotated[float, Option(min=1, max=3600, callback=options.a_number, metavar="S")] = 120.0,
    seed: options.Seed = 0,
    map_name: options.BotsMap = None,
    save: Annotated[
        str | None, Option(metavar="NAME", help=f"Write the match to NAME{REPLAY_ENDING}, and do not show it.")
    ] = None,
    port: Annotated[
        int, Option(min=1, max=65535, metavar="P", help="On loopback; the next free one if it is busy.")
    ] = 8080,
    record: options.Record = None,
    plugins: options.Plugins = None,
    difficulty: bot_options.Difficulty = None,
    limits: bot_options.Limits = None,
    traces: bot_options.Traces = None,
    mode: options.Mode = None,
    team_size: options.TeamSize = USUAL_TEAM_SIZE,
) -> None:
    """Watch a match in 3D, in the browser. It is a bot in a new match, a saved replay, or a live server."""
    load_plugins(plugins or [])
    if (subject is None) == (server is None) or (save and server):
        raise BadInput("give a bot or a replay, or else --server; a live server cannot be saved")
    changes = bot_options.Adjustments(difficulty, limits, traces)
    if any(changes) and (subject is None or subject.lower().endswith(REPLAY_ENDING)):
        raise BadInput("--difficulty, --limits and --traces change a bot, and not a replay or a server")
    if subject is None or subject.lower().endswith(REPLAY_ENDING):
        of_new_match = ("against", "opponents", "seconds", "seed", "team_size")
        options.refuse_given(context, "sets up a bot's new match, and not a replay or a server", *of_new_match)
        if subject:
            options.refuse_given(context, "cannot change a replay, which has its own", "map_name", "mode")
    if save:
        options.refuse_given(context, "is for the page, and --save shows none", "port")
    options.start_recording(record, [server] if server else [])

    from neatbots.recordings.replays.filming import fresh_match, record_match
    from neatbots.recordings.replays.replay import load_replay, save_replay
    from neatbots.runs.bot_lookup import find_bot
    from neatbots.runs.home_map import home_map

    failures = queue.SimpleQueue[Any]()
    with ExitStack() as cleanup:
        if subject is None:
            source = _follow(str(server), map_name, mode or DEATHMATCH, cleanup, failures.put)
        else:
            if subject.lower().endswith(REPLAY_ENDING):
                replay = load_replay(Path(subject))
            else:
                (bot,) = changes.applied_to(find_bot(subject))
                mode = mode or bot.mode
                options.refuse_outside(
                    context, mode, team_size=(TEAM,), against=(DEATHMATCH, TEAM), opponents=(DEATHMATCH, TEAM)
                )
                others = team_size if mode == TEAM and not options.is_given(context, "opponents") else opponents
                map_name = map_name or home_map(bot, mode)
                match = fresh_match(bot, find_bot(against), others, map_name, seconds, seed, mode, team_size)
                replay = record_match(match)[0]
            source = lambda: replay  # noqa: E731
        if save:
            save_replay(file := Path(str(save).removesuffix(REPLAY_ENDING) + REPLAY_ENDING), source(), keep_old=True)
            terminal.say(f"Wrote {file}. To watch it:\n  {terminal.command_line('watch', file)}")
            return
        from gamebots_client.net import reactor_thread
        from neatbots.pages.viewer import Viewer

        open_page(Viewer(reactor_thread.get_reactor(), source, live=subject is None).server, port)
        reactor_thread.take(failures).raiseException()


def _follow(
    server: str, map_name: str | None, mode: ModeName, cleanup: ExitStack, on_failure: Callable[[Any], None]
) -> Any:
    from gamebots_client.net import reactor_thread
    from gamebots_sim.maps.loading import load_level
    from neatbots.arenas.server import reach
    from neatbots.recordings.replays.live import LiveFeed

    options.require_served(mode)
    feed = LiveFeed(
        reactor_thread.get_reactor(),
        reach(server, [map_name], cleanup, mode=mode),
        [load_level(map_name)] if map_name else [],
    )
    reactor_thread.run(feed.connect())
    cleanup.callback(reactor_thread.start(feed.follow(), on_failure))
    return lambda: feed.replay
