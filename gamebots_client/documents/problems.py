"""Turns a failed validation into a message that gives the place, the wrong value and the valid choices."""

import difflib
import reprlib
from collections.abc import Iterable
from typing import Any, NamedTuple

from pydantic import AfterValidator, ValidationError


class Problem(NamedTuple):
    """One thing that is wrong in a document. As text it reads "path.to.key: reason".

    Attributes:
        place: The keys and list indices that lead to the wrong value. It is empty for the document as a whole.
        reason: What is wrong, starting in lower case.
    """

    place: tuple[str | int, ...]
    reason: str

    def __str__(self) -> str:
        return f"{'.'.join(map(str, self.place))}: {self.reason}" if self.place else self.reason


def suggest(name: str, known: list[str]) -> str:
    """Return the advice for an unknown name: the closest known name, or else the list of them all."""
    close = difflib.get_close_matches(name, known, n=1)
    return f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(sorted(known))}"


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """Return a whole message about an unknown name, which lists every choice. `what` is a noun such as "weapon"."""
    return f"there is no {what} {name!r}; choose from {', '.join(known)}"


def one_of(what: str, known: Any) -> AfterValidator:
    """Return a pydantic validator that accepts only the names in `known`.

    `known` is consulted each time that a value is validated, so plugins may still add to it.
    """

    def check(name: str) -> str:
        if name not in known:
            raise ValueError(f"there is no {what} {name!r}; {suggest(name, list(known))}")
        return name

    return AfterValidator(check)


def first_problem(error: ValidationError) -> Problem:
    """Return the first error of a failed validation, reworded for a user who does not know pydantic."""
    problem = error.errors()[0]
    place, reason = tuple(part for part in problem["loc"] if part != "[key]"), problem["msg"]
    if problem["type"] == "value_error":
        return Problem(place, reason.removeprefix("Value error, "))
    if problem["type"] == "missing":
        return Problem(place, "it is missing")
    if problem["type"] == "extra_forbidden":
        return Problem(place, "there is no such key")
    if problem["type"] in ("model_type", "model_attributes_type", "dict_type"):
        reason = "It should hold keys and values"
    reason = reason.replace("Input should", "It should").replace(" after validation", "")
    if problem["type"] not in ("json_invalid", "too_long", "too_short"):
        reason += f", not {reprlib.repr(problem['input'])}"
    return Problem(place, reason[0].lower() + reason[1:])
