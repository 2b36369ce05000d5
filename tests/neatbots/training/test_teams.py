"""Training, storing and evaluating teams, and rivals."""

import json
import shutil

import numpy as np
import pytest

import neatbots
from gamebots_client.play.match import Result
from gamebots_client.play.modes import BLUE, RED
from gamebots_client.play.tallies import new_tallies
from neatbots.errors import BadInput
from neatbots.evaluation.playing import win_of
from neatbots.fitness import score
from neatbots.players.bot_files import Bot, Member, save_bot
from neatbots.players.lineups import team_seats
from neatbots.recordings.replays.replay import load_replay, save_replay
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.run_folder import RunFolder
from neatbots.training.opponents import OpponentPool
from neatbots.training.scheduling import Partner, Schedule
from tests.neatbots.training.test_trainer import files
from tests.support import rig
from tests.support.configs import load_config

SMALL = {"population.size": 6, "session.seconds": 8, "session.matches": 2, "generations": 3, "generated_levels": 0}
SMALL |= {"validation": {"every": 2, "candidates": 1, "matches": 2, "seconds": 8}}
ROLES = {"roles": {"lead": {}, "wing": {"copies": 2, "fitness": {"team_won": 1, "company_seconds": 1}}}}
SQUAD = Bot(
    "it", {"type": "hunter"}, {}, "team", (Member("a", 1, {"type": "hunter"}), Member("b", 2, {"type": "random"}))
)


@pytest.mark.parametrize(("preset", "more"), [("teams", ROLES), ("gather", {}), ("rivals", {"session.matches": 6})])
@pytest.mark.slow
def test_a_run_with_roles_resumes_to_the_same_bytes_and_saves_the_whole_team(tmp_path, preset, more):
    whole, parts, settings = tmp_path / "a" / "run", tmp_path / "b" / "run", SMALL | more
    settings["neat.first_links"] = 0.5  # With no links, the two roles' champions would be equal.
    champion = neatbots.train(whole, preset=preset, settings=settings).champion
    for generations in (1, 3):
        neatbots.train(parts, preset=preset, settings=settings | {"generations": generations})
    assert files(whole) == files(parts)
    roles, saved = list(RunFolder(whole).read_config().roles), find_bot(str(whole))
    assert [one.role for one in saved.members] == [one.role for one in find_bot(f"{whole}@2").members] == roles
    assert saved.mode == champion.mode and saved.members[0].player["genome"] != saved.members[1].player["genome"]
    assert find_bot(f"{whole}:{roles[1]}").player["genome"] == champion.members[1].player["genome"]


def seats_of(preset, *settings, partners=()):
    config = load_config(None, preset, settings).populations()[-1]
    maps, pool = {name: name or "DM-Box" for name in config.maps()}, OpponentPool.of(["hunter", "random"])
    partners = [Partner(role, copies, config.layout(), [{"id": 7}]) for role, copies in partners]
    fixtures = Schedule(config, 1, maps, pool, partners=partners).rounds([{"id": 1}, {"id": 2}])
    return [(places, [(seat.name, seat.team) for seat in match.seats]) for places, match in fixtures]


def test_a_team_is_copies_of_one_genome_and_its_allies():
    places, seats = seats_of("teams", "session.team_size=2", "session.allies=[random]", "session.opponents=[hunter]")[1]
    assert (places, seats) == ([1, 1], [("genome2", RED), ("genome2", RED), ("random", RED), ("hunter", BLUE)])


def test_a_protector_plays_beside_four_collectors_against_the_levels_enemies():
    _, seats = seats_of("gather", partners=[("collector", 4)])[0]
    assert seats == [("genome1", RED), *[("collector", RED)] * 4, *[("patroller", BLUE)] * 2]


def test_a_character_meets_the_other_two_in_turn():
    fixtures = seats_of("rivals", partners=[("ogre", 1), ("wizard", 1)])
    assert [[name for name, _ in seats[1:]] for _, seats in fixtures[::2]] == [["ogre"], ["wizard"]] * 3


def test_weapon_stay_is_on_in_the_team_game_unless_it_is_set():
    stays = [
        load_config(None, "thesis", ["mode=team", *more]).session.weapon_stay
        for more in ([], ["session.weapon_stay=no"])
    ]
    assert stays == [True, False]


@pytest.mark.parametrize(
    ("preset", "setting", "words"),
    [
        ("teams", "mode=flag", "'deathmatch', 'team', 'gather' or 'ctf'"),
        ("gather", "roles.medic.copies=1", "are collector and protector"),
        ("gather", "roles.collector.copies=9", "4 copies of the collector"),
        ("gather", "roles.collector.fitnes={frags: 1}", "did you mean 'fitness'"),
        ("teams", "session.team_size=30", "34 players"),
        ("league", "mode=team", "refinement is for one bot in deathmatch"),
        ("rtneat", "mode=team", "one long deathmatch"),
        ("default", "session.allies=[hunter]", "set mode to team or ctf"),
    ],
)
def test_a_configuration_that_cannot_work_is_refused_with_the_cause(preset, setting, words):
    with pytest.raises(BadInput, match=words):
        load_config(None, preset, [setting])


def test_a_teams_terms_are_its_totals_and_time_running_out_is_no_win():
    tallies = new_tallies(3)
    tallies["score"] = 4, -1, 5
    result = Result(tallies, 1).with_teams((RED, RED, BLUE), Result(tallies, 1).totals_by_team((RED, RED, BLUE)))
    terms = score(result, {"team_score": 1, "team_lead": 1, "team_won": 1})
    assert [terms[f"team_{name}"].tolist() for name in ("score", "lead", "won")] == [[3, 3, 5], [-2, -2, 2], [0, 0, 1]]
    assert [win_of(Result(tallies, 1, teams=result.teams, ending=ending)) for ending in ("", "time")] == [0.5, 0]


def test_a_team_of_any_size_has_every_role_before_any_has_two():
    assert ["".join(seat.role for seat in team_seats(SQUAD, RED, size)) for size in (2, 3, 5)] == ["ab", "abb", "abbab"]


def test_a_difficulty_reaches_every_role():
    assert [seat.player["difficulty"] for seat in team_seats(SQUAD.changed(difficulty=0.5), RED, 2)] == [0.5, 0.5]


@pytest.mark.parametrize(
    ("damage", "words"),
    [({"role": "a"}, "given twice"), ({"copies": 0}, "copies"), ({"player": {"type": "nope"}}, "player type 'nope'")],
)
def test_a_team_file_keeps_its_members_and_names_what_is_wrong_with_one(tmp_path, damage, words):
    save_bot(file := tmp_path / "it.json", SQUAD)
    assert find_bot(str(file)) == SQUAD
    content = json.loads(file.read_text())
    content["members"][1] |= damage
    file.write_text(json.dumps(content))
    with pytest.raises(BadInput, match=words):
        find_bot(str(file))


def test_hunters_beat_random_players_in_an_evaluation_and_in_a_tournament():
    found = neatbots.evaluate("hunter", "random", mode="team", matches=2, seconds=40)
    assert found["win_rate"] == 1 and found["team_scores"][0] == 4 * found["bot"]["score"] > 0
    first, _ = neatbots.tournament(["random", "hunter"], mode="team", matches=2, seconds=40).ranking
    assert (first.name, first.wins.mean) == ("hunter", 1)


def test_a_stored_run_and_replay_of_version_three_open_whole(tmp_path):
    run = shutil.copytree(rig.FIXTURES / "gather-v3", tmp_path / "run")
    assert [(one.role, one.copies) for one in find_bot(str(run)).members] == [("collector", 4), ("protector", 1)]
    assert len(neatbots.train(run, config=run / "config.yaml", settings={"generations": 2}).stats) == 2
    replay = load_replay(rig.FIXTURES / "gather-v3.replay.json.gz")
    save_replay(tmp_path / "again.json.gz", replay)
    contest = load_replay(tmp_path / "again.json.gz").frames[-1].game_status
    assert contest == ([0] * 5 + [1] * 2, [1, 1, 1, 1, 2, 3, 3], [0, 0], 0, [50, 50], "", ())


def test_agents_of_the_rl_environment_are_one_team():
    from neatbots.rl import deathmatch_v0

    settings = {"session.opponents": ["random"], "fitness": {"company_seconds": 1}, "map": "DM-Cloister"}
    environment = deathmatch_v0.parallel_env(4, settings=settings, mode="team")
    environment.reset(seed=1)
    for _ in range(20):
        environment.step({agent: np.full(len(environment.action_names), 0.2) for agent in environment.agents})
    assert environment._seated.session.result().teams == (RED,) * 4 + (BLUE,)
    assert environment._totals.fitness.sum() > 0


@pytest.mark.slow
def test_a_team_trains_and_plays_over_tcp(tmp_path):
    small = "population.size=3", "session.seconds=15", "stages=[]", "fitness.calls=1", "fitness.company_seconds=1"
    # A match over TCP is not repeatable. On DM-Foundry a third of these teams never see each other, and here all do.
    settings = [word for setting in (*small, "map=DM-Cloister") for word in ("--set", setting)]
    rig.neatbots("train", "--mode", "team", "--server", "mock", "--generations", 2, *settings, cwd=tmp_path)
    scores = [genome["scores"] for genome in RunFolder(tmp_path / "runs" / "teams-on-mock").read_generation(2).ranked()]
    assert all(15 < one["calls"] <= 32 for one in scores) and max(one["company_seconds"] for one in scores) > 0
    played = rig.neatbots(
        "play", "runs/teams-on-mock", "--server", "mock", "--team", "blue", "--seconds", 2, cwd=tmp_path
    )
    assert "0 frags" in played.stdout
    words = "eval", "hunter", "--mode", "team", "--against", "random", "--server", "mock", "--matches", 1
    assert json.loads(rig.neatbots(*words, "--seconds", 40, "--json").stdout)["win_rate"] == 1


@pytest.mark.slow
def test_the_papers_method_goes_from_recordings_to_a_team_that_plays(tmp_path):
    def run(*words, **options):
        return rig.neatbots(*words, cwd=tmp_path, **options)

    for role in ("collector", "protector"):
        run("record", "gather-script", "--role", role, "--matches", 10, "--out", f"{role}.json.gz")
        taught = json.loads(
            run("imitate", f"{role}.json.gz", "--hidden", 15, 6, "--out", f"{role}.json", "--json").stdout
        )
        assert taught["rows"]["idle"] > 0 and taught["held_out_error"] < taught["error_of_the_mean"]
    run("team", "collector=collector.json", "protector=protector.json", "--out", "both.json")
    found = json.loads(run("eval", "both.json", "--matches", 8, "--json").stdout)
    assert [level["games"] for level in found["levels"].values()] == [2] * 4 and found["win_rate"] > 0
    for command in (
        ("eval", "both.json", "--server", "mock"),
        ("play", "both.json", "--server", "mock"),
        ("serve", "--mode", "gather"),
    ):
        assert "no server has Defend and Gather" in run(*command, expect=2).stderr
    assert "--against is for --mode" in run("eval", "both.json", "--against", "random", expect=2).stderr
