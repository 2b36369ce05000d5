"""Measures a bot in matches against copies of another, or against the standard suite."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, overload

from gamebots_client.net.address import server_text
from gamebots_client.play.match import Match
from gamebots_client.play.modes import DEATHMATCH, ModeName
from neatbots.api.arguments import (
    BotLike,
    PathLike,
    PathList,
    Plugins,
    Workers,
    check_folder,
    checked,
    optional_text,
    refuse_given,
)
from neatbots.api.bots import Difficulty, LimitsLike, load_changed
from neatbots.api.game_options import (
    Delay,
    Matches,
    Opponents,
    Seconds,
    Share,
    TeamSize,
    refuse_unsuited,
    side_sizes,
)
from neatbots.api.results import Rows, StampedResult
from neatbots.api.server_options import ServerList, recording_traffic, refuse_server_settings
from neatbots.arenas.arena import Arena, open_arena
from neatbots.arenas.durations import Workload, announce
from neatbots.arenas.simulator import SimArena
from neatbots.errors import BadInput, ThresholdMissed
from neatbots.estimates import Estimate
from neatbots.evaluation import playing
from neatbots.evaluation.home_arena import arena_and_map
from neatbots.evaluation.misleading import against_misled_copy
from neatbots.evaluation.suite import matchups_with
from neatbots.evaluation.teamwork import MisledResult, Teamwork, figures_as_data
from neatbots.evaluation.thresholds import missed_thresholds, resolve_thresholds
from neatbots.files.tables import Stamp
from neatbots.players.bot_files import Bot
from neatbots.players.lineups import numbered
from neatbots.players.match_settings import MatchSettings
from neatbots.plurals import count_of
from neatbots.progress import progress_meter
from neatbots.recordings.replays.filming import record_match
from neatbots.recordings.replays.replay import ENDING, save_replay
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.config.sections import usual_session
from neatbots.runs.stamps import stamp_call


class EvaluationResult(dict[str, Any], StampedResult, eq=False):
    """The result of `evaluate`: how a bot did against one kind of opponent.

    Each figure is an `Estimate`, with a `mean` and the `low` and `high` ends of a 95% interval. The result is also a
    dictionary of the plain means, as in `result["frag_ratio"]` and `result["bot"]["frags"]`.

    Attributes:
        frag_ratio: The bot's frags (kills) divided by the mean opponent's. If either side is a native bot, whose frags
            are unknown, it is the score ratio. It is None if the bot played alone.
        score_ratio: The bot's score divided by the mean opponent's, or None if the bot played alone.
        frags_per_death: The bot's frags divided by its own deaths, or None if it played alone.
        win_rate: The share of the matches that the bot or its team won, from 0 to 1, or None if it played alone.
        bot: The bot's measures by name, such as "frags", "accuracy" or "use_minigun". Each is a mean for one player in
            one match.
        opponents: The same measures for the mean opponent. It is empty if the bot played alone.
        teamwork: In capture the flag, the `Teamwork` of the bot's team: its captures per take, time to recover its
            flag, escorting and guarding. It is None in other games, and for native bots.
        opponents_teamwork: The same for the opposing team.
        misled: The `MisledResult` of the team's matches against a misled copy of itself, or None if none were played.
        rows: A row for each match, with its seed, its outcome and both sides' measures.
        players: The bot and its opponent.
        map: The name of the map, or of each map if there were several.
        settings: The game mode, the sizes of the sides, and the number and length of the matches.
        held_out: For a result of the suite, whether the presets `default`, `marathon` and `league` never train against
            this opponent or on this map.
        replays: The replay files, if `replays` was given.
        evaluation: The raw measures of each match, from which the other fields were computed.
        provenance: The version, settings and seeds that produced the result.
    """

    # These four may be None. They are typed with `Any`, so that a type checker does not demand a test for None from the
    # many callers whose bot had opponents.
    frag_ratio: Estimate | Any
    score_ratio: Estimate | Any
    frags_per_death: Estimate | Any
    win_rate: Estimate | Any
    bot: dict[str, Estimate]
    opponents: dict[str, Estimate]
    teamwork: Teamwork | Any = None
    opponents_teamwork: Teamwork | Any = None
    misled: MisledResult | Any = None
    rows: Rows
    players: tuple[Bot, Bot]
    map: str
    settings: MatchSettings
    held_out: bool = False
    replays: Sequence[Path] = ()
    evaluation: playing.Evaluation

    def __post_init__(self) -> None:
        self.update(self.evaluation.as_data())
        if self.misled:
            self["misled"] = figures_as_data(self.misled)

    @property
    def opposition(self) -> str:
        """A description of the opponents, such as "5 x hunter"."""
        if self.settings.game.has_own_enemies:
            return "the game's enemies"
        return f"{self.settings.opponents} x {self.players[1].name}" if self.opponents else "nobody"

    def as_data(self) -> dict[str, Any]:
        """Return what `neatbots eval` prints as JSON: this dictionary, and what was played under the key `trial`."""
        names = {key: self.provenance["settings"][key] for key in ("bot", "against")}
        changes = {key: value for key, value in self.players[0].player.items() if key in ("difficulty", "limits")}
        return {**self, "trial": {**asdict(self.settings), "map": self.map, **names, **changes}}

    def __repr__(self) -> str:
        figures = [f"{name} {ratio.show()}" for name, ratio in self.evaluation.ratios().items() if ratio]
        played = f"{self.players[0].name} against {self.opposition} on {self.map}, {count_of(len(self.rows), 'match')}"
        return f"<EvaluationResult of {', '.join([played, *figures])}>"


class SuiteResult(StampedResult):
    """The result of `evaluate` with `suite=True`: how a bot did against each opponent of the standard suite.

    Attributes:
        results: An `EvaluationResult` for each pairing of an opponent and a map.
        provenance: The version, settings and seeds that produced the result.
    """

    results: list[EvaluationResult]

    @property
    def rows(self) -> Rows:
        """A row for each match, starting with the opponent's name (`against`) and the number of `opponents`."""
        rows = []
        for result in self.results:
            against = result.players[1].name if result.opponents else ""
            rows += [{"against": against, "opponents": result.settings.opponents, **row} for row in result.rows]
        return rows

    def as_data(self) -> dict[str, Any]:
        """Return what `neatbots eval` prints as JSON for the suite."""
        entries = [result.as_data() for result in self.results]
        for entry, result in zip(entries, self.results):
            against = result.players[1].name if result.opponents else None
            entry["trial"].update(against=against, held_out=result.held_out)
        return {"suite": entries}

    def __repr__(self) -> str:
        return f"<SuiteResult of {self.results[0].players[0].name}, with {len(self.results)} results>"


class BelowThreshold(ThresholdMissed):
    """Raised by `evaluate` when a figure is below `fail_below`.

    Attributes:
        result: The result that `evaluate` would otherwise have returned.
    """

    result: EvaluationResult | SuiteResult


@overload
def evaluate(
    bot: BotLike,
    against: BotLike | None = None,
    *,
    opponents: Opponents | None = None,
    matches: Matches = 30,
    seconds: Seconds = 300.0,
    seed: int = 0,
    map: PathLike | None = None,
    mode: ModeName | None = None,
    team_size: TeamSize | None = None,
    friendly_fire: Share | None = None,
    teamwork: bool | None = None,
    delay: Delay = 0.0,
    difficulty: Difficulty | None = None,
    limits: LimitsLike | None = None,
    traces: PathList = (),
    suite: Literal[False] = False,
    fail_below: float | Mapping[str, float] | None = None,
    replays: PathLike | None = None,
    workers: Workers | None = 1,
    servers: ServerList = (),
    cluster: str | None = None,
    record: PathLike | None = None,
    plugins: Plugins = (),
    progress: bool = True,
) -> EvaluationResult: ...
@overload
def evaluate(bot: BotLike, *, suite: Literal[True], **options: object) -> SuiteResult: ...
@checked  # type: ignore[misc]  # The second overload does not repeat the options.
def evaluate(
    bot: BotLike,
    against: BotLike | None = None,
    *,
    opponents: Opponents | None = None,
    matches: Matches = 30,
    seconds: Seconds = 300.0,
    seed: int = 0,
    map: PathLike | None = None,
    mode: ModeName | None = None,
    team_size: TeamSize | None = None,
    friendly_fire: Share | None = None,
    teamwork: bool | None = None,
    delay: Delay = 0.0,
    difficulty: Difficulty | None = None,
    limits: LimitsLike | None = None,
    traces: PathList = (),
    suite: bool = False,
    fail_below: float | Mapping[str, float] | None = None,
    replays: PathLike | None = None,
    workers: Workers | None = 1,
    servers: ServerList = (),
    cluster: str | None = None,
    record: PathLike | None = None,
    plugins: Plugins = (),
    progress: bool = True,
) -> EvaluationResult | SuiteResult:
    """Play a bot against copies of another, and measure its results and habits with 95% intervals.

    Evaluation draws its matches from other seeds than training does, so the bot has never played them before.

    Args:
        bot: The bot to measure: anything that `load_bot` accepts.
        against: The opponent: anything that `load_bot` accepts. None means "hunter", or "ctf-script" in capture the
            flag.
        opponents: How many copies of the opponent play, or 0 for the bot to play alone. None means 5, or with two
            teams as many as the bot's team has.
        matches: How many matches to play.
        seconds: The length of each match, in game seconds.
        seed: The random seed of the matches. In the simulator, the same seed gives the same matches and results.
        map: The map to play on: a built-in map's name, a map file, a blueprint, or the common stem of a level's
            exported files. None means the map that the bot was trained on, or else DM-Foundry, or CTF-Outpost in
            capture the flag.
        mode: The game: "deathmatch", "team" for team deathmatch, "ctf" for capture the flag, or "gather" for Defend and
            Gather. None means the game that the bot was trained for.
        team_size: With two teams, the number of players in the bot's team. None means 4.
        friendly_fire: With two teams, the share of its damage that a hit does to a teammate, from 0 to 1. None
            means 0.
        teamwork: With two teams, whether the bot's team also plays as many matches against a copy of itself, whose bots
            are told of another match's teammates and calls. That shows what playing together is worth. It needs the
            simulator. None means yes in capture the flag, where that is possible, and otherwise no.
        delay: The game seconds by which the simulator delays every order, from 0 to 0.25, to imitate a slow connection.
        difficulty: How well the bot plays, from 0 for a beginner to 1 for full strength. At lower values it reacts
            later, sees less and aims worse. None leaves the bot as it is.
        limits: Human-like limits on reaction, view and aim, in place of the bot's own: "person", "none", or values such
            as `{"reaction": 0.3, "fov": 90}`. None keeps the bot's own.
        traces: Files or folders of people's traces or recordings. Only the UT^2 bot takes them: it replays them to get
            unstuck.
        suite: Whether to play the standard suite, a fixed list of opponents in crowds and duels on several maps, in
            place of `against`. If `map` is given, it is played too, after the suite's own maps.
        fail_below: The lowest acceptable means, such as `{"win_rate": 0.8, "frags": 10}`. A key is "frag_ratio",
            "score_ratio", "win_rate", "frags_per_death" or one of the bot's measures. A bare number, or the key
            "headline", applies to `frag_ratio` in deathmatch and to `win_rate` in other games. With `suite`, every
            result that has opponents must pass. None accepts any result.
        replays: A folder in which to save a replay of each match, for `watch`, `export` and `load_match`. It cannot be
            combined with `servers` or `suite`. None saves no replays.
        workers: The number of processes that play matches, or None for one on each core. With more than one, a script
            must keep its own code under `if __name__ == "__main__":`.
        servers: One or more GameBots2004 servers to play on, in place of the simulator. Each is an `Address`,
            "HOST[:PORT]", the game's folder (a server is started there), or "mock" for a mock server.
        cluster: The address of a Dask scheduler, such as "tcp://HOST:8786", whose workers play the matches. None plays
            on this machine.
        record: A file in which to save the raw traffic with `servers`, without the password. None saves nothing.
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.
        progress: Whether to show progress while the call runs.

    Returns:
        An `EvaluationResult`. With `suite`, a `SuiteResult`, which holds one for each opponent and map.

    Raises:
        BadInput: If a bot cannot be loaded, or an argument is wrong or conflicts with another.
        ThresholdMissed: If a mean is below `fail_below`. The error's `result` is what would have been returned.
        MapError: If the map cannot be found or read.
        GameBotsError: If a server cannot be reached, or refuses the connection.
    """
    arguments = dict(locals())
    (player,) = load_changed([bot], difficulty, limits, traces)
    mode = mode or (DEATHMATCH if suite else player.mode)
    refuse_server_settings(servers, delay=delay, friendly_fire=friendly_fire)
    refuse_unsuited(mode, suite=suite, friendly_fire=friendly_fire, against=against, teamwork=teamwork)
    if suite and (against is not None or opponents is not None):
        raise BadInput("`suite=True` has its own opponents, so it takes neither `against=` nor `opponents=`")
    if opponents == 0:
        refuse_given("names the opponents, and `opponents=0` has none", against=against)
    if servers or suite:
        reason = "is for one opponent in the simulator, so it goes with neither `servers=` nor `suite=True`"
        refuse_given(reason, replays=replays)
    if servers:
        refuse_given("swaps what bots perceive between simulated matches, so it takes no `servers=`", teamwork=teamwork)
    check_folder(replays=replays)
    sizes = side_sizes(mode, team_size, opponents)
    settings = MatchSettings(
        map=optional_text(map),
        matches=matches,
        seconds=seconds,
        seed=seed,
        order_delay=delay,
        mode=mode,
        friendly_fire=friendly_fire or 0.0,
        **sizes,
    )
    if teamwork is None:
        teamwork = settings.game.has_flags and settings.team_size > 1 and not servers
    thresholds = [] if fail_below is None else resolve_thresholds(fail_below, settings)
    against = settings.game.opponent if against is None else against
    stamp = partial(stamp_call, "eval", arguments, [seed], against=against, mode=mode, **sizes)
    session = usual_session(mode, settings.friendly_fire)
    arena_for = partial(
        open_arena, servers, workers=workers, cluster=cluster, session=session, mock_delay=delay, mode=mode
    )

    if servers:
        count = matches * (len(matchups_with(settings.map)) if suite else 1)
        announce(servers, Workload.of(count, seconds, len(servers), session))
    result: EvaluationResult | SuiteResult
    with recording_traffic(record, servers=servers):
        if suite:
            result = _play_suite(player, settings, arena_for, stamp(), progress)
            compared = [(one, f" against {one.opposition} on {one.map}") for one in result.results if one.opponents]
        else:
            players = player, find_bot(against)
            addresses = [server_text(server) for server in servers]
            with arena_and_map(arena_for, addresses, player, settings.map, mode) as (arena, map_name):
                settings = replace(settings, map=map_name)
                misled = None
                with progress_meter("match", 2 * matches if teamwork else matches, progress) as meter:
                    evaluation = playing.evaluate(*players, settings, arena, meter.advance)
                    if teamwork and isinstance(arena, SimArena):
                        misled = against_misled_copy(player, settings, arena, meter.advance)
                files = []
                if replays is not None:
                    files = _save_replays(playing.matches_of(*players, settings, arena), Path(replays), progress)
            result = result_of(evaluation, players, stamp(map=evaluation.map), replays=files, misled=misled)
            compared = [(result, "")]

    missed = [clause for one, where in compared for clause in missed_thresholds(thresholds, one.evaluation, where)]
    if missed:
        error = BelowThreshold("; ".join(missed))
        error.result = result
        raise error
    return result


def result_of(
    evaluation: playing.Evaluation, players: tuple[Bot, Bot], provenance: Stamp, **fields: Any
) -> EvaluationResult:
    """Build the API's result from an evaluation's raw measures."""
    fields.update(evaluation.ratios())
    fields["teamwork"], fields["opponents_teamwork"] = evaluation.teamwork()
    return EvaluationResult(
        bot=evaluation.estimates(evaluation.bot),
        opponents=evaluation.estimates(evaluation.opponents),
        rows=evaluation.match_rows(),
        players=players,
        map=Path(evaluation.map).name,
        settings=evaluation.settings,
        evaluation=evaluation,
        provenance=provenance,
        **fields,
    )


def _play_suite(
    bot: Bot, settings: MatchSettings, arena_for: Callable[[list[str]], Arena], provenance: Stamp, progress: bool
) -> SuiteResult:
    matchups = matchups_with(settings.map)
    maps = list(dict.fromkeys(matchup.map for matchup in matchups))
    results = []
    with (
        closing(arena_for(maps)) as arena,
        progress_meter("match", len(matchups) * settings.matches, progress) as meter,
    ):
        for name in maps:  # Find a mistake in any map's name before anything is played.
            arena.find_map(name)
        for matchup in matchups:
            players = bot, find_bot(matchup.against)
            own_settings = replace(settings, map=matchup.map, opponents=matchup.opponents)
            evaluation = playing.evaluate(*players, own_settings, arena, meter.advance)
            results.append(result_of(evaluation, players, provenance, held_out=matchup.held_out))
    return SuiteResult(results=results, provenance=provenance)


def _save_replays(matches: Sequence[Match], folder: Path, progress: bool) -> list[Path]:
    """Save a replay of each match by playing it again, which in the simulator gives the same match."""
    folder.mkdir(parents=True, exist_ok=True)
    files = [folder / f"match{number}{ENDING}" for number in range(len(matches))]
    with progress_meter("replay", len(matches), progress) as meter:
        for file, match in zip(files, matches):
            replay, _ = record_match(replace(match, seats=numbered(match.seats)))
            save_replay(file, replay, keep_old=True)
            meter.advance()
    return files
