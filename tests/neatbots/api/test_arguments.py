import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neatbots.api.arguments import PathList, Plugins, checked
from neatbots.api.game_options import Matches, Seconds, refuse_unsuited, side_sizes
from neatbots.cli.flags import parse_settings, with_flags
from neatbots.errors import BadInput
from neatbots.runs.config.loading import load_config
from sensors import Sensor


@checked
def echo(matches: Matches = 1, *, seconds: Seconds = 1.0, plugins: PathList = ()):
    return matches, seconds, list(plugins)


def test_numpys_numbers_and_a_lone_path_are_taken(tmp_path):
    assert echo(np.int64(3), seconds=np.float32(2), plugins=tmp_path) == (3, 2.0, [str(tmp_path)])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"matches": 0}, "`matches=` should be greater than or equal to 1, not 0"),
        ({"matches": 1.5}, "`matches=` should be a valid integer"),
        ({"seconds": float("nan")}, "`seconds=` should be a finite number"),
    ],
)
def test_a_wrong_value_is_refused_by_its_name(arguments, message):
    with pytest.raises(BadInput, match=message):
        echo(**arguments)


def test_a_wrong_value_is_named_when_it_is_given_by_position():
    with pytest.raises(BadInput, match="`matches=`"):
        echo(-1)


def test_an_unknown_argument_is_a_type_error_as_for_any_function():
    with pytest.raises(TypeError, match="secnds"):
        echo(secnds=3)


def test_plugins_are_loaded_before_the_call_only_where_its_annotation_asks(monkeypatch):
    loaded = []
    monkeypatch.setattr("neatbots.api.arguments.load_plugins", loaded.extend)

    @checked
    def with_plugins(*, plugins: Plugins = ()):
        return list(loaded)

    echo(plugins="submission.py")
    assert with_plugins(plugins="mine.py") == ["mine.py"]


def test_a_team_meets_its_own_number_unless_told_otherwise():
    assert side_sizes("team", 3, None) == {"team_size": 3, "opponents": 3}
    assert side_sizes("team", None, 2) == {"team_size": 4, "opponents": 2}
    assert side_sizes("deathmatch", None, None)["opponents"] == 5


def test_an_argument_of_another_game_is_refused_even_if_it_is_zero():
    with pytest.raises(BadInput, match="`opponents=` is for `mode=deathmatch or team or ctf`, and this is gather"):
        refuse_unsuited("gather", opponents=0)


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("`team_size=` is for `mode=team`", "--team-size is for --mode team"),
        ("use `start_from=a b` `run=NEW`", "use --from a b --run NEW"),
        ("`blind=True` or `password=False`", "--blind or --no-password"),
        ("keep `if x == 1:` and `map`", "keep `if x == 1:` and `map`"),
    ],
)
def test_the_command_line_shows_its_flag_for_an_argument(message, shown):
    assert with_flags(message) == shown


@given(st.text())
def test_any_setting_is_parsed_or_refused(text):
    try:
        ((key, _),) = parse_settings([text])
    except BadInput:
        return
    assert key == text.partition("=")[0].strip()


def test_settings_are_values_and_are_never_read_as_text():
    config = load_config(settings={"population.size": np.int64(12), "session.seconds": 1e2, "map": "no: map"})
    assert (config.population.size, config.session.seconds, config.map) == (12, 100, "no: map")


def test_a_part_is_added_by_its_name_its_class_or_an_object():
    vitals = Sensor.catalogue["vitals"]
    names = [load_config(settings={"sensors+": [one]}).layout().names() for one in ("vitals", vitals, vitals())]
    assert names[0] == names[1] == names[2] != load_config().layout().names()


def test_settings_that_are_not_keys_and_values_are_refused():
    with pytest.raises(BadInput, match="takes values by their keys"):
        load_config(settings=["seed=1"])
