"""Makes the page of commands, from the Typer application that parses them."""

import inspect
import os
import re
from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple, get_args, get_origin, get_type_hints

import typer

import neatbots
from docgen import markdown, prose
from docgen.markdown import code
from docgen.page import Page, fill
from docgen.value_types import limits
from gamebots_client.kernels.cache import CACHE_VARIABLE
from gamebots_client.net.passwords import PASSWORD_VARIABLE
from neatbots.cli.app import COMMANDS, app
from neatbots.players.bot_files import shipped_champions

PATH = "reference/commands.md"
# Where a default is not a plain value, the help text words it itself, as Typer would.
WORDED_DEFAULT = re.compile(r"\s*\[default: (.*?)\]")


PLAIN_FLAG = re.compile(r"(?<![\w`-])--[a-z][a-z-]*(?![\w`])")


class Parameter(NamedTuple):
    """An argument or an option of a command.

    Attributes:
        usage: How it is typed, such as `BOT` or `--map MAP`.
        is_option: Whether it is given by a flag, and not by its position.
        is_required: Whether the command fails without it.
        notes: Phrases for its range, its default and whether it can be repeated.
        help: Its description.
    """

    usage: str
    is_option: bool
    is_required: bool
    notes: list[str]
    help: str


class Command(NamedTuple):
    """A command, or a subcommand.

    Attributes:
        name: What is typed to run it, such as `neatbots map import`.
        help: Its description.
        parameters: Its arguments and options.
        functions: The names of the API's functions that it calls.
    """

    name: str
    help: str
    parameters: list[Parameter]
    functions: list[str]


def command_groups() -> dict[str, list[Command]]:
    """Return every command, under the headings that `neatbots --help` has."""
    root: Any = typer.main.get_command(app)
    return {
        title: [command for name in names for command in _commands(f"neatbots {name}", root.commands[name])]
        for title, names in COMMANDS.items()
    }


def pages() -> list[Page]:
    """Make the page of commands."""
    groups = command_groups()
    rows = [_row(command) for commands in groups.values() for command in commands]
    sections = [markdown.blocks(markdown.heading(2, title), *map(_section, group)) for title, group in groups.items()]
    body = fill(
        "commands",
        overview=markdown.table(["Command", "What it does"], rows),
        sections=markdown.blocks(*sections),
        champions=", ".join(map(code, shipped_champions())),
        cache_variable=CACHE_VARIABLE,
        password_variable=PASSWORD_VARIABLE,
    )
    return [Page(PATH, "the commands in neatbots/cli/", body)]


# Typer does not export the classes of its commands and parameters, so they are typed as Any here.
def _commands(name: str, parser: Any) -> Iterator[Command]:
    if hasattr(parser, "commands"):
        for subname, subparser in parser.commands.items():
            yield from _commands(f"{name} {subname}", subparser)
        return
    function = inspect.unwrap(parser.callback)
    annotations = get_type_hints(function, include_extras=True)
    parameters = [_parameter(one, annotations[one.name]) for one in parser.params if not one.hidden]
    yield Command(name, inspect.getdoc(function) or "", parameters, _api_functions(function))


def _api_functions(command: Callable[..., None]) -> list[str]:
    """Return the API's functions that a command's source names. A test holds each command to calling one."""
    named = re.findall(r"\bneatbots\.([a-z_]+)", inspect.getsource(command))
    return [name for name in dict.fromkeys(named) if name in dir(neatbots)]


def _parameter(parser: Any, annotation: Any) -> Parameter:
    """Describe a parameter. Its range and choices come from its annotation, where every Typer release has them."""
    kind, *declarations = get_args(annotation) if hasattr(annotation, "__metadata__") else [annotation]
    is_option = parser.param_type_name == "option"
    value = parser.metavar or "|".join(_choices(kind)) or parser.name.upper()
    usage = value
    if is_option:
        flags = " / ".join([*parser.opts, *parser.secondary_opts])
        usage = flags if parser.is_flag else f"{flags} {value}"
    text = parser.help or ""
    notes = []
    if not value.startswith("0..1"):  # Such a name for the value says its range already.
        notes += [limits(one.min, one.max) for one in declarations if isinstance(one, typer.models.ParameterInfo)]
    notes.append(_default(parser))
    if is_option and parser.multiple and "repeat" not in text.lower():
        notes.append("can be repeated")
    return Parameter(usage, is_option, parser.required, notes, WORDED_DEFAULT.sub("", text).strip())


def _choices(kind: Any) -> list[str]:
    if get_origin(kind) is Literal:
        return [str(choice) for choice in get_args(kind)]
    return [choice for member in get_args(kind) for choice in _choices(member)]


def _default(parser: Any) -> str:
    default = parser.default
    if parser.required:
        return "required"
    if worded := WORDED_DEFAULT.search(parser.help or ""):
        return f"default: {prose.inline(worded[1], PATH)}"
    if default is None or default is False or not parser.show_default:
        return ""
    if isinstance(default, float):
        return f"default: {code(f'{default:g}')}"
    return f"default: {code(os.fspath(default) if isinstance(default, os.PathLike) else default)}"


def _row(command: Command) -> list[str]:
    label = code(command.name.removeprefix("neatbots "))
    summary = prose.inline(prose.first_sentence(command.help), PATH)
    return [markdown.link(label, f"#{markdown.anchor(command.name)}"), summary]


def _section(command: Command) -> str:
    arguments = [one for one in command.parameters if not one.is_option]
    options = [one for one in command.parameters if one.is_option]
    usage = [command.name, *(one.usage for one in command.parameters if one.is_required or not one.is_option)]
    functions = [markdown.link(code(f"neatbots.{name}"), f"api/neatbots.md#{name}") for name in command.functions]
    return markdown.blocks(
        markdown.heading(3, code(command.name)),
        markdown.listing("text", " ".join([*usage, "[OPTIONS]"])),
        prose.paragraphs(_with_flags_as_code(command.help), PATH),
        markdown.paragraph(f"From Python, call {markdown.either(functions)}."),
        "\n".join(map(_entry, [*arguments, *options])),
    )


def _entry(parameter: Parameter) -> str:
    name = parameter.usage if parameter.is_option else parameter.usage.strip("[]")
    return markdown.entry(name, parameter.notes, prose.inline(_with_flags_as_code(parameter.help), PATH))


def _with_flags_as_code(help_text: str) -> str:
    """Mark up the flags in a help text, which is written for a terminal."""
    pieces = markdown.CODE_SPAN.split(help_text)
    return "".join(piece if piece.startswith("`") else PLAIN_FLAG.sub(r"`\g<0>`", piece) for piece in pieces)
