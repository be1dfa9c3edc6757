import pytest

from tests.crm_stand_ins.salesforce import Salesforce


@pytest.fixture
def org(pauses):
    """A Salesforce with an account, three contacts and a lead. Their ids are attributes, such as `org.ida`."""
    with Salesforce() as org:
        org.larkmoor = org.add("Account", Name="Larkmoor Freight", Website="larkmoor.example")
        org.ida = org.add(
            "Contact", FirstName="Ida", LastName="Renwick", Email="ida@larkmoor.example", AccountId=org.larkmoor,
            MobilePhone="+44 7700 900123", MailingCity="Leeds", Birthdate="1980-04-03", Title="Buyer",
        )  # fmt: skip
        org.bo = org.add("Contact", FirstName="Bo", LastName="Fenwick", Email="bo@fen.example", HasOptedOutOfEmail=True)
        org.cy = org.add("Contact", FirstName="Cy", LastName="Marsh", Email="cy@marsh.example")
        org.di = org.add("Lead", FirstName="Di", LastName="Holt", Email="di@holt.example", Company="Holt Tools")
        org.wait(hours=1)
        yield org
