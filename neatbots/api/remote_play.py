"""Lets a bot play on a server."""

import math
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, fields, replace
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import Field

from gamebots_client.kernels.records import Record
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
from neatbots.arenas.server import compile_players, is_started_by_us, reach, require_served
from neatbots.errors import BadInput
from neatbots.players.composite import CompositePlayer
from neatbots.players.difficulty import AutoDifficulty
from neatbots.players.limiter import AUTO
from neatbots.players.lineups import team_seats
from neatbots.progress import progress_meter
from neatbots.runs.home_map import home_map
from neatbots.runs.stamps import stamp_call


@dataclass(frozen=True)
class PlayerTally:
    """What one bot did, as its own messages from the server show."""

    name: str
    score: int  # This is its frags, less its suicides and team kills.
    frags: int
    deaths: int
    suicides: int
    damage_dealt: int
    damage_taken: int
    pickups: int
    distance: float  # It moved this many UU.
    accuracy: float  # This share of the ticks in which it fired hit another player.
    tally: Mapping[str, float] = field(repr=False)  # This has everything that is counted, such as "wall_bumps".

    @classmethod
    def of(cls, name: str, row: Record) -> "PlayerTally":
        """Make one from a row of tallies."""
        tally = dict(zip(row.dtype.names, row.tolist()))
        shown = {one.name: tally[one.name] for one in fields(cls) if one.name in tally}
        return cls(name, **shown, pickups=int(tallies.pickups(row)), accuracy=float(tallies.accuracy(row)), tally=tally)


class PlayResult(StampedResult):
    """What bots did on a server, over all the maps that they played."""

    seconds: float  # They played for this many game seconds.
    players: tuple[PlayerTally, ...]  # There is one for each copy of the bot, or none if they never got in.
    difficulty: float | None  # With difficulty="auto", it ended at this.

    @property
    def rows(self) -> Rows:
        """A row for each player, with its name and all that is counted."""
        return [{"name": player.name, **player.tally} for player in self.players]

    def as_data(self) -> dict[str, Any]:
        """Return the result as plain data."""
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
    """Join a server with a bot. It uses only the port for bots, changes no setting, and stays across map changes.

    Args:
        bot: Whatever `load_bot` takes.
        server: An Address, "HOST[:PORT]", the game's folder to start a server in, or "mock".
        seconds: Game seconds to play. Without this it plays until Ctrl-C, and then returns.
        count: Copies of the bot.
        map: The map of a server that this starts.
        mode: The game. The default is a running server's, or for a new server the bot's own.
        team: The side to join in a team game. The default is red.
        difficulty: From 0 for a beginner to 1 for the bot as it is, or "auto" to keep the score close.
        limits: As for `load_bot`.
        traces: As for `load_bot`.
        record: A file for the raw traffic.
        plugins: Python files that define the bot or its parts.
        progress: Whether to show how long it has played.
        on_leave: Is given the result once the bots have left, even if an error or Ctrl-C made them.

    Returns:
        Each copy's tallies.

    Raises:
        BadInput: If an argument is wrong, or does not go with another.
        GameBotsError: If the server cannot be reached, is full, or runs another game.
        Exception: Whatever a hand-written bot raises.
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
    """Number the copies of a bot. A native bot's stand-in connects as any other."""
    if len(seats) > 1:
        seats = [replace(seat, name=f"{seat.name}-{number}") for number, seat in enumerate(seats, 1)]
    return [replace(seat, native=False) for seat in seats]
