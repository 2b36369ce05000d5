"""Tells a user's code from ours and from installed libraries, and pickles it for another process.

Such a pickle only ever passes between the user's own processes. No file holds one.
"""

import functools
import io
import site
import sys
import sysconfig
import threading
from pathlib import Path
from types import ModuleType

import cloudpickle
from pydantic import BaseModel

from neatbots.shadowing import PACKAGES

OUR_PACKAGES = ("neatbots", "server_controller", *PACKAGES)
_pickling = threading.Lock()  # The list of modules that cloudpickle copies is global.


def is_ours(module_name: str) -> bool:
    """Return whether a module belongs to one of neatbots' own packages."""
    return module_name.partition(".")[0] in OUR_PACKAGES


@functools.cache
def _library_folders() -> list[Path]:
    folders = [sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages()]
    return [Path(folder) for folder in folders]


@functools.cache
def _is_users_file(file: str) -> bool:
    path = Path(file)
    is_installed = "site-packages" in path.parts or any(map(path.is_relative_to, _library_folders()))
    return path.suffix not in (".so", ".pyd") and not is_installed


def is_users_module(module: ModuleType) -> bool:
    """Return whether a module is a script, a notebook, a plugin or other code that is not installed."""
    name = vars(module).get("__name__", "")
    file = vars(module).get("__file__")
    if name in ("__main__", "__mp_main__"):
        return True
    return isinstance(file, str) and not is_ours(name) and _is_users_file(file)


def is_users(definition: object) -> bool:
    """Return whether a class or function is a user's. One with no imported module came from `exec` or a pickle."""
    name = getattr(definition, "__module__", None) or "builtins"
    return is_users_module(sys.modules[name]) if name in sys.modules else not is_ours(name)


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, value: object) -> object:
        if isinstance(value, type) and issubclass(value, BaseModel) and is_users(value):
            # Until a model is complete, pydantic needs the local variables of the function that defined it.
            value.model_rebuild(raise_errors=False)
            if value.__pydantic_complete__:
                value.__pydantic_parent_namespace__ = None
        return super().reducer_override(value)


def _dump(value: object) -> bytes:
    stream = io.BytesIO()
    _Pickler(stream).dump(value)
    return stream.getvalue()


def pickled(value: object) -> bytes:
    """Pickle a value together with the user's code that it uses, so that the reader needs none of the user's files.

    If that code holds something that cannot be pickled, such as a lock, the pickle refers to its modules by name
    instead, and the reader must be able to import them.
    """
    with _pickling:
        registered = cloudpickle.list_registry_pickle_by_value()
        modules = [
            module
            for name, module in list(sys.modules.items())
            if type(module) is ModuleType and name == module.__name__ and name not in registered
            if is_users_module(module)
        ]
        try:
            for module in modules:
                cloudpickle.register_pickle_by_value(module)
            return _dump(value)
        except Exception:  # A user's object can raise anything when it is pickled.
            pass
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)
        return _dump(value)
