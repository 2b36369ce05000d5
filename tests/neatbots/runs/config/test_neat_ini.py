"""A neat-python file means what it means to neat-python."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evolution.neat_optimiser import NeatOptimiser
from gamebots_client.play.guards import warn_once
from neatbots.errors import BadInput
from neatbots.players.layout import Layout
from neatbots.runs.config.loading import dump_config
from tests.motors.test_motors import Body
from tests.support.configs import load_config
from tests.support.damage import mistyped


@pytest.fixture
def load(tmp_path):
    def load(text, *settings):
        (tmp_path / "my.ini").write_text(text if text.startswith("[") else f"[DefaultGenome]\n{text}\n")
        return load_config(settings=[f"neat={tmp_path / 'my.ini'}", *settings])

    warn_once.cache_clear()
    return load


def evolved(config, generations=0):
    """Genomes with five inputs and three outputs."""
    optimiser = NeatOptimiser(config.neat, 5, 3, 20, 0)
    for _ in range(generations):
        optimiser.tell([{"fitness": number} for number, _ in enumerate(optimiser.ask())])
    return optimiser.ask()


@pytest.mark.parametrize(
    ("wiring", "hidden", "links"),
    [
        ("full_nodirect", 2, 5 * 2 + 2 * 3),
        ("full", 2, 5 * 2 + 2 * 3),
        ("full_direct", 2, 5 * 2 + 2 * 3 + 5 * 3),
        ("full_nodirect", 0, 5 * 3),
        ("partial_nodirect 0.5", 2, 8),
        ("partial_direct 0.2", 0, 3),
        ("fs_neat", 2, 3),
        ("fs_neat_hidden", 2, 3 + 2),
        ("unconnected", 2, 0),
    ],
)
def test_first_genomes_are_wired_as_neat_python_wires_them(load, wiring, hidden, links):
    genomes = evolved(load(f"initial_connection = {wiring}\nnum_hidden = {hidden}"))
    assert {len(genome["links"]) for genome in genomes} == {links}


def test_a_missing_key_takes_neat_pythons_default_or_else_ours(load):
    neat = load("activation_options = sin").neat
    assert (neat.first_links, neat.survival, neat.elites, neat.activation) == (0, 0.2, 0, "sin")
    assert (neat.neat_python["species_fitness_func"], neat.mutate_rate) == ("mean", load_config().neat.mutate_rate)


@pytest.mark.parametrize(("name", "place", "start"), [("bias", 1, 0), ("response", 4, 1)])
def test_a_value_with_no_first_spread_still_mutates(load, name, place, start):
    config = load(f"{name}_init_stdev = 0\n{name}_mutate_rate = 0.9\n{name}_mutate_power = 0.3")
    first, later = ({[*node, 1][place] for genome in evolved(config, n) for node in genome["nodes"]} for n in (0, 2))
    assert first == {start}
    assert len(later) > 10


def test_functions_are_drawn_from_their_options_and_mutate_among_them(load):
    config = load(
        "aggregation_options = min median\nactivation_default = tanh\n"
        "activation_options = tanh elu\nactivation_mutate_rate = 0.5"
    )
    functions = [
        [{node[place] for genome in evolved(config, n) for node in genome["nodes"]} for place in (2, 3)] for n in (0, 1)
    ]
    assert functions == [[{"tanh"}, {"min", "median"}], [{"tanh", "elu"}, {"min", "median"}]]


def test_the_settings_survive_saving(load, tmp_path):
    config = load(
        "bias_init_mean = 1\nsingle_structural_mutation = True\nspecies_elitism = 2\nactivation_default = sigmoid"
    )
    (tmp_path / "saved.yaml").write_text(dump_config(config))
    assert evolved(load_config(tmp_path / "saved.yaml"), 2) == evolved(config, 2)


def test_with_sigmoid_the_signed_motors_go_both_ways(load, caplog):
    config = load("activation_default = sigmoid", "sensors=[target]", "motors=[move, turn]")
    order = Body(*config.motors)({"forward": 0.0, "strafe": 0.5, "turn": 0.4})
    assert order.first[0] < 0 and order.focus_point[1] < 0
    assert not caplog.text


@pytest.mark.parametrize(
    ("text", "motor"),
    [
        ("activation_default = relu", "turn"),
        ("activation_options = sigmoid tanh", "turn"),
        ("activation_default = sigmoid", "{turn: {centre: 0}}"),
    ],
)
def test_a_motor_that_cannot_be_centred_is_warned_of(load, caplog, text, motor):
    config = load(text, "sensors=[target]", f"motors=[{motor}]")
    assert Layout(config.sensors, config.motors).spelled_out().motors == [{"turn": {"centre": 0}}]
    assert "turn can go only one way" in caplog.text


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("initial_connection = FULL_DIRECT", "initial_connection should be one of .*full_direct"),
        ("initial_connection = partial_direct 2", "initial_connection should be a number from 0 to 1"),
        ("feed_forward = Ture", "feed_forward should be True or False, not 'Ture'"),
        ("weight_mutate_rate = 0,8", "weight_mutate_rate should be a number"),
        ("survival_threshold = 0", "survival_threshold: it should be greater than 0"),
        ("activation_default = swish", "activation_default: .*'tanh'.* not 'swish'"),
        ("activation_default = tanh\nactivation_options = relu", "not among activation_options"),
        ("species_fitness_func = best", "species_fitness_func should be one of .*mean"),
        ("weight_init_type = flat", "weight_init_type"),
        ("[genetic]\npop_size = 20\nelitism = 1", "before version 0.9"),
    ],
)
def test_what_neat_python_would_refuse_is_refused_with_the_file_and_its_own_key(load, text, named):
    with pytest.raises(BadInput, match=rf"my\.ini.*{named}"):
        load(text)


FULL = (
    "pop_size = 20 \nnum_hidden = 1 \ninitial_connection = partial 0.5 \nactivation_options = tanh relu \n"
    "bias_min_value = -3 \nbias_max_value = 3 \nbias_init_mean = 0 \nbias_mutate_power = 0.5 \n"
    "enabled_default = True \n"
    "elitism = 2 \nmin_species_size = 2 \nspecies_elitism = 1 \nconn_add_prob = 0.5 \n"
    "compatibility_threshold = 3 "
)


@given(st.data())
def test_a_mistyped_file_evolves_or_is_refused_by_name(load, data):
    try:
        config = load(data.draw(mistyped(FULL)))
    except BadInput as error:
        assert "my.ini" in str(error)
    else:
        assert len(evolved(config, 2)) == 20


def test_a_key_under_the_wrong_heading_is_shown_its_place():
    with pytest.raises(BadInput, match=r"did you mean session\.genomes\?"):
        load_config(settings=["population.genomes=3"])


def test_line_endings_no_break_spaces_and_the_case_of_a_truth_value_change_nothing(load):
    text = "[DefaultGenome]\nactivation_options = tanh sin\nenabled_default = True\n"
    assert load(text) == load(text.replace("\n", "\r").replace("tanh ", "tanh\xa0").replace("True", "TRUE"))


OTHER_TOOLS = "[Plot]\ncolour = red\nelitism = 9\n[Axes]\ncolour = blue\npop_size = 3\n[genetic]\nnum_hidden = 7\n"


def test_other_tools_sections_are_not_read_even_where_they_have_neat_pythons_keys(load):
    own = "[NEAT]\npop_size = 14\n[DefaultGenome]\nconn_add_prob = 0.3\n"
    assert load(own + OTHER_TOOLS) == load(own)


@pytest.mark.parametrize("name", ["LanderGenome", "Pilot"])
def test_the_section_of_a_users_own_genome_class_is_read(load, name):
    assert load(f"[{name}]\nnum_inputs = 8\nconn_add_prob = 0.3\n[Plot]\nconn_add_prob = 1").neat.add_link_rate == 0.3


def test_two_genome_classes_are_refused_unless_one_is_neat_pythons_own(load):
    two = "[BirdGenome]\nconn_add_prob = 0.1\n[FishGenome]\nnode_add_prob = 0.2\n"
    with pytest.raises(BadInput, match=r"both \[BirdGenome\] and \[FishGenome\]"):
        load(two)
    assert load(two + "[DefaultGenome]\nconn_add_prob = 0.3").neat.add_link_rate == 0.3


def test_a_percentage_is_not_taken_for_a_chance_of_always(load):
    with pytest.raises(BadInput, match=r"my\.ini: weight_mutate_rate is a chance .* for 80%, write 0\.8"):
        load("weight_mutate_rate = 80")
    assert load("weight_mutate_rate = 1.2").neat.mutate_rate == 1
