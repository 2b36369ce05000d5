"""Trains several configurations from several seeds, evaluates every champion, and compares them across seeds."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, Field, model_validator

from evolution.schemas import Number
from neatbots import __version__, plugins
from neatbots.arenas.arena import open_arena
from neatbots.arenas.workers import WorkerPool
from neatbots.errors import BadInput
from neatbots.estimates import NOT_NEGATIVE, SHARE, UNLIMITED, Contrast, Estimate, contrast, holm, mean_of
from neatbots.evaluation.playing import MEASURES, NATIVE_MEASURES, TEAM_MEASURES, Evaluation, evaluate
from neatbots.evaluation.teamwork import FLAG_MEASURES
from neatbots.files.folders import safe_file_name
from neatbots.files.result_cache import ResultCache, key_of
from neatbots.players.bot_files import Bot, bot_as_data
from neatbots.players.games import Game
from neatbots.players.match_settings import MatchSettings
from neatbots.runs.config.references import Reference
from neatbots.runs.config.schema import Config
from neatbots.runs.inputs import content_of
from neatbots.runs.provenance import read_provenance
from neatbots.runs.run_folder import RunFolder
from neatbots.training.continuity import continued
from neatbots.training.evaluators import in_order
from neatbots.training.refining.starting import check_refinement
from neatbots.training.trainer import train

FORMAT, VERSION = "neatbots evaluation", 1
CACHE_KEY = "evaluation"  # A run keeps only its champion's latest evaluation, so the file has a fixed name.
# The measures of a side in deathmatch, with teams and with flags, and those of a native side without and with flags.
KINDS_OF_MEASURES = (
    MEASURES,
    (*MEASURES, *TEAM_MEASURES),
    (*MEASURES, *TEAM_MEASURES, *FLAG_MEASURES),
    NATIVE_MEASURES,
    ("deaths", "score"),
)
LONGEST_NAME = 200  # The longest name of a run's folder, in bytes.


@dataclass(frozen=True)
class TrainingJob:
    """One configuration with one seed: a run to train, and how its champion is then evaluated."""

    name: str
    config: Config
    run: Path
    against: Bot
    settings: MatchSettings
    cluster: str | None = None


@dataclass(frozen=True, kw_only=True)
class ConfigSummary:
    """How one configuration's champions did, over all its training seeds.

    Each training seed is one sample, because the matches of one champion are not independent trials of a method.

    Attributes:
        name: The configuration's name.
        per_seed: The main figure of each seed's champion: its frag ratio, or its win rate in a game of two teams.
        frag_ratio: The mean of the champions' frag ratios, with its 95% interval. Against native bots it is the score
            ratio.
        frags_per_death: The mean of the champions' frags per death.
        score_ratio: The mean of the champions' score ratios.
        win_rate: In a game of two teams, the mean of the champions' win rates. Otherwise None.
        contrast: The `difference` in the main figure from the baseline, with its `p_value` after Holm's correction and
            its `effect_size` (Hedges' g). It is None for the baseline itself.
    """

    name: str
    per_seed: list[float]
    frag_ratio: Estimate
    frags_per_death: Estimate
    score_ratio: Estimate
    win_rate: Estimate | None = None
    contrast: Contrast | None

    def as_row(self) -> dict[str, Any]:
        """Return the configuration's row of `summary.csv`."""

        def columns(name: str) -> dict[str, Any]:
            return dict(zip((name, f"{name}_low", f"{name}_high"), getattr(self, name)))

        return {
            "configuration": self.name,
            "seeds": len(self.per_seed),
            **(columns("win_rate") if self.win_rate else {}),
            **columns("frag_ratio"),
            **columns("frags_per_death"),
            **(self.contrast._asdict() if self.contrast else dict.fromkeys(Contrast._fields)),
            **columns("score_ratio"),
        }


def run_folder(folder: Path, name: str, seed: int) -> Path:
    """Return the folder for one run. A name that is not valid for a folder is simplified, and gets a digest."""
    compact = name.replace(", ", ",")
    plain = safe_file_name(compact, ".=,+-", LONGEST_NAME)
    if plain != compact:
        plain += f"-{plugins.digest_of(name.encode(errors='replace'))[:6]}"
    return folder / f"{plain}-seed{seed}"


def shared_game(configs: Mapping[str, Config]) -> Game:
    """Return the game of all these configurations. Raise `BadInput` if they differ, or it cannot be compared."""
    (first, game), *others = ((name, config.game) for name, config in configs.items())
    for name, other in others:
        if other.name != game.name:
            raise BadInput(f"{first} is for {game.title} and {name} for {other.title}; compare within one game")
    if game.has_own_enemies:
        raise BadInput(f"compare needs an opponent, and {game.title} has its own; train {first}, and evaluate it")
    return game


def plan_jobs(
    configs: Mapping[str, Config],
    seeds: Sequence[int],
    folder: Path,
    against: Bot,
    settings: MatchSettings,
    cluster: str | None = None,
) -> list[TrainingJob]:
    """Return a job for each seed and configuration. Raise `BadInput` before any begins if one could not be run."""
    jobs = []
    for seed in seeds:
        for name, unseeded in configs.items():
            config = unseeded.model_copy(update={"seed": seed})
            run = RunFolder(run_folder(folder, name, seed))
            try:
                stages = continued(run, config).stages
            except BadInput as error:
                raise BadInput(
                    f"{error}. That advice is for training the run alone; for a comparison, choose another `out=`"
                ) from None
            if stages != config.stages and read_provenance(run.path):
                raise run.conflict(["the stages differ"])  # Otherwise its seeds would be trained differently.
            check_refinement(config, bool(cluster))
            jobs.append(TrainingJob(name, config, run.path, against, settings, cluster))
    if len({job.run for job in jobs}) < len(jobs):
        raise BadInput("two configurations differ only by a space in their names, and would share a folder; rename one")
    return jobs


def run_jobs(jobs: Sequence[TrainingJob], workers: int | None, on_run: Callable[[], None]) -> list[Evaluation]:
    """Train and evaluate `workers` jobs at a time. What a run's folder already holds is not done again."""
    with closing(WorkerPool(workers)) as pool:
        return in_order(pool.map(_run_job, jobs) if pool.size > 1 else enumerate(map(_run_job, jobs)), on_run)


class _Measures(BaseModel):
    map: str
    bot: list[dict[str, Number]] = Field(min_length=1)
    opponents: list[dict[str, Number]]
    wins: list[Number] = []

    @model_validator(mode="after")
    def _is_a_table(self) -> Self:
        for side in (self.bot, self.opponents):
            names = [set(match) for match in side]
            if not any(names == [set(known)] * len(self.bot) for known in KINDS_OF_MEASURES):
                raise ValueError("it does not have every measure of every match")
        return self


class _EvaluationFile(BaseModel):
    question: Any  # A digest of everything that determines the matches.
    answer: _Measures


def _run_job(job: TrainingJob) -> Evaluation:
    champion = train(job.config, job.run, workers=1, cluster=job.cluster).champion
    settings = replace(job.settings, map=RunFolder(job.run).read_config().test_map)
    digest = _digest_of_matches(champion, job.against, settings)
    cache = ResultCache(job.run, FORMAT, VERSION, _EvaluationFile)
    saved = cache.get(CACHE_KEY)
    if saved and saved.question == digest and len(saved.answer.bot) == settings.matches:
        return Evaluation(**saved.answer.model_dump(), settings=settings)
    with closing(open_arena([], [], 1, cluster=job.cluster, mode=settings.mode)) as arena:
        evaluation = evaluate(champion, job.against, settings, arena)
    cache.put(CACHE_KEY, _EvaluationFile(question=digest, answer=_Measures.model_validate(vars(evaluation))))
    return evaluation


def _digest_of_matches(bot: Bot, against: Bot, settings: MatchSettings) -> str:
    """Return a digest of everything that determines an evaluation. A user's map counts by its content, not its path."""
    own_map = content_of(Reference("map", "map", settings.map)) if settings.map else None
    if own_map:
        settings = replace(settings, map=own_map.record.digest)
    players = [bot_as_data(one)["player"] for one in (bot, against)]
    return key_of(__version__, asdict(settings), players, plugins.digests_for(bot.player, against.player))


def summarise(jobs: Sequence[TrainingJob], evaluations: Sequence[Evaluation]) -> list[ConfigSummary]:
    """Summarise each configuration over its seeds, and contrast it with the first."""
    groups: dict[str, list[Evaluation]] = {}
    for job, evaluation in zip(jobs, evaluations):
        groups.setdefault(job.name, []).append(evaluation)
    game = jobs[0].settings.game
    figures = [[getattr(evaluation, game.headline).mean for evaluation in group] for group in groups.values()]
    contrasts = [contrast(samples, figures[0]) for samples in figures[1:]]
    p_values = holm([one.p_value for one in contrasts])
    corrected = [one._replace(p_value=p_value) for one, p_value in zip(contrasts, p_values)]
    return [
        ConfigSummary(
            name=name,
            per_seed=samples,
            win_rate=mean_of(samples, SHARE) if game.has_teams else None,
            frag_ratio=mean_of(
                [evaluation.frag_ratio.mean for evaluation in group], UNLIMITED if group[0].by_score else NOT_NEGATIVE
            ),
            frags_per_death=mean_of([evaluation.frags_per_death.mean for evaluation in group], NOT_NEGATIVE),
            score_ratio=mean_of([evaluation.score_ratio.mean for evaluation in group]),
            contrast=versus,
        )
        for (name, group), samples, versus in zip(groups.items(), figures, [None, *corrected])
    ]
