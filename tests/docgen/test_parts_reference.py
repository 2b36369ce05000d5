"""The reference of parts describes what the parts really are, and nothing else."""

import re

import pytest
import yaml

from docgen.page import fill
from docgen.parts import built_in_bots, fitness_terms, sensors_and_motors
from docgen.parts.docstrings import DocstringEntry, PartDocstring
from docgen.parts.sensors_and_motors import option_meanings, options_table
from gamebots_client.behaviours.goals import GOAL_NAMES
from gamebots_client.level.catalogue import WEAPON_NAMES
from gamebots_client.play.parts import signal_names
from gamebots_client.scripting import ScriptedBot
from motors import Motor
from neatbots import fitness
from neatbots.players import bot_files
from sensors import Sensor
from sensors.pickups import NUMBERS

PARTS = {
    f"{family.family} {name}": part
    for family in (Sensor, Motor)
    for name, part in sensors_and_motors.built_in_parts(family).items()
}
# The options that a part requires, and those that change its signals. Any other part is tried with its defaults.
OPTIONS = {
    "sensor smoothed": [{"of": "target"}],
    "sensor decaying": [{"of": "vitals"}],
    "sensor feedback": [{"motors": ["turn", "bid.minigun"]}],
    "sensor pickup_paths": [{}, {"bearing": "signed", "pickups": list(NUMBERS)}],
    "sensor way": [{}, {"to": ["weapon"], "details": True}, {"to": GOAL_NAMES, "details": True}],
    "motor wishes": [{"to": GOAL_NAMES}],
}
NUMBER = r"-?\d+(\.\d+)?"
PLACEHOLDERS = {
    **dict.fromkeys(("YAW", "PITCH", "PERIOD", "EDGE"), NUMBER),
    "N": r"\d+",
    "BIT": "4|2|1",
    "SIGNAL": ".+",
    "WEAPON": "|".join(WEAPON_NAMES),
    "PICKUP": "|".join(NUMBERS),
    "GOAL": "|".join(GOAL_NAMES),
    "WAY": rf"way(\.({'|'.join(GOAL_NAMES)}))?",
    "COLUMN": "far_left|left|centre|right|far_right",
    "LAYER": "down|low|mid|high|up",
}


def stands_for(pattern, signal):
    expression = re.sub("[A-Z]+", lambda word: f"({PLACEHOLDERS[word[0]]})", re.escape(pattern))
    return re.fullmatch(expression, signal) is not None


def real_signals(key):
    """Return the part's signals under each set of options, and also with each of its switches on."""
    part = PARTS[key]
    switches = {name: True for name, field in part.model_fields.items() if field.annotation is bool}
    tried = [options | more for options in OPTIONS.get(key, [{}]) for more in ({}, switches)]
    return [signal for options in tried for signal in part(**options).signals()]


@pytest.mark.parametrize("key", PARTS)
def test_each_signal_of_a_part_is_described_once_and_in_its_order_and_no_other_is(key):
    described = PartDocstring.of(PARTS[key]).entries("Signals")
    matches = {signal: [one for one in described if stands_for(one.name, signal)] for signal in real_signals(key)}
    assert [signal for signal, entries in matches.items() if len(entries) != 1] == []
    used = list(dict.fromkeys(entry for (entry,) in matches.values()))
    assert set(used) == set(described)
    assert used == described or key in OPTIONS
    assert all(entry.range for entry in described)


@pytest.mark.parametrize("key", PARTS)
def test_each_option_of_a_part_is_described_and_no_other_is(key):
    assert option_meanings(PARTS[key]).keys() == PARTS[key].model_fields.keys()


def test_every_origin_is_one_that_the_pages_explain():
    terms = fitness_terms.TALLIES | fitness_terms.computed_terms() | fitness_terms.team_totals()
    named = {PartDocstring.of(part).sections["Origin"].partition(".")[0] for part in PARTS.values()}
    named |= {facts.origin for facts in terms.values()}
    assert [origin for origin in named if f"\n| {origin} |" not in fill("origins")] == []


def test_the_page_of_fitness_terms_lists_every_built_in_term_once():
    listed = re.findall(r"^\| `(\w+)` \|", fitness_terms.page().body, re.MULTILINE)
    assert sorted(listed) == sorted(fitness._BUILT_IN)


def test_the_page_of_bots_has_every_name_of_a_built_in_bot(monkeypatch):
    monkeypatch.setattr(ScriptedBot, "catalogue", {})
    names = [name for entry in built_in_bots.entries() for name in entry.names]
    assert sorted(names) == sorted(bot_files.built_in_bots())


def test_the_listings_on_the_pages_name_real_parts_and_terms():
    listed = {}
    for page in (*sensors_and_motors.pages(), fitness_terms.page()):
        listed |= yaml.safe_load(re.search(r"(?s)```yaml\n(.*?)```", page.body)[1])
    assert len(signal_names([*map(Sensor.named, listed["sensors"])])) == 3 + 6 + 3
    assert len(signal_names([*map(Motor.named, listed["motors"])])) == 2 + 1 + 2
    assert listed["fitness"].keys() <= fitness.TERMS.keys()


def test_an_inherited_option_has_its_own_default_and_its_bases_meaning():
    assert "| `[-135, 180, 135]` | The rays' directions, in" in options_table(Sensor.catalogue["rear_rays"])


def test_an_option_without_a_default_is_shown_as_required():
    assert "| required | The goals to bid for." in options_table(Motor.catalogue["wishes"])


def test_a_docstring_is_split_into_its_summary_its_details_and_its_entries():
    class Example:
        """A summary.

        The goals are:

        - one

        Signals:
            a.N (0 to 1): The first (of two): it
                goes on.
            b: The second.
        """

    docstring = PartDocstring.of(Example)
    assert (docstring.summary, docstring.details) == ("A summary.", "The goals are:\n\n- one")
    assert docstring.entries("Signals") == [
        DocstringEntry("a.N", "0 to 1", "The first (of two): it goes on."),
        DocstringEntry("b", "", "The second."),
    ]
