"""Answering for consent values, from the import to the send list."""

from steward.fields.consent import Meaning
from tests.gui.people import write
from tests.gui.user import User

MEMBERS = """Id,Name,Email,Newsletter,Sperrung
1,Ida Renwick,ida@tarn.example,Ja,Nein
2,Una Bell,una@fen.example,Kod 1,Nein
3,Bo Yates,bo@weir.example,Kod 2,Nein
4,Kim Tove,kim@yew.example,Ja,Ja
5,Cy Marsh,cy@elm.example,Nej,Nein
"""


def at_the_send_list(user: User) -> None:
    user.press("Ctrl+6")
    user.click("Send a campaign")


def sent_to(user: User) -> set[str]:
    return {row[1].split()[0] for row in user.workspace.exports.preview("send-list").rows}


def test_values_are_answered_at_import_and_under_suppression(user: User) -> None:
    user.start_import("members.csv", MEMBERS)
    values = user.window.import_page.forms[0].values
    assert "Steward does not understand “Kod 1” and “Kod 2”. The people in 2 rows are held back" in user.reads()
    assert [row[2:4] for row in user.rows(values)][:3] == [["Kod 1", "1"], ["Kod 2", "1"], ["Ja", "2"]]
    user.choose(values.choices["Newsletter", "Kod 1"], Meaning.MAY_MAIL)
    user.click("Import and match")
    at_the_send_list(user)
    assert "5 People − 1 Unknown value − 1 Unsubscribed = 3 Rows" in user.reads()
    user.click("Export…")
    assert "members: Sperrung" in user.sees()
    user.click("Yes, say what it means")
    table = user.page.suppression.consent.table
    user.choose(table.choices["Newsletter", "Kod 2"], Meaning.MAY_MAIL)
    user.choose(table.choices["Sperrung", "Ja"], Meaning.NEVER)
    user.click("Save answers")
    at_the_send_list(user)
    assert {row["first_name"] for row in user.export()} == {"Ida", "Una", "Bo"}


def test_a_correction_is_lifted_only_with_a_reason(user: User) -> None:
    user.import_file("members.csv", MEMBERS)
    user.click("Answer now")
    user.click("Answer a column's unknown values")
    user.click("Save answers")
    assert "does not understand" not in user.reads()
    user.choose(user.page.suppression.consent.table.choices["Newsletter", "Nej"], Meaning.MAY_MAIL)
    user.click("Save answers")
    assert "1 permanent entry came from cells" in user.reads() and sent_to(user) == {"Ida", "Kim"}
    user.click("Review them")
    assert not user.dialog.confirm.isEnabled()
    user.type("The form was the other way round")
    user.click("Lift selected")
    assert sent_to(user) == {"Ida", "Kim", "Cy"} and "came from cells" not in user.reads()


def test_a_lists_preview_asks_which_rows_and_takes_a_correction(user: User) -> None:
    user.import_file("members.csv", MEMBERS)
    user.press("Ctrl+4")
    user.drop(write(user.folder, "unsubscribed.csv", "Email,Opt In\nida@tarn.example,Yes\nkim@yew.example,No\n"))
    user.click("Preview")
    assert "going by “Opt In”, that is so for only 1 of 2 rows" in user.reads() and not user.dialog.confirm.isEnabled()
    user.choose(user.dialog.rows, "flagged")
    assert "Newly covered: 1 of the people" in user.reads() and "in good standing" in user.reads()
    user.choose(user.dialog.rows, "all")
    user.choose(user.dialog.targets["Opt In"], "note")
    user.click("Load")
    assert sent_to(user) == set()


def test_a_screened_files_values_are_answered_and_it_is_screened_again(user: User) -> None:
    user.import_file("members.csv", MEMBERS)
    user.press("Ctrl+4")
    user.will_pick(write(user.folder, "leads.csv", "Email,Consent\nzed@else.example,ndiyo\n"))
    user.click("Screen a file")
    user.will_pick(user.folder / "kept.csv")
    user.click("Save the kept rows")
    assert "− 1 Unknown value = 0 Rows kept" in user.reads()
    user.click("Say what the file's consent values mean")
    user.choose(
        user.dialog.findChild(type(user.page.suppression.consent.table)).choices["Consent", "ndiyo"], Meaning.MAY_MAIL
    )
    user.click("Screen again")
    assert "zed@else.example" in (user.folder / "kept.csv").read_text("utf-8")


def test_an_updates_preview_shows_old_and_new(user: User) -> None:
    rows = "1,Ida Renwick,ida@tarn.example,,2026-01-05\n2,Ida Renwick,ida@tarn.example,Chef,2025-01-05\n"
    user.import_file("crm.csv", f"Id,Name,Email,Title,Updated\n{rows}")
    user.press("Ctrl+6")
    user.click("Update the CRM")
    assert sorted(user.rows()) == [["", "Chef", "Ida Renwick"], ["Title", "1 filled"]]
