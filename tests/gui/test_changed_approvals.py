"""Seeing why a value survived, and approving changed values in bulk."""

from tests.gui.user import User

HEAD = "id,first_name,last_name,email,company,updated_at"


def test_a_changed_value_is_shown_with_its_reason_and_approved_in_bulk(user: User) -> None:
    rows = "1,Kevin,Okell,ko@tarn.example,Tarn,2024-01-05\n2,Kvein,Okell,ko@tarn.example,{},2026-01-05"
    user.import_file("crm.csv", f"{HEAD}\n{rows.format('Tarn')}")
    user.workspace.review.merge(["crm:1", "crm:2"])
    user.import_file("crm.csv", f"{HEAD}\n{rows.format('Fenwyck')}")
    user.press("Ctrl+3")
    user.find("okell")
    value, why = user.golden("first_name")
    assert value == "Kevin" and why.startswith("not a typo")
    user.press("Esc")
    user.click("Changed since approval…")
    assert user.rows() == [["Kevin Okell", "Company", "Tarn", "Fenwyck", "Newest"]]
    user.click("Approve 1 person")
    assert user.workspace.review.reapproval.changed() == []
    user.press("Ctrl+Z")
    assert len(user.workspace.review.reapproval.changed()) == 1
