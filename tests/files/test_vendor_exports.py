"""Invented exports in the shapes that well-known programs write. Each must import with no manual mapping."""

from pathlib import Path

import pytest

from steward.files.columns.guessing import guess_fields
from steward.files.columns.ids import guess_id_column
from steward.files.columns.kind import guess_kind
from steward.files.reading.tables import read_table
from steward.model.kinds import OWN_TYPES, load_kind

EXPORTS = Path(__file__).parent / "exports"

# The id column, and the first row's values in each field that is recognised.
EXPECTED: dict[str, tuple[str | None, str]] = {
    "salesforce_report": (
        "Contact ID",
        "name_prefix=Ms.|first_name=Ann|last_name=Alder|title=Buyer|address=1 High St\nFloor 2|city=Boston|region=MA"
        "|postcode=02134|country=US|phone=(202) 555-0143|email=ann@acme.example|company=Acme|opted_out=1",
    ),
    "salesforce_data_loader": (
        "ID",
        "first_name=Ann|last_name=Alder|address=1 High St|city=Boston|region=MA|postcode=02134|country=US"
        "|phone=202-555-0143|email=ann@acme.example|opted_out=true|created_at=2024-03-04T10:00:00.000Z",
    ),
    "french": (
        "Identifiant",
        "name_prefix=Mme|first_name=Zoé|last_name=Aulne|company=Acme|email=zoe@acme.example|postcode=01000|city=Bourg"
        "|opted_out=Oui|updated_at=13/01/2024",
    ),
    "spanish": (
        "ID",
        "first_name=José|last_name=Aliso Muñoz|company=Acme|email=jose@acme.example|postcode=08001|city=Barcelona"
        "|opted_out=Sí|updated_at=13/01/2024",
    ),
    "hubspot": (
        "Record ID",
        "first_name=Ann|last_name=Alder|email=ann@acme.example|phone=+12025550143|updated_at=2024-03-04 10:00"
        "|mailing_status=Marketing contact|created_at=2020-01-10 10:00|company=Acme|opted_out=true"
        "|email=a@alder.example;ann@alder.example",
    ),
    "marketo": (
        "Id",
        "email=ann@acme.example|first_name=Ann|last_name=Alder|company=Acme|title=Buyer|phone=202-555-0143"
        "|domain=acme.example|updated_at=2024-03-04T10:00:00Z|opted_out=true|email_bounced=false|do_not_call=false",
    ),
    "mailchimp_unsubscribed": (
        "LEID",
        "email=ann@acme.example|first_name=Ann|last_name=Alder|region=MA|opted_out=2024-03-04 12:19:27",
    ),
    "sendgrid_bounces": (None, "email=ann@acme.example|created_at=1709510400"),
    "google": (
        None,
        "first_name=Ann|last_name=Alder|company=Acme|title=Buyer|date_of_birth=1980-03-04"
        "|email=ann@acme.example ::: ann@alder.example|email=a@alder.example|phone=+1 202-555-0143|address=1 High St"
        "|city=Boston|region=MA|postcode=02134|country=US|address_2=Floor 2|domain=https://acme.example",
    ),
    "outlook": (
        None,
        "name_prefix=Ms.|first_name=Ann|last_name=Alder|company=Acme|title=Buyer|address=1 High St|address_2=Floor 2"
        "|city=Boston|phone=202-555-0143|phone=202-555-0144|date_of_birth=0/0/00|email=ann@acme.example"
        "|email=ann@alder.example|domain=acme.example",
    ),
    "linkedin": (
        None,
        "first_name=Ann|last_name=Alder|linkedin_url=https://www.linkedin.com/in/ann-alder-example|company=Acme"
        "|title=Buyer|created_at=15 Jun 2024",
    ),
    "dynamics": (
        "(Do Not Modify) Contact",
        "updated_at=3/14/2024 9:30 AM|full_name=Ann Alder|email=ann@acme.example|company=Acme|phone=202-555-0143"
        "|address=1 High St|city=Boston|opted_out=Allow|opted_out=Do Not Allow|do_not_call=Allow",
    ),
    "german": (
        "Kundennummer",
        "name_prefix=Frau|first_name=Anne|last_name=Erle|company=Acme GmbH|address=Hauptstraße|street_number=1"
        "|postcode=01067|city=Dresden|email=anne@acme.example|opted_in=nein",
    ),
}


@pytest.mark.parametrize("name", EXPECTED)
def test_export_needs_no_mapping(name: str) -> None:
    table = read_table(EXPORTS / f"{name}.csv")
    assert (len(table.rows), table.set_aside, guess_kind(table)) == (2, [], "person")
    targets = guess_fields(table, load_kind("person")).values()
    values = [
        f"{field}={cell}" for field, cell in zip(targets, table.rows[0], strict=True) if cell and field not in OWN_TYPES
    ]
    assert (guess_id_column(table), "|".join(values)) == EXPECTED[name]
