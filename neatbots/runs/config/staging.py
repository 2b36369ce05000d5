"""Adjusts the signals that a preset's stages bring in, when a user has added or removed sensors and motors."""

import functools
import glob
import logging
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel

from evolution.rewiring import Names
from neatbots.players.layout import Layout
from neatbots.runs.config.fields import Motors, Sensors
from neatbots.runs.config.schema import Config
from neatbots.runs.config.sections import RoleSettings, Stage

log = logging.getLogger(__name__)

PRESETS = Path(__file__).with_name("presets")
# A first stage finds aiming because it has few links to choose from, and a part with many signals would hide those.
# So most of an added part's signals wait for the second stage, if the first lasts at most this many generations.
LONGEST_WAIT = 20
CONSTANT = "one"  # The signal that a network uses as a bias.


class _Staging(BaseModel):
    """The keys of a configuration that decide when each signal comes in."""

    sensors: Sensors
    motors: Motors
    roles: dict[str, RoleSettings] = {}
    stages: list[Stage] = []

    def layouts(self) -> list[Layout]:
        """Return the sensors and motors of each population."""
        roles = self.roles.values() or [RoleSettings()]
        return [Layout(role.sensors or self.sensors, role.motors or self.motors) for role in roles]

    def names(self) -> list[Names]:
        """Return the names of the inputs and outputs of each population."""
        return [layout.names() for layout in self.layouts()]

    def signals(self) -> list[str]:
        """Return the name of every signal of any population, once each."""
        return list(dict.fromkeys(name for names in self.names() for side in names for name in side))

    def patterns(self) -> set[str]:
        """Return every name or pattern of a signal that a stage mentions."""
        return {pattern for stage in self.stages for pattern in stage.patterns()}


def _any_match(signals: Iterable[str], patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name, pattern) for name in signals for pattern in patterns)


def fit_stages(data: dict[str, Any], before: dict[str, Any]) -> dict[str, Any]:
    """Return a configuration's data with its stages fitted to the parts that have changed since `before`.

    Every stage stays, without the signals that are gone. An added part comes in at the start, unless the user has named
    its signals in a stage. Data that is not valid is returned as it is, for the validation to explain.
    """
    if all(data[key] == before[key] for key in _Staging.model_fields):
        return data
    try:
        staging = _Staging.model_validate(data)
        base = _Staging.model_validate(before)
        signals = staging.signals()
        written_for = base if base.patterns() else _preset_behind(staging)
        if written_for is None or not staging.patterns():
            return data
        known = written_for.signals()
    except ValueError:
        return data
    inherited = written_for.patterns()
    gone = {one for one in inherited if _any_match(known, [one]) and not _any_match(signals, [one])}
    own = staging.patterns() - inherited
    for stage in staging.stages:
        _take_out(gone, stage, signals)
    for part in (part for layout in staging.layouts() for part in layout.parts()):
        added = [name for name in part.signals() if name not in known and not _any_match([name], own)]
        _bring_in(added, staging.stages)
    if gone:
        _open_empty_sides(staging.stages[0], staging.names())
    return data | {"stages": [stage.model_dump(mode="json") for stage in staging.stages]}


def _take_out(gone: set[str], stage: Stage, signals: Sequence[str]) -> None:
    """Remove some patterns from a stage.

    A motor signal that loses all its listed sources may be linked to any that have come in, and to the constant.
    """
    stage.signals = [pattern for pattern in stage.signals if pattern not in gone]
    stage.settled = [pattern for pattern in stage.settled if pattern not in gone]
    left = {target: [one for one in sources if one not in gone] for target, sources in stage.links.items()}
    stage.links = {}
    for target, sources in left.items():
        if target in gone:
            continue
        if not sources:
            stage.signals.append(target)
            sources = [CONSTANT] if CONSTANT in signals else []
        if sources:
            stage.links[target] = sources


def _bring_in(added: Sequence[str], stages: Sequence[Stage]) -> None:
    """Put a part's first new signal in the first stage, and its others in the second."""
    first = stages[0]
    for place, name in enumerate(added):
        can_wait = place > 0 and first.generations <= LONGEST_WAIT
        # If there is no second stage, the signal needs no entry, because every signal comes in after the last stage.
        for stage in stages[1:2] if can_wait else [first]:
            if not _any_match([name], stage.signals):
                stage.signals.append(glob.escape(name))


def _open_empty_sides(first: Stage, populations: Sequence[Names]) -> None:
    """Put all sensor signals, or all motor signals, in the first stage if it has none of them left.

    A first genome needs at least one input and one output to link.
    """
    for names in populations:
        for family, side in zip(("sensors", "motors"), names):
            if not _any_match(side, first.patterns()):
                log.info("The first stage's %s are gone, so all your %s come in with it.", family, family)
                first.signals += map(glob.escape, side)


def _preset_data(name: str) -> dict[str, Any]:
    data: dict[str, Any] = yaml.safe_load((PRESETS / f"{name}.yaml").read_bytes())
    return _preset_data(data["preset"]) | data if "preset" in data else data


@functools.cache
def _staged_presets() -> dict[str, _Staging]:
    names = ("default", "humanlike", "teams", "gather", "marathon", "ctf")
    return {name: _Staging.model_validate(_preset_data(name)) for name in names}


def _are_fitted_from(stages: Sequence[Stage], preset: Sequence[Stage]) -> bool:
    """Return whether these are the preset's stages, perhaps with signals left out or added to the first two."""
    if [stage.generations for stage in stages] != [stage.generations for stage in preset]:
        return False
    if any(
        (one.map, one.session, one.fitness) != (own.map, own.session, own.fitness) for one, own in zip(stages, preset)
    ):
        return False
    pairs = [(set(stage.patterns()), set(own.patterns())) for stage, own in zip(stages, preset)]
    shared = {pattern for signals, own in pairs for pattern in signals & own}
    # Every preset's stages list the constant, so sharing it says nothing of where these came from.
    return bool(shared - {CONSTANT}) and all(signals - {CONSTANT} <= own for signals, own in pairs[2:])


def _preset_behind(staging: _Staging) -> _Staging | None:
    """Return the preset that these stages came from, as in an edited copy of a run's config.yaml, or None.

    If several presets fit, the one with the most similar signals is returned.
    """
    found = [one for one in _staged_presets().values() if _are_fitted_from(staging.stages, one.stages)]
    signals = set(staging.signals())
    return min(found, key=lambda one: len(signals ^ set(one.signals())), default=None)


def for_branching(config: Config) -> Config:
    """Return the configuration of a branch, which leaves out the stages of the presets `default` and `humanlike`.

    A population that has already grown needs no stages, and they would hold back the signals that it uses.
    """
    if not any(_are_fitted_from(config.stages, _staged_presets()[name].stages) for name in ("default", "humanlike")):
        return config
    log.info("The population is already trained, so it skips the easier stages with which the default begins.")
    return config.model_copy(update={"stages": []})
