"""Training for capture the flag: in the simulator, over TCP, in comparisons and in the environments."""

import pytest

import neatbots
from neatbots.errors import BadInput
from neatbots.players.layout import Layout
from neatbots.rl import deathmatch_v0
from neatbots.runs.config.loading import load_config
from neatbots.runs.run_folder import RunFolder

SMALL = {"population.size": 6, "generated_levels": 0, "validation.every": 0, "session.seconds": 5}


def links_into(run, generation, output):
    player = neatbots.load_bot(f"{run}@{generation}").player
    target = Layout.of(player).names().outputs.index(output)
    return sorted(link for link in player["genome"]["links"] if link[1] == target)


def test_a_settled_signals_links_stay_as_they_are_while_the_others_change(tmp_path):
    restless = {"mutate_rate": 1, "add_link_rate": 4, "delete_link_rate": 0, "crossover_rate": 0}
    stages = [
        {"generations": 2, "neat": restless, "links": {"turn": ["way.bearing"], "follow": ["one"]}},
        {"generations": 9, "neat": restless, "settled": ["turn"]},
    ]
    settings = SMALL | {"stages": stages, "population.size": 4, "neat.elites": 0, "neat.add_node_rate": 0}
    neatbots.train(tmp_path, preset="ctf", generations=5, settings=settings, progress=False)
    before = [genome["links"] for genome in RunFolder(tmp_path).read_generation(2).ranked()]
    assert links_into(tmp_path, 5, "turn")[0] in [link for links in before for link in links]
    assert links_into(tmp_path, 5, "follow")[0] not in [link for links in before for link in links]


@pytest.mark.parametrize(
    ("stage", "message"),
    [
        ({"neat": {"elites": 1}}, "has no key neat.elites"),
        ({"neat": {"mutate_rate": 7}}, "stage 1 has neat.mutate_rate"),
    ],
)
def test_a_stage_may_change_only_how_neat_mutates(stage, message):
    with pytest.raises(BadInput, match=message):
        load_config(preset="ctf", settings=[("stages", [{"generations": 1} | stage])])


@pytest.mark.slow
def test_a_team_trains_over_tcp_and_takes_the_flag_there(tmp_path):
    stage = {"generations": 9, "neat": {"add_link_rate": 9}, "links": {"follow": ["one"], "wish.enemy_flag": ["one"]}}
    session = {"session.seconds": 25, "session.team_size": 2, "session.opponents": ["ctf-idle"]}
    settings = SMALL | session | {"stages": [stage], "fitness": {"takes": 1, "distance": 1e-5}}
    result = neatbots.train(tmp_path, preset="ctf", generations=4, servers="mock", settings=settings, progress=False)
    assert result.champion.mode == "ctf" and max(row["best_fitness"] for row in result.stats) >= 0.5


@pytest.mark.slow
def test_a_stopped_run_resumes_across_a_change_of_neats_settings_and_has_a_report(tmp_path):
    stages = [{"generations": 2}, {"generations": 2, "neat": {"mutate_power": 0.5, "blend_rate": 1}}]
    options = {"preset": "ctf", "settings": SMALL | {"stages": stages}, "progress": False}
    whole = neatbots.train(tmp_path / "whole", generations=4, **options)
    for generations in (2, 3, 4):
        parts = neatbots.train(tmp_path / "parts", generations=generations, **options)
    assert parts.champion.player == whole.champion.player
    page = neatbots.report(tmp_path / "whole", progress=False).page.read_text()
    assert "Captures" in page and "against 4 x ctf-script" in page


@pytest.mark.slow
def test_a_comparison_of_teams_is_by_win_rate_and_resumes_from_its_files(tmp_path):
    options = {"mode": "ctf", "vary": {"population.size": [4, 6]}, "seeds": 2, "generations": 1, "matches": 2}
    settings = {key: value for key, value in SMALL.items() if key != "population.size"} | {"stages": []}
    first, again = (
        neatbots.compare(out=tmp_path, seconds=60, settings=settings, progress=False, **options) for _ in range(2)
    )
    assert first.opposition == "4 x ctf-script" and first.rows == again.rows
    assert [row["win_rate"] for row in first.rows] == [0, 0] and "captures" in first.matches[0]


def test_an_environment_senses_the_flags_and_its_state_has_them():
    env = deathmatch_v0.parallel_env(mode="ctf", settings={"session.seconds": 5, "generated_levels": 0})
    env.reset(seed=1)
    env.step({agent: env.action_space(agent).sample() for agent in env.agents})
    state = dict(zip(env.unwrapped.state_names, env.state()))
    assert "own_flag.held" in env.unwrapped.observation_names
    assert state["red_flag.x"] < -0.5 < 0.5 < state["blue_flag.x"] and not state["red_flag.held"]
