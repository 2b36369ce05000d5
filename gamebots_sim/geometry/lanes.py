"""Arithmetic on eight numbers at once, with the processor's vector (SIMD) instructions.

Each of the eight numbers is called a lane. In a kernel, each function here is one operation on an LLVM vector, which
LLVM compiles to the widest instructions that the processor has, or to ordinary ones. Called from Python, the same
functions use NumPy.
"""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

LANES = 8
LANE = np.float32
LANE_FIELD = (LANE, LANES)  # A record's field of this type can be loaded as lanes.

Lanes: TypeAlias = Any
F = TypeVar("F", bound=Callable[..., Any])

_VECTOR, _INTEGERS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(ir.IntType(32), LANES)
# Row `bits` of this table begins with the positions of the bits that are set in `bits`.
_SET_LANES = np.argsort(1 - (np.arange(2**LANES)[:, None] >> np.arange(LANES) & 1), axis=1, kind="stable")
_SET_LANES = _SET_LANES.astype(np.int32)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("lanes")


@extending.register_model(_LanesType)
class _LanesModel(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def _compiled_as(result: Any, emit: Callable[..., Any]) -> Callable[[F], F]:
    """Make a decorator that tells Numba to compile calls of a function with `emit`, to a value of the type `result`.

    `emit` is given Numba's context, LLVM's builder, the arguments' types and the arguments.
    """

    def register(function: F) -> F:
        extending.type_callable(function)(lambda _: _typer(function, result))
        extending.lower_builtin(function, types.VarArg(types.Any))(
            lambda context, builder, signature, arguments: emit(context, builder, signature.args, *arguments)
        )
        return function

    return register


def _typer(function: Callable[..., Any], result: Any) -> Callable[..., Any]:
    typers = {
        1: lambda one: result,
        2: lambda one, two: result,
        3: lambda one, two, three: result,
        4: lambda one, two, three, four: result,
    }
    return cast(Callable[..., Any], typers[function.__code__.co_argcount])


def _address(context: Any, builder: Any, kind: Any, field: Any) -> Any:
    return builder.bitcast(context.make_array(kind)(context, builder, field).data, _VECTOR.as_pointer())


def _repeated(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, LANES)(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


def _emit_spread(context: Any, builder: Any, kinds: Any, value: Any) -> Any:
    return _repeated(builder, context.cast(builder, value, kinds[0], types.float32))


def _emit_append(context: Any, builder: Any, kinds: Any, queue: Any, count: Any, first: Any, bits: Any) -> Any:
    table_kind = types.Array(types.int32, 2, "C")
    table = _address(context, builder, table_kind, context.make_constant_array(builder, table_kind, _SET_LANES))
    lanes = builder.load(builder.gep(builder.bitcast(table, _INTEGERS.as_pointer()), [bits]), align=4)
    numbers = builder.add(lanes, _repeated(builder, context.cast(builder, first, kinds[2], types.int32)))
    end = builder.gep(context.make_array(kinds[0])(context, builder, queue).data, [count])
    builder.store(numbers, builder.bitcast(end, _INTEGERS.as_pointer()), align=4)
    return builder.add(count, builder.ctpop(bits))


def _emit_store(context: Any, builder: Any, kinds: Any, field: Any, values: Any) -> Any:
    builder.store(values, _address(context, builder, kinds[0], field), align=4)
    return context.get_dummy_value()


def _emit_times_plus(context: Any, builder: Any, kinds: Any, *operands: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.fmuladd.v{LANES}f32"), operands)


def _emit_prefetch(context: Any, builder: Any, kinds: Any, record: Any) -> Any:
    number, address = ir.IntType(32), builder.bitcast(record, cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
    for_reading, every_cache, as_data = number(0), number(3), number(1)
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [address, for_reading, every_cache, as_data])
    return context.get_dummy_value()


def _emit_at_most(context: Any, builder: Any, kinds: Any, one: Any, other: Any) -> Any:
    return builder.zext(builder.bitcast(builder.fcmp_ordered("<=", one, other), ir.IntType(LANES)), ir.IntType(64))


@_compiled_as(
    _LanesType(),
    lambda context, builder, kinds, field: builder.load(_address(context, builder, kinds[0], field), align=4),
)
def load(field: Any) -> Lanes:
    """Read a record's field of eight floats as lanes."""
    return field


@_compiled_as(types.none, _emit_store)
def store(field: Any, values: Lanes) -> None:
    """Write lanes to a record's field of eight floats."""
    field[:] = values


@_compiled_as(_LanesType(), _emit_spread)
def spread(value: float) -> Lanes:
    """Return lanes that all hold the same number."""
    return np.full(LANES, value, LANE)


@_compiled_as(_LanesType(), lambda _, builder, kinds, one, other: builder.fsub(one, other))
def minus(one: Lanes, other: Lanes) -> Lanes:
    """Subtract `other` from `one`, lane by lane."""
    return one - other


@_compiled_as(_LanesType(), lambda _, builder, kinds, one, other: builder.fmul(one, other))
def times(one: Lanes, other: Lanes) -> Lanes:
    """Multiply lane by lane."""
    return one * other


@_compiled_as(_LanesType(), _emit_times_plus)
def times_plus(one: Lanes, other: Lanes, added: Lanes) -> Lanes:
    """Return `one * other + added`, lane by lane. Its last digit depends on the processor."""
    return one * other + added


@_compiled_as(
    _LanesType(),
    lambda _, builder, kinds, one, other: builder.select(builder.fcmp_ordered("<", one, other), one, other),
)
def lesser(one: Lanes, other: Lanes) -> Lanes:
    """Return the smaller number in each lane."""
    return np.minimum(one, other)


@_compiled_as(
    _LanesType(),
    lambda _, builder, kinds, one, other: builder.select(builder.fcmp_ordered(">", one, other), one, other),
)
def greater(one: Lanes, other: Lanes) -> Lanes:
    """Return the larger number in each lane."""
    return np.maximum(one, other)


@_compiled_as(types.int64, _emit_at_most)
def at_most(one: Lanes, other: Lanes) -> int:
    """Return a bit mask with a bit for each lane, which is set where `one <= other`."""
    return int(np.packbits(one <= other, bitorder="little")[0])


@_compiled_as(types.uint64, lambda _, builder, kinds, bits: builder.cttz(bits, ir.IntType(1)(1)))
def first_lane(bits: int) -> int:
    """Return the position of the lowest set bit, which must exist. `bits &= bits - 1` then clears that bit."""
    return (int(bits) & -int(bits)).bit_length() - 1


@_compiled_as(types.int64, _emit_append)
def append_lanes(queue: Any, count: int, first: int, bits: int) -> int:
    """Append `first + position` to a queue for each set bit, and return the queue's new length.

    The queue holds `count` 32-bit integers. To avoid a branch, eight entries are always written, so it must have room
    for eight more.
    """
    queue[count : count + LANES] = first + _SET_LANES[bits]
    return count + int(bits).bit_count()


@_compiled_as(types.none, _emit_prefetch)
def prefetch(record: Any) -> None:
    """Have the processor start to load the beginning of a record into its cache, without waiting for it."""
