"""A part that a user adds takes part from the start, and a changed list leaves the stages standing."""

import json
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import neatbots
from neatbots.errors import BadInput
from neatbots.evaluation.sweeps import combinations_of
from neatbots.runs.config import loading
from neatbots.runs.config.additions import with_additions
from neatbots.runs.config.loading import as_plain_data, dump_config, preset_names
from neatbots.runs.config.template import commented
from neatbots.runs.run_folder import RunFolder
from neatbots.training.trainer import train
from tests.neatbots.training.test_default_preset import TINY, linked
from tests.support.configs import load_config

FIRST = {
    "way.pace",
    "target.seen",
    "target.bearing",
    "target.elevation",
    "way.bearing",
    "forward",
    "turn",
    "pitch",
    "fire",
}
HEALTH, *ARMORS = load_config(preset="reflex", settings=["sensors=[vitals]"]).layout().names().inputs
VITALS = {HEALTH, *ARMORS}


def open_at(config, generation):
    closed = config.closed_at(generation)
    sides = zip(config.layout().names(), (closed.inputs, closed.outputs))
    return {name for names, closed in sides for place, name in enumerate(names) if place not in closed}


def from_file(tmp_path, text, *settings):
    (tmp_path / "mine.yaml").write_text(text)
    return load_config(tmp_path / "mine.yaml", None, settings)


def test_every_way_to_add_a_sensor_brings_one_signal_into_the_first_stage_and_the_rest_into_the_second(tmp_path):
    default = load_config()
    ways = [
        load_config(settings=["sensors+=vitals"]),
        load_config(settings=[f"sensors={json.dumps([*default.sensors, 'vitals'])}"]),
        loading.load_config(settings={"sensors+": ["vitals"]}),
        loading.load_config(settings=combinations_of({"sensors+": [[], "vitals"]}, 1)[1]),
        from_file(tmp_path, "preset: default\nsensors+: [vitals]\n"),
        from_file(tmp_path, commented(default, "default").replace("- foe\n", "- foe\n  - vitals\n")),
        from_file(tmp_path, dump_config(default).replace("- foe\n", "- foe\n- vitals\n", 1)),
    ]
    for config in ways:
        assert open_at(config, 1) == FIRST | {HEALTH}
        assert open_at(config, 13) == open_at(default, 13) | VITALS
        assert config.stages[2:] == default.stages[2:]
    assert load_config(settings=["sensors+=[]"]) == default


@pytest.mark.parametrize("preset", ["league", "humanlike", "teams", "gather"])
def test_a_presets_own_signals_keep_their_stages_beside_added_ones(preset):
    own, more = load_config(preset=preset), load_config(preset=preset, settings=["sensors+=vitals", "motors+=crouch"])
    assert open_at(more, 1) == open_at(own, 1) | {HEALTH, "crouch"}
    for generation in (21, 50):
        assert open_at(more, generation) == open_at(own, generation) | VITALS | {"crouch"}


@pytest.mark.parametrize("preset", preset_names())
def test_a_preset_written_out_whole_is_that_preset(tmp_path, preset):
    config = load_config(preset=preset)
    for text in (commented(config, preset), dump_config(config)):
        assert dump_config(from_file(tmp_path, text)) == dump_config(config)


def test_a_stage_of_the_users_own_may_hold_an_added_part_back():
    stages = "stages=[{generations: 2, signals: [one, turn]}, {generations: 2, signals: [crou*]}]"
    config = load_config(settings=["motors+=[crouch, jump]", stages])
    assert (open_at(config, 2), open_at(config, 3)) == ({"one", "turn", "jump"}, {"one", "turn", "jump", "crouch"})


def test_a_part_added_to_a_file_with_its_own_stages_does_not_wait_for_a_long_one(tmp_path):
    text = "stages: [{generations: 21, signals: [one, turn]}]\n"
    assert open_at(from_file(tmp_path, text, "sensors+=vitals"), 1) == {"one", "turn"} | VITALS


def test_a_files_own_stages_are_not_taken_for_a_presets_of_the_same_lengths(tmp_path):
    text = "stages: [{generations: 20, signals: [one, turn]}, {generations: 30, signals: [fire]}]\n"
    assert open_at(from_file(tmp_path, text), 50) == {"one", "turn", "fire"}


def test_a_part_may_be_added_to_one_role():
    collector, protector = load_config(preset="gather", settings=["roles.protector.sensors+=vitals"]).populations()
    assert open_at(protector, 21) - open_at(collector, 21) == VITALS


@settings(max_examples=8)
@given(
    st.lists(st.sampled_from(["constants", "target", "condition", "foe", "vitals", "ammo"]), min_size=1, unique=True)
)
def test_any_list_of_sensors_keeps_every_stage(sensors):
    config = load_config(settings=[f"sensors={sensors}", "motors=[move, turn, fire]"])
    assert [stage.generations for stage in config.stages] == [8, 10, 42]
    assert "strafe" in open_at(config, 19) - open_at(config, 18)
    assert ("vitals" in sensors) == (open_at(config, 13) >= VITALS)


def test_an_added_term_counts_in_stages_and_roles_that_have_their_own_fitness():
    curriculum = load_config(preset="curriculum", settings=["fitness+={jumps: 2}"])
    assert {phase.fitness["jumps"] for phase in curriculum.phases()} == {2}
    assert "frags" not in curriculum.at_generation(1).fitness
    gather = load_config(preset="gather", settings=["fitness.calls=-1"])
    assert [role.fitness["calls"] for role in gather.populations()] == [-1, -1]


def test_a_file_adds_a_term_without_replacing_the_presets(tmp_path):
    config = from_file(tmp_path, "preset: default\nfitness+: {jumps: 2}\n")
    assert config.fitness == load_config().fitness | {"jumps": 2}


@pytest.mark.parametrize(
    ("preset", "setting", "named"),
    [
        ("default", "sensors+=foe", "the sensor 'foe' is there already"),
        ("default", "sensors+=vitels", r"sensors\+: .*did you mean 'vitals'"),
        ("default", "fitness+=jumps", "each term with its weight"),
        ("default", "seed+=1", "only sensors, motors"),
        ("gather", "fitness.frags=3", r"every role has its own fitness.*roles\.collector\.fitness"),
        ("league", "refinement.motors+=ut2", "refinement cannot add the motor 'ut2'"),
        ("rivals", "motors=[dodger]", r"every role has its own motors"),
    ],
)
def test_an_addition_that_could_do_nothing_is_refused(preset, setting, named):
    with pytest.raises(BadInput, match=named):
        load_config(preset=preset, settings=[setting])


@pytest.mark.slow
def test_first_genomes_link_an_added_sensor_and_the_same_settings_resume_the_run(tmp_path):
    added = [*TINY, "map=box", "sensors+=vitals", "neat.first_links=0.5"]
    train(load_config(settings=[*added, "generations=1"]), tmp_path, workers=1)
    assert HEALTH in linked(tmp_path, 1)
    again = load_config(tmp_path / "config.yaml", None, [*added, "generations=2"])
    assert len(train(again, tmp_path, workers=1).stats) == 2


@pytest.mark.slow
@pytest.mark.parametrize("change", ["sensors+=vitals", "sensors=[constants, vitals]"])
def test_a_run_stored_with_unfitted_stages_goes_on_with_those(tmp_path, change):
    config = load_config(settings=[*TINY, "map=DM-Box", change, "generations=2"])
    stages = load_config().stages if "+" in change else []
    train(config.model_copy(update={"stages": stages, "generations": 1}), tmp_path, workers=1)
    assert len(neatbots.train(tmp_path, generations=2).stats) == 2
    assert RunFolder(tmp_path).read_config().stages == stages


def open_links(config, generation):
    inputs, outputs = config.layout().names()
    closed = config.closed_at(generation)
    pairs = product(enumerate(inputs), enumerate(outputs))
    return {(source, target) for (place, source), (key, target) in pairs if not closed.forbids(-1 - place, key)}


def test_a_listed_link_opens_alone_and_a_listed_signal_opens_to_all_that_have_come_in():
    first = "{generations: 1, links: {turn: [target.bearing], fire: [foe.n*]}}"
    config = load_config(settings=[f"stages=[{first}, {{generations: 1, signals: [one, pitch]}}]"])
    listed = {("target.bearing", "turn"), ("foe.near", "fire")}
    assert open_links(config, 1) == listed
    from_one = {("one", target) for target in ("turn", "fire", "pitch")}
    assert open_links(config, 2) == listed | from_one | {("target.bearing", "pitch"), ("foe.near", "pitch")}
    assert len(open_links(config, 3)) == 45 * 21


def test_a_bot_can_still_learn_to_run_and_steer_without_the_signals_that_the_default_lists_for_that():
    links = open_links(load_config(settings=["sensors=[constants, target, way]"]), 1)
    assert {("one", "forward"), ("way.busy_place.bearing", "turn"), ("target.bearing", "turn")} <= links


@pytest.mark.parametrize(
    ("links", "complaint"),
    [
        ("{trun: [one]}", "no motor has the signal 'trun' in stage 1; did you mean 'turn'"),
        ("{one: [turn]}", "no motor has the signal 'one'"),
        ("{turn: [fire]}", "no sensor has the signal 'fire'"),
        ("{turn: []}", r"links\.turn: .*at least 1"),
    ],
)
def test_links_that_cannot_work_are_explained(links, complaint):
    with pytest.raises(BadInput, match=complaint):
        load_config(settings=[f"stages=[{{generations: 1, links: {links}}}]"])


def test_added_stages_follow_the_presets_and_keep_its_links_the_only_ones(tmp_path):
    config = from_file(tmp_path, "preset: default\nstages+: [{generations: 5, session: {seconds: 7}}]\n")
    assert config.stages[:3] == load_config(preset="default").stages
    assert [config.at_generation(number).session.seconds for number in (60, 61, 65, 66)] == [45, 7, 7, 45]
    again = with_additions(
        as_plain_data(config) | {"stages+": {"generations": 5, "session": {"seconds": 7}}}, "", again=True
    )
    assert len(again["stages"]) == 4
