import pytest
from hypothesis import given
from hypothesis import strategies as st

from neatbots.errors import BadInput
from neatbots.runs.config.loading import differences, dump_config, preset_names
from neatbots.runs.config.template import commented
from neatbots.runs.paths import with_absolute_paths
from tests.support.configs import load_config
from tests.support.rig import FIXTURES


@pytest.fixture
def load(tmp_path):
    def load(text, *settings, encoding="utf-8", preset=None):
        (tmp_path / "my.yaml").write_bytes(text.encode(encoding))
        return load_config(tmp_path / "my.yaml", preset, settings)

    return load


def test_the_thesis_preset_is_the_thesis():
    config = load_config(preset="thesis")
    assert [len(names) for names in config.layout().names()] == [151, 22]
    pickups = {f"{kind}_pickups": 2 for kind in ("ammo", "health", "armor", "weapon")}
    assert config.fitness == {"hits": 1, "frags": 10, "times_hurt": -0.5, "deaths": -4} | pickups
    assert (config.population.size, config.session.genomes, config.session.matches, config.session.seconds) == (
        18,
        18,
        1,
        288,
    )
    assert (config.session.opponents, config.neat.elites, config.neat.recurrent, config.neat.mixing) == (
        [],
        0,
        False,
        0,
    )


@pytest.mark.parametrize("preset", preset_names())
def test_a_saved_configuration_loads_as_itself(load, preset):
    config = load_config(preset=preset)
    assert differences(load(dump_config(config)), config) == []


def test_settings_override_the_file_which_overrides_the_preset(load):
    config = load(
        "seed: 3\nsession:\n  seconds: 10\n  matches: 2\n", "session.seconds=20", "fitness.frags=1", preset="thesis"
    )
    assert (config.seed, config.session.seconds, config.session.matches, config.session.genomes) == (3, 20, 2, 18)
    assert (config.fitness["frags"], config.fitness["deaths"]) == (1, -4)


def test_a_file_that_lists_fitness_terms_means_just_those(load):
    assert load("fitness: {misses: -1}", preset="thesis").fitness == {"misses": -1}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_files_as_windows_saves_them_mean_what_they_seem_to(load, encoding):
    text = "# Müller\r\nmap: café\r\nseed:\xa0'7'\r\nsession:\r\nneat:\r\n  recurrent: yes\r\n  mutate_power: 1e-3\r\n"
    config = load(text, encoding=encoding)
    assert (config.map, config.seed, config.neat.recurrent, config.neat.mutate_power) == ("café", 7, True, 0.001)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (
            "seed: 1\nsession:\n  secnds: 5",
            r"my.yaml, line 3: session.secnds: there is no such key; did you mean 'seconds'",
        ),
        ("population:\n  size: many", r"line 2: population.size: it should be a valid integer.*'many'"),
        ("sensors:\n- target\n- taget", r"line 3: sensors.1: there is no sensor 'taget'; did you mean 'target'"),
        ("fitness:\n  frag: 1", r"line 2: fitness.frag: there is no fitness term 'frag'; did you mean 'frags'"),
        ("stages:\n- generations: 1\n  fitnes: {}", r"line 3: stages.0.fitnes: .*did you mean 'fitness'"),
        ("seed: 1\nseed: 2", "line 2: 'seed' is already set on line 1"),
        ("session:\n\tseconds: 5", "line 2: YAML takes spaces here, not tabs"),
        ("session: {genomes: 32, opponents: hunter}", "33 players"),
        ("sensors: [target, target]", "listed twice"),
        ("- a list", "should hold keys and values"),
        ("version: 99", "newer neatbots"),
        ("a: &a [*a]", "refers to itself"),
        ("a0: &a0 [1, 1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)), "expands to over"),
        ("#" * 2**21, "over the limit of 1 MB"),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_wrong_is_named_with_its_line(load, text, complaint):
    with pytest.raises(BadInput, match=complaint):
        load(text)


WORDS = [
    "seed",
    "session",
    "seconds",
    "sensors",
    "way",
    "to",
    "stages",
    "fitness",
    "neat",
    "variation",
    "friction",
    "map",
]


@given(
    st.lists(
        st.sampled_from([*WORDS, ": ", ":\n  ", "\n", "- ", "[", "]", "{", "}", ", ", "1", "-1", ".nan", "~"]),
        max_size=12,
    )
)
def test_any_text_is_a_configuration_or_a_clear_error(load, words):
    try:
        assert load("".join(words)).session.seconds >= 1
    except BadInput as error:
        assert "my.yaml" in str(error) or "configuration" in str(error)


@given(st.integers(0, 2**63), st.floats(1, 1e6), st.text(min_size=1))
def test_any_values_survive_saving(load, seed, seconds, name):
    config = load_config(settings=[f"seed={seed}", f"session.seconds={seconds!r}"]).model_copy(update={"map": name})
    loaded = load(dump_config(config))
    assert (loaded.seed, loaded.session.seconds, loaded.map) == (seed, seconds, name)


def test_stages_apply_in_turn_and_then_end(load):
    config = load("stages: [{generations: 2, map: a, session: {seconds: 5}}, {generations: 1, fitness: {shots: 1}}]")
    phases = [config.at_generation(number) for number in range(1, 5)]
    assert [(phase.map, phase.session.seconds == 5, "shots" in phase.fitness) for phase in phases] == [
        *[("a", True, False)] * 2,
        (None, False, True),
        (None, False, False),
    ]


def test_a_map_beside_the_file_is_found_and_a_built_in_one_gets_one_spelling():
    config = load_config(settings=["map=DM-Range.yaml", "session.other_maps=[CALDERA, DM-Deck17]"])
    config = with_absolute_paths(config, FIXTURES / "my.yaml")
    assert config.maps() == [str(FIXTURES / "DM-Range.yaml"), "DM-Caldera", "DM-Deck17"]


@pytest.mark.parametrize("preset", preset_names())
def test_the_commented_file_is_its_preset_and_explains_its_keys(load, preset):
    text = commented(load_config(preset=preset), preset)
    assert differences(load(text), load_config(preset=preset)) == []
    assert "  # The length of a match, in game seconds.\n  seconds: " in text


def test_a_neat_python_file_supplies_the_neat_settings(load, tmp_path, caplog):
    (tmp_path / "config-xor").write_text(
        "[NEAT]\npop_size = 50\n[DefaultGenome]\nnum_inputs = 2\nfeed_forward = False\nactivation_default = sigmoid\n"
        "initial_connection = partial_direct 0.5  # half\nweight_mutate_power = 0.5\ntime_constant_init_mean = 1.0\n"
        "[DefaultReproduction]\nelitism = 2\n"
    )
    with caplog.at_level("INFO"):
        config = load("neat: config-xor")
    neat = config.neat
    assert (config.population.size, neat.recurrent, neat.activation, neat.first_links) == (50, True, "sigmoid", 0.5)
    assert (neat.mutate_power, neat.elites, neat.mixing, caplog.messages[0].split(": ")[1]) == (
        0.5,
        2,
        0,
        "time_constant_init_mean.",
    )
    with pytest.raises(BadInput, match="not a neat-python configuration"):
        load("neat: my.yaml")
