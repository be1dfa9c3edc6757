"""Which record survives by the rules, in exports whose columns are named in many ways."""

import pytest

from steward.rules import Rules
from steward.support.errors import StewardError
from tests.desk import refused

ILSE = "Ilse,Varga,ilse@orchard.example"


def load(desk, header, older, newer, ids=("A1", "A2"), source="crm"):
    """Two records of one person, which differ in the cells given."""
    rows = [f"{ids[0]},{ILSE},2021-01-05,{older}", f"{ids[1]},{ILSE},2024-03-09,{newer}"]
    desk.load("\n".join([f"id,first_name,last_name,email,updated_at,{header}", *rows]), source)


def survivor(desk):
    (entity,) = desk.ws.entities.load_all()
    return entity.survivor.record.source_id, entity.survivor.why


def use_preset(desk, name, column=None):
    desk.ws.ruleset.save(desk.ws.ruleset.survivors.with_preset(name, column))


@pytest.mark.parametrize(
    ("header", "older", "newer", "why"),
    [
        ("Contact Owner", "Priya Nair", "", "has an owner"),
        ("hubspot_owner_id", "4471902", "", "has an owner"),
        ("OwnerId", "005000000000001AAA", "000000000000000AAA", "has an owner"),
        ("Assigned To", "Priya Nair", "Unassigned", "has an owner"),
        ("Account Owner,Contact Owner", "Bo,Priya Nair", "Bo,", "has an owner"),
        ("Number of Open Deals,Owner", "2,", "0,Priya Nair", "has a deal"),
        ("num_associated_deals", "1", "0.0", "has a deal"),
        ("Opportunity Name", "Orchard renewal", "n/a", "has a deal"),
        ("Status", "Active", "Inactive", "is active"),
        ("contact_status,Owner", ",", "Archived,Priya Nair", "is active"),
        ("IsActive", "true", "false", "is active"),
        ("Archived", "no", "yes", "is active"),
        ("Lifecycle Stage", "Customer", "Marketing Qualified Lead", "is a customer"),
        ("Object Type", "Contact", "Lead", "is a contact"),
        ("title,company,phone", "Buyer,Orchard,202-555-0143", ",,", "has more details"),
        ("Lifecycle Stage,title,company", "Lead,Buyer,Orchard", ",,", "has more details"),
        ("title,company", "Buyer,Orchard", "n/a,unknown", "has more details"),
    ],
)
def test_by_default_a_record_in_use_outlives_a_newer_one(desk, header, older, newer, why):
    load(desk, header, older, newer)
    assert survivor(desk) == ("A1", why)
    assert [row["survivor_id"] for row in desk.export("merge-plan")] == ["A1"]


@pytest.mark.parametrize(
    ("header", "older", "newer"),
    [
        ("Owner", "Priya Nair", "Bo"),
        ("title", "Buyer", ""),
        ("Owner assigned date", "2020-01-01", ""),
        ("Home owner", "yes", ""),
        ("Dealer", "Northside", ""),
        ("Became an Opportunity Date", "2020-01-01", ""),
    ],
)
def test_otherwise_the_newest_survives(desk, header, older, newer):
    load(desk, header, older, newer)
    assert survivor(desk) == ("A2", "newest")


@pytest.mark.parametrize(
    ("preset", "header", "older", "newer", "why"),
    [
        ("oldest", "Create Date", "2019-05-01", "2020-05-01", "oldest"),
        ("oldest", "CreatedDate", "2019-05-01T08:00:00Z", "", "oldest"),
        ("owned", "Contact owner", "Priya Nair", "", "has an owner"),
        ("contact", "lifecyclestage", "opportunity", "salesqualifiedlead", "is a contact"),
        ("activity", "Last Activity Date", "2025-02-01", "2023-12-31", "latest activity"),
        ("activity", "notes_last_updated", "2020-01-10 10:00", "", "latest activity"),
        ("activity", "Last Contacted", "3 Feb 2025", "4 Jan 2025", "latest activity"),
    ],
)
def test_a_preset_finds_its_column_and_outranks_the_usual_order(desk, preset, header, older, newer, why):
    load(desk, f"{header},Status", f"{older},Inactive", f"{newer},Active")
    assert survivor(desk)[0] == "A2"
    use_preset(desk, preset)
    assert survivor(desk) == ("A1", why)
    assert desk.ws.ruleset.survivors.columns().found_text == f"It goes by “{header}” in crm."


def test_the_oldest_goes_by_creation_and_not_by_the_last_update(desk):
    load(desk, "Create Date", "2020-05-01", "2012-05-01")
    use_preset(desk, "oldest")
    assert survivor(desk) == ("A2", "oldest")


def test_a_salesforce_id_tells_a_contact_from_a_lead(desk):
    load(desk, "Type", "Partner", "Partner", ids=("003000000000001AAA", "00Q000000000002EAA"))
    use_preset(desk, "contact")
    assert survivor(desk) == ("003000000000001AAA", "is a contact")
    assert desk.ws.ruleset.survivors.columns().headers == {"crm": ["id"]}


def test_an_update_with_nothing_to_change_in_leads_has_the_headers_of_a_lead(desk):
    load(desk, "Street,City", "4 Tern Row,Leeds", ",", ids=("00Q000000000001EAA", "00Q000000000002EAA"))
    desk.ws.export("crm-updates", path := desk.folder / "up.csv", crm="salesforce")
    (header,) = path.read_text("utf-8-sig").splitlines()
    assert ",Street,City," in header


def test_the_header_of_the_id_column_tells_a_contact_from_a_lead(desk):
    desk.load(f"Contact ID,first_name,last_name,email\n7,{ILSE}", "contacts")
    desk.load(f"Lead ID,first_name,last_name,email\n8,{ILSE}", "leads")
    assert survivor(desk) == ("7", "is a contact")


def test_a_last_activity_that_is_the_only_date_is_found(desk):
    desk.load(f"id,first_name,last_name,email,Last Activity Date\nA1,{ILSE},2025-02-01\nA2,{ILSE},2023-02-01")
    use_preset(desk, "activity")
    assert survivor(desk) == ("A1", "latest activity")


def test_a_preset_that_finds_no_column_asks_for_one(desk):
    load(desk, "Looked after", "Priya Nair", "")
    with refused(StewardError, "No column was found for deals or the owner in crm.*--column"):
        use_preset(desk, "owned")
    use_preset(desk, "owned", "looked after")
    assert survivor(desk) == ("A1", "has an owner")


def test_a_source_without_the_column_is_named(desk):
    load(desk, "Owner", "Priya Nair", "")
    load(desk, "title", "", "", source="fair")
    use_preset(desk, "owned")
    assert desk.ws.ruleset.survivors.columns().lacking == ["fair"]


def test_the_preview_counts_the_survivors_that_would_change_but_not_chosen_ones(desk):
    load(desk, "Create Date", "2019-05-01", "2020-05-01")
    rules = desk.ws.ruleset.survivors.with_preset("oldest")
    moved = desk.ws.ruleset.preview(rules).other_survivor
    assert (moved.entities, moved.examples) == (1, [("Ilse Varga", "crm:A2 → A1 (oldest)")])
    desk.ws.review.locks.choose_survivor("crm:A2")
    assert desk.ws.ruleset.preview(rules).other_survivor.entities == 0


def test_an_order_of_ones_own_replaces_the_usual_one(desk):
    load(desk, "Owner", "Priya Nair", "")
    desk.ws.ruleset.save(Rules.from_toml('[survivorship.best_record]\norder = [{ by = "newest" }]'))
    assert survivor(desk) == ("A2", "newest")
