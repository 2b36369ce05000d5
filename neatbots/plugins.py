"""Loads a user's file of sensors, motors, fitness terms and players. Nothing else imports a user's code."""

import hashlib
import importlib.util
import os
import re
import sys
import traceback
from collections.abc import Iterable, Mapping
from pathlib import Path

from gamebots_client.documents.text import decode
from neatbots.errors import BadInput

DECLARES_ENCODING = re.compile(rb"([ \t\f]*(#.*)?\r?\n)?[ \t\f]*#.*coding[:=]")  # This is the rule of PEP 263.

loaded: list[Path] = []
digests: dict[Path, str] = {}  # Each is of the file as it was when it was loaded.
_defined_by: dict[str, Path] = {}  # The keys are parts, such as "sensor ears".


def digest_of(*texts: bytes) -> str:
    """Line endings do not count, since copying a folder to another system often changes them."""
    return hashlib.sha256(b"\0".join(text.replace(b"\r\n", b"\n") for text in texts)).hexdigest()[:16]


def source_text(data: bytes) -> str:
    """Return a script's text. One that declares its encoding, as Python allows, is read in that."""
    return importlib.util.decode_source(data) if DECLARES_ENCODING.match(data) else decode(data)


def all_parts() -> dict[str, object]:
    from gamebots_client.scripting import ScriptedBot
    from motors import Motor
    from neatbots.fitness import TERMS
    from sensors import Sensor

    families: dict[str, Mapping[str, object]] = {
        "sensor": Sensor.catalogue,
        "motor": Motor.catalogue,
        "term": TERMS,
        "bot": ScriptedBot.catalogue,
    }
    return {f"{family} {name}": part for family, parts in families.items() for name, part in parts.items()}


def is_defined(part: str) -> bool:
    return part in all_parts()


def plugin_of(part: str) -> Path | None:
    """Returns the plugin that defines a part, such as "sensor ears", if one does."""
    return _defined_by.get(part)


def explain_failure(error: BaseException) -> str | None:
    """Returns one line on an error that was raised under a plugin's code, in this process or in a worker."""
    places = re.findall(r'File "(.+)", line (\d+)', "".join(traceback.format_exception(error)))
    ours = [(file, line) for file, line in places if Path(file) in loaded]
    return f"the plugin {ours[-1][0]}, line {ours[-1][1]} failed: {type(error).__name__}: {error}" if ours else None


def require_python_file(path: Path) -> None:
    if not os.path.isfile(path) or importlib.util.spec_from_file_location("plugin", path) is None:
        raise BadInput(f"the plugin {path} is not a Python file")


def claim(parts: Iterable[str], path: Path, owners: dict[str, Path]) -> None:
    """Note in `owners` that this plugin defines these parts, unless one would hide another, or be hidden itself."""
    from neatbots.players.composite import PLAYER_TYPES

    for part in parts:
        family, _, name = part.partition(" ")
        if family == "bot" and (name in PLAYER_TYPES or re.fullmatch("native[1-7]", name)):
            raise BadInput(f"the plugin {path} calls a bot {name!r}, which is a built-in bot's name; choose another")
        if (other := owners.setdefault(part, path)) != path:
            raise BadInput(f"the plugins {other} and {path} both define a {family} called {name!r}; rename one")


def load_plugins(paths: Iterable[str | os.PathLike[str]]) -> None:
    """A plugin may import the files that lie beside it."""
    owners: dict[str, Path] = {}
    for path in (Path(os.path.realpath(path)) for path in paths):
        if path in loaded:
            continue
        require_python_file(path)
        spec = importlib.util.spec_from_file_location(f"neatbots_plugin_{len(loaded)}", path)
        assert spec is not None
        # The folder comes last, so that no file in it can take the place of an installed package.
        sys.path += [str(path.parent)] * (str(path.parent) not in sys.path)
        sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
        before = all_parts()
        try:
            digests[path] = digest_of(source := path.read_bytes())
            # The source is run as it was read. Python's cache of bytecode can miss an edit that keeps the file's size.
            exec(compile(source_text(source), path, "exec"), module.__dict__)
        except (Exception, SystemExit) as error:
            lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
            where = f", line {lines[-1]}" if lines else ""
            raise BadInput(f"the plugin {path}{where} failed: {type(error).__name__}: {error}") from error
        defined = [name for name, part in all_parts().items() if part is not before.get(name)]
        claim(defined, path, owners)
        loaded.append(path)
        _defined_by.update(dict.fromkeys(defined, path))
