"""The last step of training for a server: the champion plays there, and its figures are set beside the simulator's."""

import logging
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from neatbots import __version__
from neatbots.api.evaluation import EvaluationResult, result_of
from neatbots.api.results import Rows
from neatbots.arenas.arena import Arena, open_arena
from neatbots.arenas.caching import CachingArena
from neatbots.arenas.durations import Workload, announce
from neatbots.arenas.simulator import SimArena
from neatbots.estimates import Estimate
from neatbots.evaluation import playing
from neatbots.players.bot_files import Bot
from neatbots.progress import progress_meter
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.config.schema import Config
from neatbots.runs.stamps import stamp_call
from neatbots.training.champion import validation_settings
from neatbots.training.scheduling import conditions_of

if TYPE_CHECKING:
    from neatbots.training.server_study import ServerStudy

log = logging.getLogger(__name__)

MATCH_SECONDS = 60.0
SERVER_MATCHES = 5  # As many again are played if the figures disagree, since so few matches can do that by chance.
SIMULATOR_MATCHES = 40
COMPARED = ("frags", "deaths", "accuracy", "distance")


class ComparedFigure(NamedTuple):
    """One of a bot's figures, in the simulator and on a server.

    Attributes:
        name: What is measured: "frag_ratio", or the bot's "frags", "deaths", "accuracy" or "distance" in one match.
        in_simulator: The figure in the simulator, with its 95% interval.
        on_server: The figure on the server, with its 95% interval.
    """

    name: str
    in_simulator: Estimate
    on_server: Estimate

    @property
    def agrees(self) -> bool:
        """Whether the two intervals overlap. A figure that has no interval cannot disagree."""
        one, other = self.in_simulator.interval, self.on_server.interval
        return one is None or other is None or max(one[0], other[0]) <= min(one[1], other[1])


@dataclass(frozen=True, repr=False)
class ServerCheck:
    """How a bot that was trained for a server played there, beside how it plays the same matches in the simulator.

    Attributes:
        server: The server, as it was given.
        map: The server's name for the level.
        on_server: The bot's results on the server.
        in_simulator: Its results in the simulator, on the copy of the level and with the server's measured values.
    """

    server: str
    map: str
    on_server: EvaluationResult
    in_simulator: EvaluationResult

    @property
    def figures(self) -> list[ComparedFigure]:
        """The figures that are compared. Against a native bot, the frag ratio is the ratio of the scores."""
        simulated, served = self.in_simulator, self.on_server
        figures = [ComparedFigure("frag_ratio", simulated.frag_ratio, served.frag_ratio)] if served.opponents else []
        return figures + [ComparedFigure(name, simulated.bot[name], served.bot[name]) for name in COMPARED]

    @property
    def agrees(self) -> bool:
        """Whether every figure's two intervals overlap."""
        return all(figure.agrees for figure in self.figures)

    @property
    def rows(self) -> Rows:
        """A row for each figure, with its mean and its interval at both ends."""
        return [
            {"figure": figure.name, "agrees": figure.agrees}
            | {f"simulator_{part}": value for part, value in figure.in_simulator._asdict().items()}
            | {f"server_{part}": value for part, value in figure.on_server._asdict().items()}
            for figure in self.figures
        ]

    def as_data(self) -> dict[str, Any]:
        """Return the comparison as plain data, as `neatbots train` prints it in JSON."""
        matches = {"server_matches": len(self.on_server.rows), "simulator_matches": len(self.in_simulator.rows)}
        return {"map": self.map, "agrees": self.agrees, **matches, "figures": self.rows}

    def __repr__(self) -> str:
        return f"<ServerCheck on {self.map}: the figures {'agree' if self.agrees else 'disagree'}>"


def check_on_server(
    champion: Bot, config: Config, server: str, level: str, study: "ServerStudy", *, workers: int | None, progress: bool
) -> ServerCheck:
    """Play a run's champion on a server and in the simulator, against the opponent of its tests.

    Args:
        champion: The bot.
        config: The run's configuration.
        server: The server.
        level: What that server calls the run's level.
        study: What is known of the server. It keeps the results there, so that no match is played twice.
        workers: The number of the simulator's processes.
        progress: Whether to show progress.
    """
    players = champion, find_bot(config.validation.against)
    usual = replace(validation_settings(config), seconds=MATCH_SECONDS)
    conditions = replace(conditions_of(config, lambda low, high: (low + high) / 2), order_delay=study.order_delay)

    def play(arena: Arena, map_name: str | None, matches: int, shown: bool) -> EvaluationResult:
        settings = replace(usual, map=map_name, matches=matches)
        with progress_meter("match", matches, shown) as meter:
            evaluation = playing.evaluate(*players, settings, arena, meter.advance, conditions)
        names = {"bot": champion.name, "against": config.validation.against}
        return result_of(evaluation, players, stamp_call("eval", names | asdict(settings), [settings.seed]))

    with closing(SimArena(workers, config.game.default_map)) as simulator:
        simulated = play(simulator, config.map, SIMULATOR_MATCHES, shown=False)
    workload = Workload.of(SERVER_MATCHES, MATCH_SECONDS, 1, config.session)
    announce([server], workload)
    with closing(open_arena([server], [level], 1, session=config.session, mode=config.mode)) as arena:
        cached = CachingArena(arena, study.matches)
        cached.context = f"{__version__} {server}"
        check = ServerCheck(server, arena.find_map(level), play(cached, level, SERVER_MATCHES, progress), simulated)
        if not check.agrees:
            log.info("Some figures differ. That may be chance, so the bot plays as many matches again.")
            announce([server], workload)
            check = replace(check, on_server=play(cached, level, 2 * SERVER_MATCHES, progress))
    return check
