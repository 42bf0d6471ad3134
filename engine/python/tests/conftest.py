import pytest
import shingle


@pytest.fixture
def world():
    """A box 20 wide, with gravity."""
    return shingle.World(gravity=(0, -10), bounds=((-10, 0), (10, 20)))


@pytest.fixture
def space():
    return shingle.World()
