import signal
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings
from numba._dispatcher import compute_fingerprint
from numba.core.dispatcher import Dispatcher

from gamebots_client.kernels import repeated

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def repeated_calls_keep_their_types():
    """Make every `RepeatedCall` in this process check what it otherwise trusts."""
    unchecked = repeated.specialised

    def specialised(function, first):
        call = unchecked(function, first)
        if not isinstance(function, Dispatcher):
            return call
        types = compute_fingerprint(first)

        def checked(*arguments):
            assert compute_fingerprint(arguments) == types, f"the argument types of {function.__name__} have changed"
            return call(*arguments)

        return checked

    with mock.patch.object(repeated, "specialised", specialised):
        yield


@pytest.fixture(scope="session")
def shared():
    """Reference data that cannot be shipped: Epic's levels and Pogamut's recordings."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the reference data is not in ../shared")
    return folder


@pytest.fixture(autouse=True)
def no_game_folder(monkeypatch):
    """Keep the levels of a game on this machine out of the tests that do not ask for them."""
    monkeypatch.delenv("UT2004_FOLDER", raising=False)
