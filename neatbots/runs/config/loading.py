"""Puts a configuration together from a preset, a file and single settings, and explains what is wrong with it."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, get_args

import numpy as np
import yaml
from pydantic import BaseModel, ValidationError

from evolution.custom import Optimiser
from gamebots_client.documents import yaml_text
from gamebots_client.documents.problems import first_problem, suggest
from gamebots_client.documents.text import DocumentError, read_text
from gamebots_client.documents.yaml_text import KeyPath
from gamebots_client.play.modes import MODES
from gamebots_client.play.parts import Part
from gamebots_client.scripting import ScriptedBot
from neatbots.errors import BadInput, with_plugin_hint
from neatbots.runs.config.additions import check_refined_parts, pass_on_new_terms, with_additions
from neatbots.runs.config.centring import centred
from neatbots.runs.config.neat_ini import read_neat_ini
from neatbots.runs.config.schema import VERSION, Config
from neatbots.runs.config.staging import PRESETS, fit_stages
from neatbots.runs.config.units import check_units
from neatbots.runs.user_parts import listed_name

WHOLE = ("fitness", "roles")  # A file's fitness terms or roles replace the preset's, and are not merged with them.

DEFAULT = "default"
# A file with all these keys was written out in full, as a run's config.yaml is. It needs no preset.
FULL_FILE_KEYS = {"version", "sensors", "motors", "fitness", "population", "session"}

# Values by their dotted keys, such as {"session.seconds": 60}. Pairs let a key such as "sensors+" come twice.
Settings = Mapping[str, Any] | Iterable[tuple[str, Any]]


class Layer(NamedTuple):
    """One source of configuration values, such as a preset, a file or a single setting.

    Attributes:
        source: What an error message calls the source.
        data: Its keys and values, unchecked.
        lines: The line of its file on which each key stands.
        names_ini: Whether its `neat` section came from a neat-python file.
    """

    source: str
    data: dict[str, Any]
    lines: dict[KeyPath, int]
    names_ini: bool = False


def preset_names() -> list[str]:
    """Return the names of the presets: `default` first, and the others in alphabetical order."""
    return sorted((path.stem for path in PRESETS.glob("*.yaml")), key=lambda name: (name != DEFAULT, name))


def load_config(
    file: Path | None = None, preset: str | None = None, settings: Settings | None = None, *, usual: str | None = None
) -> Config:
    """Put a configuration together. The settings override the file, and the file overrides the preset.

    A file that was written out in full, such as a run's config.yaml, gets no default preset, because that would add
    values that the file was never used with.

    Args:
        file: A YAML file, or None for no file.
        preset: The preset to start from. None means the one that the file names, or else `usual`, or else `default`.
        settings: Single values, by their dotted keys.
        usual: The preset to use if neither `preset` nor the file names one.

    Returns:
        The checked configuration.

    Raises:
        BadInput: If the file cannot be read, or a key or value is wrong. The message names the source and the line.
    """
    try:
        from_file = [_read(file)] if file else []
        named = from_file[0].data.pop("preset", None) if file else None
        if named is not None and named not in preset_names():
            raise BadInput(f"{file}, line {from_file[0].lines.get(('preset',))}: {_no_preset(str(named))}")
        chosen = preset or named or usual
        if chosen is None and not (from_file and from_file[0].data.keys() >= FULL_FILE_KEYS):
            chosen = DEFAULT
        presets = _preset_layers(chosen) if chosen else []
        from_settings = [_layer("`settings=`", nested(*pair), {}, Path()) for pair in plain_settings(settings or {})]
    except DocumentError as error:
        raise BadInput(str(error)) from None
    is_runs_own = file is not None and file.name == "config.yaml" and file.with_name("generations").is_dir()
    of_presets = _layered(Config().model_dump(mode="json"), presets, whole=WHOLE)
    of_file = _layered(of_presets, from_file, whole=WHOLE)
    if not is_runs_own:
        of_file = _fitted(of_file, of_presets)
    data = _fitted(_layered(of_file, from_settings, again=is_runs_own), of_file)
    layers = presets + from_file + from_settings
    if not any(_depth(layer.data, ("session", "weapon_stay")) == 2 for layer in layers):
        data = _with_usual_weapon_stay(data)
    try:
        config = Config.model_validate(data)
    except ValidationError as error:
        raise BadInput(_explain(error, layers)) from None
    if not is_runs_own or any(data[key] != of_file[key] for key in ("sensors", "roles", "refinement")):
        check_units(config)
        check_refined_parts(config)
    return centred(config)


def _with_usual_weapon_stay(data: dict[str, Any]) -> dict[str, Any]:
    """Return the data with weapon stay as its game usually has it.

    The data is not validated yet. If its mode or its session is wrong, it is left for the validation to explain.
    """
    mode = next((one for one in MODES.values() if one.name == data["mode"]), None)
    if mode is None or not isinstance(data["session"], dict):
        return data
    return data | {"session": data["session"] | {"weapon_stay": mode.weapon_stay}}


def _layered(
    data: dict[str, Any], layers: Sequence[Layer], *, whole: Sequence[str] = (), again: bool = False
) -> dict[str, Any]:
    """Return the data with each layer laid over it. The keys in `whole` are replaced, and not merged."""
    for layer in layers:
        data = _merge(data, layer.data)
        data |= {key: layer.data[key] for key in whole if key in layer.data}
        if layer.names_ini and isinstance(data["neat"], dict):  # One neat-python file takes the place of another.
            data["neat"]["neat_python"] = layer.data["neat"]["neat_python"]
        data = with_additions(data, layer.source, again=again)
    return data


def _fitted(data: dict[str, Any], before: dict[str, Any]) -> dict[str, Any]:
    """Return the data with its stages and roles fitted to the parts that have changed since `before`."""
    return fit_stages(pass_on_new_terms(data, before), before)


def _no_preset(name: str) -> str:
    return f"there is no preset {name!r}; {suggest(name, preset_names())}"


def _preset_layers(name: str) -> list[Layer]:
    if name not in preset_names():
        raise BadInput(_no_preset(name))
    layer = _read(PRESETS / f"{name}.yaml")
    return [*_preset_layers(layer.data.pop("preset")), layer] if "preset" in layer.data else [layer]


def plain_settings(settings: Settings) -> list[tuple[str, Any]]:
    """Return the settings as pairs, with each value as a configuration's file would hold it."""
    pairs = settings.items() if isinstance(settings, Mapping) else settings
    try:
        return [(key.strip(), _plain(value)) for key, value in pairs]
    except (TypeError, ValueError, AttributeError):
        raise BadInput(
            f'`settings=` takes values by their keys, as in {{"generations": 5}}, not {settings!r}'
        ) from None


def _plain(value: Any) -> Any:
    """Return a setting's value as YAML could hold it.

    A sensor, motor, optimiser or bot may be given as its class or as an object, and a fitness term as its function.
    Each is replaced by its name.
    """
    if isinstance(value, Mapping):
        return {_plain(key): _plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(inner) for inner in value]
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Part | Optimiser):
        return {listed_name(type(value)): value.model_dump(mode="json")}
    return listed_name(value) if callable(value) or isinstance(value, ScriptedBot) else value


def nested(key: str, value: Any) -> dict[str, Any]:
    """Turn a dotted key and its value into nested dictionaries."""
    name, dot, rest = key.partition(".")
    return {name: nested(rest, value) if dot else value}


def _read(path: Path) -> Layer:
    data, lines = yaml_text.parse(read_text(path, yaml_text.MAX_FILE_BYTES), str(path))
    if not isinstance(data, dict | None):
        raise BadInput(f"{path} should hold keys and values, such as 'generations: 100'")
    data = data or {}
    if isinstance(data.get("version"), int) and data["version"] > VERSION:
        raise BadInput(f"{path} was written by a newer neatbots; upgrade to read it")
    return _layer(str(path), data, lines, path.parent)


def read_plain_data(file: Path) -> dict[str, Any]:
    """Return a file's own keys and values, with no preset and no validation. Raise BadInput if it is unreadable."""
    try:
        return _read(file).data
    except DocumentError as error:
        raise BadInput(str(error)) from None


def _layer(source: str, data: dict[str, Any], lines: dict[KeyPath, int], folder: Path) -> Layer:
    """Make a layer of some data. If its `neat` is the path of a neat-python file, relative to `folder`, read that."""
    if not isinstance(data.get("neat"), str):
        return Layer(source, data, lines)
    return Layer(source, _merge(read_neat_ini(folder / data["neat"]), data | {"neat": None}), lines, names_ini=True)


def _merge(base: Any, over: Any) -> Any:
    if isinstance(base, dict) and over is None:  # This is a heading whose keys are all commented out.
        return base
    if isinstance(base, dict) and isinstance(over, dict):
        return base | {key: _merge(base.get(key), value) for key, value in over.items()}
    return over


def _explain(error: ValidationError, layers: list[Layer]) -> str:
    path, reason = first_problem(error)
    if error.errors()[0]["type"] == "extra_forbidden":
        reason += f"; {_where_it_belongs(path)}"
    elif reason.startswith(("there is no sensor", "there is no motor", "there is no fitness term")):
        reason = with_plugin_hint(reason)
    if not path:
        return f"the configuration does not work: {reason}"
    unnamed = Layer("the configuration", {}, {})
    layer = max(reversed(layers), key=lambda layer: _depth(layer.data, path), default=unnamed)
    line = layer.lines.get(path[: _depth(layer.data, path)])
    place = f"{layer.source}, line {line}" if line else layer.source
    return f"{place}: {'.'.join(map(str, path))}: {reason}"


def _where_it_belongs(path: KeyPath) -> str:
    """Return advice on an unknown key. One that exists in another section was more likely misplaced than misspelt."""
    key = str(path[-1])
    sections = [(), *[(name,) for name in Config.model_fields]]
    homes = [".".join([*section, key]) for section in sections if key in _keys_at(section)]
    if not homes:
        return suggest(key, _keys_at(path[:-1]))
    choices = [home if "." in home else f"{home}, with no indent" for home in homes]
    return f"did you mean {' or '.join(choices)}?"


def _depth(data: Any, path: KeyPath) -> int:
    """Return how many of the path's keys, from the first on, are present in the data."""
    for depth, key in enumerate(path):
        if not isinstance(data, dict | list) or key not in (data if isinstance(data, dict) else range(len(data))):
            return depth
        data = data[key]  # type: ignore[index]
    return len(path)


def _keys_at(path: KeyPath) -> list[str]:
    model: Any = Config
    for key in path:
        model = get_args(model)[-1] if get_args(model) else model.model_fields[key].annotation
    return list(model.model_fields) if isinstance(model, type) and issubclass(model, BaseModel) else []


def as_plain_data(config: Config) -> dict[str, Any]:
    """Return the configuration as JSON data, with every option of its sensors and motors spelt out."""
    return config.model_dump(mode="json") | config.layout().spelled_out()._asdict()


def settings_of(configs: Mapping[str, Config]) -> dict[str, Any]:
    """Return named configurations for a stamp: the first in full, and of each other one only what differs from it."""

    def changes(old: Any, new: Any) -> Any:
        if not (isinstance(old, dict) and isinstance(new, dict)):
            return new
        return {key: changes(old.get(key), new.get(key)) for key in old | new if old.get(key) != new.get(key)}

    (name, first), *others = ((name, config.model_dump(mode="json")) for name, config in configs.items())
    return {name: first} | {name: changes(first, other) for name, other in others}


def dump_config(config: Config) -> str:
    """Return the whole configuration as YAML, as a run's config.yaml holds it."""
    data = as_plain_data(config)
    return yaml.safe_dump(data, sort_keys=False, default_flow_style=None, allow_unicode=True, width=110)


def differences(saved: Config, wanted: Config) -> list[str]:
    """Return a phrase for each difference that would make `wanted` another run than `saved`.

    The number of generations and the handling of a server may change when a run resumes, so they are not listed.
    """

    def walk(old: Any, new: Any, key: str) -> Iterator[str]:
        if isinstance(old, dict) and isinstance(new, dict):
            for name in old | new:
                yield from walk(old.get(name), new.get(name), f"{key}.{name}".lstrip("."))
        elif old != new and key in ("sensors", "motors", "stages"):
            yield f"the {key} differ"
        elif old != new and key not in ("generations", "session.reset", "session.game_speed"):
            yield f"{key} is {'not set' if old is None else old} there and {'not set' if new is None else new} here"

    def decisive(config: Config) -> dict[str, Any]:
        unrefined = saved.refinement.after is None or wanted.refinement.after is None
        return as_plain_data(config) | ({"refinement": {"after": config.refinement.after}} if unrefined else {})

    return list(walk(decisive(saved), decisive(wanted), ""))
