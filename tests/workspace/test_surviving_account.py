"""The account that survives a merge in the CRM is still there, and keeps its standing."""

import pytest


def plan(desk, header, older, newer):
    rows = f"A1001,Larkmoor,larkmoor.example,{older},2025-01-01\nA1002,Larkmoor,larkmoor.example,{newer},2026-01-01"
    desk.load(f"Account ID,Account Name,Website,{header},Last Modified Date\n{rows}", "accounts")
    firms = desk.ws.of_kind("company")
    assert len(firms.entities.load_all()) == 1
    return [row[2] for row in firms.exports.preview("merge-plan").rows]


@pytest.mark.parametrize("older", ["Customer - Direct", "Competitor"])
@pytest.mark.parametrize("newer", ["Prospect", ""])
def test_a_customer_or_competitor_is_not_merged_into_a_prospect(desk, older, newer):
    assert plan(desk, "Type", older, newer) == ["A1001"]


@pytest.mark.parametrize("header", ["MasterRecordId", "Merged To ID", "Surviving Record ID", "Merged Into Account ID"])
def test_nothing_is_merged_into_a_record_that_was_merged_away(desk, header):
    assert plan(desk, header, "", "A1001") == []
