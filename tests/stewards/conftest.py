from contextlib import closing

import pytest

from tests.stewards.office import Office


@pytest.fixture
def office(desk):
    with closing(Office(desk)) as made:
        yield made
