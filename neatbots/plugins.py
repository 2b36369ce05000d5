"""Loads a user's file of sensors, motors, fitness terms and players. Nothing else imports a user's code."""

import hashlib
import importlib.util
import os
import re
import sys
import traceback
from collections.abc import Iterable, Mapping
from pathlib import Path

from neatbots.errors import BadInput

loaded: list[Path] = []
digests: dict[Path, str] = {}  # Each is of the file as it was when it was loaded.
_defined_by: dict[str, Path] = {}  # The keys are parts, such as "sensor ears".


def digest_of(*texts: bytes) -> str:
    """Line endings do not count, since copying a folder to another system often changes them."""
    return hashlib.sha256(b"\0".join(text.replace(b"\r\n", b"\n") for text in texts)).hexdigest()[:16]


def _parts() -> dict[str, object]:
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
    return part in _parts()


def plugin_of(part: str) -> Path | None:
    """Returns the plugin that defines a part, such as "sensor ears", if one does."""
    return _defined_by.get(part)


def explain_failure(error: BaseException) -> str | None:
    """Returns one line on an error that was raised under a plugin's code, in this process or in a worker."""
    places = re.findall(r'File "(.+)", line (\d+)', "".join(traceback.format_exception(error)))
    ours = [(file, line) for file, line in places if Path(file) in loaded]
    return f"the plugin {ours[-1][0]}, line {ours[-1][1]} failed: {type(error).__name__}: {error}" if ours else None


def load_plugins(paths: Iterable[Path]) -> None:
    for path in (Path(os.path.realpath(path)) for path in paths):
        if path in loaded:
            continue
        spec = importlib.util.spec_from_file_location(f"neatbots_plugin_{len(loaded)}", path)
        if not os.path.isfile(path) or spec is None or spec.loader is None:
            raise BadInput(f"the plugin {path} is not a Python file")
        sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
        before = _parts()
        try:
            digests[path] = digest_of(source := path.read_bytes())
            # The source is run as it was read. Python's cache of bytecode can miss an edit that keeps the file's size.
            exec(compile(source, path, "exec"), module.__dict__)
        except (Exception, SystemExit) as error:
            lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
            where = f", line {lines[-1]}" if lines else ""
            raise BadInput(f"the plugin {path}{where} failed: {type(error).__name__}: {error}") from error
        loaded.append(path)
        _defined_by.update({name: path for name, part in _parts().items() if part is not before.get(name)})
