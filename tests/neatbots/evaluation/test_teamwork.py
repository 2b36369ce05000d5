"""The figures of teamwork, and the matches against a misled copy."""

import json

import numpy as np
import pytest

import neatbots
from gamebots_client import ScriptedBot
from neatbots.errors import BadInput
from neatbots.evaluation.teamwork import FLAG_MEASURES, flag_measures, teamwork_of
from tests.support import rig
from tests.support.staged import a_result


def a_match(**measures):
    return dict.fromkeys(FLAG_MEASURES, 0.0) | measures


def test_each_figure_is_a_ratio_of_totals_over_the_matches():
    first = a_match(team_takes=6, recoveries=0.25, recovery_seconds=5, carrying_seconds=30, escorted_seconds=3)
    second = a_match(team_takes=2, carrying_seconds=10, escorted_seconds=7, flag_away_seconds=40, unguarded_seconds=40)
    found = teamwork_of([first, second], [1, 1], 100)
    means = [found.captures_per_take.mean, found.recovery_seconds.mean, found.escorted.mean, found.unguarded.mean]
    assert means == pytest.approx([2 / 8, 20, 10 / 40, 40 / 160])


def test_what_never_happened_has_no_figure():
    found = teamwork_of([a_match()], [0], 100)
    assert (found.captures_per_take, found.recovery_seconds, found.escorted) == (None, None, None)


def test_a_teams_takes_are_the_most_that_any_of_its_players_saw():
    assert flag_measures(a_result(team_takes=[3, 4, 2]).tallies)["team_takes"] == 4


class Listener(ScriptedBot):
    """Calls its place, and notes by how much each teammate's call misses where that teammate is seen to be."""

    heard = []  # noqa: RUF012

    def think(self):
        self.call()
        self.go_to(self.random.choice(self.graph.points))
        self.heard.append(
            (self.me.time, int(self.me.team), tuple(self.me.location), [tuple(one.location) for one in self.calls()])
        )


def test_the_misled_copy_hears_the_calls_of_another_match_and_the_team_hears_its_own():
    result = neatbots.evaluate(Listener, "ctf-idle", mode="ctf", team_size=2, matches=1, seconds=5, progress=False)
    assert result.misled.won + result.misled.drawn + result.misled.lost == 1
    # At each tick the misled match's four bots think first, and then those of the other match.
    ticks = np.array(Listener.heard[-16:], object).reshape(2, 2, 4, 4)
    before, now = ticks[0, :, :, 2], ticks[1, :, :, 3]
    assert np.allclose(now[0, 0][0], before[0, 1], atol=0.5)
    assert np.allclose(now[0, 2][0], before[1, 3], atol=0.5) and not np.allclose(before[0, 3], before[1, 3], atol=1)


def test_an_evaluation_swaps_colours_and_has_the_figures_for_both_sides():
    result = neatbots.evaluate("ctf-script", "ctf-idle", matches=2, seconds=45, teamwork=False, progress=False)
    assert (result.map, result.misled, result["record"]) == ("CTF-Outpost", None, {"won": 2, "drawn": 0, "lost": 0})
    assert result.teamwork.unguarded.mean < 0.5 <= result.teamwork.captures_per_take.mean
    assert result.opponents_teamwork.captures_per_take is None and result.bot["captures"].mean > 0


@pytest.mark.parametrize(
    ("options", "message"),
    [({"mode": "deathmatch"}, "is for `mode=team or ctf`"), ({"servers": "mock"}, "takes no `servers=`")],
)
def test_misleading_needs_two_teams_in_the_simulator(options, message):
    with pytest.raises(BadInput, match=message):
        neatbots.evaluate("ctf-script", teamwork=True, **options)


@pytest.mark.slow
def test_eval_prints_the_teamwork_and_leaves_a_native_teams_unknown():
    words = ["eval", "ctf-script", "--against", "native5", "--matches", 2, "--seconds", 40, "--workers", 1]
    lines = rig.neatbots(*words).stdout.splitlines()
    for label in ("frags", "captures per take", "time to recover", "carrier escorted", "base unguarded"):
        assert next(line for line in lines if line.startswith(label)).endswith("unknown")
    assert any("another match's teammates and calls, it won" in line for line in lines)
    data = json.loads(rig.neatbots(*words, "--json").stdout)
    assert data["teamwork"]["opponents"] is None and 0 <= data["teamwork"]["bot"]["unguarded"] <= 1
    assert data["misled"]["won"] + data["misled"]["drawn"] + data["misled"]["lost"] == 2
