"""Checks that a configuration can resume the run in a folder, and names whatever differs."""

import os

from neatbots.errors import BadInput
from neatbots.fitness import ALWAYS_SCORED
from neatbots.players.bot_files import Bot
from neatbots.runs.config.loading import differences, load_config
from neatbots.runs.config.references import Reference, references, renamed
from neatbots.runs.config.schema import Config
from neatbots.runs.generations import Generation
from neatbots.runs.inputs import changed_parts, content_of
from neatbots.runs.provenance import Provenance, base_name, read_provenance
from neatbots.runs.run_folder import RunFolder, listed
from neatbots.training.branching import Source

ROUNDING = 1e-4  # Saved scores have four decimals.


def continued(folder: RunFolder, config: Config) -> Config:
    """Return the configuration to resume a run with, or raise BadInput with what differs. Nothing is written."""
    record = read_provenance(folder.path) if folder.generation_numbers() else None
    config = folder.on_its_level(config)
    if record is None:
        folder.check_config(config)
        newest = folder.newest_generation(repair=False, quiet=True)
        if newest and not newest.is_refined:
            _refuse_edit(folder, _contradictions(newest, config.populations()[0].at_generation(newest.generation)))
        return config
    saved = folder.on_its_level(record.config(folder.path))
    if folder.config_file.exists():
        edited, _ = _in_recorded_names(folder.relocated(load_config(folder.config_file)), saved, record)
        _refuse_edit(folder, differences(saved, edited), "Undo the edit, delete the file to have it written again")
    config = record.relocated(config, folder.path)
    comparable, changed = _in_recorded_names(config, saved, record)
    if found := differences(saved, comparable):
        raise folder.conflict(found)
    changed += changed_parts(record, config)
    if changed:
        raise BadInput(
            f"{listed(list(dict.fromkeys(changed)))} is not as it was when {folder.path} began. Nothing was changed. "
            f"Put it back as it was, start afresh with `run=NEW`, or branch with `start_from={folder.path}` `run=NEW`"
        )
    return config


def check_source(folder: RunFolder, start_from: Source | None) -> None:
    """Raise BadInput if the folder holds a run that did not start from `start_from`, which would be ignored."""
    source = folder.start().source
    if start_from and source is not None and source != source_name(start_from):
        raise BadInput(
            f"{folder.path} holds a run that started from {source or 'random genomes'}, and not from "
            f"{source_name(start_from)}. Nothing was changed. Resume it with just `run={folder.path}`, or choose "
            "another `run=`"
        )


def source_name(start_from: Source | None) -> str:
    """Return the name by which a run records its source. It has no folders, so that the source can be moved."""
    if isinstance(start_from, Bot):
        return start_from.name
    return os.path.basename(os.path.abspath(start_from)) if start_from else ""


def _in_recorded_names(config: Config, saved: Config, record: Provenance) -> tuple[Config, list[str]]:
    """Rename a configuration's files to the names that the run recorded, and list those whose content changed.

    A file is identified by its content, so one that has only been moved or renamed still matches.
    """
    recorded = {one.place: one.name for one in references(saved)}
    changed = []

    def as_recorded(reference: Reference) -> str:
        name = recorded.get(reference.place, "")
        content = content_of(reference) if name in record.inputs else None
        if not content:
            return reference.name
        if content.record.digest != record.inputs[name].digest:
            if base_name(reference.name) not in (base_name(name), record.inputs[name].name):
                return reference.name
            changed.append(f"the {'map' if reference.kind == 'map' else 'opponent'} {reference.name}")
        return name

    return renamed(config, as_recorded), changed


def _contradictions(newest: Generation, config: Config) -> list[str]:
    """List the settings that contradict the newest generation, for a run that has no record of its settings."""
    summary = newest.summary()
    rules = config.population
    shown = {
        "population.optimiser": (newest.optimiser["kind"], rules.optimiser),
        "population.genome": (summary.genomes[0]["kind"], rules.genome),
        "population.size": (len(summary.parents), rules.size),
    }
    found = [f"{key} is {old} there and {new} here" for key, (old, new) in shown.items() if old != new]
    scores = [genome["scores"] for genome in summary.genomes]
    if scores[0].keys() != {"fitness", *ALWAYS_SCORED, *config.fitness}:
        return [*found, "the fitness has other terms there than here"]
    # In a continuous match accuracy stays a share while the other terms become rates, so they do not add up.
    if not (rules.kind.continuous and "accuracy" in config.fitness):
        slack = ROUNDING * (1 + sum(map(abs, config.fitness.values())))
        for one in scores:
            terms = [weight * one[name] for name, weight in config.fitness.items()]
            if abs(sum(terms) - one["fitness"]) > slack + 1e-9 * sum(map(abs, terms)):
                return [*found, "the fitness has other weights there than here"]
    return found


def _refuse_edit(folder: RunFolder, found: list[str], advice: str = "Undo the edit") -> None:
    if found:
        raise BadInput(
            f"{folder.config_file} is no longer what the run's generations were trained with: {listed(found)}. Nothing "
            f"was changed. {advice}, or branch with `start_from={folder.path}` `run=NEW`"
        )
