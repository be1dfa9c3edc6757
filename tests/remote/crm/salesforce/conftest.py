"""A running stand-in for Salesforce, and a client signed in to it."""

from contextlib import closing

import pytest

from steward.remote.crm.catalogue import open_client
from steward.remote.crm.tokens import Credential
from tests.crm_stand_ins.salesforce import Salesforce


@pytest.fixture
def org(pauses):
    with Salesforce() as org:
        yield org


@pytest.fixture
def client(org):
    with closing(open_client(org.address(), given=Credential(org.token))) as client:
        yield client
