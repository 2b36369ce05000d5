"""The traps of the team game, as the mock server sets them. Only literal wire text is used."""

import pytest

from tests.support.rig import Served


@pytest.fixture
def served():
    return Served(mode="team")


def team_of(wire):
    wire.say(wait=0.3)
    return wire.last("SLF")["Team"]


def fire_at_neighbour(served, own_team, other_team, seconds=1.0):
    shooter, other = served.bot(0, 0, init=f"{{Team {own_team}}}"), served.bot(150, 0, init=f"{{Team {other_team}}}")
    other.say()
    shooter.say("SHOOT {Location 150,0,44}", wait=seconds)
    return shooter, other


def test_nfo_has_no_frag_limit_and_counts_real_seconds_down():
    served = Served(mode="team", goal_score=60, time_limit=20, weapon_stay=True)
    served.network.run_for(13.01)
    wire = served.wire()
    wire.say("READY")
    assert wire.lines("NFO") == [
        "NFO {Gametype BotTeamGame} {WeaponStay True} {GamePaused False} {BotsPaused False} {Level DM-Range} "
        "{GoalTeamScore 60} {TimeLimit 1187} {MaxTeams 2} {MaxTeamSize 32}"
    ]


def test_a_bot_with_no_team_is_always_red_and_an_unknown_team_is_the_smaller(served):
    asked = ["{Team 7}", "", "{Team 255}", "{Team 2}", "{Team 1}", "{Team 254}", "{Team 2}"]
    assert [team_of(served.bot(200 * n, 0, init=init)) for n, init in enumerate(asked)] == list("0001110")


def test_a_native_bot_is_red_unless_addbot_names_a_team(served):
    control = served.control()
    control.say("ADDBOT {Name a}", "ADDBOT {Name b} {Team 1}", "GETPLRS", wait=0.1)
    assert [line.partition("{Team ")[2][0] for line in control.lines("PLR")] == ["0", "1"]


def test_changeteam_costs_no_life_and_fails_for_the_team_that_the_bot_is_on(served):
    wire = served.bot(init="{Team 1}")
    wire.say("CHANGETEAM {Team 0}", "CHANGETEAM {Team 0}", wait=0.3)
    assert wire.lines("TEAMCHANGE") == [
        "TEAMCHANGE {Success True} {DesiredTeam 0}",
        "TEAMCHANGE {Success False} {DesiredTeam 0}",
    ]
    assert wire.last("SLF")["Team"] == "0" and not {"DIE", "SPW"} & set(wire.words())


def test_a_control_connections_changeteam_is_answered_to_the_bot_and_to_controls_only(served):
    control, wire, other = served.control(), served.bot(), served.bot(300, 0)
    control.say(f"CHANGETEAM {{Id {wire.id}}} {{Team 1}}", wait=0.1)
    assert control.lines("TEAMCHANGE") == [f"TEAMCHANGE {{Id {wire.id}}} {{Success True}} {{DesiredTeam 1}}"]
    assert (wire.lines("TEAMCHANGE"), other.lines("TEAMCHANGE")) == (["TEAMCHANGE {Success True} {DesiredTeam 1}"], [])


def test_deathmatch_ignores_teams_and_team_chat():
    served = Served()
    wire, other = served.bot(init="{Team 1}"), served.bot(300, 0)
    wire.say("CHANGETEAM {Team 0}", "MESSAGE {Text hi} {TeamIndex 255}", wait=1.5)
    assert wire.last("SLF")["Team"] == "255" and not {"TEAMCHANGE", "TES", "VMT"} & {*wire.words(), *other.words()}


def test_team_scores_follow_the_players_in_every_fifth_batch_and_every_control_batch(served):
    wire, control = served.bot(init="{Team 1}"), served.wire(1)
    control.say("READY", f"KILL {{Id {wire.id}}}", wait=0.5)
    wire.say(wait=2.5)
    scores = ["TES {Id 0} {Team 0} {Score 0}", "TES {Id 1} {Team 1} {Score -1}"]
    assert (wire.lines("TES"), len(wire.lines("BEG"))) == (2 * scores, 10)
    assert " PLS TES TES SLF " in " ".join(wire.words())
    assert len(control.lines("TES")) == 2 * len(control.lines("BEG"))
    control.say("CONFGAME {Restart True}", wait=0.3)
    assert control.last("TES") == {"Id": "1", "Team": "1", "Score": "0"}


def test_a_hit_on_a_teammate_is_reported_at_both_ends_with_no_damage(served):
    shooter, other = fire_at_neighbour(served, 1, 1)
    assert shooter.lines("HIT") and all("{Damage 0}" in line for line in shooter.lines("HIT") + other.lines("DAM"))
    assert len(other.lines("DAM")) == len(shooter.lines("HIT")) and other.last("SLF")["Health"] == "100"


@pytest.mark.parametrize(("other_team", "points"), [(0, "1"), (1, "-1")])
def test_a_kill_names_no_team_and_counts_for_or_against_the_killers(other_team, points):
    shooter, _ = fire_at_neighbour(Served(mode="team", friendly_fire=1.0), 1, other_team, 6)
    (kill,) = shooter.lines("KIL")
    assert "Team" not in kill
    assert shooter.lines("TES")[-2:] == ["TES {Id 0} {Team 0} {Score 0}", f"TES {{Id 1}} {{Team 1}} {{Score {points}}}"]


def test_team_chat_goes_to_red_unless_it_names_a_team_and_the_sender_gets_no_copy(served):
    blue, mate, red = (served.bot(200 * n, 0, init=f"{{Name g{n}}} {{Team {t}}}") for n, t in enumerate((1, 1, 0)))
    blue.say("MESSAGE {Text oops}", "MESSAGE {Text going left} {TeamIndex 1}", wait=0.1)
    heard = f"VMT {{Id {blue.id}}} {{Name g0}} {{ControlServer False}} {{Text %s}}"
    assert [one.lines("VMT") for one in (blue, mate, red)] == [[], [heard % "going left"], [heard % "oops"]]


def test_a_match_ends_at_a_teams_score_and_a_tie_goes_to_overtime():
    shooter, _ = fire_at_neighbour(Served(mode="team", goal_score=1), 0, 1, 4)
    assert "FIN" in shooter.words()
    served = Served(mode="team", time_limit=1)
    wire = served.bot()
    served.network.run_for(61)
    assert "FIN" not in wire.words()
    assert "FIN" in wire.say("RESPAWN", wait=0.2)
