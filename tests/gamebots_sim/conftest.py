import pytest

from tests.rig import Range


@pytest.fixture
def field():
    return Range()
