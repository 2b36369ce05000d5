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
    USUAL_OPPONENT,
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
from neatbots.errors import BadInput, ThresholdMissed
from neatbots.estimates import Estimate
from neatbots.evaluation import playing
from neatbots.evaluation.home_arena import arena_and_map
from neatbots.evaluation.suite import matchups_with
from neatbots.evaluation.thresholds import missed_thresholds, resolve_thresholds
from neatbots.files.tables import Stamp
from neatbots.players.bot_files import Bot
from neatbots.players.lineups import numbered
from neatbots.players.match_settings import MatchSettings
from neatbots.progress import progress_meter
from neatbots.recordings.replays.filming import record_match
from neatbots.recordings.replays.replay import ENDING, save_replay
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.config.sections import usual_session
from neatbots.runs.stamps import stamp_call


class EvaluationResult(dict[str, Any], StampedResult, eq=False):
    """How a bot did against one kind of opponent. An estimate has a `mean`, and the `low` and `high` of a 95% interval.

    It is also a dictionary of plain numbers, as in `result["frag_ratio"]` and `result["bot"]["frags"]`.

    Attributes:
        frag_ratio: The bot's frags over the mean opponent's, or the score ratio if either is a native bot. This and
            the next three are None if the bot played alone.
        score_ratio: The bot's score over the mean opponent's.
        frags_per_death: The bot's frags over its own deaths.
        win_rate: The share of the matches that the bot or its team won.
        bot: Each measure of the bot for one player and match, such as "frags", "accuracy" or "use_minigun".
        opponents: The same of the mean opponent. It is empty if the bot played alone.
        rows: A row for each match, with its seed, its outcome and both sides' measures.
        players: The bot and its opponent.
        map: The name of the level, or of each level.
        settings: The game, the sizes of the sides, and the number and length of the matches.
        held_out: In the suite, whether the default and league presets never train with this opponent or level.
        replays: The files of the replays, if any were asked for.
        evaluation: The measures from which all these were worked out.
    """

    # `Any` stands for None here, so that a type checker asks for no test where there were opponents.
    frag_ratio: Estimate | Any
    score_ratio: Estimate | Any
    frags_per_death: Estimate | Any
    win_rate: Estimate | Any
    bot: dict[str, Estimate]
    opponents: dict[str, Estimate]
    rows: Rows
    players: tuple[Bot, Bot]
    map: str
    settings: MatchSettings
    held_out: bool = False
    replays: Sequence[Path] = ()
    evaluation: playing.Evaluation

    def __post_init__(self) -> None:
        self.update(self.evaluation.as_data())

    @property
    def opposition(self) -> str:
        """Whom the bot played, such as "5 x hunter"."""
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
        played = f"{self.players[0].name} against {self.opposition} on {self.map}, {len(self.rows)} matches"
        return f"<EvaluationResult of {', '.join([played, *figures])}>"


class SuiteResult(StampedResult):
    """How a bot did in the standard suite.

    Attributes:
        results: The result against each opponent on each level.
    """

    results: list[EvaluationResult]

    @property
    def rows(self) -> Rows:
        """A row for each match, which begins with whom it was `against`, and how many `opponents`."""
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
    """A figure of an evaluation is below `fail_below`. The whole `result` is kept here."""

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
    """Measure a bot's results and habits against copies of another, in matches that no training has played.

    Args:
        bot: The bot to measure: anything that `load_bot` takes.
        against: Its opponent. The default is "hunter".
        opponents: How many of them, or 0 to play alone. The default is 5, and a team meets as many as it has.
        matches: How many matches to play.
        seconds: The game seconds in each.
        seed: Picks the matches.
        map: A built-in map, a map file or a level's exported files. The default is the bot's own level.
        mode: "deathmatch", "team" or "gather". The default is the bot's own game.
        team_size: The players in the bot's team, in a game of rival teams. The default is 4.
        friendly_fire: From 0 to 1. It multiplies the damage done to a teammate.
        delay: The game seconds by which the simulator delays all orders.
        difficulty: From 0 for a beginner to 1 for the bot as it is.
        limits: "person", "none", or values such as `{"reaction": 0.3}`, in place of the bot's own.
        traces: People's traces or recordings, which UT^2 replays to get unstuck.
        suite: Play the standard suite of opponents, duels and levels, and then `map` if it is given.
        fail_below: The least means that are accepted, such as `{"win_rate": 0.8, "frags": 10}`. A bare number, or the
            key "headline", is for the game's main figure: `frag_ratio` in deathmatch, and otherwise `win_rate`.
        replays: A folder in which to save each match, for `watch`, `export` and `load_match`.
        workers: The processes to use, or None for every core.
        servers: Play on these in place of the simulator: an `Address`, "HOST[:PORT]", the game's folder, or "mock".
        cluster: The address of a Dask scheduler to play on.
        record: A file in which to save the raw traffic with servers.
        plugins: Python files that define the bots or their parts.
        progress: Whether to show how far it has come.

    Returns:
        An `EvaluationResult`, or with `suite` a `SuiteResult`, which has one for each opponent and level.

    Raises:
        BadInput: If a bot or the map cannot be used, or an option means nothing with the others.
        ThresholdMissed: If a figure is below `fail_below`. The error's `result` is what would have been returned.
    """
    arguments = dict(locals())
    (player,) = load_changed([bot], difficulty, limits, traces)
    mode = mode or (DEATHMATCH if suite else player.mode)
    refuse_server_settings(servers, delay=delay, friendly_fire=friendly_fire)
    refuse_unsuited(mode, suite=suite, friendly_fire=friendly_fire, against=against)
    if suite and (against is not None or opponents is not None):
        raise BadInput("`suite=True` has its own opponents, so it takes neither `against=` nor `opponents=`")
    if opponents == 0:
        refuse_given("names the opponents, and `opponents=0` has none", against=against)
    if servers or suite:
        reason = "is for one opponent in the simulator, so it goes with neither `servers=` nor `suite=True`"
        refuse_given(reason, replays=replays)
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
    thresholds = [] if fail_below is None else resolve_thresholds(fail_below, settings)
    against = USUAL_OPPONENT if against is None else against
    stamp = partial(stamp_call, "eval", arguments, [seed], against=against, mode=mode, **sizes)
    session = usual_session(mode, settings.friendly_fire)
    arena_for = partial(
        open_arena, servers, workers=workers, cluster=cluster, session=session, mock_delay=delay, mode=mode
    )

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
                with progress_meter("match", matches, progress) as meter:
                    evaluation = playing.evaluate(*players, settings, arena, meter.advance)
                files = []
                if replays is not None:
                    files = _save_replays(playing.matches_of(*players, settings, arena), Path(replays), progress)
            result = result_of(evaluation, players, stamp(map=evaluation.map), replays=files)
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
    """Present an evaluation's measures as the API returns them."""
    fields.update(evaluation.ratios())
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
        for name in maps:  # A mistake in a level's name is found before anything is played.
            arena.find_map(name)
        for matchup in matchups:
            players = bot, find_bot(matchup.against)
            own_settings = replace(settings, map=matchup.map, opponents=matchup.opponents)
            evaluation = playing.evaluate(*players, own_settings, arena, meter.advance)
            results.append(result_of(evaluation, players, provenance, held_out=matchup.held_out))
    return SuiteResult(results=results, provenance=provenance)


def _save_replays(matches: Sequence[Match], folder: Path, progress: bool) -> list[Path]:
    """Play each match again to record it. In the simulator it is the same each time."""
    folder.mkdir(parents=True, exist_ok=True)
    files = [folder / f"match{number}{ENDING}" for number in range(len(matches))]
    with progress_meter("replay", len(matches), progress) as meter:
        for file, match in zip(files, matches):
            replay, _ = record_match(replace(match, seats=numbered(match.seats)))
            save_replay(file, replay, keep_old=True)
            meter.advance()
    return files
