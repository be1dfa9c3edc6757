"""Accounts, parents and households: asked about in Review, and shown on each page."""

import pytest

from tests.gui.people import write
from tests.gui.queues import choose_queue
from tests.gui.user import User

ACCOUNTS = """Account ID,Account Name,Website,City,Parent Account ID
A1,Larkmoor Ltd,larkmoor.example,Leeds,
A2,Larkmoor <b>Marine,larkmarine.example,Hull,A1
A3,Summit Partners,summit-partners.example,Boston,
A4,Summit Partners,summitlaw.example,Denver,
A5,Tarn Bakery,tarn.example,Kendal,
"""
PEOPLE = """Contact ID,First Name,Last Name,Email,Company,Home Street,Postcode
P1,Ada,Quill,ada@larkmoor.example,Larkmoor,4 Tern Row,LS1 4AB
P2,Ben,Quill,ben.quill@gmail.com,,4 Tern Row,LS1 4AB
P3,Cleo,Sayle,cleo.sayle@gmail.com,Summit Partners,,
"""


@pytest.fixture
def linker(user: User) -> User:
    user.will_pick(write(user.folder, "accounts.csv", ACCOUNTS), write(user.folder, "people.csv", PEOPLE))
    user.press("Ctrl+I")
    user.click("Import and match")
    return user


def linked(user: User, ref: str) -> str | None:
    (entity,) = user.workspace.of_kind("person" if ref.startswith("people") else "company").entities.get([ref])
    link = user.workspace.entities.links.link_of(entity.entity.id)
    return link and user.workspace.of_kind("company").entities.get([link.to_entity])[0].records[0].source_id


def open_page(user: User, words: str) -> None:
    user.press("Ctrl+3")
    user.find(words)


def test_a_number_answers_where_someone_works_and_undo_asks_again(linker: User) -> None:
    linker.press("Ctrl+2")
    choose_queue(linker, "links")
    assert "Where does Cleo Sayle work?" in linker.sees()
    assert ["cleo.sayle@gmail.com", "", ""] in linker.rows()
    linker.press("A", "3")
    assert linked(linker, "people:P3") is None
    linker.press("2")
    assert linked(linker, "people:P3") == "A4"
    assert "2 people have an account and 1 company has a parent" in linker.reads()
    linker.press("Ctrl+Z")
    assert linked(linker, "people:P3") is None and "Where does Cleo Sayle work?" in linker.sees()


def test_none_of_them_is_not_asked_again_and_another_can_be_searched_for(linker: User) -> None:
    linker.press("Ctrl+2")
    choose_queue(linker, "links")
    linker.press("N")
    linker.workspace.match(refit=True)
    assert linked(linker, "people:P3") is None and not linker.workspace.entities.links.question_count()
    linker.press("Ctrl+Z", "J")
    linker.type("tarn")
    linker.qtbot.waitUntil(lambda: [row[0] for row in linker.rows()] == ["Tarn Bakery"])
    linker.click("Link")
    assert linked(linker, "people:P3") == "A5"


def test_a_persons_page_shows_the_account_and_the_household_and_leads_to_the_family(linker: User) -> None:
    open_page(linker, "ada")
    card = linker.comparison.details.links
    assert [row[0] for row in linker.rows(card.companies.table)] == ["Larkmoor Ltd"]
    assert [row[0] for row in linker.rows(card.people.table)] == ["Ben Quill"]
    assert "larkmoor.example" in card.companies.why.text() and "4 Tern Row" in card.people.why.text()
    card.companies.table.setFocus()
    linker.press("Return")
    assert linker.comparison.title.text() == "Larkmoor Ltd"
    card = linker.comparison.details.links
    assert [row[0] for row in linker.rows(card.companies.table)] == ["Larkmoor Ltd", "└ Larkmoor <b>Marine"]
    assert [row[0] for row in linker.rows(card.people.table)] == ["Ada Quill"]
    assert "In accounts" in linker.sees()


def test_an_account_is_unlinked_and_chosen_on_the_persons_page(linker: User) -> None:
    open_page(linker, "ada")
    linker.click("Unlink")
    assert linked(linker, "people:P1") is None and "No account is known." in linker.sees()
    linker.press("J")
    linker.type("marine")
    linker.qtbot.waitUntil(lambda: len(linker.rows()) == 1)
    linker.click("Link")
    assert linked(linker, "people:P1") == "A2"


def test_a_parent_cannot_become_its_childs_child(linker: User) -> None:
    linker.press("Ctrl+9")
    open_page(linker, "leeds")
    linker.press("J")
    linker.type("marine")
    linker.qtbot.waitUntil(lambda: len(linker.rows()) == 1)
    linker.click("Link")
    assert "parent" in linker.sees() and linker.dialog
    assert (linked(linker, "accounts:A1"), linked(linker, "accounts:A2")) == (None, "A1")


def test_parent_and_child_is_a_third_answer_about_companies(user: User) -> None:
    user.import_file(
        "accounts.csv", "id,Account Name,Website\nF1,Fenwyck Tools,fenwyck.example\nF2,Fenwyck Tools,ft.example"
    )
    user.press("Ctrl+2", "D", "2")
    user.click("Link them")
    assert linked(user, "accounts:F1") == "F2" and not user.are_together("accounts:F1", "accounts:F2")
    assert user.workspace.review.queue.length() == 0
    user.press("Ctrl+Z")
    assert linked(user, "accounts:F1") is None and user.comparison.title.text() == "Fenwyck Tools"


def test_people_alone_are_offered_no_parent(reviewer: User) -> None:
    reviewer.press("D")
    assert reviewer.dialog is None
    choose_queue(reviewer, "links")
    assert "Import your CRM's accounts" in reviewer.reads()


def test_a_tie_break_is_previewed_and_then_answers_the_question(user: User) -> None:
    accounts = (
        "Account ID,Account Name,Website,Parent Account ID\nA1,Norvik,norvik.example,\nA2,Weir Ltd,norvik.example,A1"
    )
    people = "Contact ID,First Name,Last Name,Email\nP1,Ada,Quill,ada@norvik.example"
    user.will_pick(write(user.folder, "accounts.csv", accounts), write(user.folder, "people.csv", people))
    user.press("Ctrl+I")
    user.click("Import and match")
    assert linked(user, "people:P1") is None
    assert "Answer 1 question about accounts" in [each.title for each in user.workspace.browse.next_steps.find()]
    user.press("Ctrl+5")
    user.click("More rules")
    user.show_tab("Accounts")
    user.choose(user.page.rules.accounts.add, "parent")
    user.click("Apply")
    assert ["Another account", "Ada Quill", "no account → Norvik"] in user.rows()
    user.click("Apply")
    assert linked(user, "people:P1") == "A1"


def test_an_empty_queue_does_not_claim_that_all_is_answered_while_links_are_in_doubt(linker: User) -> None:
    linker.press("Ctrl+2", "N")
    assert "Every question is answered" not in linker.reads() and "1 link in doubt" in linker.reads()
    linker.click("Review the links (1)")
    assert "Where does Cleo Sayle work?" in linker.sees()
