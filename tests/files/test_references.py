"""Columns that hold the ids of other records."""

from pathlib import Path

import pytest

from steward.fields.crm_ids import id_key, ids_in, is_unmistakable
from steward.files.columns.guessing import guess_fields
from steward.files.table import Table
from steward.model.kinds import load_kind
from steward.model.sources import Source, SourceColumn

NUMBERS = ["48213377101", "48213377551", "48213377101"]
CONTACTS = ["0036000000QKv5TAAT", "003G000001SUbc4IAD", ""]
ACCOUNTS = ["001Hs0000PuWoiJIQS", "001Hs0000uXXfYtIAL", "000000000000000AAA"]
NAMES = ["Larkmoor Ltd", "Fenwyck Tools", "Norvik Group"]
BLANK = ["", "", ""]
CASES = [
    ("person", "same_as", CONTACTS, "Converted Contact ID | ConvertedContactId | CONVERTEDCONTACTID | MasterRecordId"),
    ("person", "same_as", CONTACTS, "SFDC Id | sfdcContactId | SFDCLEADID | Salesforce Contact ID | Contact ID | SFID"),
    ("person", "same_as", NUMBERS, "Merged Contact IDs | hs_merged_object_ids | Merged record IDs | HubSpot ID"),
    ("person", "same_as", BLANK, "MASTERRECORDID | Converted Contact ID | Salesforce_ID__c"),
    ("person", "account_id", ACCOUNTS, "Account ID | AccountId | ACCOUNTID | Converted Account ID | sfdcAccountId"),
    ("person", "account_id", ACCOUNTS, "Account | Account.Id | Account ID (18 digit) | Salesforce ID"),
    ("person", "account_id", NUMBERS, "Primary Associated Company ID | Associated Company IDs (Primary) | org_id"),
    ("person", "account_id", NUMBERS, "associatedcompanyid | Record ID - Company | _parentcustomerid_value"),
    ("person", "note", CONTACTS, "Reports To ID | OwnerId | Assistant Contact ID | Converted Opportunity ID"),
    ("person", "note", NUMBERS, "Parent ID | Parent Account ID | Household ID | Salesforce Owner ID | Contact ID"),
    ("person", "note", NUMBERS, "Salesforce Campaign ID | Account Number | Company tax ID | Account Owner ID"),
    ("company", "parent_id", ACCOUNTS, "Parent Account ID | ParentId | PARENTID | Parent Account | Parent.Id"),
    ("company", "parent_id", NUMBERS, "Parent Company | hs_parent_company_id | Parent Company ID | parentaccountid"),
    ("company", "same_as", ACCOUNTS, "MasterRecordId | Salesforce Account ID | Merged Company IDs"),
    ("company", "note", ACCOUNTS, "Ultimate Parent ID | Master Account ID | Partner Account ID"),
    ("company", "note", CONTACTS, "Salesforce ID | Converted Contact ID | Primary Contact ID"),
    ("company", "text", NAMES, "Parent Account | Parent Company"),
    ("place", "parent_id", NUMBERS, "Parent ID"),
    ("place", "note", ACCOUNTS, "Salesforce Account ID"),
]


@pytest.mark.parametrize(
    ("kind", "target", "cells", "header"),
    [(*case, header) for *case, headers in CASES for header in headers.split(" | ")],
)
def test_a_reference_is_known_by_its_header_and_values(kind, target, cells, header):
    rows = [[f"r{number}", name, cell] for number, (name, cell) in enumerate(zip(NAMES, cells, strict=True))]
    table = Table(Path("list.csv"), ["Id", "Company Name", header], rows, [], "", "", [], [])
    assert guess_fields(table, load_kind(kind))[header] == target


@pytest.mark.parametrize(
    ("cell", "keys"),
    [
        ("0036000000QKv5TAAT", ["0036000000QKv5T"]),
        ("0036000000qkv5taat", ["0036000000QKv5T"]),
        (" 51;'0101; 2051.0 ", ["51", "101", "2051"]),
        ('["A1", "A0"]', ["A1", "A0"]),
        ("1,234", ["1234"]),
        ("{6F9619FF-8B86-D011-B42D-00C04FC964FF}", [id_key("6f9619ff-8b86-d011-b42d-00c04fc964ff")]),
        *((none, []) for none in ("", "000000000000000AAA", "0", "null", "#N/A", "n/a", "4.82134E+10", "-", "-1")),
        ("4,82134E+10", []),
        ("00000000-0000-0000-0000-000000000000", []),
    ],
)
def test_ids_are_read_in_one_form(cell, keys):
    assert ids_in(cell) == keys


def test_only_a_long_id_is_unmistakable():
    assert all(is_unmistakable(id_key(each)) for each in ("003000000000001AAA", "48213377101"))
    assert not any(is_unmistakable(id_key(each)) for each in ("7", "000000000007", "CUST-0000000007", "104367"))


def test_a_source_gives_the_primary_account_first_and_compares_none():
    columns = [SourceColumn("Company IDs", "account_id"), SourceColumn("Primary Company ID", "account_id")]
    source = Source("crm", load_kind("person"), columns)
    assert source.references("account_id", ["5;6", "6"]) == ["6", "5"]
    assert source.references("account_id", ["5"]) == ["5"]
    assert source.references("same_as", ["5", "6"]) == []
    assert set(source.own_types().values()) == {"note"}
