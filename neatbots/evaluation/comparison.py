"""Trains several configurations from several seeds, evaluates every champion, and compares them across seeds."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, Field, model_validator

from evolution.schemas import Number
from neatbots import __version__, plugins
from neatbots.arenas.arena import open_arena
from neatbots.arenas.workers import WorkerPool
from neatbots.estimates import NOT_NEGATIVE, UNLIMITED, Contrast, Estimate, contrast, holm, mean_of
from neatbots.evaluation.trials import MEASURES, NATIVE_MEASURES, Evaluation, evaluate
from neatbots.files.tables import Stamp, write_csv
from neatbots.files.writing import DamagedFile, read_json, validated, write_json
from neatbots.players.bot_files import bot_as_data
from neatbots.players.match_settings import MatchSettings
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.config.loading import settings_of
from neatbots.runs.config.references import Reference
from neatbots.runs.config.schema import Config
from neatbots.runs.inputs import content_of
from neatbots.runs.provenance import read_provenance
from neatbots.runs.run_folder import RunFolder
from neatbots.runs.stamps import stamp
from neatbots.training.continuity import continued
from neatbots.training.refining.starting import check_refinement
from neatbots.training.trainer import train

FORMAT, VERSION = "neatbots evaluation", 1
LONGEST_NAME = 200


@dataclass(frozen=True)
class TrainingJob:
    name: str
    config: Config
    run: Path
    against: str
    trial: MatchSettings
    cluster: str | None = None


@dataclass(frozen=True)
class ConfigSummary:
    """Each training seed is one sample, since the matches of one champion are not independent trials of a method."""

    name: str
    per_seed: list[float]  # These are frag ratios.
    frag_ratio: Estimate
    frags_per_death: Estimate
    # This compares its frag ratio with the first configuration's, with the p-value corrected by Holm.
    contrast: Contrast | None
    score_ratio: Estimate | None = None

    def as_row(self) -> dict[str, Any]:
        def columns(name: str) -> dict[str, Any]:
            estimate = getattr(self, name)
            return {name: estimate.mean} | dict(zip((f"{name}_low", f"{name}_high"), estimate.interval or (None, None)))

        versus = self.contrast._asdict() if self.contrast else dict.fromkeys(Contrast._fields)
        row = {"configuration": self.name, "seeds": len(self.per_seed)} | columns("frag_ratio")
        return row | columns("frags_per_death") | versus | columns("score_ratio")


def run_folder(folder: Path, name: str, seed: int) -> Path:
    """A sweep's name that would not do for a folder is made plain, and gets a mark that keeps it apart."""
    if "=" not in name:
        return folder / f"{name}-seed{seed}"
    plain = re.sub(r"[^\w.=,+-]", "_", name.replace(", ", ",")).encode()[:LONGEST_NAME].decode(errors="ignore")
    mark = f"-{plugins.digest_of(name.encode(errors='replace'))[:6]}" * (plain != name.replace(", ", ","))
    return folder / f"{plain}{mark}-seed{seed}"


def stamp_of(configs: Mapping[str, Config], seeds: Sequence[int], against: str, trial: MatchSettings) -> Stamp:
    return stamp({"against": against, "trial": asdict(trial), "configurations": settings_of(configs)}, seeds)


def compare(
    configs: Mapping[str, Config],
    seeds: Sequence[int],
    folder: Path,
    against: str,
    trial: MatchSettings,
    workers: int | None = None,
    on_run: Callable[[], None] = lambda: None,
    cluster: str | None = None,
) -> list[ConfigSummary]:
    """What `folder` already holds is not done again. Writes matches.csv and summary.csv there.

    With a `cluster`, the matches are played there, and `workers` runs share it at a time.
    """
    jobs = [
        TrainingJob(
            name, config.model_copy(update={"seed": seed}), run_folder(folder, name, seed), against, trial, cluster
        )
        for seed in seeds
        for name, config in configs.items()
    ]
    find_bot(against)
    for job in jobs:
        folder_of_run = RunFolder(job.run)
        if continued(folder_of_run, job.config).stages != job.config.stages and read_provenance(job.run):
            raise folder_of_run.conflict(["the stages differ"])  # Its seeds would not be trained alike.
        check_refinement(job.config, bool(cluster))
    evaluations: dict[int, Evaluation] = {}
    with closing(WorkerPool(workers)) as pool:
        for number, evaluation in pool.map(_run_job, jobs) if pool.size > 1 else enumerate(map(_run_job, jobs)):
            evaluations[number] = evaluation
            on_run()
    done = [(job, evaluations[number]) for number, job in enumerate(jobs)]
    summaries = _summarise(list(configs), done)
    made_by = stamp_of(configs, seeds, against, trial)
    write_csv(
        folder / "matches.csv", (row for job, evaluation in done for row in _match_rows(job, evaluation)), made_by
    )
    write_csv(folder / "summary.csv", [summary.as_row() for summary in summaries], made_by)
    return summaries


class _Answer(BaseModel):
    map: str
    bot: list[dict[str, Number]] = Field(min_length=1)
    opponents: list[dict[str, Number]]
    wins: list[Number] = []

    @model_validator(mode="after")
    def _is_a_table(self) -> Self:
        for side in (self.bot, self.opponents):
            if len(side) != len(self.bot) or any(
                set(match) not in (set(MEASURES), set(NATIVE_MEASURES)) or match.keys() != side[0].keys()
                for match in side
            ):
                raise ValueError("it does not have every measure of every match")
        return self


class _EvaluationFile(BaseModel):
    question: Any
    answer: _Answer


def _run_job(job: TrainingJob) -> Evaluation:
    champion = train(job.config, job.run, workers=1, cluster=job.cluster).champion
    trial = replace(job.trial, map=job.trial.map or RunFolder(job.run).read_config().test_map)
    against, file = find_bot(job.against), job.run / "evaluation.json"
    venue = content_of(Reference("map", "map", trial.map)) if trial.map else None
    # An evaluation is used again only if nothing that decides its matches has changed.
    decides = [
        __version__,
        asdict(replace(trial, map=venue.record.digest if venue else trial.map)),
        *[bot_as_data(bot)["player"] for bot in (champion, against)],
        sorted(plugins.digests.values()),
    ]
    question = hashlib.sha256(json.dumps(decides, sort_keys=True).encode()).hexdigest()
    with suppress(DamagedFile):
        saved = validated(file, _EvaluationFile, read_json(file, FORMAT, VERSION)) if file.exists() else None
        if saved and saved.question == question and len(saved.answer.bot) == trial.matches:
            return Evaluation(**saved.answer.model_dump())
    with closing(open_arena([], [], 1, cluster=job.cluster)) as arena:
        evaluation = evaluate(champion, against, trial, arena)
    write_json(file, FORMAT, VERSION, {"question": question, "answer": asdict(evaluation)})
    return evaluation


def _summarise(names: list[str], done: list[tuple[TrainingJob, Evaluation]]) -> list[ConfigSummary]:
    groups = [[evaluation for job, evaluation in done if job.name == name] for name in names]
    ratios = [[evaluation.frag_ratio.mean for evaluation in group] for group in groups]
    contrasts = [contrast(samples, ratios[0]) for samples in ratios[1:]]
    corrected = [
        one._replace(p_value=p_value) for one, p_value in zip(contrasts, holm([one.p_value for one in contrasts]))
    ]
    return [
        ConfigSummary(
            name,
            samples,
            mean_of(samples, UNLIMITED if group[0].by_score else NOT_NEGATIVE),
            mean_of([evaluation.frags_per_death.mean for evaluation in group], NOT_NEGATIVE),
            versus,
            mean_of([evaluation.score_ratio.mean for evaluation in group]),
        )
        for name, samples, group, versus in zip(names, ratios, groups, [None, *corrected])
    ]


def _match_rows(job: TrainingJob, evaluation: Evaluation) -> Iterable[dict[str, Any]]:
    for number, (bot, opponents) in enumerate(zip(evaluation.bot, evaluation.opponents)):
        sides = bot | {f"opponent_{name}": value for name, value in opponents.items()}
        yield {"configuration": job.name, "training_seed": job.config.seed, "match": number} | sides
