import csv
import hashlib

from tests.gui.people import write
from tests.gui.user import User

SENDABLE = {f"{name}@larkmoor.example" for name in ("ada", "finn", "gus", "uma")}


def sent_to(user: User) -> set[str]:
    user.press("Ctrl+6")
    user.click("Send a campaign")
    return {row["email"] for row in user.export("send.csv")}


def add(user: User, value: str, reason: str) -> None:
    user.press("Ctrl+4")
    user.click("Add one")
    user.type(value)
    assert not user.dialog.confirm.isEnabled()
    user.choose(user.dialog.reason, reason)
    user.click("Suppress")


def test_a_dropped_list_is_loaded_and_not_imported(reviewer: User) -> None:
    reviewer.press("Ctrl+4")
    reviewer.drop(write(reviewer.folder, "gone.txt", "ada@larkmoor.example\nnobody\nzed@fen.example\n"))
    reviewer.click("Preview")
    assert "gone.txt does not say why these are suppressed. Give the reason." in reviewer.sees()
    reviewer.choose(reviewer.dialog.reason, "unsubscribe")
    reviewer.click("Preview")
    assert "It would add 2 entries to “Unsubscribed”. Newly covered: 1 of the people" in reviewer.reads()
    assert "or hash, such as “nobody”" in reviewer.reads() and len(reviewer.workspace.lists.find("ada@")) == 0
    reviewer.click("Load")
    assert "Added 2 entries to “Unsubscribed”." in reviewer.reads()
    reviewer.click("OK")
    assert len(reviewer.workspace.sources()) == 2
    assert sent_to(reviewer) == SENDABLE - {"ada@larkmoor.example"}
    assert "13 People − 9 In review − 1 Unsubscribed = 3 Rows" in reviewer.reads()
    reviewer.click("See who is left out")
    assert ("Ada Voss", "unsubscribe") in [(row["name"], row["reason"]) for row in reviewer.export()]


def test_lifting_an_opt_out_takes_a_reason_and_a_deliberate_click(reviewer: User) -> None:
    add(reviewer, "uma@larkmoor.example", "complaint")
    reviewer.click("OK")
    reviewer.find("uma")
    reviewer.press("Del")
    assert "Lift 1 permanent entry?" in reviewer.sees()
    assert not reviewer.dialog.confirm.isEnabled()
    reviewer.type("A slip")
    reviewer.press("Return")
    assert "uma@larkmoor.example" not in sent_to(reviewer)
    reviewer.press("Ctrl+4", "Del")
    reviewer.type("New consent on file")
    reviewer.click("Lift")
    assert reviewer.rows(reviewer.page.suppression.lists.table) == []
    reviewer.click("Show removed entries")
    assert "“New consent on file”" in reviewer.sees()
    assert not reviewer.button("Remove").isEnabled()
    assert sent_to(reviewer) == SENDABLE


def test_a_free_mail_domain_asks_first(reviewer: User) -> None:
    add(reviewer, "gmail.com", "competitor")
    assert "blocks many strangers" in reviewer.sees()
    reviewer.press("Return")
    assert "Competitors" not in reviewer.workspace.lists.sizes()
    reviewer.click("Suppress")
    reviewer.click("Block everyone there")
    assert reviewer.workspace.lists.sizes()["Competitors"] == 1


def test_a_pasted_list_leads_to_whom_it_hits_and_exports_hashed(reviewer: User) -> None:
    reviewer.press("Ctrl+4")
    reviewer.click("Paste")
    reviewer.type("finn@larkmoor.example, zed@fen.example")
    reviewer.choose(reviewer.dialog.reason, "partner")
    reviewer.dialog.list.setEditText("Allies")
    reviewer.click("After")
    reviewer.click("Suppress")
    reviewer.click("OK")
    reviewer.page.suppression.lists.lists.selectRow(1)
    reviewer.find("finn")
    reviewer.press("Return")
    reviewer.press("Return")
    assert (reviewer.comparison.title.text(), len(reviewer.page.records.list.ids)) == ("Finn Tarn", 1)
    reviewer.press("Ctrl+4")
    reviewer.click("Export this list")
    assert [(row["list"], bool(row["expires"])) for row in reviewer.export()] == [("Allies", True)] * 2
    reviewer.choose(reviewer.page.export.options.hashed, "sha256")
    assert {row["Email"] for row in reviewer.export()} == {
        hashlib.sha256(each).hexdigest() for each in (b"finn@larkmoor.example", b"zed@fen.example")
    }


def test_suppressing_in_a_review_item_asks_which(reviewer: User) -> None:
    reviewer.find("holm")
    reviewer.press("X")
    reviewer.choose(reviewer.dialog.reason, "unsubscribe")
    assert not reviewer.dialog.confirm.isEnabled()
    reviewer.click("Record 2: Nils Holm")
    reviewer.click("Suppress")
    reviewer.press("B")
    assert "Unsubscribed: record 2, since" in reviewer.sees()
    reviewer.click("Show entries")
    assert [row[0] for row in reviewer.rows(reviewer.page.suppression.lists.table)] == ["Nils Holm (fair:2)"]
    reviewer.press("Ctrl+2", "N")
    assert sent_to(reviewer) == SENDABLE | {"greta@larkmoor.example"}


def test_a_later_subscribed_is_shown_and_lifts_nothing(reviewer: User) -> None:
    add(reviewer, "uma@larkmoor.example", "unsubscribe")
    reviewer.click("OK")
    reviewer.import_file("later.csv", "First name,Last name,Email,Unsubscribed\nUma,Roth,uma@larkmoor.example,no\n")
    reviewer.press("Ctrl+4")
    reviewer.show_tab("Contradicted opt-outs")
    assert [row[1] for row in reviewer.rows()] == ["Uma Roth"]
    reviewer.click("Show its entry")
    assert [row[0] for row in reviewer.rows(reviewer.page.suppression.lists.table)] == ["uma@larkmoor.example"]
    assert "uma@larkmoor.example" not in sent_to(reviewer)


def test_screening_writes_kept_and_removed_rows_and_replaces_nothing_unasked(reviewer: User) -> None:
    add(reviewer, "uma@larkmoor.example", "customer")
    reviewer.click("OK")
    earlier = write(reviewer.folder, "out-removed.csv", "mine")
    reviewer.will_pick(write(reviewer.folder, "leads.csv", "Email\numa@larkmoor.example\nwb@norvik.example\n"))
    reviewer.click("Screen a file")
    reviewer.click("Include customers")
    assert reviewer.export("out.csv", "Save the kept rows") == [{"Email": "uma@larkmoor.example"}]
    with (reviewer.folder / "out-removed-2.csv").open(encoding="utf-8-sig") as file:
        assert list(csv.reader(file))[1:] == [["wb@norvik.example", "unsubscribe"]]
    assert earlier.read_text() == "mine"


def test_marked_rows_rest_for_the_days_that_are_set(reviewer: User) -> None:
    assert sent_to(reviewer) == SENDABLE
    reviewer.click("Mark these rows as contacted")
    reviewer.export()
    assert sent_to(reviewer) == set()
    reviewer.press("Ctrl+4")
    reviewer.click("Leaving out those contacted in the last 30 days")
    reviewer.type("0")
    reviewer.press("Return")
    assert sent_to(reviewer) == SENDABLE
