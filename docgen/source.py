"""Reads the project's source with griffe, which finds the docstrings and annotations without importing anything."""

import functools
from typing import NamedTuple

import griffe

from docgen.page import ROOT

PACKAGES = ("evolution", "gamebots_client", "gamebots_sim", "motors", "neatbots", "pytest_neatbots", "sensors")


class Docstring(NamedTuple):
    """A Google-style docstring, taken apart. Whatever it lacks is empty.

    Attributes:
        text: The summary, and the paragraphs and examples that follow it.
        arguments: The description of each argument, by its name without any stars.
        attributes: The description of each attribute, by its name.
        result: The description of what is returned or yielded.
        errors: Each exception that is raised, with the description of when.
    """

    text: str
    arguments: dict[str, str]
    attributes: dict[str, str]
    result: str
    errors: list[tuple[str, str]]


@functools.cache
def _modules() -> griffe.ModulesCollection:
    loader = griffe.GriffeLoader(search_paths=[ROOT], allow_inspection=False)
    for package in PACKAGES:
        loader.load(package, try_relative_path=False)
    return loader.modules_collection


def find(path: str) -> griffe.Object:
    """Return the definition that a dotted path leads to, following imports. Raise KeyError if it is not ours."""
    try:
        found = _modules()[path]
        definition: griffe.Object = found.final_target if found.is_alias else found
    except (griffe.AliasResolutionError, ValueError):
        raise KeyError(path) from None
    return definition


def find_class(kind: type) -> griffe.Class:
    """Return the definition of one of our classes."""
    definition = find(f"{kind.__module__}.{kind.__qualname__}")
    assert isinstance(definition, griffe.Class)
    return definition


def lineage(definition: griffe.Class) -> list[griffe.Class]:
    """Return a class and those of its ancestors that are ours, in the order in which Python searches them."""
    return [definition, *definition.mro()]


def docstring_of(definition: griffe.Object) -> Docstring:
    """Return a definition's docstring, taken apart."""
    return parse(definition.docstring.value if definition.docstring else "")


@functools.cache
def parse(text: str) -> Docstring:
    """Take the text of a Google-style docstring apart."""
    sections = griffe.parse_google(
        griffe.Docstring(text), warnings=False, returns_multiple_items=False, returns_named_value=False
    )
    texts = []
    arguments: dict[str, str] = {}
    attributes: dict[str, str] = {}
    result = ""
    errors = []
    for section in sections:
        if isinstance(section, griffe.DocstringSectionText):
            texts.append(section.value)
        elif isinstance(section, griffe.DocstringSectionParameters | griffe.DocstringSectionOtherParameters):
            arguments |= {one.name.lstrip("*"): one.description for one in section.value}
        elif isinstance(section, griffe.DocstringSectionAttributes):
            attributes |= {one.name: one.description for one in section.value}
        elif isinstance(section, griffe.DocstringSectionReturns | griffe.DocstringSectionYields):
            result = " ".join(map(_whole_description, section.value))
        elif isinstance(section, griffe.DocstringSectionRaises):
            errors += [(str(one.annotation), one.description) for one in section.value]
        elif isinstance(section, griffe.DocstringSectionExamples):
            texts += [example for _, example in section.value]
        elif isinstance(section, griffe.DocstringSectionAdmonition):
            texts += [f"{section.title}:", section.value.description]
        else:
            raise ValueError(f"docgen cannot show a docstring's section {section.kind.value!r}, as in {text[:60]!r}")
    return Docstring("\n\n".join(texts), arguments, attributes, result, errors)


def _whole_description(result: griffe.DocstringReturn | griffe.DocstringYield) -> str:
    """Put back the words before a colon, which griffe takes for a type. Our types are only in the signatures."""
    return f"{result.annotation}: {result.description}" if result.annotation else result.description


def field_description(definition: griffe.Class, name: str) -> str:
    """Return what a class or an ancestor says of a field, under the field or in `Attributes:`, or an empty string."""
    for owner in lineage(definition):
        member = owner.members.get(name)
        if isinstance(member, griffe.Attribute) and member.docstring:
            return member.docstring.value
        if description := docstring_of(owner).attributes.get(name):
            return description
    return ""
