"""Loads plugins, and keeps track of a user's own sensors, motors, fitness terms, bots and optimisers.

Each of those is a *part*, and is identified by its family and its name, as in "sensor ears". A part is defined either
by a plugin, which is a Python file that `load_plugins` runs, or by the user's own program. Nothing but `load_plugins`
imports a user's code.

The command line's help and a student's process import this module, so it imports the catalogues of parts only on
demand.
"""

import hashlib
import importlib.util
import os
import re
import sys
import traceback
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from gamebots_client.documents.text import decode
from neatbots.errors import BadInput
from neatbots.shadowing import PACKAGES

DECLARES_ENCODING = re.compile(rb"([ \t\f]*(#.*)?\r?\n)?[ \t\f]*#.*coding[:=]")  # The rule of PEP 263.

loaded: list[Path] = []
digests: dict[Path, str] = {}  # The digest of each plugin as it was when it was loaded.
sources: dict[Path, bytes] = {}
_parts_in: dict[Path, dict[str, object]] = {}
_defined_by: dict[str, Path] = {}


def digest_of(*texts: bytes) -> str:
    """Return a short hash of some source files' contents.

    Line endings are ignored, since copying a folder to another system often changes them.
    """
    return hashlib.sha256(b"\0".join(text.replace(b"\r\n", b"\n") for text in texts)).hexdigest()[:16]


def source_text(data: bytes) -> str:
    """Decode a Python file, in the encoding that it declares, or else in the one that is detected."""
    return importlib.util.decode_source(data) if DECLARES_ENCODING.match(data) else decode(data)


def catalogues() -> dict[str, dict[str, Any]]:
    """Return the catalogue of each family of parts, which maps names to definitions."""
    from evolution.registry import OPTIMISERS
    from gamebots_client.scripting import ScriptedBot
    from motors import Motor
    from neatbots.fitness import TERMS
    from sensors import Sensor

    return {
        "sensor": Sensor.catalogue,
        "motor": Motor.catalogue,
        "term": TERMS,
        "bot": ScriptedBot.catalogue,
        "optimiser": OPTIMISERS,
    }


def all_parts() -> dict[str, object]:
    """Return every defined part, built-in or not, keyed as "family name"."""
    return {f"{family} {name}": part for family, parts in catalogues().items() for name, part in parts.items()}


def define(parts: Mapping[str, object]) -> None:
    """Add parts, keyed as "family name", to their catalogues, replacing any of the same names."""
    for part, definition in parts.items():
        family, _, name = part.partition(" ")
        catalogues()[family][name] = definition


def is_defined(part: str) -> bool:
    """Return whether a part such as "sensor ears" is in its catalogue."""
    return part in all_parts()


def is_built_in(definition: object) -> bool:
    """Return whether a part's class or function comes from one of our own packages."""
    module = getattr(getattr(definition, "func", definition), "__module__", None) or ""
    return module.partition(".")[0] in ("neatbots", *PACKAGES)


def plugin_of(part: str) -> Path | None:
    """Return the plugin that defines a part, or None if none does or the user's program has since redefined it."""
    path = _defined_by.get(part)
    if path is None:
        return None
    present = all_parts().get(part)
    return path if _parts_in.get(path, {}).get(part, present) is present else None


def program_parts() -> dict[str, object]:
    """Return the parts that the user's program has defined, in a script, a notebook or a module that it imports."""
    return {part: one for part, one in all_parts().items() if not is_built_in(one) and not plugin_of(part)}


def parts_of(player: Mapping[str, Any]) -> list[str]:
    """Return the parts that a player's description names: its kind of bot, its sensors and its motors."""
    from gamebots_client.play.parts import name_in

    sensors = [f"sensor {name_in(spec)}" for spec in player.get("sensors", ())]
    motors = [f"motor {name_in(spec)}" for spec in player.get("motors", ())]
    return [f"bot {player['type']}", *sensors, *motors]


def digests_for(*players: Mapping[str, Any]) -> list[str]:
    """Return digests of the user's code that may affect how these players play, for the key of a cached result."""
    from neatbots.players.code_digest import state_digest

    own = program_parts()
    used = {part for player in players if "code" not in player for part in parts_of(player) if part in own}
    return sorted([*digests.values(), *[state_digest(own[part]) for part in used]])


def explain_failure(error: BaseException) -> str | None:
    """Describe in one line an error that arose in a plugin's code, in this process or in a worker.

    Returns:
        The plugin's file and line with the error, or None if no plugin is in the traceback.
    """
    places = re.findall(r'File "(.+)", line (\d+)', "".join(traceback.format_exception(error)))
    in_plugins = [(file, line) for file, line in places if Path(file) in loaded]
    if not in_plugins:
        return None
    file, line = in_plugins[-1]
    return f"the plugin {file}, line {line} failed: {type(error).__name__}: {error}"


def require_python_file(path: Path) -> None:
    """Raise `BadInput` unless the path is an existing Python file."""
    if not os.path.exists(path):
        raise BadInput(f"the plugin {path} does not exist")
    if not os.path.isfile(path) or importlib.util.spec_from_file_location("plugin", path) is None:
        raise BadInput(f"the plugin {path} is not a Python file")


def claim(parts: Iterable[str], path: Path, owners: dict[str, Path]) -> None:
    """Record in `owners` that the plugin at `path` defines these parts.

    Raises:
        BadInput: If another plugin in `owners` defines one of them, or if a bot has a built-in bot's name.
    """
    from neatbots.players.given_bots import RESERVED_NAMES

    for part in parts:
        family, _, name = part.partition(" ")
        if family == "bot" and re.fullmatch(RESERVED_NAMES, name):
            raise BadInput(f"the plugin {path} calls a bot {name!r}, which is a built-in bot's name; choose another")
        owner = owners.setdefault(part, path)
        if owner != path:
            raise BadInput(f"the plugins {owner} and {path} both define a {family} called {name!r}; rename one")


def load_plugins(paths: Iterable[str | os.PathLike[str]]) -> None:
    """Run Python files that define your own sensors, motors, fitness terms, bots or optimisers.

    Afterwards, configurations, bot files and function calls can refer to those parts by name. Functions with a
    `plugins=` argument call this for you. A plugin may import the files beside it. Loading a plugin a second time runs
    it again only if its content has changed.

    Args:
        paths: The files to load, as a list even if there is only one. If plugins from separate calls define the same
            name, the one loaded later wins.

    Raises:
        BadInput: If a path is not a readable Python file, if a plugin raises an error, if two of these plugins define
            the same name, or if a plugin's bot has the name of a built-in bot.
    """
    owners: dict[str, Path] = {}
    for path in (Path(os.path.realpath(path)) for path in paths):
        require_python_file(path)
        try:
            source = path.read_bytes()
        except OSError as error:
            raise BadInput(f"cannot read the plugin {path}: {error.strerror}") from None
        load_source(path, source, owners)


def load_source(path: Path, source: bytes, owners: dict[str, Path]) -> None:
    """Load a plugin from its source, so that the file need not exist on this machine.

    `owners` maps each part to its plugin, for the plugins that are being loaded together, and is updated.
    """
    if path not in loaded or source != sources[path]:
        before = all_parts()
        _run(path, source)
        defined = {name: part for name, part in all_parts().items() if part is not before.get(name)}
        # Modules that the plugin imports are not run again when it is, so the parts that they defined are kept.
        kept = {name: part for name, part in _parts_in.get(path, {}).items() if part.__module__ != _module_name(path)}
        claim(defined, path, owners)
        _parts_in[path] = kept | defined
        sources[path] = source
        digests[path] = digest_of(source)
    if path in loaded:
        loaded.remove(path)
    loaded.append(path)  # Between plugins that were loaded in separate calls, the later one's parts win.
    define(_parts_in[path])
    _defined_by.update(dict.fromkeys(_parts_in[path], path))


def _module_name(path: Path) -> str:
    return f"neatbots_plugin_{digest_of(os.fsencode(path))}"


def _run(path: Path, source: bytes) -> None:
    spec = importlib.util.spec_from_file_location(_module_name(path), path)
    assert spec is not None
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # Appended, so that no file in the folder can hide an installed package.
    module = importlib.util.module_from_spec(spec)
    sys.modules[spec.name] = module
    try:
        # The source is run as it was read. Python's cache of bytecode can miss an edit that keeps the file's size.
        exec(compile(source_text(source), path, "exec"), module.__dict__)
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        where = f", line {lines[-1]}" if lines else ""
        raise BadInput(f"the plugin {path}{where} failed: {type(error).__name__}: {error}") from error
