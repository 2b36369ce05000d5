import sys

import pytest

from gamebots_client.kernels import cache
from gamebots_client.play.match import Match, Seat
from gamebots_sim import precompile
from gamebots_sim.maps.loading import load_level
from gamebots_sim.session import SimSession
from neatbots.players.composite import CompositePlayer


@pytest.mark.parametrize("name", precompile.LARGEST)
def test_a_helper_compiles_just_what_a_session_calls(name):
    SimSession(load_level("box"), [Match("box", 1, 1.0, (Seat({"type": "hunter"}),))], CompositePlayer).advance(1.0)
    before = list(precompile.LARGEST[name].signatures)
    precompile.compile_kernel(name)
    assert precompile.LARGEST[name].signatures == before
    assert not precompile.Precompiler(8).is_at_work


@pytest.mark.slow
@pytest.mark.parametrize("spare_cores", [0, 1])
def test_a_helper_leaves_its_kernel_in_the_cache(tmp_path, monkeypatch, spare_cores):
    monkeypatch.setenv(cache.CACHE_VARIABLE, str(tmp_path))
    monkeypatch.setattr(precompile, "_is_missing", lambda kernel: kernel is precompile.perceive)
    helpers = precompile.Precompiler(spare_cores)
    assert helpers.is_at_work
    helpers.wait_for("perceive")
    assert [file.name.partition("-")[0] for file in tmp_path.rglob("*.nbc")] == ["perceiving.perceive"]
    assert not helpers.is_at_work


def test_helpers_end_with_their_arena_and_one_that_cannot_start_is_done_without(monkeypatch):
    monkeypatch.setattr(precompile, "_is_missing", lambda kernel: True)
    helpers = precompile.Precompiler(1)
    (process,) = helpers._processes.values()
    helpers.close()
    assert process.returncode not in (None, 0)
    monkeypatch.setattr(sys, "executable", "/no/such/python")
    helpers = precompile.Precompiler(1)
    for name in precompile.LARGEST:
        helpers.wait_for(name)
    assert not helpers.is_at_work
