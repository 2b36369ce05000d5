"""Loads a user's file of sensors, motors, fitness terms and players. Nothing else imports a user's code."""

import importlib.util
import sys
import traceback
from collections.abc import Iterable
from pathlib import Path

from neatbots.errors import BadInput

loaded: list[Path] = []


def load_plugins(paths: Iterable[Path]) -> None:
    for path in (path.resolve() for path in paths):
        if path in loaded:
            continue
        spec = importlib.util.spec_from_file_location(f"neatbots_plugin_{len(loaded)}", path)
        if not path.is_file() or spec is None or spec.loader is None:
            raise BadInput(f"the plugin {path} is not a Python file")
        sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except Exception as error:
            lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
            where = f", line {lines[-1]}" if lines else ""
            raise BadInput(f"the plugin {path}{where} failed: {type(error).__name__}: {error}") from error
        loaded.append(path)
