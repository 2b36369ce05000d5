"""Writes the section of the API reference for one function, class, alias or constant."""

import functools
import textwrap

import griffe

from docgen import markdown, prose, source
from docgen.api import members
from docgen.api.annotations import EXPLAINED_ALIASES, Expression, declared_range, default_text, readable
from docgen.api.contents import Entry, entries
from docgen.markdown import code

LISTING_WIDTH = 80  # A longer line would scroll on the site.
STARS = {griffe.ParameterKind.var_positional: "*", griffe.ParameterKind.var_keyword: "**"}


@functools.cache
def _entries_by_path() -> dict[str, Entry]:
    return {entry.definition.path: entry for entry in entries()}


def title_of(entry: Entry) -> str:
    """Return an entry's heading. A class whose anchor a function of its page would also have is marked as a class."""
    name = entry.definition.name
    siblings = [other.definition.name for other in _entries_by_path().values() if other.page is entry.page]
    return f"{code(name)} (class)" if name != name.lower() and name.lower() in siblings else code(name)


def target_of(entry: Entry, page: str) -> str:
    """Return the target of a link to an entry, from the page of the API reference that has the path `page`."""
    file = "" if entry.page.path == page else f"{entry.page.file}.md"
    return f"{file}#{markdown.anchor(title_of(entry))}"


def section(entry: Entry) -> str:
    """Return the whole section for one name, from its heading on."""
    writer = _Writer(entry.page.path)
    definition = entry.definition
    if isinstance(definition, griffe.Function):
        body = writer.function(definition, entry.import_path)
    elif isinstance(definition, griffe.Class):
        body = writer.kind(definition, entry.import_path)
    else:
        assert isinstance(definition, griffe.Attribute)
        body = writer.constant(definition, entry.import_path)
    return markdown.blocks(markdown.heading(3, title_of(entry)), body)


def _listing(line: str) -> str:
    """Return a line of Python as a listing, wrapped between its arguments."""
    lines = textwrap.wrap(line, LISTING_WIDTH, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False)
    return markdown.listing("python", "\n".join(lines))


def _call(name: str, function: griffe.Function) -> str:
    """Return how a function is called, with its defaults. The types are left to the list of arguments."""
    words = []
    is_keyword_only = False
    for parameter in members.arguments(function):
        if parameter.kind is griffe.ParameterKind.keyword_only and not is_keyword_only:
            words.append("*")
        is_keyword_only = parameter.kind in (griffe.ParameterKind.keyword_only, griffe.ParameterKind.var_positional)
        default = _default(parameter)
        words.append(f"{parameter.name}={default}" if default else _starred(parameter))
    return f"{name}({', '.join(words)})"


def _starred(parameter: griffe.Parameter) -> str:
    return STARS[parameter.kind] + parameter.name if parameter.kind in STARS else parameter.name


def _default(parameter: griffe.Parameter) -> str:
    return "" if parameter.kind in STARS else default_text(parameter.default)


def _titled(title: str, items: list[str]) -> str:
    return markdown.blocks(f"**{title}**", "\n".join(items)) if items else ""


class _Writer:
    """Writes sections for one page, which decides where their links lead."""

    def __init__(self, page: str) -> None:
        self._page = page

    def function(self, function: griffe.Function, name: str) -> str:
        docstring = source.docstring_of(function)
        result = ""
        if members.has_result(function):
            result = f"**Returns** {self._type(function.returns)[0]}"
        if docstring.result:
            result += f": {self._inline(docstring.result)}"
        return markdown.blocks(
            _listing(_call(name, function)),
            prose.paragraphs(docstring.text, self._page),
            self._arguments(function, docstring),
            markdown.paragraph(result),
            self._errors(docstring),
        )

    def kind(self, definition: griffe.Class, name: str) -> str:
        docstring = source.docstring_of(definition)
        constructor = members.constructor(definition)
        methods = [self._method(definition, method) for method in members.methods(definition)]
        return markdown.blocks(
            _listing(_call(name, constructor) if constructor else f"class {name}"),
            prose.paragraphs(docstring.text, self._page),
            self._bases(definition),
            self._arguments(constructor, docstring) if constructor else "",
            self._errors(docstring),
            self._enum_members(definition) if members.is_enum(definition) else self._fields(definition),
            *methods,
        )

    def constant(self, definition: griffe.Attribute, name: str) -> str:
        docstring = source.docstring_of(definition)
        is_alias = not definition.name.isupper()
        return markdown.blocks(
            _listing(f"{name} = {readable(definition.value).text}" if is_alias else name),
            prose.paragraphs(docstring.text, self._page),
        )

    def _method(self, owner: griffe.Class, method: griffe.Function) -> str:
        title = f"{owner.name}.{method.name}"
        is_called_on_class = bool(method.labels & {"classmethod", "staticmethod"})
        body = self.function(method, title if is_called_on_class else method.name)
        return markdown.blocks(markdown.heading(4, code(title)), body)

    def _inline(self, text: str) -> str:
        return prose.inline(text, self._page)

    def _linked(self, text: str, paths: list[str]) -> str:
        """Return a type as code, linked to the first of its names that the reference explains."""
        for path in paths:
            if path in _entries_by_path():
                return markdown.link(code(text), target_of(_entries_by_path()[path], self._page))
            if path in EXPLAINED_ALIASES:
                return markdown.link(code(text), "index.md#types")
        return code(text) if text else ""

    def _type(self, annotation: Expression | None) -> tuple[str, str]:
        """Return the phrases for a type and for its range."""
        kind = readable(annotation)
        return self._linked(kind.text, kind.names), kind.limits

    def _arguments(self, function: griffe.Function, docstring: source.Docstring) -> str:
        items = []
        for parameter in members.arguments(function):
            default = _default(parameter)
            notes = [*self._type(parameter.annotation), f"default {code(default)}" if default else ""]
            meaning = self._inline(docstring.arguments.get(parameter.name, ""))
            items.append(markdown.entry(_starred(parameter), notes, meaning))
        return _titled("Arguments", items)

    def _errors(self, docstring: source.Docstring) -> str:
        items = []
        for name, when in docstring.errors:
            paths = [path for path in _entries_by_path() if path.endswith(f".{name.rpartition('.')[2]}")]
            items.append(markdown.bullet(f"{self._linked(name, paths)}: {self._inline(when)}"))
        return _titled("Raises", items)

    def _bases(self, definition: griffe.Class) -> str:
        bases = [self._linked(base.name, [base.path]) for base in members.documented_bases(definition)]
        return (
            markdown.paragraph(f"This class also has everything that it inherits from {' and '.join(bases)}.")
            if bases
            else ""
        )

    def _enum_members(self, definition: griffe.Class) -> str:
        items = [
            markdown.entry(member.name, [str(member.value)], self._description(definition, member))
            for member in members.fields(definition)
        ]
        return _titled("Members", items)

    def _fields(self, definition: griffe.Class) -> str:
        items = []
        for field in members.fields(definition):
            # Only a value in the class's body is a default. One in a method is merely how the field is worked out.
            value = None if "self." in str(field.value) or "class-attribute" not in field.labels else field.value
            default = default_text(value)
            notes = [
                *self._type(field.annotation),
                declared_range(value),
                f"default {code(default)}" if default else "",
            ]
            items.append(markdown.entry(field.name, notes, self._description(definition, field)))
        return _titled("Attributes", items)

    def _description(self, definition: griffe.Class, field: griffe.Attribute) -> str:
        """Return a field's description on one line, with the result and the errors that a property may list."""
        docstring = source.parse(source.field_description(definition, field.name))
        errors = [f"It raises `{name}`: {when}" for name, when in docstring.errors]
        return self._inline(" ".join([docstring.text, docstring.result, *errors]))
