"""The disk cache of compiled kernels.

Numba's own cache notices an edit only in the file that defines a kernel. This one is keyed by a digest of every file of
ours that the kernel's file imports, and it recompiles a kernel whose cached file is damaged.
"""

import atexit
import contextlib
import functools
import hashlib
import logging
import os
import pickle
import re
import shutil
import stat
import sys
import tempfile
import time
import zlib
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import caching

from gamebots_client.kernels import progress

log = logging.getLogger(__name__)

CACHE_VARIABLE = "NEATBOTS_CACHE_DIR"
KEPT_DAYS = 14  # Kernels that have not been used for this many days are deleted.
_ROOT = Path(__file__).resolve().parents[2]
_OUR_IMPORT = re.compile(
    r"^from ((?:gamebots_\w+|sensors|motors|evolution|neatbots)[\w.]*) import (\(.*?\)|.*?$)", re.M | re.S
)


@functools.cache
def cache_folder() -> Path:
    """Return the folder for cached files, creating it if necessary.

    It is the folder that NEATBOTS_CACHE_DIR names, or else the user's cache folder. If that cannot be written, it is a
    private folder among the temporary files, or as a last resort one that is deleted when this process ends.
    """
    chosen = os.environ.get(CACHE_VARIABLE)
    wanted = Path(chosen or platformdirs.user_cache_dir("neatbots", appauthor=False))
    if _is_writable(wanted):
        return wanted
    folder = _private_temporary_folder()
    if folder is None:
        folder = Path(tempfile.mkdtemp(prefix="neatbots-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        progress.describe_cache(
            f"Every run must compile again, until {CACHE_VARIABLE} names a folder that you can write in."
        )
    else:
        progress.describe_cache(f"{wanted} cannot be written, so the result is kept in {folder}; see {CACHE_VARIABLE}.")
    if chosen:
        log.warning("%s is %s, which cannot be written; using %s", CACHE_VARIABLE, chosen, folder)
    os.environ[CACHE_VARIABLE] = str(folder)  # Worker processes inherit the variable, and so share the folder.
    return folder


def _is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True


def _private_temporary_folder() -> Path | None:
    """Return a temporary folder that is the same for every run, or None if others could write in it.

    The cache holds code that we run, so the folder must belong to this user alone.
    """
    user = os.getuid() if hasattr(os, "getuid") else None  # On Windows each user has a temporary folder of their own.
    folder = Path(tempfile.gettempdir(), f"neatbots-cache-{user or 0}")
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        found = folder.lstat()
    except OSError:
        return None
    is_private = user is None or (found.st_uid == user and not found.st_mode & (stat.S_IWGRP | stat.S_IWOTH))
    return folder if stat.S_ISDIR(found.st_mode) and is_private and _is_writable(folder) else None


@functools.cache
def _source(path: Path) -> tuple[str, list[Path]]:
    """Return a file's text, and the paths of our own files that it imports."""
    text = path.read_text(encoding="utf-8")
    candidates = []
    for module, names in _OUR_IMPORT.findall(text):
        stem = _ROOT.joinpath(*module.split("."))
        candidates += [stem.with_suffix(".py"), *[stem / f"{name}.py" for name in re.findall(r"\w+", names)]]
    return text, [candidate for candidate in candidates if candidate.is_file()]


def source_digest(path: Path) -> str:
    """Return a digest of a file, of all our files that it imports however indirectly, and of the tools' versions."""
    reached, waiting = set(), [path]
    while waiting:
        file = waiting.pop()
        if file not in reached:
            reached.add(file)
            waiting += _source(file)[1]
    texts = sorted(_source(file)[0] for file in reached)
    return hashlib.sha256("\0".join([*texts, sys.version, numba.__version__]).encode()).hexdigest()[:16]


class _Locator(caching._CacheLocator):
    """Stores a kernel under the digest of its sources, so that installs of different versions never share one."""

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


class _CheckedFiles(caching.IndexDataCacheFile):
    """Cache files that count as absent when they are damaged, so that the kernel is compiled and saved again."""

    def _load_index(self) -> Any:
        try:
            return super()._load_index()
        except Exception:  # Unpickling damaged bytes can raise anything.
            return {}

    def _load_data(self, name: str) -> Any:
        """Load a compiled kernel, or return None. The checksum of zlib keeps damaged machine code from being run."""
        try:
            return pickle.loads(zlib.decompress(Path(self._data_path(name)).read_bytes()))
        except zlib.error:
            return None

    def _save_data(self, name: str, data: Any) -> None:
        with self._open_for_write(self._data_path(name)) as file:
            file.write(zlib.compress(self._dump(data), 1))


class KernelCache(caching.FunctionCache):
    """The cache of one kernel, which `jit.kernel` installs in place of Numba's own."""

    _impl_class = _CacheImpl

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self._cache_path, self._impl.filename_base, stamp)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Return the compiled kernel for a signature, or return None and tell the user that it is being compiled."""
        with contextlib.suppress(OSError):  # The folder's modification time records when it was last used.
            os.utime(self._cache_path)
        found = super().load_overload(sig, target_context)
        if found is None:
            _tidy_once()
            progress.note_work()
        return found

    def is_empty(self) -> bool:
        """Return whether this kernel has not been cached for any signature."""
        return not self._cache_file._load_index()

    def save_overload(self, sig: Any, data: Any) -> None:
        """Save a compiled kernel. If it cannot be saved, warn once and carry on."""
        progress.note_done()
        try:
            super().save_overload(sig, data)
        except OSError as error:  # A full disk should only cost a compile next time, and not end this run.
            _warn_unsaved(error.strerror)


@functools.cache
def _warn_unsaved(cause: str | None) -> None:
    log.warning(
        "cannot save compiled code in %s (%s), so the next run compiles again; %s can name another folder",
        cache_folder(),
        cause,
        CACHE_VARIABLE,
    )


def clear_old_kernels(folder: Path) -> None:
    """Delete the kernels in a cache folder that have not been used for KEPT_DAYS days."""
    for kernels in folder.glob("kernels/" + "[0-9a-f]" * 16):
        with contextlib.suppress(OSError):
            if time.time() - kernels.stat().st_mtime > KEPT_DAYS * 24 * 3600:
                shutil.rmtree(kernels)


@functools.cache
def _tidy_once() -> None:
    clear_old_kernels(cache_folder())
