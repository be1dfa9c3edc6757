"""Exports for a CRM, changes since an earlier export, presets and columns."""

import pytest

from steward.support.errors import StewardError
from steward.workspace.lists import EntryOptions
from tests.desk import Desk, read_csv

CONTACT, TWIN, LEAD = "003G000001SUbc4", "003G000001SUbc5", "00QG000001SUbc6"


@pytest.fixture
def desk(desk):
    desk.load(
        f"""
        Contact ID,First Name,Last Name,Title,Email,Mobile,Email Opt Out,Owner,Last Modified Date
        {CONTACT},Ida,Renwick,Buyer,ida@tarn.example,,0,Kim,2026-02-01
        {TWIN},Ida,Renwick,#N/A,ida@tarn.example,202-555-0143,0,Bo,2025-01-01
        {LEAD},Ida,Renwick,,ida@tarn.example,,0,,2024-01-01
        003G000001SUbc7,Una,Bell,Chef,una@fen.example,,0,Kim,2026-01-01
        """,
        "sf",
    )
    desk.load(
        "Id,name,email,title,Owner,unsubscribed,updated_at\n"
        "7,Ida Renwick,ida@tarn.example,Director,Zed,true,2026-06-01",
        "mk",
    )
    return desk


def test_the_merge_plan_never_pairs_across_systems_or_object_types(desk):
    assert [list(row.values())[:4] for row in desk.export("merge-plan")] == [["sf", "Contact", CONTACT, TWIN]]


def test_survivor_updates_use_the_sources_own_ids_and_headers(desk):
    rows = {row["Contact ID"]: row for row in desk.export("crm-updates", source="sf")}
    assert rows.keys() == {CONTACT, TWIN, LEAD}
    assert [rows[CONTACT][name] for name in ("Title", "Mobile", "Email Opt Out", "Owner")] == [
        "Director",
        "202-555-0143",
        "Yes",
        "Kim",
    ]
    assert (rows[TWIN]["Title"], rows[TWIN]["Email Opt Out"]) == ("", "Yes")


def test_the_crm_presets(desk):
    desk.ws.review.locks.edit("sf:003G000001SUbc7", "title", "")
    rows = {row["Id"]: row for row in desk.export("crm-updates", source="sf", crm="salesforce")}
    assert (rows[CONTACT]["HasOptedOutOfEmail"], rows[CONTACT]["MobilePhone"]) == ("true", "202-555-0143")
    assert (rows["003G000001SUbc7"]["Title"], rows["003G000001SUbc7"]["HasOptedOutOfEmail"]) == ("", "")
    assert read_csv(desk.folder / "export-crm-updates-clear.csv") == [{"Id": "003G000001SUbc7", "Title": ""}]
    assert next(iter(desk.export("crm-updates", source="sf", crm="hubspot")[0])) == "Record ID"


def test_changes_since_an_earlier_export(desk):
    desk.load("Id,name,email\n8,Kim Tove,kim@fen.example\n9,Bo Yates,bo@fen.example\n10,Cy Marsh,cy@fen.example", "mk")
    desk.export("send-list")
    assert desk.export("updates") == []
    desk.ws.review.merge(["mk:8", "mk:9"])
    desk.ws.review.locks.edit("mk:10", "opted_out", "yes")
    desk.ws.review.locks.edit("sf:003G000001SUbc7", "title", "Owner")
    desk.load("Id,name,email\n11,Di Quill,di@fen.example", "mk")
    changes = {row["entity_id"]: (row["change"], row["merged_into"]) for row in desk.export("updates")}
    kim = desk.entity("mk:8").id
    assert sorted(changes.values()) == [
        ("added", ""),
        ("changed", ""),
        ("changed", ""),
        ("merged", kim),
        ("removed", ""),
    ]
    assert {"retired_id": next(key for key, each in changes.items() if each[1]), "entity_id": kim} in desk.export(
        "retired-ids"
    )


def test_a_preset_keeps_its_filter_and_columns_and_suppression_always_shows(desk):
    desk.ws.exports.presets.save("Chefs", "golden", where={"title": "chef"}, columns=["email", "title"])
    desk.reopen()
    what, options = desk.ws.exports.presets.get("Chefs")
    assert desk.export(what, **options) == [{"email": "una@fen.example", "title": "Chef", "suppressed": ""}]
    with pytest.raises(StewardError, match="no column “mail”"):
        desk.export("golden", columns=["mail"])


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_our_own_export_imports_to_the_same_values(desk, tmp_path_factory, suffix):
    desk.load('Id,name,email,phone,Memo\n8,Zoë Null,zoe@fen.example; z@weir.example,+44 20 7946 0000,"=1+1\n007"', "mk")
    desk.ws.export("golden", desk.folder / f"out.{suffix}")
    with Desk(tmp_path_factory.mktemp("other")) as other:
        other.ws.import_files([other.ws.plan_import(desk.folder / f"out.{suffix}")])
        ours, theirs = desk.export("golden"), other.export("golden")
    same = ours[0].keys() - {"entity_id", "status", "record_count"}
    assert [{name: row[name] for name in same} for row in theirs] == [
        {name: row[name] for name in same} for row in ours
    ]


def test_an_update_writes_no_bounced_email_no_half_address_and_no_mobile_as_a_phone(desk):
    header = "id,name,linkedin,email,address,city,postcode,phone,mobile,updated_at"
    desk.load(
        f"{header}\n1,Bo Yates,linkedin.com/in/by,bo@fen.example,2 Old St,Hull,HU1 1AA,202-555-0101,,2020-01-01", "old"
    )
    desk.load(
        f"{header}\n1,Bo Yates,linkedin.com/in/by,gone@weir.example,9 New Rd,York,,,202-555-0102,2026-01-01", "new"
    )
    desk.ws.lists.add_text("gone@weir.example", EntryOptions("bounce"))
    desk.ws.review.locks.edit("old:1", "last_name", "Vale")
    (row,) = desk.export("crm-updates", source="old", crm="salesforce")
    changed = [row[name] for name in ("Email", "MailingStreet", "MailingPostalCode", "Phone", "MobilePhone")]
    assert changed == ["bo@fen.example", "9 New Rd", "", "202-555-0101", "202-555-0102"]
    assert desk.export("crm-updates", source="old")[0]["name"] == "Bo Vale"


def test_an_opt_out_is_written_back_for_someone_outside_the_policys_sources(desk):
    desk.use('policies.Marketing.sources = ["mk"]')
    desk.ws.lists.add_text("una@fen.example", EntryOptions("unsubscribe"))
    table = desk.ws.exports.preview("crm-updates", source="sf", policy="Marketing")
    una = dict(zip(table.headers, table.rows[-1], strict=True))
    assert (una["Contact ID"], una["Title"], una["Email Opt Out"]) == ("003G000001SUbc7", "Chef", "Yes")
    assert table.report.left_out == {"not in this policy's sources": 1}
