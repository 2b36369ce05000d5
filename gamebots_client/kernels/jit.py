"""The two decorators of compiled code.

Both switch Numba's reference counting off, so passing arrays costs nothing and kernels cannot allocate.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

from gamebots_client.kernels.cache import KernelCache
from gamebots_client.kernels.linking import InnerCompiler

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def inner(function: F) -> F:
    """A function that kernels call. Called from Python, it runs as the plain Python that it is."""
    return cast(F, register_jitable(**_OPTIONS, pipeline_class=InnerCompiler)(function))


def kernel(function: F) -> F:
    """A compiled function that Python calls."""
    dispatcher = numba.njit(**_OPTIONS)(function)
    if not numba.config.DISABLE_JIT:
        dispatcher._cache = KernelCache(function)
    return cast(F, dispatcher)
