"""The typed attributes of a protocol line. A value is parsed only when it is read, so an unread one costs nothing."""

import math
import re
from collections.abc import Callable, Iterable
from typing import Any, ClassVar, Generic, Self, TypeVar

from gamebots_client.protocol.codec import join_line

Vector = tuple[float, float, float]
Rotator = tuple[int, int, int]  # Pitch, yaw and roll, with 65536 units to a full turn.
T = TypeVar("T")

LARGEST = 1e9  # Larger than any real coordinate, time or count, and small enough for 32 bits.
# The protocol has no escaping, so these could end a value or start a command.
_UNSAFE = re.compile(r"[{}\x00-\x1f\x7f-\x9f]")


class Field(Generic[T]):
    """A descriptor for one attribute of a line. A missing or unparsable value reads as the default.

    Args:
        name: The attribute's name on the wire.
        default: The value to read when the attribute is missing or unparsable.
        parse: Converts the wire's text to a value, or raises ValueError.
        show: Converts a value to the wire's text.
    """

    def __init__(self, name: str, default: T, parse: Callable[[str], T], show: Callable[[Any], str]) -> None:
        self.name = name
        self.default = default
        self.parse = parse
        self.show = show

    def __get__(self, line: "Line", owner: type | None = None) -> T:
        try:
            return self.parse(line.raw[self.name])
        except (KeyError, ValueError):
            return self.default


class Line:
    """One line of the protocol: a word with attributes. It is the base class of messages and commands.

    A subclass gives its `word` in the class line, and declares a `Field` for each attribute. The constructor takes the
    fields as keyword arguments, which go on the wire in the order given. A value of None is left out.
    """

    word: ClassVar[str] = ""
    fields: ClassVar[dict[str, Field[Any]]] = {}

    def __init_subclass__(cls, word: str = "") -> None:
        cls.word = word
        cls.fields = cls.fields | {key: value for key, value in vars(cls).items() if isinstance(value, Field)}

    def __init__(self, **values: Any) -> None:
        self.raw: dict[str, str] = {}
        for key, value in values.items():
            if value is not None:
                field = self.fields[key]
                self.raw[field.name] = field.show(value)

    @classmethod
    def from_raw(cls, raw: dict[str, str]) -> Self:
        """Build a line from attributes that are already text, keyed by their names on the wire."""
        line = cls.__new__(cls)
        line.raw = raw
        return line

    def has(self, key: str) -> bool:
        """Return whether the line carries the field with this Python name, as opposed to reading as its default."""
        return self.fields[key].name in self.raw

    def __str__(self) -> str:
        return join_line(self.word, self.raw)

    def __repr__(self) -> str:
        return f"<{self}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Line) and (self.word, self.raw) == (other.word, other.raw)


def _parse_real(value: str) -> float:
    number = float(value)
    if not -LARGEST <= number <= LARGEST:  # NaN fails this too.
        raise ValueError(value)
    return number


def _parse_flag(value: str) -> bool:
    if value in ("True", "False"):
        return value == "True"
    word = value.lower()
    # A localised server translates its booleans.
    if word in ("true", "vero", "verdadero", "vrai", "wahr"):
        return True
    return word != "false" and _parse_real(value) != 0


def _parse_vector(value: str) -> Vector:
    first, second, third = value.replace(",", " ").split()
    x, y, z = float(first), float(second), float(third)
    if not math.hypot(x, y, z) <= LARGEST:
        raise ValueError(value)
    return x, y, z


def read_vector(value: str) -> Vector:
    """Parse a vector as a vector field would, giving zeros if the text is not a valid one."""
    try:
        return _parse_vector(value)
    except ValueError:
        return 0.0, 0.0, 0.0


def _parse_rotator(value: str) -> Rotator:
    pitch, yaw, roll = _parse_vector(value)
    return int(pitch) % 65536, int(yaw) % 65536, int(roll) % 65536


def _show_vector(value: Iterable[float]) -> str:
    x, y, z = value
    return f"{x:.2f},{y:.2f},{z:.2f}"


def _show_direction(value: Iterable[float]) -> str:
    return ",".join(f"{part:.6f}" for part in value)


def _show_rotator(value: Iterable[float]) -> str:
    return ",".join(str(int(part)) for part in value)


def text(name: str) -> Field[str]:
    """Declare a text attribute. On writing, braces and control characters are replaced with underscores."""
    return Field(name, "", str, lambda value: _UNSAFE.sub("_", value))


def integer(name: str, default: int = 0) -> Field[int]:
    """Declare an integer attribute. A fraction is truncated."""
    return Field(name, default, lambda value: int(_parse_real(value)), lambda value: str(int(value)))


def real(name: str, default: float = 0.0) -> Field[float]:
    """Declare a floating-point attribute, which is written with two decimals."""
    return Field(name, default, _parse_real, "{:.2f}".format)


def flag(name: str) -> Field[bool]:
    """Declare a boolean attribute, which defaults to False."""
    return Field(name, False, _parse_flag, lambda value: "True" if value else "False")


def vector(name: str, *, fine: bool = False) -> Field[Vector]:
    """Declare an attribute of three coordinates, which are written with two decimals.

    With `fine` they get six. Use that for a unit vector, which two decimals would put up to half a degree off.
    """
    return Field(name, (0.0, 0.0, 0.0), _parse_vector, _show_direction if fine else _show_vector)


def rotator(name: str) -> Field[Rotator]:
    """Declare an attribute of pitch, yaw and roll, each of which is read as 0 to 65535."""
    return Field(name, (0, 0, 0), _parse_rotator, _show_rotator)
