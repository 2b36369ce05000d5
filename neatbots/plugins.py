"""Keeps track of a user's sensors, motors, fitness terms, bots and optimisers, and loads plugins.

Such a part is named by its family and its name, as "sensor ears". It comes from a plugin, which is a file that
`load_plugins` runs, or from the user's own program. Nothing but `load_plugins` imports a user's code.

The command line's help and a student's process import this module, so it imports the catalogues only on demand.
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

DECLARES_ENCODING = re.compile(rb"([ \t\f]*(#.*)?\r?\n)?[ \t\f]*#.*coding[:=]")  # This is the rule of PEP 263.

loaded: list[Path] = []
digests: dict[Path, str] = {}  # Each is of the file as it was when it was loaded.
sources: dict[Path, bytes] = {}
_parts_in: dict[Path, dict[str, object]] = {}
_defined_by: dict[str, Path] = {}


def digest_of(*texts: bytes) -> str:
    """Line endings do not count, since copying a folder to another system often changes them."""
    return hashlib.sha256(b"\0".join(text.replace(b"\r\n", b"\n") for text in texts)).hexdigest()[:16]


def source_text(data: bytes) -> str:
    """Return a script's text. One that declares its encoding, as Python allows, is read in that."""
    return importlib.util.decode_source(data) if DECLARES_ENCODING.match(data) else decode(data)


def catalogues() -> dict[str, dict[str, Any]]:
    """Return each family's parts by their names."""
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
    return {f"{family} {name}": part for family, parts in catalogues().items() for name, part in parts.items()}


def define(parts: Mapping[str, object]) -> None:
    """Put these parts in their catalogues."""
    for part, definition in parts.items():
        family, _, name = part.partition(" ")
        catalogues()[family][name] = definition


def is_defined(part: str) -> bool:
    return part in all_parts()


def is_built_in(definition: object) -> bool:
    module = getattr(getattr(definition, "func", definition), "__module__", None) or ""
    return module.partition(".")[0] in ("neatbots", *PACKAGES)


def plugin_of(part: str) -> Path | None:
    """Return the plugin that defines a part, unless none does or the program has defined it again since."""
    path = _defined_by.get(part)
    if path is None:
        return None
    present = all_parts().get(part)
    return path if _parts_in.get(path, {}).get(part, present) is present else None


def program_parts() -> dict[str, object]:
    """Return the parts that the user's program has defined, in a script, a notebook or a module that it imports."""
    return {part: one for part, one in all_parts().items() if not is_built_in(one) and not plugin_of(part)}


def parts_of(player: Mapping[str, Any]) -> list[str]:
    """Return the parts that a player is made of."""
    from gamebots_client.play.parts import name_in

    sensors = [f"sensor {name_in(spec)}" for spec in player.get("sensors", ())]
    motors = [f"motor {name_in(spec)}" for spec in player.get("motors", ())]
    return [f"bot {player['type']}", *sensors, *motors]


def digests_for(*players: Mapping[str, Any]) -> list[str]:
    """Return digests of the user's code that may decide how these players play, for the key of a cached result."""
    from neatbots.players.code_digest import state_digest

    own = program_parts()
    used = {part for player in players if "code" not in player for part in parts_of(player) if part in own}
    return sorted([*digests.values(), *[state_digest(own[part]) for part in used]])


def explain_failure(error: BaseException) -> str | None:
    """Return one line on an error that was raised under a plugin's code, in this process or in a worker."""
    places = re.findall(r'File "(.+)", line (\d+)', "".join(traceback.format_exception(error)))
    in_plugins = [(file, line) for file, line in places if Path(file) in loaded]
    if not in_plugins:
        return None
    file, line = in_plugins[-1]
    return f"the plugin {file}, line {line} failed: {type(error).__name__}: {error}"


def require_python_file(path: Path) -> None:
    if not os.path.isfile(path) or importlib.util.spec_from_file_location("plugin", path) is None:
        raise BadInput(f"the plugin {path} is not a Python file")


def claim(parts: Iterable[str], path: Path, owners: dict[str, Path]) -> None:
    """Note in `owners` that this plugin defines these parts, unless one would hide another, or be hidden itself."""
    from neatbots.players.given_bots import RESERVED_NAMES

    for part in parts:
        family, _, name = part.partition(" ")
        if family == "bot" and re.fullmatch(RESERVED_NAMES, name):
            raise BadInput(f"the plugin {path} calls a bot {name!r}, which is a built-in bot's name; choose another")
        owner = owners.setdefault(part, path)
        if owner != path:
            raise BadInput(f"the plugins {owner} and {path} both define a {family} called {name!r}; rename one")


def load_plugins(paths: Iterable[str | os.PathLike[str]]) -> None:
    """Run Python files that define parts. Each may import the files beside it, and is run again only if it changes."""
    owners: dict[str, Path] = {}
    for path in (Path(os.path.realpath(path)) for path in paths):
        require_python_file(path)
        try:
            source = path.read_bytes()
        except OSError as error:
            raise BadInput(f"cannot read the plugin {path}: {error.strerror}") from None
        load_source(path, source, owners)


def load_source(path: Path, source: bytes, owners: dict[str, Path]) -> None:
    """Load a plugin from its text, which need not be on this machine's disk. `owners` is as for `claim`."""
    if path not in loaded or source != sources[path]:
        before = all_parts()
        _run(path, source)
        defined = {name: part for name, part in all_parts().items() if part is not before.get(name)}
        # What it imports from the files beside it is not defined again when it is run again.
        kept = {name: part for name, part in _parts_in.get(path, {}).items() if part.__module__ != _module_name(path)}
        claim(defined, path, owners)
        _parts_in[path] = kept | defined
        sources[path] = source
        digests[path] = digest_of(source)
    if path in loaded:
        loaded.remove(path)
    loaded.append(path)  # Of two plugins that were loaded in different calls, the later one's parts count.
    define(_parts_in[path])
    _defined_by.update(dict.fromkeys(_parts_in[path], path))


def _module_name(path: Path) -> str:
    return f"neatbots_plugin_{digest_of(os.fsencode(path))}"


def _run(path: Path, source: bytes) -> None:
    spec = importlib.util.spec_from_file_location(_module_name(path), path)
    assert spec is not None
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # It comes last, so that no file in it can hide an installed package.
    module = importlib.util.module_from_spec(spec)
    sys.modules[spec.name] = module
    try:
        # The source is run as it was read. Python's cache of bytecode can miss an edit that keeps the file's size.
        exec(compile(source_text(source), path, "exec"), module.__dict__)
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        where = f", line {lines[-1]}" if lines else ""
        raise BadInput(f"the plugin {path}{where} failed: {type(error).__name__}: {error}") from error
