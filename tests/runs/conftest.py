import shutil

import pytest

from tests.runs.helpers import Office, customers


@pytest.fixture
def office(daqs, tmp_path):
    return Office(daqs, tmp_path)


@pytest.fixture(scope="session")
def first_run(daqs, tmp_path_factory):
    office = Office(daqs, tmp_path_factory.mktemp("first"))
    office.run(customers(20))
    return office.out


@pytest.fixture
def started(office, first_run):
    """The office has run `customers(20)`."""
    shutil.copytree(first_run, office.out)
