"""Builds the named configurations of a comparison from presets, files or settings, and the values to sweep."""

import json
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from neatbots.errors import BadInput
from neatbots.files.folders import safe_file_name
from neatbots.files.path_names import without_paths
from neatbots.plugins import digest_of
from neatbots.runs.config.loading import DEFAULT, Settings, plain_settings, preset_names
from neatbots.runs.config.schema import Config
from neatbots.runs.paths import resolve_config

MOST_CONFIGURATIONS = 200
OWN_SEEDS = "compare gives each configuration its own seeds, so use `seeds=N` in place of a seed in {}"

Source = str | os.PathLike[str]  # A preset's name, or a file.
Sources = Source | Sequence[Source] | Mapping[str, Source | Mapping[str, Any]]


class _Base(NamedTuple):
    """A configuration before the swept values are laid over it."""

    name: str
    file: Source | None = None
    preset: str | None = None
    settings: Sequence[tuple[str, Any]] = ()


def configurations_of(
    sources: Sources,
    vary: Mapping[str, Iterable[object]],
    settings: Settings = (),
    usual_preset: str | None = None,
    **fixed: object,
) -> dict[str, Config]:
    """Return a configuration for each source and each combination of the swept values, by name.

    The first is the baseline. `settings` apply to all, and a source's own settings override them. `fixed` has the keys
    that have their own argument, such as `generations`. If one of those is given, no sweep or source may set it too.
    """
    bases = _bases(sources or [usual_preset or DEFAULT])
    combinations = combinations_of(vary, len(bases))
    shared = plain_settings(settings)
    _refuse_overlaps(bases, shared, set(combinations[0]), {key for key, value in fixed.items() if value is not None})
    is_plain_sweep = bool(vary) and bases == [_Base(DEFAULT, preset=DEFAULT)]
    configs: dict[str, Config] = {}
    for base, values in product(bases, combinations):
        labels = [_swept_label(key, value, combinations) for key, value in values.items()]
        name = ", ".join(labels if is_plain_sweep else [base.name, *labels])
        if name in configs:
            raise BadInput(f"two configurations are called {name!r}; rename one")
        layers = [*shared, *base.settings, *values.items()]
        configs[name] = resolve_config(base.file, base.preset, layers, usual_preset, **fixed)
    return configs


def _bases(sources: Sources) -> list[_Base]:
    if isinstance(sources, Mapping):
        return [_base(name, source) for name, source in sources.items()]
    listed = sources if isinstance(sources, Sequence) and not isinstance(sources, str) else [sources]
    return [_base(None, source) for source in listed]


def _base(name: object, source: object) -> _Base:
    """Turn one source into a base configuration. Without a `name`, a preset or a file is named after itself."""
    if isinstance(source, Mapping) and name is not None:
        settings = dict(source)
        preset = settings.pop("preset", None)
        return _Base(str(name), preset=preset, settings=plain_settings(settings))
    if not isinstance(source, str | os.PathLike):
        example = '{"small": {"population.size": 30}}'
        raise BadInput(f"a configuration is a preset, a file, or named settings such as {example}, not {source!r}")
    name = safe_file_name(Path(source).stem) if name is None else str(name)
    if source not in preset_names() and (Path(source).suffix or Path(source).exists()):
        return _Base(name, file=source)
    return _Base(name, preset=str(source))


def _refuse_overlaps(bases: list[_Base], shared: list[tuple[str, Any]], swept: set[str], fixed: set[str]) -> None:
    """Refuse a value that another would silently override."""
    if both := fixed & swept:
        raise BadInput(f"`{min(both)}=` gives one value, and `vary=` gives it several; leave one out")
    for owner, settings in [("`settings=`", shared), *[(repr(base.name), base.settings) for base in bases]]:
        # A key that ends in + adds to a list, so it can take effect twice.
        keys = {key for key, _ in settings if not key.endswith("+")}
        if "seed" in keys:
            raise BadInput(OWN_SEEDS.format(owner))
        if both := keys & swept:
            raise BadInput(f"{owner} gives {min(both)} one value, and `vary=` gives it several; leave one out")
    for base in bases:
        if both := fixed & dict(base.settings).keys():
            raise BadInput(f"`{min(both)}=` would override what {base.name!r} sets; leave one out")


def combinations_of(vary: Mapping[str, Iterable[object]], bases: int) -> list[dict[str, Any]]:
    """Return every combination of the values, by their dotted keys. The first has the first value of each key.

    `bases` is the number of configurations that they will be applied to, which counts towards the limit on a sweep.
    """
    swept = {key: _values(key, values) for key, values in vary.items()}
    count = bases * math.prod(map(len, swept.values()))
    if swept and count > MOST_CONFIGURATIONS:
        raise BadInput(f"that sweep has {count:,} configurations; the limit is {MOST_CONFIGURATIONS}")
    return [dict(zip(swept, values)) for values in product(*swept.values())]


def _values(key: str, given: Iterable[object]) -> list[Any]:
    """Return one key's values as a configuration's file would hold them."""
    if key == "seed":
        raise BadInput(OWN_SEEDS.format("`vary=`"))
    is_listed = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
    values = [value for _, value in plain_settings([(key, one) for one in given])] if is_listed else []
    if not values:
        raise BadInput(f"`vary=` takes a list of values for {key}, not {given!r}")
    if len({_as_text(value) for value in values}) < len(values):
        raise BadInput(f"`vary=` has one value twice for {key}")
    return values


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, default=str, ensure_ascii=False).replace('"', "")


def _swept_label(key: str, value: object, combinations: Sequence[Mapping[str, object]]) -> str:
    """Name one value of a sweep. A path goes by its last part, with a digest if another in the sweep ends the same."""

    def shortened(one: object) -> str:
        return _as_text(without_paths(one, tuple(key.split("."))))

    label = f"{key}={shortened(value)}"
    if any(other[key] != value and shortened(other[key]) == shortened(value) for other in combinations):
        label += f" #{digest_of(_as_text(value).encode(errors='replace'))[:6]}"
    return label
