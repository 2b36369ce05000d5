"""Trains several configurations from several seeds, evaluates every champion, and compares them across seeds."""

import csv
import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from neatbots.arenas.simulator import SimArena
from neatbots.arenas.workers import WorkerPool
from neatbots.config.schema import Config
from neatbots.evaluation.statistics import Contrast, Estimate, contrast, holm, mean_of
from neatbots.evaluation.trials import Evaluation, Trial, evaluate
from neatbots.storage.bots import load_bot
from neatbots.storage.files import Damaged, read_json, write_atomically, write_json
from neatbots.storage.run_folder import RunFolder
from neatbots.training.trainer import train

__all__ = ["Summary", "compare"]

FORMAT, VERSION = "neatbots evaluation", 1


@dataclass(frozen=True)
class Job:
    name: str
    config: Config
    run: Path
    against: str
    trial: Trial


@dataclass(frozen=True)
class Summary:
    """Each training seed is one sample, since the matches of one champion are not independent trials of a method."""

    name: str
    per_seed: list[float]  # These are frag ratios.
    frag_ratio: Estimate
    frags_per_death: Estimate
    # This compares its frag ratio with the first configuration's, with the p-value corrected by Holm.
    contrast: Contrast | None


def compare(
    configs: Mapping[str, Config],
    seeds: Sequence[int],
    folder: Path,
    against: str,
    trial: Trial,
    workers: int | None = None,
    on_run: Callable[[], None] = lambda: None,
) -> list[Summary]:
    """What `folder` already holds is not done again. Writes matches.csv and summary.csv there."""
    jobs = [
        Job(name, config.model_copy(update={"seed": seed}), folder / f"{name}-seed{seed}", against, trial)
        for seed in seeds
        for name, config in configs.items()
    ]
    load_bot(against)
    for job in jobs:
        RunFolder(job.run).check_config(job.config)
    evaluations: dict[int, Evaluation] = {}
    with closing(WorkerPool(workers)) as pool:
        for number, evaluation in pool.map(_run_job, jobs) if pool.size > 1 else enumerate(map(_run_job, jobs)):
            evaluations[number] = evaluation
            on_run()
    done = [(job, evaluations[number]) for number, job in enumerate(jobs)]
    summaries = _summarise(list(configs), done)
    _write_csv(folder / "matches.csv", (row for job, evaluation in done for row in _match_rows(job, evaluation)))
    _write_csv(folder / "summary.csv", map(_summary_row, summaries))
    return summaries


def _run_job(job: Job) -> Evaluation:
    champion = train(job.config, job.run, workers=1).champion
    trial, against = replace(job.trial, map=job.trial.map or job.config.test_map), load_bot(job.against)
    file = job.run / "evaluation.json"
    question = asdict(trial) | {
        "genome": champion.player["genome"],
        "against": against.player.get("genome", against.player),
    }
    try:
        if file.exists() and (saved := read_json(file, FORMAT, VERSION))["question"] == question:
            return Evaluation(**saved["answer"])
    except (Damaged, KeyError, TypeError):
        pass  # The evaluation is only played again.
    evaluation = evaluate(champion, against, trial, SimArena(workers=1))
    write_json(file, FORMAT, VERSION, {"question": question, "answer": asdict(evaluation)})
    return evaluation


def _summarise(names: list[str], done: list[tuple[Job, Evaluation]]) -> list[Summary]:
    groups = [[evaluation for job, evaluation in done if job.name == name] for name in names]
    ratios = [[evaluation.frag_ratio.mean for evaluation in group] for group in groups]
    contrasts = [contrast(samples, ratios[0]) for samples in ratios[1:]]
    corrected = [
        one._replace(p_value=p_value) for one, p_value in zip(contrasts, holm([one.p_value for one in contrasts]))
    ]
    return [
        Summary(
            name, samples, mean_of(samples), mean_of([evaluation.frags_per_death.mean for evaluation in group]), versus
        )
        for name, samples, group, versus in zip(names, ratios, groups, [None, *corrected])
    ]


def _match_rows(job: Job, evaluation: Evaluation) -> Iterable[dict[str, Any]]:
    for number, (bot, opponents) in enumerate(zip(evaluation.bot, evaluation.opponents)):
        sides = bot | {f"opponent_{name}": value for name, value in opponents.items()}
        yield {"configuration": job.name, "training_seed": job.config.seed, "match": number} | sides


def _summary_row(summary: Summary) -> dict[str, Any]:
    row: dict[str, Any] = {"configuration": summary.name, "seeds": len(summary.per_seed)}
    for name, estimate in (("frag_ratio", summary.frag_ratio), ("frags_per_death", summary.frags_per_death)):
        row |= {name: estimate.mean} | dict(zip((f"{name}_low", f"{name}_high"), estimate.interval or (None, None)))
    return row | (summary.contrast._asdict() if summary.contrast else dict.fromkeys(Contrast._fields))


def _cell(value: Any) -> Any:
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")):
        return "'" + value  # A spreadsheet would otherwise run it as a formula.
    return f"{value:.6g}" if isinstance(value, float) else value


def _write_csv(path: Path, rows: Iterable[dict[str, Any]]) -> None:
    table, text = list(rows), io.StringIO()
    csv.writer(text).writerows([list(table[0]), *[map(_cell, row.values()) for row in table]])
    write_atomically(path, text.getvalue().encode())
