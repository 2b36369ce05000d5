"""Lets a bot play on a server."""

import logging
import math
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, fields, replace
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import Field

from gamebots_client.kernels.records import Record
from gamebots_client.level.catalogue import TIME_DILATION
from gamebots_client.net import reactor_thread
from gamebots_client.net.address import is_mock, server_text
from gamebots_client.net.reconnecting_client import ReconnectingClient
from gamebots_client.play import tallies
from gamebots_client.play.match import Seat
from gamebots_client.play.modes import MODES, NO_TEAM, TEAM, TEAM_NAMES, ModeName
from neatbots.api.arguments import BotLike, PathLike, PathList, Plugins, checked
from neatbots.api.bots import Difficulty, LimitsLike, load_changed
from neatbots.api.game_options import refuse_unsuited
from neatbots.api.results import Rows, StampedResult
from neatbots.api.server_options import ServerLike, recording_traffic
from neatbots.arenas.durations import in_words
from neatbots.arenas.server import compile_players, is_started_by_us, reach, require_served
from neatbots.errors import BadInput
from neatbots.players.composite import CompositePlayer
from neatbots.players.difficulty import AutoDifficulty
from neatbots.players.limiter import AUTO
from neatbots.players.lineups import team_seats
from neatbots.progress import progress_meter
from neatbots.runs.home_map import home_map
from neatbots.runs.stamps import stamp_call

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PlayerTally:
    """What one bot did on a server, counted from the messages that the server sent it.

    Attributes:
        name: The bot's name on the server.
        score: Its frags, minus its suicides and team kills. In capture the flag it also has the awards for flags.
        frags: How many opponents it killed.
        deaths: How many times it died.
        suicides: How many of those deaths it caused itself.
        damage_dealt: The damage that it did to other players, in points of health.
        damage_taken: The damage that it took, in points of health.
        pickups: How many items it picked up.
        distance: How far it moved, in Unreal units (UU).
        accuracy: Of the ticks in which it fired, the share that hit another player.
        tally: Everything that is counted, by name, as in `tally["wall_bumps"]`.
    """

    name: str
    score: int
    frags: int
    deaths: int
    suicides: int
    damage_dealt: int
    damage_taken: int
    pickups: int
    distance: float
    accuracy: float
    tally: Mapping[str, float] = field(repr=False)

    @classmethod
    def of(cls, name: str, row: Record) -> "PlayerTally":
        """Build a named bot's tally from its row of the tallies array."""
        tally = dict(zip(row.dtype.names, row.tolist()))
        shown = {one.name: tally[one.name] for one in fields(cls) if one.name in tally}
        return cls(name, **shown, pickups=int(tallies.pickups(row)), accuracy=float(tallies.accuracy(row)), tally=tally)


class PlayResult(StampedResult):
    """The result of `play`: what the bots did on a server, added up over all the maps that they played.

    Attributes:
        seconds: How long they played, in game seconds.
        players: A `PlayerTally` for each copy of the bot, with its `name`, `score`, `frags`, `deaths`, `suicides`,
            `damage_dealt`, `damage_taken`, `pickups`, `distance`, `accuracy` and whole `tally`. It is empty if they
            never joined the game.
        difficulty: The value from 0 to 1 at which `difficulty="auto"` ended. Otherwise None.
        provenance: The version, settings and seeds that produced the result.
    """

    seconds: float
    players: tuple[PlayerTally, ...]
    difficulty: float | None

    @property
    def rows(self) -> Rows:
        """A row for each player, with its name and all that is counted."""
        return [{"name": player.name, **player.tally} for player in self.players]

    def as_data(self) -> dict[str, Any]:
        """Return the time played and the players' tallies, as `neatbots play` prints them in JSON."""
        return {"seconds": self.seconds, "players": self.rows}


@checked
def play(
    bot: BotLike,
    server: ServerLike,
    *,
    seconds: Annotated[float, Field(ge=0, allow_inf_nan=True)] | None = None,
    count: Annotated[int, Field(ge=1, le=31)] = 1,
    map: PathLike | None = None,
    mode: ModeName | None = None,
    team: Literal["red", "blue"] | None = None,
    difficulty: Difficulty | None = None,
    limits: LimitsLike | None = None,
    traces: PathList = (),
    record: PathLike | None = None,
    plugins: Plugins = (),
    progress: bool = True,
    on_leave: Callable[[PlayResult], None] | None = None,
) -> PlayResult:
    """Join a GameBots2004 server with a bot, and let it play.

    The bot connects as any client would. It uses only the port for bots, changes none of the server's settings, and
    stays in the game when the map changes.

    Args:
        bot: The bot that plays: anything that `load_bot` accepts.
        server: The server to join: an `Address`, "HOST[:PORT]", the game's folder (a server is started there), or
            "mock" for a mock server.
        seconds: How long to play, in game seconds. None plays until Ctrl-C, and then returns normally.
        count: How many copies of the bot join.
        map: The map for a server that this call starts. It cannot be given for a server that is already running. With
            None, a mock server uses the map that the bot was trained on.
        mode: The game: "deathmatch", "team" for team deathmatch, or "ctf" for capture the flag. None accepts whichever
            game a running server has, and starts a new server with the game that the bot was trained for.
        team: With two teams, the team to join: "red" or "blue". None means red.
        difficulty: How well the bots play, from 0 for a beginner to 1 for full strength, or "auto" to adjust that
            during play so that the score stays close. None leaves the bots as they are.
        limits: Human-like limits on reaction, view and aim, in place of the bot's own: "person", "none", or values such
            as `{"reaction": 0.3, "fov": 90}`. None keeps the bot's own.
        traces: Files or folders of people's traces or recordings. Only the UT^2 bot takes them: it replays them to get
            unstuck.
        record: A file in which to save the raw traffic with the server, without its password. None saves nothing.
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.
        progress: Whether to show progress while the call runs.
        on_leave: A function that is called with the result once the bots have left, even if an error or Ctrl-C made
            them leave.

    Returns:
        The time played, and each copy's frags, deaths and other tallies.

    Raises:
        BadInput: If the bot cannot be loaded, or an argument is wrong or conflicts with another.
        GameBotsError: If the server cannot be reached, is full, or runs another game.
        Exception: Any error that a hand-written bot raises is passed on.
    """
    arguments = dict(locals())
    del arguments["on_leave"]
    server = server_text(server)
    if mode:
        refuse_unsuited(mode, team=team)
    if map and not is_started_by_us(server):
        raise BadInput("play joins the map that a running server is on, so it takes no `map=`")
    (loaded,) = load_changed([bot], difficulty, limits, traces, live=True, rename=False)
    if team and not mode:
        mode = loaded.mode if MODES[loaded.mode].has_rival_teams else TEAM
    require_served(mode or loaded.mode)
    if is_mock(server) and not map:
        map = home_map(loaded, mode)
    seats = _remote_seats(team_seats(loaded, TEAM_NAMES.index(team) if team else NO_TEAM, count))
    limit = math.inf if seconds is None else seconds
    auto = AutoDifficulty()
    provenance = stamp_call("play", arguments)
    with recording_traffic(record), ExitStack() as cleanup:
        compile_players(seats)
        address = reach(server, [map], cleanup, mode=mode or loaded.mode)
        if seconds is None:
            log.info("Playing until Ctrl-C.")
        elif not is_mock(server):
            log.info("Playing for %g game seconds, which takes %s.", seconds, in_words(seconds / TIME_DILATION))
        players = partial(CompositePlayer, auto=auto)
        client = ReconnectingClient(reactor_thread.get_reactor(), address, seats, players, auto.note, mode)
        meter = cleanup.enter_context(progress_meter("second", round(limit) if limit < math.inf else None, progress))
        client.on_progress = lambda played: meter.update(round(min(played, limit)))
        try:
            reactor_thread.run(client.play(limit))
        except KeyboardInterrupt:
            if seconds is not None:
                raise
        finally:
            reactor_thread.run(client.leave())
            played = [PlayerTally.of(seat.name, row) for seat, row in zip(seats, client.tallies) if client.played]
            ended_at = auto() if loaded.player.get("difficulty") == AUTO else None
            result = PlayResult(
                seconds=round(client.played, 6), players=tuple(played), difficulty=ended_at, provenance=provenance
            )
            if on_leave:
                on_leave(result)
    return result


def _remote_seats(seats: list[Seat]) -> list[Seat]:
    """Number the copies of a bot, and make each a remote seat, so that our imitation of a native bot connects too."""
    if len(seats) > 1:
        seats = [replace(seat, name=f"{seat.name}-{number}") for number, seat in enumerate(seats, 1)]
    return [replace(seat, native=False) for seat in seats]
