"""A running stand-in for HubSpot, and Steward's client for it."""

from contextlib import closing

import pytest

from steward.model.crm import CrmAddress
from steward.remote.crm.catalogue import open_client
from steward.remote.crm.tokens import Credential
from steward.remote.crm.waiting import Waiting
from tests.crm_stand_ins.hubspot import HubSpot


@pytest.fixture
def hubspot():
    with HubSpot() as stand_in:
        yield stand_in


@pytest.fixture
def client(hubspot):
    """Its pauses move the stand-in's clock, and take no time."""
    waiting = Waiting(sleep=lambda seconds: hubspot.wait(seconds=seconds))
    with closing(open_client(CrmAddress("Hub", "hubspot", hubspot.url), waiting, Credential(hubspot.token))) as opened:
        yield opened
