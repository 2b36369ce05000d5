"""Hashes a user's class or function by what it does, so that a change to it can be noticed.

The digest is taken from the running code, since a notebook has no source file, and a module's file may have been edited
since it was imported. It follows the user's own functions, classes and constants, and stops at libraries. Comments,
docstrings, layout and the module's name do not affect it, but Python's version does.
"""

import bisect
import dis
import functools
import hashlib
import pickle
from collections.abc import Iterator, Mapping
from enum import Enum
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from neatbots.players.user_code import is_users, is_users_module

CONSTANTS = (type(None), type(...), bool, int, float, complex, str, bytes, range, slice, np.generic, Enum)
# Which of these the compiler emits depends on the layout of the lines, and on where a name was imported.
PADDING = ("NOP", "NOT_TAKEN", "PUSH_NULL", "EXTENDED_ARG")
ASSIGNMENTS = ("STORE_GLOBAL", "STORE_DEREF", "STORE_ATTR")


def definition_digest(definition: object) -> str:
    """Return a digest that changes only if the definition does, however much the code has been run.

    It therefore leaves out whatever running could change: lists, dictionaries, arrays, and the names that the code
    assigns to.
    """
    first_look = _Outline(with_state=False)
    first_look.of(definition)
    return _digest(_Outline(with_state=False, ignored=first_look.assigned).of(definition))


def state_digest(value: object) -> str:
    """Return a digest of a value, or of a definition together with the present state of all the data that it uses."""
    return _digest(_Outline(with_state=True).of(value))


def _digest(outline: object) -> str:
    return hashlib.sha256(ascii(outline).encode()).hexdigest()[:16]


def _nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested_code(constant)


class _Outline:
    """Turns code and data into nested lists that contain no memory addresses, and so can be hashed."""

    def __init__(self, with_state: bool, ignored: frozenset[str] | set[str] = frozenset()) -> None:
        self.assigned: set[str] = set()
        self._with_state = with_state
        self._ignored = ignored
        self._seen: dict[int, tuple[int, object]] = {}  # Holding each object keeps its id from being used again.

    def of(self, value: Any) -> object:
        if isinstance(value, CONSTANTS):
            return repr(value)
        if isinstance(value, tuple):
            return [self.of(one) for one in value]
        if isinstance(value, frozenset):
            return sorted(ascii(self.of(one)) for one in value)
        if isinstance(value, CodeType):
            return self._code(value)
        if isinstance(value, ModuleType):
            return "module" if is_users_module(value) else value.__name__
        if isinstance(value, property):
            return self.of((value.fget, value.fset))
        if isinstance(value, functools.cached_property):
            return self.of(value.func)
        if isinstance(value, functools.partial):
            return [self.of((value.func, value.args)), self._named(value.keywords)]
        if isinstance(value, MethodType):
            return self.of((value.__func__, value.__self__))
        if isinstance(value, type | FunctionType) and is_users(value):
            return self._once(value)
        if hasattr(type(value), "__get__") and hasattr(value, "__wrapped__"):  # Wrapped by a decorator or by Numba.
            return self.of(value.__wrapped__)
        if isinstance(value, type | FunctionType):
            return value.__qualname__
        if self._with_state:
            return self._once(value)
        return self.of(type(value)) if is_users(type(value)) else "data"

    def _once(self, value: Any) -> object:
        """Outline a value the first time that it is met, and return its number after that, so that cycles end."""
        if id(value) in self._seen:
            return self._seen[id(value)][0]
        self._seen[id(value)] = len(self._seen), value
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, type):
            members = {name: one for name, one in vars(value).items() if _is_written(name, one)}
            return [self.of(value.__bases__), self._named(members)]
        return self._data(value)

    def _named(self, values: Mapping[str, object]) -> object:
        kept = [name for name in sorted(values) if name not in self._ignored or callable(values[name])]
        return [[name, self.of(values[name])] for name in kept]

    def _function(self, function: FunctionType) -> object:
        code = function.__code__
        steps = [step for inner in _nested_code(code) for step in dis.get_instructions(inner)]
        names = {step.argval for step in steps if step.opcode in dis.hasname and not step.argval.startswith("__")}
        global_names = names & {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
        used = {name: function.__globals__[name] for name in global_names if name in function.__globals__}
        for name, cell in zip(code.co_freevars, function.__closure__ or ()):
            try:
                used[name] = cell.cell_contents
            except ValueError:  # The variable has not been assigned yet.
                continue
        members = [
            self._named({name: vars(module)[name] for name in names if name in vars(module)})
            for _, module in sorted(used.items())
            if isinstance(module, ModuleType) and is_users_module(module)
        ]
        defaults = [self.of(function.__defaults__), self._named(function.__kwdefaults__ or {})]
        return [self._code(code), self._named(used), members, defaults]

    def _code(self, code: CodeType) -> object:
        steps = [step for step in dis.get_instructions(code) if step.opname not in PADDING]
        self.assigned.update(step.argval for step in steps if step.opname in ASSIGNMENTS)
        offsets = [step.offset for step in steps]
        outline = []
        for step in steps:
            is_jump = step.opcode in dis.hasjrel
            operand = bisect.bisect_left(offsets, step.argval) if is_jump else step.argval
            outline.append([step.opname.replace("LOAD_METHOD", "LOAD_ATTR"), self.of(operand)])
        return outline

    def _data(self, value: Any) -> object:
        if isinstance(value, dict):
            return self.of(tuple(value.items()))
        if isinstance(value, list):
            return self.of(tuple(value))
        if isinstance(value, set):
            return self.of(frozenset(value))
        if is_users(type(value)) and hasattr(value, "__dict__"):
            return [self.of(type(value)), self._named(vars(value))]
        try:
            return hashlib.sha256(pickle.dumps(value, protocol=5)).hexdigest()
        except Exception:  # Something like a lock or an open file, which has no content to compare.
            return type(value).__qualname__


def _is_written(name: str, member: object) -> bool:
    """Return whether a class's author wrote this member. Python and pydantic add others, some only on first use."""
    return isinstance(member, FunctionType) or not (name.startswith("__") or name == "_abc_impl")
