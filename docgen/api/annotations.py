"""Rewrites the annotations and defaults of the source in the form that a reader needs."""

import ast
import operator
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import griffe

from docgen import source
from docgen.api.members import documented_paths
from docgen.value_types import limits

Expression = griffe.Expr | str
# The index of the reference explains these aliases. Every other alias without a heading is replaced by what it means.
EXPLAINED_ALIASES = (
    "neatbots.api.arguments.BotLike",
    "neatbots.api.arguments.PathLike",
    "neatbots.api.server_options.ServerLike",
    "gamebots_client.kernels.records.Array",
    "gamebots_client.kernels.records.Record",
)
# These wrap a type only to tell pydantic or a type checker how to treat it.
WRAPPERS = ("Annotated", "SkipValidation", "ClassVar", "Final")
ARITHMETIC: dict[str, Callable[[Any, Any], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "**": operator.pow,
    "<<": operator.lshift,
}


class ReadableType(NamedTuple):
    """An annotation without its validators.

    Attributes:
        text: The type, with plain aliases replaced by what they mean.
        names: The path of each of our classes and aliases that the text names, in order.
        limits: A phrase for the range that a validator allows, or an empty string.
    """

    text: str
    names: list[str]
    limits: str


def readable(annotation: Expression | None) -> ReadableType:
    """Return an annotation as the reference shows it. A missing annotation gives an empty text."""
    names: list[str] = []
    ranges: list[str] = []

    def write(part: Expression) -> str:
        return " | ".join(dict.fromkeys(alternatives(part)))

    def alternatives(part: Expression) -> Iterator[str]:
        if isinstance(part, griffe.ExprBinOp):
            yield from alternatives(part.left)
            yield from alternatives(part.right)
        elif isinstance(part, griffe.ExprSubscript) and _last_name(part.left) in WRAPPERS:
            wrapped, *metadata = _elements(part.slice)
            ranges.extend(filter(None, map(declared_range, metadata)))
            yield from alternatives(wrapped)
        elif isinstance(part, griffe.ExprSubscript):
            yield f"{write(part.left)}[{', '.join(map(write, _elements(part.slice)))}]"
        elif isinstance(part, griffe.ExprList):
            yield f"[{', '.join(map(write, part.elements))}]"
        elif definition := _definition(part):
            if (meaning := _alias_meaning(definition)) is not None:
                yield from alternatives(meaning)
            else:
                names.append(definition.path)
                yield definition.name
        else:
            yield _double_quoted(str(part))

    text = "" if annotation is None else write(annotation)
    return ReadableType(text, names, ranges[0] if len(set(ranges)) == 1 else "")


def default_text(value: Expression | None) -> str:
    """Return a default as a reader would write it, or an empty string if there is none or it cannot be written.

    A constant is replaced by its value, and a dataclass's or a model's field declaration by the default in it.
    """
    if value is None:
        return ""
    if isinstance(value, griffe.ExprCall) and _last_name(value.function) in ("field", "Field"):
        positional = [one for one in value.arguments if not isinstance(one, griffe.ExprKeyword)]
        return default_text(_keywords(value).get("default", positional[0] if positional else None))
    if isinstance(value, griffe.ExprBinOp):
        with suppress(ValueError, KeyError):  # It may be no arithmetic, but a join of two dictionaries or lists.
            return str(_number(value))
    constant = _definition(value)
    if isinstance(constant, griffe.Attribute) and _is_literal(text := default_text(constant.value)):
        return text
    return _double_quoted(str(value))


def _last_name(expression: Expression) -> str:
    return str(expression).rpartition(".")[2]


def _elements(expression: Expression) -> list[Expression]:
    return list(expression.elements) if isinstance(expression, griffe.ExprTuple) else [expression]


def _keywords(call: griffe.ExprCall) -> dict[str, Expression]:
    return {one.name: one.value for one in call.arguments if isinstance(one, griffe.ExprKeyword)}


def _definition(expression: Expression) -> griffe.Object | None:
    """Return what a name refers to, or None if the expression is no name of ours."""
    if not isinstance(expression, griffe.ExprName | griffe.ExprAttribute):
        return None
    try:
        return source.find(expression.canonical_path)
    except KeyError:
        return None


def _alias_meaning(definition: griffe.Object) -> Expression | None:
    """Return the type that an alias stands for, or None if the name is to be shown as it is."""
    if not isinstance(definition, griffe.Attribute) or isinstance(definition.value, griffe.ExprCall):
        return None
    is_kept = definition.path in EXPLAINED_ALIASES or definition.path in documented_paths()
    return None if is_kept else definition.value


def declared_range(metadata: Expression | None) -> str:
    """Return a phrase for the range that a call of pydantic's `Field` allows. Anything else gives an empty string."""
    if not isinstance(metadata, griffe.ExprCall) or _last_name(metadata.function) != "Field":
        return ""
    ends = {name: _number(value) for name, value in _keywords(metadata).items() if name in ("ge", "gt", "le", "lt")}
    low, high = ends.get("ge", ends.get("gt")), ends.get("le", ends.get("lt"))
    return limits(low, high, above="gt" in ends, below="lt" in ends)


def _number(expression: Expression | None) -> float:
    """Work out a limit, which may be a constant or a little arithmetic, such as `MAX_PLAYERS - 1`."""
    assert expression is not None
    if isinstance(constant := _definition(expression), griffe.Attribute):
        return _number(constant.value)
    if isinstance(expression, griffe.ExprBinOp):
        return ARITHMETIC[expression.operator](_number(expression.left), _number(expression.right))
    number: float = ast.literal_eval(str(expression))
    return number


def _is_literal(text: str) -> bool:
    try:
        ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return False
    return True


def _double_quoted(text: str) -> str:
    """Give strings the quotes that the source has, since griffe writes them as `repr` does."""
    return text if '"' in text else text.replace("'", '"')
