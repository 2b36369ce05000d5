"""Teams for capture the flag: the built-in script and its yardsticks, and hand-written ones with roles."""

from pathlib import Path

import pytest

import neatbots
from gamebots_client import FlagState, PlayerError, ScriptedBot
from neatbots.errors import BadInput
from neatbots.players.lineups import team_seats
from tests.support.rig import FLAG_RANGE

EXAMPLE = Path(__file__).parents[3] / "examples" / "flag_team.py"
MIDDLE = (-182, 0, 47)  # A nav point, so that a route leads straight on from it.


class Pair(ScriptedBot, roles={"guard": 1, "runner": 2}):
    def think(self):
        self.log(self.role)
        if self.role == "guard" and self.own_flag().state == FlagState.DROPPED:
            self.go_to(self.own_flag())
        else:
            self.go_to(self.own_base() if self.role == "guard" or self.has_flag() else self.enemy_flag())


def a_scene(bot, **options):
    return neatbots.Situation(bot, map=FLAG_RANGE, mode="ctf", at=MIDDLE, facing=0, **options)


def test_the_script_attacks_and_turns_for_home_once_it_has_the_flag():
    assert abs(a_scene("ctf-script", weapon="minigun").think().heading) < 90
    scene = a_scene("ctf-script")
    scene.give_flag(scene.me)
    assert abs(scene.think().heading) > 135


def test_the_script_fetches_its_own_dropped_flag_even_while_carrying():
    scene = a_scene("ctf-script")
    scene.give_flag(scene.me)
    scene.drop_flag("own", (900, 0, 30))
    assert abs(scene.think().heading) < 45


def test_the_script_shoots_the_enemys_carrier_before_a_nearer_enemy():
    scene = a_scene("ctf-script")
    near, carrier = scene.add_enemy(distance=300, bearing=20), scene.add_enemy(distance=900)
    assert scene.think().target is near
    scene.give_flag(carrier)
    assert scene.think().target is carrier


def test_the_script_escorts_a_teammate_who_reports_that_it_carries():
    scene = a_scene("ctf-script")
    carrier = scene.add_teammate(distance=1200, bearing=30)
    scene.give_flag(carrier)
    assert scene.think().heading == pytest.approx(30, abs=30)


@pytest.mark.slow
@pytest.mark.parametrize("yardstick", ["ctf-rush", "ctf-fight", "ctf-example"])
def test_the_script_beats_each_yardstick(yardstick):
    result = neatbots.evaluate("ctf-script", yardstick, matches=12, teamwork=False, progress=False)
    assert result.win_rate.mean >= 0.75
    assert (result.opponents["takes"].mean > 1) == (yardstick != "ctf-fight")


def test_a_class_with_roles_fills_each_once_and_then_by_its_counts():
    seats = team_seats(neatbots.load_bot(Pair), 0, 5)
    assert [seat.player["role"] for seat in seats] == ["guard", "runner", "runner", "guard", "runner"]


def test_a_hand_written_bot_knows_its_role_the_bases_and_the_flags():
    guard, runner = a_scene(Pair), a_scene(Pair, role="runner")
    assert guard.think().goal == (-2000, 0, 85) and runner.think().goal == (2000, 0, 85)
    runner.give_flag(runner.me)
    assert runner.think().goal == (-2000, 0, 85)
    runner.kill(runner.me)
    assert runner.think().percept.team_flags[1].state == FlagState.DROPPED
    guard.drop_flag("own", (500, 100, 30))
    assert guard.think().goal == (500, 100, 30)
    guard.return_flag("own")
    assert guard.think().goal == (-2000, 0, 85)


def test_a_copied_object_keeps_its_classes_roles():
    assert a_scene(Pair(), role="runner").think().log == ["runner"]


def test_asking_for_a_flag_in_another_game_names_the_mode():
    with pytest.raises(PlayerError, match="has none; play it with `mode=ctf`"):
        neatbots.Situation(Pair, mode="team").think()
    with pytest.raises(BadInput, match="needs a situation with `mode=ctf`"):
        neatbots.Situation("hunter").return_flag("own")


@pytest.mark.parametrize("roles", [["guard"], {"two words": 1}, {"guard": 0}, {"guard": "one"}, {3: 1}], ids=str)
def test_malformed_roles_are_refused_when_the_class_is_defined(roles):
    with pytest.raises(PlayerError, match="role"):
        type("Wrong", (ScriptedBot,), {}, roles=roles)


def test_a_team_of_flag_bots_is_for_that_game_and_is_saved_so(tmp_path):
    neatbots.team({"back": "ctf-script", "front": "ctf-rush"}, out=tmp_path / "mixed.json")
    assert neatbots.load_bot(tmp_path / "mixed.json").mode == "ctf"


@pytest.mark.slow
def test_a_class_hands_in_teams_whose_players_each_get_their_role(tmp_path):
    for student, text in {"ann": EXAMPLE.read_text(), "bob": EXAMPLE.read_text() + "\n"}.items():
        (tmp_path / "class" / student).mkdir(parents=True)
        logging = text.replace(
            "        ours, theirs =", "        self.log(self.role, self.me.team)\n        ours, theirs ="
        )
        (tmp_path / "class" / student / "bot.py").write_text(logging)
    played = neatbots.tournament(
        tmp_path / "class", mode="ctf", matches=1, seconds=2, out=tmp_path / "out", progress=False
    )
    (replay,) = (tmp_path / "out" / "replays").glob("*.replay.json.gz")
    table = neatbots.load_match(replay).events
    said = {seat: what for seat, what, event in zip(table["seat"], table["what"], table["event"]) if event == "log"}
    assert [said[seat] for seat in range(8)] == [
        f"{role} {team}" for team in (0, 1) for role in ["defender", *["attacker"] * 3]
    ]
    assert played.rows[0]["name"] in ("ann", "bob") and played.matches[0]["map"] == "CTF-Outpost"
