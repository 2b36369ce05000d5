"""How docstrings, annotations and schemas are put into Markdown."""

from typing import Annotated, Literal

import griffe
import pytest
from pydantic import Field, TypeAdapter

from docgen import commands, configuration, gaps, markdown, prose, source
from docgen.api.annotations import default_text, readable
from docgen.value_types import describe

SAMPLE = '''
def fire(weapon: str, *, seconds: float = 1.0) -> int:
    """Fire a weapon.

    Args:
        weapon: Its name.
        rounds: How many.
    """

class Gun:
    """A gun.

    Attributes:
        name: Its name.
    """

    name: str
    ammo: int
    """The rounds that are left."""
    weight: float
    _serial: int

    def rounds(self) -> int:
        """Return the rounds that are left."""

    def reload(self) -> None: ...
'''


def sample_gaps(name):
    with griffe.temporary_visited_module(SAMPLE, module_name="guns") as module:
        return list(gaps.definition_gaps(module[name]))


def test_a_missing_argument_a_stray_one_and_a_missing_result_are_gaps():
    assert sample_gaps("fire") == [
        "guns.fire does not describe its argument seconds",
        "guns.fire describes an argument rounds that it does not have",
        "guns.fire does not describe its result",
    ]


def test_an_undescribed_public_field_or_method_is_a_gap():
    assert sample_gaps("Gun") == ["guns.Gun does not describe its field weight", "guns.Gun.reload has no summary"]


def test_a_result_with_a_colon_in_it_keeps_all_its_words():
    text = "Count.\n\nReturns:\n    The totals: frags first,\n    and then deaths."
    assert markdown.one_line(source.parse(text).result) == "The totals: frags first, and then deaths."


def test_an_annotation_loses_its_validators_and_keeps_its_range():
    workers = source.find("neatbots.train").parameters["workers"]
    assert readable(workers.annotation) == ("int | None", [], "from 1 to 1,024")


def test_a_plain_alias_is_spelt_out_and_an_explained_one_is_kept():
    plugins = source.find("neatbots.train").parameters["plugins"]
    assert readable(plugins.annotation).text == "Sequence[PathLike] | PathLike"


def test_a_default_that_is_a_constant_is_shown_as_its_value():
    assert default_text(source.find("neatbots.Bot").members["mode"].value) == '"deathmatch"'


@pytest.mark.parametrize(
    ("kind", "phrase"),
    [
        (Annotated[int, Field(ge=1, lt=32)], "integer from 1 to 31"),
        (Annotated[float, Field(gt=0, le=0.1)], "number above 0 and at most 0.1"),
        (Annotated[int, Field(ge=0, lt=2**62)], "integer of at least 0"),
        (Annotated[list[str], Field(max_length=32)], "list of at most 32 strings"),
        (dict[str, tuple[float, float, float]], "mapping of keys to lists of 3 numbers"),
        (Literal["pdf", "svg", "png"], "`pdf`, `svg` or `png`"),
        (str | None, "string or null"),
    ],
)
def test_a_schema_is_put_into_words_with_its_limits(kind, phrase):
    assert describe(TypeAdapter(kind).json_schema(), {}) == phrase


def test_a_key_shows_the_default_presets_value_only_where_it_differs():
    page = markdown.one_line(configuration.pages()[0].body)
    assert "**`population.size`** (integer from 2 to 100,000; default `240`; `300` in the preset `default`):" in page
    assert "**`session.health`** (integer from 1 to 199; default `100`):" in page


def test_an_option_shows_its_range_its_choices_and_a_default_that_its_help_words():
    page = markdown.one_line(commands.pages()[0].body)
    section = page.partition("### `neatbots eval`")[2].partition("###")[0]
    assert "**`--opponents N`** (from 0 to 31; default: `5`):" in section
    assert "**`--mode deathmatch|team|gather|ctf`** (default: the " in section
    assert "(api/neatbots.md#evaluate)" in section and "[default" not in section


def test_a_page_that_a_docstring_names_becomes_a_link_from_where_it_is_shown():
    text = prose.inline("See docs/glossary.md#uu.", "reference/api/motors.md")
    assert text == "See [Glossary](../../glossary.md#uu)."


def test_what_markdown_would_swallow_is_escaped_outside_code_only():
    assert prose.inline("Give target.* or <name>, as `a<b*c`.", "a.md") == r"Give target.\* or \<name>, as `a<b*c`."


def test_an_indented_listing_is_fenced_whole_across_its_blank_lines():
    text = prose.paragraphs("So:\n\n    a = 1\n\n    b = 2\n\nDone.", "a.md")
    assert text == "So:\n\n```python\na = 1\n\nb = 2\n```\n\nDone."


@pytest.mark.parametrize("ending", ["`two words`", "[two words](a.md)", "is - b", "is 1. Next"])
def test_wrapping_never_splits_code_or_a_link_and_never_starts_a_list(ending):
    assert markdown.paragraph(f"{'x' * (119 - len(ending.split()[0]))} {ending}").splitlines()[1] == ending


def test_a_cell_may_hold_a_bar_and_a_line_break():
    assert markdown.table(["Type"], [["`a | b`\nor c"]]) == "| Type |\n|---|\n| `a \\| b` or c |"
