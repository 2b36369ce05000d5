"""Finds what the generated reference would show without a description. A test holds the list to being empty."""

import importlib
from collections.abc import Iterable, Iterator

import griffe

from docgen import commands, configuration, formats, presets, source
from docgen.api import contents, members
from neatbots.runs.config.loading import preset_names


def api_gaps() -> Iterator[str]:
    """Yield a phrase for each public name that the reference lacks, and for each description that it lacks."""
    entries = list(contents.entries())
    listed = {entry.import_path for entry in entries}
    for page in contents.PAGES:
        for name in importlib.import_module(page.package).__all__:
            if not name.startswith("_") and f"{page.package}.{name}" not in listed:
                yield f"{page.package}.{name} is public, and is under no heading in docgen/api/contents.py"
    for entry in entries:
        yield from definition_gaps(entry.definition)


def definition_gaps(definition: griffe.Object) -> Iterator[str]:
    """Yield a phrase for each description that is missing from a function, a class or a constant."""
    docstring = source.docstring_of(definition)
    if not docstring.text:
        yield f"{definition.path} has no summary"
    if isinstance(definition, griffe.Function):
        yield from _argument_gaps(definition.path, definition, docstring)
        # As Google's style allows, a summary that starts with "Return" may stand in for the section `Returns:`.
        if members.has_result(definition) and not (docstring.result or docstring.text.startswith("Return ")):
            yield f"{definition.path} does not describe its result"
    elif isinstance(definition, griffe.Class):
        if constructor := members.constructor(definition):
            yield from _argument_gaps(definition.path, constructor, docstring)
        yield from _field_gaps(definition, [field.name for field in members.fields(definition)])
        for method in members.methods(definition):
            yield from definition_gaps(method)


def command_gaps() -> Iterator[str]:
    """Yield a phrase for each command, argument and option without help, and each command that names no function."""
    for group in commands.command_groups().values():
        for command in group:
            if not command.help:
                yield f"{command.name} has no help"
            if not command.functions:
                yield f"{command.name} names no function of the API"
            yield from (f"{command.name} {one.usage} has no help" for one in command.parameters if not one.help)


def configuration_gaps() -> Iterator[str]:
    """Yield a phrase for each configuration key and each preset without a description."""
    for section in configuration.sections():
        for name, field in section.model.model_fields.items():
            if not field.description:
                yield f"the key {section.prefix}{name} has no description"
    for name in preset_names():
        if not presets.read_preset(name).description:
            yield f"the preset {name} has no comment at its head"


def format_gaps() -> Iterator[str]:
    """Yield a phrase for each stored model, and each of its fields, without a description."""
    for model in formats.TITLES:
        definition = source.find_class(model)
        if not source.docstring_of(definition).text:
            yield f"{definition.path} has no summary"
        yield from _field_gaps(definition, formats.field_names(model))


def _argument_gaps(path: str, function: griffe.Function, docstring: source.Docstring) -> Iterator[str]:
    for parameter in members.arguments(function):
        if not docstring.arguments.get(parameter.name):
            yield f"{path} does not describe its argument {parameter.name}"
    takes_any_name = any(one.kind is griffe.ParameterKind.var_keyword for one in function.parameters)
    for name in docstring.arguments:
        if name not in function.parameters and not takes_any_name:
            yield f"{path} describes an argument {name} that it does not have"


def _field_gaps(definition: griffe.Class, names: Iterable[str]) -> Iterator[str]:
    for name in names:
        if not source.field_description(definition, name):
            yield f"{definition.path} does not describe its field {name}"
