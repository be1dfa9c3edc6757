"""Questions for someone else."""

import pytest

from steward.support.errors import StewardError
from tests.desk import files_in
from tests.stewards.office import BRISCO, HOLM, OKELL


def questions(workspace):
    return [(each.question, each.answer) for each in workspace.review.flags.for_me()]


def test_a_question_waits_for_the_person_asked_until_it_is_answered(office):
    ann, bob = office["Ann"], office["Bob"]
    first = ann.review.queue.ids()[0]
    asked = ann.review.flags.ask([first], "Do you know them?", to="bob")
    assert ann.review.queue.ids()[-1] == first
    (shown,) = office["Cy"].browse.review_item(first).flags
    assert (shown.by, shown.question, shown.is_open) == ("Ann", "Do you know them?", True)
    assert [questions(office[name]) for name in ("Ann", "Bob", "Cy")] == [[], [("Do you know them?", "")], []]
    bob.review.flags.answer(asked.action, "Siblings")
    assert (questions(ann), questions(bob)) == ([("Do you know them?", "Siblings")], [])
    with pytest.raises(StewardError, match="no open question"):
        bob.review.flags.answer(asked.action, "Again")
    bob.history.undo()
    assert questions(bob) == [("Do you know them?", "")]
    ann.history.undo()
    assert (questions(bob), ann.review.queue.ids()[0], ann.entities.check()) == ([], first, [])


def test_deciding_the_item_answers_only_if_you_were_asked(office):
    office["Ann"].review.flags.ask(["crm:1"], "Same?", to="Bob")
    office["Ann"].review.flags.ask(["crm:3"], "And these?")
    office["Cy"].review.merge(BRISCO)
    assert [each for each, _ in questions(office["Bob"])] == ["Same?", "And these?"]
    office["Bob"].review.reject(OKELL, note="twins")
    first, second = office["Ann"].review.flags.on()
    assert (first.is_open, second.answered_by) == (True, "Bob")
    assert second.answer.startswith("Kept apart") and second.answer.endswith("twins")


def test_a_question_follows_a_change_of_name(office):
    office["Ann"].review.flags.ask(["crm:1"], "Same?", to="tester")
    office[None].history.names.state("Jo")
    assert questions(office[None]) == [("Same?", "")]


def test_a_bulk_answer_leaves_a_flagged_item(office):
    review = office["Ann"].review
    review.flags.ask(HOLM[:1], "Family?")
    assert review.bulk.preview(review.queue.ids(), False).skipped["someone asked a question about it"] == 1


def test_a_blank_question_or_answer_changes_nothing(office):
    flags = office["Ann"].review.flags
    asked = flags.ask(["crm:8"], "Still there?")
    for call in (
        lambda: flags.ask(["crm:1"], " "),
        lambda: flags.answer(asked.action, ""),
        lambda: flags.answer(1, "x"),
    ):
        with pytest.raises(StewardError):
            call()
    assert office["Ann"].revision() == asked.action


def test_questions_answers_and_agreements_are_erased_with_the_person(office):
    office.require("all")
    asked = office["Ann"].review.flags.ask(["crm:8"], "Is she the one with the zeppelin?")
    office["Bob"].review.flags.answer(asked.action, "Yes, and the xylophone")
    office["Ann"].review.approve(["crm:8"])
    office["Bob"].review.second.agree(["crm:8"], note="met her in Quedlinburg")
    office.close()
    workspace = office.desk.ws
    workspace.privacy.erase("crm:8")
    assert (workspace.review.flags.on(), office.waiting(), workspace.entities.check()) == ([], [], [])
    assert office["Bob"].history.next_undo() is None
    held = b"".join(data for name, data in files_in(office.desk.folder).items() if ".steward" in name)
    assert not [word for word in (b"zeppelin", b"xylophone", b"Quedlinburg", b"Voss") if word in held]
