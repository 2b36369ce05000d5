"""Messages put a noun after a count in the right number."""

from pathlib import Path

import pytest

from neatbots.cli.training_report import TrainingDisplay
from neatbots.plurals import count_of
from neatbots.runs.paths import resolve_config
from neatbots.training.monitor import Monitor


@pytest.mark.parametrize(
    ("count", "noun", "text"),
    [(0, "frag", "0 frags"), (1, "match", "1 match"), (2, "new match", "2 new matches"), (1000, "tick", "1,000 ticks")],
)
def test_only_a_count_of_one_has_a_singular_noun(count, noun, text):
    assert count_of(count, noun) == text


@pytest.mark.parametrize(("generations", "plan"), [(1, "for 1 generation in"), (2, "for 2 generations in")])
def test_train_announces_its_generations_in_the_right_number(generations, plan, capsys):
    config = resolve_config(preset="reflex", generations=generations)
    TrainingDisplay().update(Monitor(Path("run"), config, []))
    assert plan in capsys.readouterr().err
