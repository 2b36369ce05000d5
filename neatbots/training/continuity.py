"""Decides whether a configuration goes on with what a run folder holds, and names whatever differs."""

import os
from typing import Any

from gamebots_client.play.guards import warn_once
from neatbots.errors import BadInput
from neatbots.fitness import ALWAYS_SCORED
from neatbots.runs.config.centring import centred, without_centres
from neatbots.runs.config.loading import as_plain_data, differences, load_config
from neatbots.runs.config.references import Reference, references, renamed
from neatbots.runs.config.schema import Config
from neatbots.runs.config.staging import are_the_defaults, unfitted_stages
from neatbots.runs.generations import Generation
from neatbots.runs.inputs import content_of, plugins_of
from neatbots.runs.provenance import Provenance, base_name, read_provenance
from neatbots.runs.run_folder import RunFolder, listed

ROUNDING = 1e-4  # Saved scores have four decimals.


def continued(folder: RunFolder, config: Config) -> Config:
    """Returns the configuration to train with, or raises BadInput with what differs. It writes nothing."""
    record = read_provenance(folder.path) if folder.generation_numbers() else None
    config = folder.on_its_level(config)
    if record is None:
        config = _as_first_read(folder, config, folder.read_config()) if _can_resume(folder) else config
        folder.check_config(config)
        if (newest := folder.newest_generation(repair=False, quiet=True)) and not newest.is_refined:
            _refuse_edit(folder, _contradictions(newest, config.populations()[0].at_generation(newest.generation)))
        return config
    saved = folder.on_its_level(record.config(folder.path))
    if folder.config_file.exists():
        edited = folder.relocated(load_config(folder.config_file))
        _refuse_edit(folder, differences(saved, _in_recorded_names(edited, saved, record)[0]), can_restore=True)
    config = record.relocated(_as_first_read(folder, config, saved) if record.from_release else config, folder.path)
    config = _with_saved_stages(folder, config, saved)
    comparable, changed = _in_recorded_names(config, saved, record)
    if found := differences(saved, comparable):
        raise folder.conflict(found)
    now = plugins_of(config)
    changed += [
        f"the plugin {now[part].path}"
        for part, one in record.plugins.items()
        if part in now and now[part].digest != one.digest
    ]
    if changed:
        raise BadInput(
            f"{listed(list(dict.fromkeys(changed)))} is not as it was when {folder.path} began. Nothing was changed. "
            f"Put it back as it was, start afresh with --run NEW, or branch with --from {folder.path} --run NEW"
        )
    return config


def _with_saved_stages(folder: RunFolder, config: Config, saved: Config) -> Config:
    """A run that began before stages were fitted to added and removed parts keeps the stages that it saved."""
    if saved.stages == config.stages or saved.stages != unfitted_stages(config):
        return config
    kept = config.model_copy(update={"stages": saved.stages})
    if kept.layout().names() == saved.layout().names():
        warn_once(
            f"{folder.path} goes on with the stages that it saved. A new run keeps every stage, and has the sensors "
            "and motors that you added from its start"
        )
    return kept


def check_source(folder: RunFolder, start_from: str | None) -> None:
    """Raises BadInput if the folder holds a run that did not start from this, which would then go unused."""
    source = folder.start().source
    if start_from and source is not None and source != source_name(start_from):
        began = f"from {source}" if source else "from random genomes"
        raise BadInput(
            f"{folder.path} holds a run that started {began}, and not from {start_from}. Nothing was changed. Resume "
            f"it with just --run {folder.path}, or choose another --run"
        )


def source_name(start_from: str | None) -> str:
    """What a run's record calls its source. It has no folders in it, so that the source may be moved."""
    return os.path.basename(os.path.abspath(start_from)) if start_from else ""


def _can_resume(folder: RunFolder) -> bool:
    return bool(folder.generation_numbers()) and folder.config_file.exists()


def _in_recorded_names(config: Config, saved: Config, record: Provenance) -> tuple[Config, list[str]]:
    """A file counts by its content, wherever it is. Also returns the files whose content has changed."""
    recorded, changed = {one.place: one.name for one in references(saved)}, []

    def as_recorded(reference: Reference) -> str:
        name = recorded.get(reference.place, "")
        if name not in record.inputs or not (content := content_of(reference)):
            return reference.name
        if content.record.digest != record.inputs[name].digest:
            if base_name(reference.name) not in (base_name(name), record.inputs[name].name):
                return reference.name
            changed.append(f"the {'map' if reference.kind == 'map' else 'opponent'} {reference.name}")
        return name

    return renamed(config, as_recorded), changed


def _as_first_read(folder: RunFolder, config: Config, saved: Config) -> Config:
    """Release 0.1.0 read neat-python files differently, and centred no motors. Its runs keep what they saved."""
    config = _on_released_default(config, saved)
    kept: dict[str, object] = {}
    if config.neat.neat_python and not saved.neat.neat_python:
        kept["neat"] = saved.neat
    if without_centres(config) == without_centres(saved):
        kept["motors"] = saved.motors
    old = config.model_copy(update=kept)
    if differences(old, config):
        warn_once(f"{folder.path} goes on with the NEAT settings and the motors' centres that it saved")
    return old


def _on_released_default(config: Config, saved: Config) -> Config:
    """What the command left to the default preset goes back to the release's default, if the run has that."""

    def walk(mine: Any, theirs: Any, new: Any, old: Any) -> Any:
        if all(isinstance(value, dict) for value in (mine, theirs, new, old)):
            walked = {key: walk(mine[key], theirs.get(key), new.get(key), old.get(key)) for key in mine}
            return {key: value for key, value in walked.items() if value is not None or key in theirs}
        return theirs if mine == new and theirs == old else mine

    default = load_config()
    mine, theirs, new, old = map(as_plain_data, (config, saved, default, Config()))
    searched_alike = default.model_copy(update={"neat": config.neat, "population": config.population})
    new["motors"] = as_plain_data(centred(searched_alike))["motors"]
    if are_the_defaults(config.stages):
        new["stages"] = mine["stages"]
    merged = walk(mine, theirs, new, old)
    return config if merged == mine else Config.model_validate(merged)


def _contradictions(newest: Generation, config: Config) -> list[str]:
    """With no record of a run's settings, its newest generation still shows some of them."""
    summary, rules = newest.summary(), config.population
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


def _refuse_edit(folder: RunFolder, found: list[str], *, can_restore: bool = False) -> None:
    if found:
        restore = ", delete the file to have it written again" * can_restore
        raise BadInput(
            f"{folder.config_file} is no longer what the run's generations were trained with: {listed(found)}. Nothing "
            f"was changed. Undo the edit{restore}, or branch with --from {folder.path} --run NEW"
        )
