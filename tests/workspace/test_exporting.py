import pytest

from steward.support.errors import StewardError


def test_entities_in_review_are_held_back_and_counted(desk):
    desk.load("id,name,email\n1,Sam Ferrowby,\n2,Sam Ferrowby,\n3,Ida Renwick,ida@tarn.example")
    report = desk.ws.export("golden", desk.folder / "golden.xlsx")
    assert (report.rows, report.left_out) == (1, {"in review": 2})
    assert len(desk.export("golden", pending="apart")) == 3
    assert desk.groups("suggested_entity_id") == {"1+2", "3"}


def test_columns_and_cells_stay_as_written(desk):
    desk.load('id,first_name,last_name,phone,status,Code\n1, Zoë ,Null,+44 20 7946 0000,Active,"=1+1"')
    (row,) = desk.export("golden")
    assert list(row.items())[:7] == [
        ("entity_id", "ENT-0000001"),
        ("status", "single"),
        ("record_count", "1"),
        ("suppressed", ""),
        ("first_name", "Zoë"),
        ("last_name", "Null"),
        ("phone", "+44 20 7946 0000"),
    ]
    assert (row["status (imported)"], row["Code"]) == ("Active", "'=1+1")


def test_an_opted_out_address_is_suppressed_on_whoever_holds_it(desk):
    desk.load("id,name,email,unsubscribed\n1,Ida Renwick,old@tarn.example,true\n2,Una Bell,una@fen.example,")
    desk.load("id,name,email,unsubscribed\n1,Ida Renwick,new@tarn.example,\n3,Bo Yates,OLD@tarn.example,")
    assert [row["suppressed"] for row in desk.export("golden", pending="apart")] == ["unsubscribe", "", "unsubscribe"]


def test_an_export_never_overwrites_an_input(desk):
    desk.load("id,name\n1,Ida Renwick")
    with pytest.raises(StewardError, match="imported files"):
        desk.ws.export("golden", desk.folder / "crm.csv")
    assert (desk.folder / "crm.csv").read_text() == "id,name\n1,Ida Renwick\n"


def test_an_export_says_whom_it_marked_as_contacted(desk):
    desk.load("id,name,email\n1,Ida Renwick,ida@tarn.example")
    report = desk.ws.export("send-list", desk.folder / "sent.csv", mark_contacted=True)
    assert "Marked 1 person in sent.csv as contacted." in report.summary
