"""The pytest plugin of neatbots, which gives tests the fixture `gamebots_server`.

Pytest loads this in every run wherever neatbots is installed. So it lies outside the package, and imports nothing of
ours until a test asks for the fixture: importing neatbots fails in a project that has its own `sensors.py`.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from gamebots_client.net.address import Address


def pytest_configure(config: "pytest.Config") -> None:
    config.addinivalue_line(
        "markers", "gamebots_server(map, **options): start this test's server with these arguments of mock_server"
    )


@pytest.fixture
def gamebots_server(request: "pytest.FixtureRequest") -> Iterator["Address"]:
    """The address of a mock GameBots2004 server that is started for this test, and stopped after it.

    The marker `gamebots_server` takes the arguments of `neatbots.mock_server`. Those on a test override its class's
    and its module's.
    """
    import neatbots

    options: dict[str, Any] = {}
    for marker in reversed(list(request.node.iter_markers("gamebots_server"))):
        if len(marker.args) > 1:
            raise TypeError("the marker gamebots_server takes a map, and all other arguments by their names")
        options.update(zip(["map"], marker.args), **marker.kwargs)
    with neatbots.mock_server(**options) as address:
        yield address
