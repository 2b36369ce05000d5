"""The two decorators of compiled code, and a disk cache that notices an edit in any file that a kernel uses.

Both switch Numba's reference counting off, so passing arrays costs nothing and kernels cannot allocate.
"""

import contextlib
import functools
import hashlib
import logging
import os
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import caching
from numba.extending import register_jitable

__all__ = ["inner", "kernel"]

F = TypeVar("F", bound=Callable[..., Any])

CACHE_VARIABLE = "NEATBOTS_CACHE_DIR"
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_ROOT = Path(__file__).resolve().parents[2]
_OUR_IMPORT = re.compile(
    r"^from ((?:gamebots_\w+|sensors|motors|evolution|neatbots)[\w.]*) import (\(.*?\)|.*?$)", re.M | re.S
)


def inner(function: F) -> F:
    """A function that kernels call. Called from Python, it runs as the plain Python that it is."""
    return cast(F, register_jitable(**_OPTIONS)(function))


def kernel(function: F) -> F:
    """A compiled function that Python calls."""
    dispatcher = numba.njit(**_OPTIONS)(function)
    if not numba.config.DISABLE_JIT:
        dispatcher._cache = _Cache(function)
    return cast(F, dispatcher)


@functools.cache
def cache_folder() -> Path:
    """The user's cache folder, or a temporary one where that cannot be written."""
    folder = Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("neatbots", appauthor=False))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        folder = Path(tempfile.mkdtemp(prefix="neatbots-"))
        os.environ[CACHE_VARIABLE] = str(folder)  # Worker processes inherit the variable, and so share the folder.
    return folder


@functools.cache
def _source(path: Path) -> tuple[str, list[Path]]:
    """A file's text, and those of our files that it imports."""
    text = path.read_text(encoding="utf-8")
    candidates = []
    for module, names in _OUR_IMPORT.findall(text):
        stem = _ROOT.joinpath(*module.split("."))
        candidates += [stem.with_suffix(".py"), *[stem / f"{name}.py" for name in re.findall(r"\w+", names)]]
    return text, [candidate for candidate in candidates if candidate.is_file()]


def source_digest(path: Path) -> str:
    """A digest of a file and of everything of ours that it imports, however indirectly."""
    reached, waiting = set(), [path]
    while waiting:
        file = waiting.pop()
        if file not in reached:
            reached.add(file)
            waiting += _source(file)[1]
    texts = sorted(_source(file)[0] for file in reached)
    return hashlib.sha256("\0".join([*texts, sys.version, numba.__version__]).encode()).hexdigest()[:16]


class _Locator(caching._CacheLocator):
    """Files a kernel under its sources' digest, so that installs of different versions never share one."""

    def __init__(self, function: Any, file: str) -> None:
        self._py_file = file
        self._line = function.__code__.co_firstlineno
        self._digest = source_digest(Path(file).resolve())

    @classmethod
    def from_function(cls, function: Any, file: str) -> "_Locator":
        return cls(function, file)

    def get_cache_path(self) -> str:
        return str(cache_folder() / "kernels" / self._digest)

    def get_source_stamp(self) -> str:
        return self._digest

    def get_disambiguator(self) -> str:
        return str(self._line)


class _CacheImpl(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class _Cache(caching.FunctionCache):
    _impl_class = _CacheImpl

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        found = super().load_overload(sig, target_context)
        if found is None:
            _announce_compiling()
        return found

    def save_overload(self, sig: Any, data: Any) -> None:
        with contextlib.suppress(OSError):  # A full disk then costs a compile next time, and not this run.
            super().save_overload(sig, data)


@functools.cache
def _announce_compiling() -> None:
    logging.getLogger(__name__).info(
        "Compiling. The first run takes a minute or so for this; later runs start at once."
    )
