"""Makes the page that lists every configuration key, from the schema that validates them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic import BaseModel

from docgen import markdown, prose
from docgen.page import Page, fill
from docgen.value_types import describe, literal
from neatbots.runs.config.loading import DEFAULT, load_config
from neatbots.runs.config.schema import Config
from neatbots.runs.config.sections import RoleSettings, Stage

PATH = "reference/configuration.md"
# The keys `roles` and `stages` hold several entries, each of which has keys of its own.
MODEL_LINKS = {RoleSettings.__name__: "a [role](#roles)", Stage.__name__: "a [stage](#stages)"}
LONGEST_QUOTED_VALUE = 60  # A longer value of the default preset is left to the page of presets.


class Section(NamedTuple):
    """A mapping of the configuration, which gets a heading.

    Attributes:
        title: Its dotted key, which is empty for the top level.
        prefix: What stands before the name of each of its keys.
        about: Its description.
        model: The model that validates it.
        defaults: The default of each key that has one.
        of_preset: The value of each key in the default preset.
    """

    title: str
    prefix: str
    about: str
    model: type[BaseModel]
    defaults: dict[str, Any]
    of_preset: dict[str, Any]

    def value_keys(self) -> list[str]:
        """Return the names of the keys that hold values, and not further sections."""
        return [name for name in self.model.model_fields if _submodel(self.model, name) is None]


def sections() -> list[Section]:
    """Return every section of the configuration, with the top level first."""
    defaults = Config().model_dump(mode="json")
    top = Section("", "", "", Config, defaults, load_config(preset=DEFAULT).model_dump(mode="json"))
    return [
        *_with_subsections(top),
        _entry_section("stages", "stages[].", "Each entry of the list `stages` has these keys.", Stage),
        _entry_section("roles", "roles.NAME.", "Each role under `roles` has these keys.", RoleSettings),
    ]


def pages() -> list[Page]:
    """Make the page of configuration keys."""
    body = fill("configuration", sections=markdown.blocks(*map(_section, sections())))
    return [Page(PATH, "the schema in neatbots/runs/config/", body)]


def _submodel(model: type[BaseModel], name: str) -> type[BaseModel] | None:
    kind = model.model_fields[name].annotation
    return kind if isinstance(kind, type) and issubclass(kind, BaseModel) else None


def _with_subsections(section: Section) -> Iterator[Section]:
    yield section
    for name, field in section.model.model_fields.items():
        if model := _submodel(section.model, name):
            key = section.prefix + name
            inner = Section(
                key, f"{key}.", field.description or "", model, section.defaults[name], section.of_preset[name]
            )
            yield from _with_subsections(inner)


def _entry_section(title: str, prefix: str, about: str, model: type[BaseModel]) -> Section:
    defaults = {name: field.default for name, field in model.model_fields.items() if not field.is_required()}
    return Section(title, prefix, about, model, defaults, defaults)


def _section(section: Section) -> str:
    schemas = section.model.model_json_schema()["properties"]
    entries = []
    for name in section.value_keys():
        notes = [describe(schemas[name], MODEL_LINKS), *_defaults(section, name)]
        meaning = prose.inline(section.model.model_fields[name].description or "", PATH)
        entries.append(markdown.entry(section.prefix + name, notes, meaning))
    title = markdown.code(section.title) if section.title else "Top-level keys"
    level = 2 + section.title.count(".")
    return markdown.blocks(markdown.heading(level, title), prose.paragraphs(section.about, PATH), "\n".join(entries))


def _defaults(section: Section, name: str) -> Iterator[str]:
    if name not in section.defaults:
        yield "required"
        return
    yield f"default {literal(section.defaults[name])}"
    if section.of_preset[name] != section.defaults[name]:
        value = literal(section.of_preset[name])
        if len(value) <= LONGEST_QUOTED_VALUE:
            yield f"{value} in the preset `{DEFAULT}`"
        else:
            yield f"the preset `{DEFAULT}` has [its own](presets.md#{DEFAULT})"
