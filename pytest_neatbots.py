"""The pytest plugin of neatbots, which gives tests the fixture `gamebots_server`.

Wherever neatbots is installed, pytest loads this module in every run. Importing `neatbots` fails in a project that has
its own `sensors.py`, so the module lies outside that package, and imports it only when a test asks for the fixture.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from gamebots_client.net.address import Address


def pytest_configure(config: "pytest.Config") -> None:
    """Register the marker `gamebots_server`, so that pytest does not warn that it is unknown."""
    config.addinivalue_line(
        "markers", "gamebots_server(map, **options): start this test's server with these arguments of mock_server"
    )


@pytest.fixture
def gamebots_server(request: "pytest.FixtureRequest") -> Iterator["Address"]:
    """Start a mock GameBots2004 server for one test, give the test its address, and stop it afterwards.

    The server listens on free ports of this machine. Installing neatbots is enough to make the fixture available: it
    needs no copy of the game, and nothing in `conftest.py`.

    To configure the server, add the marker `gamebots_server`, which takes the arguments of `neatbots.mock_server`. The
    marker may be put on a test, on a class, or on a whole file as `pytestmark`. Where two markers give the same option,
    the one nearer to the test wins.

    ```python
    @pytest.mark.gamebots_server("DM-Box", against="random", opponents=2)
    def test_it_beats_random_bots(gamebots_server):
        (tally,) = neatbots.play(MyBot, gamebots_server, seconds=60).players
        assert tally.frags > tally.deaths
    ```

    Yields:
        The server's `Address`.

    Raises:
        TypeError: If a marker has a positional argument other than the map.
        BadInput: If `neatbots.mock_server` rejects an option.
    """
    import neatbots

    options: dict[str, Any] = {}
    for marker in reversed(list(request.node.iter_markers("gamebots_server"))):
        if len(marker.args) > 1:
            raise TypeError("the marker gamebots_server takes a map, and all other arguments by their names")
        options.update(zip(["map"], marker.args), **marker.kwargs)
    with neatbots.mock_server(**options) as address:
        yield address
