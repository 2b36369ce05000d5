"""Makes the calls of kernels that happen in every tick cheaper.

In each call of a kernel, Numba works out the types of the arguments, to choose the machine code for them. That takes
longer than many of our kernels do, and a tick makes over twenty calls.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numba
import numpy as np
from numba._dispatcher import compute_fingerprint
from numba.core.dispatcher import Dispatcher

from gamebots_client.kernels.records import Array

Function = Callable[..., Any]

_machine_code: dict[tuple[Dispatcher, bytes], Function] = {}


class RepeatedCall:
    """Calls a kernel many times, and looks at the types of its arguments only in the first call.

    Every later call must give arguments of the same types, down to each array's dtype, dimensions and contiguity. So
    use it only with arrays that our own code has made.

    Args:
        function: A kernel, or a `partial` of one. Any other function is simply called.

    Attributes:
        call: What to call in place of the function.
    """

    def __init__(self, function: Function) -> None:
        self._function = function
        self.call: Function = self._call_first

    def _call_first(self, *arguments: Any) -> Any:
        self.call = specialised(self._function, arguments)
        return self.call(*arguments)


def as_rows(rows: Array) -> Array:
    """Return row indices from any source in the one type that repeated calls are given: contiguous 64-bit integers."""
    return np.asarray(rows, np.int64).ravel()


def specialised(function: Function, arguments: tuple[Any, ...]) -> Function:
    """Return a form of the function that takes only arguments of these types, and does not check them."""
    if isinstance(function, partial) and not function.keywords:
        return partial(specialised(function.func, function.args + arguments), *function.args)
    if not isinstance(function, Dispatcher):
        return function
    key = function, compute_fingerprint(arguments)
    if key not in _machine_code:
        _machine_code[key] = function.compile(tuple(numba.typeof(argument) for argument in arguments))
    return _machine_code[key]
