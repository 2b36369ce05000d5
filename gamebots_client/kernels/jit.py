"""The two decorators for compiled code, `kernel` and `inner`.

Both switch Numba's reference counting off. Passing an array then costs nothing, but compiled code cannot allocate one.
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
    """Mark a function for kernels to call. It is compiled into them, and runs as plain Python if Python calls it."""
    return cast(F, register_jitable(**_OPTIONS, pipeline_class=InnerCompiler)(function))


def kernel(function: F) -> F:
    """Mark a function for Python to call as machine code. It is compiled on first use, and cached on disk."""
    dispatcher = numba.njit(**_OPTIONS)(function)
    if not numba.config.DISABLE_JIT:
        dispatcher._cache = KernelCache(function)
    return cast(F, dispatcher)
