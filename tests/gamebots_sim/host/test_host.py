import pytest
from twisted.internet import task

from gamebots_client.play.match import Seat
from gamebots_sim.host.clock import Clock
from gamebots_sim.host.host import Control, Host
from gamebots_sim.maps.loading import load_level
from neatbots.players.composite import CompositePlayer

HUNTER = Seat({"type": "hunter"})


@pytest.mark.parametrize("step", [1 / 60, 0.05])
def test_the_host_plays_its_own_bots_in_steps_of_any_size(step):
    host = Host(load_level("cloister"), 1, CompositePlayer)
    for _ in range(3):
        host.join(HUNTER, Control.PLAYER)
    for _ in range(round(40 / step)):
        host.step(step)
    seen = host.snapshot()
    assert seen.time == pytest.approx(40)
    assert seen.kill_count == seen.poses["deaths"].sum() > 0


def test_a_host_without_players_seats_only_those_that_are_steered_from_outside():
    host = Host(load_level("cloister"), 1, None)
    assert host.join(HUNTER, Control.PLAYER) is None
    assert host.join(HUNTER, Control.COMMANDS).slot == 0


def test_the_clock_makes_up_only_a_quarter_of_a_second_after_a_hold_up():
    reactor, ticks = task.Clock(), []
    Clock(reactor, 1 / 16, lambda: ticks.append(reactor.seconds())).start()
    reactor.pump([1 / 16] * 16)
    assert len(ticks) == 16
    reactor.advance(10)
    assert len(ticks) == 16 + 1 + 5  # The late tick comes, and then those from 0.25 s ago until now.


def test_a_clock_that_is_stopped_in_its_own_tick_leaves_no_timer():
    reactor = task.Clock()
    clock = Clock(reactor, 1, lambda: clock.stop())
    clock.start()
    reactor.advance(1)
    assert not reactor.getDelayedCalls()
