import pytest

from tests.support.rig import Range


@pytest.fixture
def field():
    return Range()
