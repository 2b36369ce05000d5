"""Shows a match in 3D: a bot in a new match, a saved replay, or a live server."""

import os
from contextlib import ExitStack
from dataclasses import field
from pathlib import Path
from typing import Any, overload

from gamebots_client.net import reactor_thread
from gamebots_client.play.modes import DEATHMATCH, MODES, ModeName
from gamebots_sim.maps.loading import load_level
from neatbots.api.arguments import (
    USUAL_PAGE_PORT,
    BotLike,
    PathLike,
    PathList,
    Plugins,
    Port,
    checked,
    optional_text,
    refuse_given,
)
from neatbots.api.bots import Difficulty, LimitsLike, load_changed
from neatbots.api.game_options import FilmedSeconds, Opponents, TeamSize, refuse_unsuited, side_sizes
from neatbots.api.results import Rows, StampedResult
from neatbots.api.served_page import ServedPage
from neatbots.api.server_options import ServerLike, recording_traffic
from neatbots.arenas.server import reach
from neatbots.errors import BadInput
from neatbots.files.tables import Stamp
from neatbots.pages.serving import PageRunner
from neatbots.pages.viewer import Viewer
from neatbots.players.games import GAMES
from neatbots.recordings.replays.filming import fresh_match, record_match
from neatbots.recordings.replays.live import LiveFeed
from neatbots.recordings.replays.replay import ENDING, Replay, load_replay, save_replay
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.home_map import home_map
from neatbots.runs.stamps import stamp_call

USUAL_SECONDS = 120.0


class WatchResult(StampedResult):
    """The result of `watch`: the match that was shown or saved. For a live server, it is the current match so far.

    Attributes:
        map: The map's name.
        mode: The game: "deathmatch", "team", "gather" or "ctf".
        seconds: The game time of the last frame.
        file: The replay file that `save` wrote, or None.
        rows: A row for each player, with its `name`, `score` and `deaths` in the last frame.
        provenance: The version, settings and seeds that produced the result.
    """

    map: str
    mode: ModeName
    seconds: float
    file: Path | None
    rows: Rows = field(repr=False)

    def as_data(self) -> dict[str, Any]:
        """Return the map, the game, the length and the players' scores as plain data."""
        file = self.file and str(self.file)
        return {"map": self.map, "mode": self.mode, "seconds": self.seconds, "file": file, "players": self.rows}


@overload
def watch(
    subject: BotLike | None = None,
    *,
    server: ServerLike | None = None,
    against: BotLike | None = None,
    opponents: Opponents | None = None,
    team_size: TeamSize | None = None,
    seconds: FilmedSeconds | None = None,
    seed: int | None = None,
    map: PathLike | None = None,
    mode: ModeName | None = None,
    difficulty: Difficulty | None = None,
    limits: LimitsLike | None = None,
    traces: PathList = (),
    save: None = None,
    port: Port | None = None,
    record: PathLike | None = None,
    plugins: Plugins = (),
) -> ServedPage[WatchResult]: ...
@overload
def watch(subject: BotLike, *, save: PathLike, **options: object) -> WatchResult: ...
@checked  # type: ignore[misc]  # The second overload does not repeat the options.
def watch(
    subject: BotLike | None = None,
    *,
    server: ServerLike | None = None,
    against: BotLike | None = None,
    opponents: Opponents | None = None,
    team_size: TeamSize | None = None,
    seconds: FilmedSeconds | None = None,
    seed: int | None = None,
    map: PathLike | None = None,
    mode: ModeName | None = None,
    difficulty: Difficulty | None = None,
    limits: LimitsLike | None = None,
    traces: PathList = (),
    save: PathLike | None = None,
    port: Port | None = None,
    record: PathLike | None = None,
    plugins: Plugins = (),
) -> ServedPage[WatchResult] | WatchResult:
    """Show a match in 3D in the browser: a bot in a new match, a saved replay, or a live server.

    With `save`, the match is written to a replay file, and no page is served. The page needs WebGL 2.

    Args:
        subject: A bot (anything that `load_bot` accepts), which plays a new match, or a replay file, whose name ends in
            `.replay.json.gz`. Leave it out to watch `server`.
        server: A server to watch live through its control port, in place of `subject`: an `Address`, "HOST[:PORT]", the
            game's folder (a server is started there), or "mock" for a mock server.
        against: The opponent in a new match: anything that `load_bot` accepts. None means "hunter", or "ctf-script" in
            capture the flag.
        opponents: How many copies of the opponent play. None means 5, or with two teams as many as the bot's team
            has.
        team_size: With two teams, the number of players in the bot's team. None means 4.
        seconds: The length of a new match, in game seconds. None means 120.
        seed: The random seed of a new match. The same seed gives the same match. None means 0.
        map: The map of a new match: a built-in map's name, a map file, a blueprint, or the common stem of a level's
            exported files. None means the map that the bot was trained on, or else the game's default map. With
            `server`, give the map file of a level that is not built in, or only its nav graph is shown.
        mode: The game: "deathmatch", "team" for team deathmatch, "ctf" for capture the flag, or "gather" for Defend and
            Gather. None means the game that the bot was trained for. With `server`, it is the game of a server that
            this call starts.
        difficulty: How well the bot plays, from 0 for a beginner to 1 for full strength. At lower values it reacts
            later, sees less and aims worse. None leaves the bot as it is.
        limits: Human-like limits on reaction, view and aim, in place of the bot's own: "person", "none", or values such
            as `{"reaction": 0.3, "fov": 90}`. None keeps the bot's own.
        traces: Files or folders of people's traces or recordings. Only the UT^2 bot takes them: it replays them to get
            unstuck.
        save: A name under which to save the match, as `NAME.replay.json.gz`. None serves the page.
        port: The page's port, which only this machine can reach. None means 8080. If it is busy, the next free port is
            used, and 0 picks any free port.
        record: A file in which to save the raw traffic with the server, without its password. None saves nothing.
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.

    Returns:
        The page, which stays open until it is closed, and whose result is a `WatchResult`. With `save`, the
        `WatchResult` itself.

    Raises:
        BadInput: If the subject cannot be loaded, or an argument does not apply to it.
        GameBotsError: If the server cannot be reached.
        MapError: If the map cannot be found or read.
    """
    arguments = dict(locals())
    is_replay = isinstance(subject, str | os.PathLike) and str(subject).lower().endswith(ENDING)
    if subject is None or is_replay:
        reason = "changes a bot, and not a replay or a server"
        refuse_given(reason, difficulty=difficulty, limits=limits, traces=traces or None)
        reason = "sets up a bot's new match, and not a replay or a server"
        refuse_given(reason, against=against, opponents=opponents, seconds=seconds, seed=seed, team_size=team_size)
    if save is not None:
        refuse_given("is for the page, and `save=` shows none", port=port)
    if server is None:
        refuse_given("saves the traffic with a server, so it needs `server=`", record=record)
    map_name = optional_text(map)
    port = USUAL_PAGE_PORT if port is None else port
    if server is not None and subject is None and save is None:
        return _serve_live(server, map_name, mode or DEATHMATCH, record, port, stamp_call("watch", arguments))
    if server is not None or subject is None:
        raise BadInput("give a bot or a replay, or else `server=`; a live server cannot be saved")

    if is_replay:
        refuse_given("cannot change a replay, which has its own", map=map, mode=mode)
        replay = load_replay(Path(str(subject)))
    else:
        (bot,) = load_changed([subject], difficulty, limits, traces, rename=False)
        mode = mode or bot.mode
        refuse_unsuited(mode, against=against)
        match = fresh_match(
            bot,
            find_bot(GAMES[mode].opponent if against is None else against),
            map_name=map_name or home_map(bot, mode),
            seconds=seconds or USUAL_SECONDS,
            seed=seed or 0,
            mode=mode,
            **side_sizes(mode, team_size, opponents),
        )
        replay, _ = record_match(match)
    provenance = stamp_call("watch", arguments, replay.provenance.get("seeds", ()))
    if save is not None:
        file = Path(str(save).removesuffix(ENDING) + ENDING)
        save_replay(file, replay, keep_old=True)
        return _result_of(replay, provenance, file)
    runner = PageRunner()
    runner.start(Viewer(reactor_thread.get_reactor(), lambda: replay), port, ExitStack())
    return ServedPage(runner, lambda: _result_of(replay, provenance))


def _serve_live(
    server: ServerLike, map_name: str | None, mode: ModeName, record: PathLike | None, port: int, provenance: Stamp
) -> ServedPage[WatchResult]:
    MODES[mode].server_game_type()
    reactor = reactor_thread.get_reactor()
    runner = PageRunner()

    def note_failure(failure: Any) -> None:
        if not runner.is_stopping:  # While the page is stopping, the failure is only the feed being cancelled.
            runner.stop(failure.value)

    with ExitStack() as cleanup:
        cleanup.enter_context(recording_traffic(record))
        address = reach(server, [map_name], cleanup, mode=mode)
        feed = LiveFeed(reactor, address, [load_level(map_name)] if map_name else [])
        reactor_thread.run(feed.connect())
        cleanup.callback(reactor_thread.start(feed.follow(), note_failure))
        runner.start(Viewer(reactor, lambda: feed.replay, lambda: feed.is_connected), port, cleanup)
    return ServedPage(runner, lambda: _result_of(feed.replay, provenance))


def _result_of(replay: Replay, provenance: Stamp, file: Path | None = None) -> WatchResult:
    rows = []
    seconds = 0.0
    if replay.frames:
        last = replay.frames[-1]
        seconds = last.time
        for name, pose in zip(last.names, last.poses):
            if name:
                rows.append({"name": name, "score": int(pose["score"]), "deaths": int(pose["deaths"])})
    return WatchResult(
        map=replay.level.name, mode=replay.mode, seconds=seconds, file=file, rows=rows, provenance=provenance
    )
