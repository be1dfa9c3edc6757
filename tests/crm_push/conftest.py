import pytest

from tests.crm_push.crms import CRMS, Steward


@pytest.fixture(params=CRMS)
def crm(request, pauses):
    words = CRMS[request.param]
    with words.server() as stand_in:
        yield words(stand_in)


@pytest.fixture
def steward(desk, crm, monkeypatch):
    return Steward(desk, crm, monkeypatch)
