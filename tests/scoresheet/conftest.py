import pytest

from tests.support.league import League


@pytest.fixture
def league():
    return League()
