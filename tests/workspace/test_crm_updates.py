"""What goes back to a CRM is never worse than what it holds."""

import pytest

from steward.support.errors import StewardError
from steward.workspace.lists import EntryOptions
from tests.desk import Desk, read_csv, write_csv

CONTACT, LEAD = "003000000000001AAA", "00Q000000000001EAA"


def changes(desk, ours, theirs, **options):
    """By header, the new cells for a CRM's record once a newer one from elsewhere is merged with it."""
    for name, day, cells in (("crm", "2025-01-05", ours), ("fair", "2026-01-05", theirs)):
        row = {"id": CONTACT, "First Name": "Ida", "Last Name": "Renwick", "Updated": day} | cells
        desk.ws.import_files([desk.ws.plan_import(write_csv(desk.folder / f"{name}.csv", [row]))])
    desk.ws.match()
    desk.ws.review.merge([f"crm:{CONTACT}", f"fair:{CONTACT}"])
    return changed(desk, **options)


def changed(desk, **options):
    return {each.column: each.new for each in desk.ws.exports.preview("crm-updates", source="crm", **options).changes}


@pytest.mark.parametrize(
    ("header", "old", "new"),
    [
        *(("First Name", "Katherine", each) for each in ("KATE", "K.", "katherine", "Katherien", "Kath")),
        *(("Last Name", "Núñez García", each) for each in ("NUNEZ GARCIA", "Núñez", "NÃºÃ±ez GarcÃ\xada", "N??ez")),
        *(("Title", "Chief Financial Officer", each) for each in ("CFO", "chief fin. off.", "n/a", "#REF!")),
        *(("Title", "Senior Marketing Manager", each) for each in ("Sr Mktg Mgr", "Manager, Marketing")),
        ("Title", "VP Sales", "Vice President of Sales"),
        *(("Company", "International Paper Mills Ltd.", each) for each in ("IPM", "intl paper", "Self-employed")),
        *(("Street", "12 North Tern Street, Apt 4", each) for each in ("12 n tern st", "Tern Street")),
        ("State", "California", "CA"),
        *(("Title", "Chief Financial Officer", each) for each in ("Attendee", "Please select", "Finance")),
        *(("Company", "Société Générale", each) for each in ("SocGen", "socgen.example", "keine Angabe", "ソシエテ")),
        *(("Last Name", "Nair", each) for each in ("Nair, PhD", "Nair (she/her)", "Наир", "Ida")),
        *(("First Name", "Gabriela", each) for each in ("Gabi", "Dr. Gabriela", "Gabriela Renwick")),
        ("Company", "Tarn", "Tarn Mills"),
        ("Salutation", "Dr.", "Ms."),
        ("Website", "tarn.example", "linktr.ee/tarn"),
        ("Phone", "+49 30 1234567", "+49 151 23456789"),
        ("Email", "ida@tarn.example", "ida@gmial.com"),
        ("Email", "ida@tarn.example", "i.renwick@tarn.example"),
        ("Country", "United States", "usa"),
        ("Postcode", "02134-1001", "2134"),
        *(("Phone", "+1 212 555 0101 x12", each) for each in ("2125550101", "555-0101", "2.12556E+09", "1234 999")),
        *(
            ("Email", "ida@tarnmills.example", each)
            for each in ("IDA@tarnmils.example", "ida.r@gmail.com", "info@fen.example")
        ),
    ],
)
def test_a_value_is_not_swapped_for_a_worse_one(desk, header, old, new):
    assert changes(desk, {header: old}, {header: new}) == {}


@pytest.mark.parametrize(
    ("header", "old", "new"),
    [
        ("First Name", "K", "Katherine"),
        ("Last Name", "NUNEZ", "Núñez"),
        ("Last Name", "Renwick", "Renwick-Bell"),
        ("Title", "Buyer", "Senior Buyer"),
        ("Title", "CFO", "CEO"),
        ("Title", "Vice President", "President"),
        ("Title", "Assistant Manager", "Manager"),
        ("Title", "Engineer II", "Engineer III"),
        ("Title", "unknown", "Chef"),
        ("Company", "Tarn Mills", "Fen Foods"),
        ("Street", "12 Tern Street", "14 Tern Street"),
        ("Phone", "212-555-0101", "212-555-0102"),
        ("Email", "ida@tarn.example", "ida@fen.example"),
        ("Email", "", "ida.r@gmail.com"),
    ],
)
def test_a_real_change_goes_through(desk, header, old, new):
    assert changes(desk, {header: old}, {header: new}) == {header: new}


def test_what_to_overwrite_can_be_chosen(desk):
    ours, theirs = (
        {"Title": "Buyer", "City": "", "Last Name": "Núñez"},
        {"Title": "Chef", "City": "Hull", "Last Name": "NUNEZ"},
    )
    assert changes(desk, ours, theirs, overwrite="never") == {"City": "Hull"}
    assert changed(desk, overwrite="always") == {"Title": "Chef", "City": "Hull"}
    desk.use('[survivorship]\ndefault = { rule = "newest" }')
    assert changed(desk, overwrite="always") == theirs


@pytest.mark.parametrize(
    ("theirs", "expected"),
    [
        ({"HOMEPHONE": "415-555-0177"}, {"HomePhone": "415-555-0177"}),
        ({"Phone 1 - Label": "Mobile", "Phone 1 - Value": "415-555-0177"}, {"MobilePhone": "415-555-0177"}),
        ({"Personal Email": "ida@home.example"}, {}),
        ({"Home Street": "9 New Rd", "Home City": "York"}, {}),
        ({"City": "York"}, {}),
        (
            {"House number": "9", "Street": "New Rd", "City": "York"},
            {"MailingStreet": "9 New Rd", "MailingCity": "York"},
        ),
    ],
)
def test_a_value_stays_in_its_kind_of_column_and_an_address_stays_whole(desk, theirs, expected):
    ours = {"HomePhone": "", "Phone": "212-555-0101", "MobilePhone": "", "Email": "ida@tarn.example"}
    ours |= {"MailingStreet": "2 Old St", "MailingCity": "Hull", "MailingCountry": "UK"}
    assert changes(desk, ours, theirs, crm="salesforce") == expected


def test_a_date_is_written_so_that_it_reads_one_way(desk):
    assert changes(desk, {"Birthdate": ""}, {"Birthdate": "25/03/1984"}) == {"Birthdate": "1984-03-25"}


def test_each_type_of_object_has_its_own_file_and_field_names(desk, tmp_path_factory):
    desk.load(f"Id,name,email,City\n{CONTACT},Ida Renwick,ida@tarn.example,\n{LEAD},Una Bell,una@fen.example,")
    for ref in (CONTACT, LEAD):
        desk.ws.review.locks.edit(f"crm:{ref}", "city", "Hull")
    assert [row["MailingCity"] for row in desk.export("crm-updates", crm="salesforce")] == ["Hull"]
    assert [(row["Id"], row["City"]) for row in read_csv(desk.folder / "export-crm-updates-Lead.csv")] == [
        (LEAD, "Hull")
    ]
    with Desk(tmp_path_factory.mktemp("accounts"), kind="company") as accounts:
        accounts.load("Id,Account Name,Website,Billing City\n001000000000001AAA,Tarn,,Hull")
        accounts.ws.review.locks.edit("crm:001000000000001AAA", "domain", "tarn.example")
        assert accounts.export("crm-updates", crm="salesforce") == [
            {"Id": "001000000000001AAA", "Name": "Tarn", "Website": "tarn.example", "BillingCity": "Hull"}
        ]


@pytest.mark.parametrize(
    "cells", [{"Opt In": "Pending"}, {"Opt In": ""}, {"Opted Out": "Code 7"}, {"Marketing Suspended": "1"}]
)
@pytest.mark.parametrize("crm", [None, "salesforce"])
def test_no_row_repeats_an_opt_in_or_turns_a_hold_into_an_opt_out(desk, cells, crm):
    changes(desk, {"Title": "", "SMS opt-in": "true", "Consent source": "Granted by form"} | cells, {"Title": "Chef"})
    (row,) = desk.export("crm-updates", source="crm", crm=crm)
    assert set(row.values()) == {CONTACT, "Ida", "Renwick", "Chef", ""}


def test_the_rollback_file_has_the_old_values_and_no_opt_out(desk):
    changes(desk, {"Title": "Buyer", "City": "", "Email Opt Out": "0"}, {"Title": "Chef", "City": "Hull"})
    desk.ws.lists.add_entities([f"crm:{CONTACT}"], EntryOptions("unsubscribe"))
    report = desk.ws.export("crm-updates", desk.folder / "up.csv", source="crm")
    assert {each.column: each.counts for each in report.field_changes} == {
        "Title": {"changed": 1},
        "City": {"filled": 1},
        "Email Opt Out": {"opt-out": 1},
    }
    assert read_csv(desk.folder / "up-rollback.csv") == [{"id": CONTACT, "Title": "Buyer", "City": ""}]
    assert len(desk.ws.privacy.plan_erasure(f"crm:{CONTACT}").past_exports) == 2


def test_no_file_is_written_if_one_beside_it_would_replace_an_input(desk):
    desk.load("id,name\n1,Ida Renwick", "up-rollback")
    with pytest.raises(StewardError, match="imported files"):
        desk.ws.export("crm-updates", desk.folder / "up.csv")
    assert not (desk.folder / "up.csv").exists()


@pytest.mark.parametrize(
    ("header", "survivor", "loser"),
    [("IsConverted", "false", "true"), ("MasterRecordId", "", "1"), ("Merged Contact IDs", "2;9", "")],
)
def test_a_record_that_the_crm_has_done_away_with_is_neither_merged_nor_updated(desk, header, survivor, loser):
    desk.load(
        f"id,name,Title,{header},Updated\n1,Ida Renwick,,{survivor},2025-01-05\n2,Ida Renwick,Chef,{loser},2026-01-05"
    )
    desk.ws.review.merge(["crm:1", "crm:2"])
    assert desk.export("merge-plan") == [] and [row["id"] for row in desk.export("crm-updates")] == ["1"]


@pytest.mark.parametrize(
    ("ours", "theirs", "expected"),
    [
        (
            "1 Elm St,Laval,QC,Canada",
            "9 Oak Rd,Austin,TX,",
            {"Street": "9 Oak Rd", "City": "Austin", "State": "TX", "Country": ""},
        ),
        (",Cambridge,MA,US", ",Cambridge,,UK", {"State": "", "Country": "UK"}),
        ("1 Elm St,Hull,,UK", "9 Oak Rd,Hull,,", {"Street": "9 Oak Rd"}),
        ("Elmweg 1,München,Bayern,", "Elmweg 1,Munich,,Germany", {"Country": "Germany"}),
        (",,,Germany", ",Paris,,", {}),
        (",Denver,,", ",,TX,", {}),
        ("1 Elm St,Sydney,NSW,", "Remote,Remote,,", {}),
        (",,,", ",Hull,,UK", {"City": "Hull", "Country": "UK"}),
    ],
)
def test_two_addresses_are_never_mixed(desk, ours, theirs, expected):
    both = (dict(zip(("Street", "City", "State", "Country"), each.split(","), strict=True)) for each in (ours, theirs))
    assert changes(desk, *both) == expected


@pytest.mark.parametrize(
    ("email", "company", "is_written"),
    [("ida@fenfoods.example", "Fen Foods", True), ("ida@alumni.example", "Tarn", False), ("i@x.example", "Fen", False)],
)
def test_a_work_email_gives_way_only_to_a_new_employers(desk, email, company, is_written):
    found = changes(desk, {"Email": "ida@tarn.example", "Company": "Tarn"}, {"Email": email, "Company": company})
    assert ("Email" in found) == is_written


def test_an_undated_record_is_only_filled_unless_a_rule_prefers_the_other(desk):
    assert changes(desk, {"Updated": "", "Title": "CFO", "City": ""}, {"Title": "Chef", "City": "Hull"}) == {
        "City": "Hull"
    }
    desk.use('survivorship.fields.title.sources = ["fair"]')
    assert changed(desk) == {"Title": "Chef", "City": "Hull"}


def test_a_crms_name_goes_only_to_its_own_column(desk):
    ours = {"Billing_Email__c": "ap@tarn.example", "Email": "ida@tarn.example", "Direct_Phone__c": "212-555-0101"}
    ours |= {"Billing City": "Hull", "Newsletter Opt Out": "1", "Email Opt Out": "0", "Account Name": "Tarn"}
    changes(desk, ours, {"Company": "Fen Foods"})
    table = desk.ws.exports.preview("crm-updates", source="crm", crm="salesforce")
    assert dict(zip(table.headers, *table.rows, strict=True)) == {
        **{"Id": CONTACT, "FirstName": "Ida", "LastName": "Renwick", "Email": "ida@tarn.example"},
        **{"HasOptedOutOfEmail": "true", "DoNotCall": ""},
    }
    assert "1 in Account Name" in table.report.summary and changed(desk)["Email Opt Out"] == "Yes"


def test_clearing_a_phone_empties_only_that_number(desk):
    changes(desk, {"Phone": "212-555-0101", "Mobile": "212-555-0102"}, {})
    desk.ws.review.locks.edit(f"crm:{CONTACT}", "phone", "")
    assert changed(desk) == {"Phone": ""}
