import pytest

from tests.runs.helpers import Office


@pytest.fixture
def office(daqs, tmp_path):
    return Office(daqs, tmp_path)
