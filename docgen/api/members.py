"""Decides what the API reference shows of a class or a function: its arguments, fields and methods."""

import functools

import griffe

from docgen import source
from docgen.api.contents import entries

# These base classes only make NumPy records work, and have nothing for a reader.
HIDDEN_BASES = ("TypedRecord", "_NumpyRecord")
# These members have no underscore, because other modules of ours or a library use them, but are not meant for users.
HIDDEN_MEMBERS = (
    "EnvironmentBase.episodes",
    "EnvironmentBase.first_seed",
    "PlayerTally.of",
    "SavedFiles.among",
    "single_env.episodes",
)


@functools.cache
def documented_paths() -> frozenset[str]:
    """Return the path of the definition of every name that has a heading."""
    return frozenset(entry.definition.path for entry in entries())


def arguments(function: griffe.Function) -> list[griffe.Parameter]:
    """Return the arguments that a caller gives, which leaves out `self` and a fixture's `request`."""
    if "pytest.fixture" in [decorator.callable_path for decorator in function.decorators]:
        return []
    return [one for one in function.parameters if one.name not in ("self", "cls")]


def has_result(function: griffe.Function) -> bool:
    """Return whether a function gives its caller a value."""
    return str(function.returns) not in ("None", "NoReturn")


def documented_bases(definition: griffe.Class) -> list[griffe.Class]:
    """Return the ancestors of a class that have headings of their own, so that their members need not be repeated."""
    return [base for base in definition.mro() if base.path in documented_paths()]


def public_members(definition: griffe.Class) -> list[griffe.Object]:
    """Return a class's public fields and methods: its own, and those that it inherits from a class with no heading."""
    shown_elsewhere = {owner.path for base in documented_bases(definition) for owner in source.lineage(base)}
    members: dict[str, griffe.Object] = {}
    for owner in source.lineage(definition):
        if owner.path in shown_elsewhere or owner.name in HIDDEN_BASES:
            continue
        for name, member in owner.members.items():
            is_hidden = name.startswith("_") or name == "model_config" or f"{owner.name}.{name}" in HIDDEN_MEMBERS
            if isinstance(member, griffe.Object) and not is_hidden:
                members.setdefault(name, member)
    return list(members.values())


def constructor(definition: griffe.Class) -> griffe.Function | None:
    """Return a class's `__init__` if its docstring has `Args:`. A class without that is not one that users make."""
    if not source.docstring_of(definition).arguments:
        return None
    for owner in source.lineage(definition):
        if isinstance(function := owner.members.get("__init__"), griffe.Function):
            return function
    return None


def fields(definition: griffe.Class) -> list[griffe.Attribute]:
    """Return a class's public fields and properties, except those that only keep an argument of its constructor."""
    given = source.docstring_of(definition).arguments if constructor(definition) else {}
    found = [member for member in public_members(definition) if isinstance(member, griffe.Attribute)]
    return [one for one in found if one.name not in given or source.field_description(definition, one.name)]


def methods(definition: griffe.Class) -> list[griffe.Function]:
    """Return a class's public methods."""
    return [member for member in public_members(definition) if isinstance(member, griffe.Function)]


def is_enum(definition: griffe.Class) -> bool:
    """Return whether a class is an enumeration."""
    return any(str(base).endswith("Enum") for base in definition.bases)
