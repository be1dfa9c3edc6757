"""Names, questions, second approvals and agreement, on their way out and back."""

from dataclasses import astuple, replace

import pytest
from click.testing import CliRunner

from steward.cli import main
from steward.support.errors import StewardError
from steward.workspace import Workspace
from steward.workspace.core import Names
from steward.workspace.exchange import Choice
from tests.stewards.office import BRISCO, HOLM, OKELL


def hand_out(office, to, **choice):
    exchange, path = office["Ann"].exchange, office.desk.folder / f"{to} {office['Ann'].revision()}.steward"
    exchange.hand_out(exchange.plan(to, Choice(**choice)).shares[0], path)
    return path


def test_the_name_starts_as_the_recipients_and_a_change_comes_back(office):
    Names().state("Someone")
    office.require("all")
    with Workspace.open(path := hand_out(office, "Robin")) as theirs:
        assert (theirs.history.author, theirs.history.names.is_stated) == ("Robin", True)
        merged = theirs.review.merge(BRISCO)
        theirs.history.names.state("Robin Hale")
        assert (theirs.history.next_undo().id, Names().own) == (merged.action, "Someone")
        with pytest.raises(StewardError, match="your own"):
            theirs.review.second.agree(BRISCO)
    report = office["Ann"].exchange.hand_in(path)
    assert office.waiting() == ["Robin Hale merged these records"]
    assert (office["Ann"].history.next_undo().id, office["Ann"].history.passed_over()) == (report.action, "")


def test_questions_and_answers_travel_both_ways(office):
    ann = office["Ann"]
    ann.review.flags.ask(["crm:1"], "Brothers?", to="Robin")
    ann.review.flags.ask(["crm:8"], "About the zeppelin", to="Bob")
    with Workspace.open(path := hand_out(office, "Robin")) as theirs:
        (flag,) = theirs.review.flags.for_me()
        assert (flag.by, flag.question) == ("Ann", "Brothers?")
        theirs.review.flags.answer(flag.number, "Father and son")
        theirs.review.flags.ask(["crm:3"], "Yours?", to="Ann")
        settled = theirs.review.flags.ask(["crm:5"], "Family?")
        theirs.review.flags.answer(settled.action, "Found out: yes")
    assert b"zeppelin" not in path.read_bytes()
    for _ in "12":
        report = ann.exchange.hand_in(path)
        assert report.counts == {"questions": 2, "answers": 2}
        assert [(each.question, each.answer) for each in ann.review.flags.for_me()] == [
            ("Yours?", ""),
            ("Brothers?", "Father and son"),
        ]
        assert ann.review.flags.on([5])[0].answer == "Found out: yes"
        ann.history.undo()
        assert [each.is_open for each in ann.review.flags.on()] == [True, True]


def test_a_colleague_approves_and_overturns_from_a_hand_out(office):
    ann = office["Ann"]
    office.require("all")
    ann.review.merge(BRISCO)
    ann.review.merge(OKELL)
    ann.review.flags.ask(["crm:8"], "Still there?", to="Bob")
    assert ann.exchange.plan("Ann", Choice(duplicates=False, waiting=True)).shares == []
    with Workspace.open(path := hand_out(office, "Bob", duplicates=False, waiting=True)) as theirs:
        assert [each.question for each in theirs.review.flags.for_me()] == ["Still there?"]
        assert len(theirs.review.second.waiting()) == 2
        theirs.review.second.agree(BRISCO)
        theirs.review.split([OKELL[:1]])
    assert b"Holm" not in path.read_bytes()
    assert ann.exchange.hand_in(path).counts == {"splits": 1, "second approvals": 1}
    assert (office.approved(), office.waiting()) == (["Brisco"], ["Bob split these records"])
    assert [(each.decided_by, each.overturned_by) for each in ann.browse.figures.team().overturned] == [("Ann", "Bob")]
    with Workspace.open(path) as theirs:
        theirs.history.undo()
        theirs.history.undo()
    ann.exchange.hand_in(path)
    assert (office.approved(), office.waiting()) == ([], ["Ann merged these records"] * 2)
    assert ann.entities.check() == []


def test_an_overlap_measures_agreement_and_the_same_answer_twice_is_approved(office):
    ann, folder = office["Ann"], office.desk.folder
    office.require("all")
    (share,) = ann.exchange.plan("Bob").shares
    for name in ("Bob", "Cy"):
        ann.exchange.hand_out(replace(share, to=name), folder / f"{name}.steward")
        with Workspace.open(folder / f"{name}.steward") as theirs:
            theirs.review.merge(BRISCO)
            (theirs.review.merge if name == "Bob" else theirs.review.reject)(OKELL)
    assert list(map(astuple, ann.browse.figures.team().stewards)) == [("Bob", 0, 3, 0), ("Cy", 0, 3, 0)]
    for name in ("Bob", "Cy"):
        ann.exchange.hand_in(folder / f"{name}.steward")
    team = ann.browse.figures.team()
    assert (team.agreed, team.compared, team.overturned) == (1, 2, [])
    assert list(map(astuple, team.stewards)) == [("Bob", 2, 1, 0), ("Cy", 2, 1, 0)]
    assert (office.approved(), office.waiting()) == (["Brisco"], [])
    ann.review.reject(OKELL)
    ann.review.reject(HOLM)
    assert [(each.decided_by, each.overturned_by) for each in ann.browse.figures.team().overturned] == [("Bob", "Ann")]
    ann.review.merge(OKELL)
    assert [(each.decided_by, each.overturned_by) for each in ann.browse.figures.team().overturned] == [("Cy", "Ann")]


def test_a_recipient_who_changed_their_name_cannot_approve_their_own_under_the_old_one(office):
    ann = office["Ann"]
    office.require("all")
    with Workspace.open(path := hand_out(office, "Robin")) as theirs:
        theirs.history.names.state("Robin Hale")
        theirs.review.merge(BRISCO)
    ann.exchange.hand_in(path)
    ann.review.locks.edit(BRISCO[0], "title", "Chief")
    with Workspace.open(path := hand_out(office, "Robin", duplicates=False, waiting=True)) as theirs:
        assert theirs.review.second.agree(BRISCO).message.startswith("Agreed with Ann about")
    ann.exchange.hand_in(path)
    assert office.waiting() == ["Robin Hale merged these records"]
    with pytest.raises(StewardError, match="your own"):
        office["Robin"].review.second.agree(BRISCO)
    office["Robin"].review.approve(BRISCO[:1])
    office["Robin"].review.approve(BRISCO[:1])
    assert office.approved() == []


@pytest.mark.parametrize(("options", "robin_is"), [([], "Robin"), (["--same-person"], "Tess")])
def test_the_command_takes_quite_another_name_in_a_hand_out_for_a_colleagues(office, options, robin_is):
    path = hand_out(office, "Robin")
    CliRunner().invoke(main, ["name", "Tess", "--in", str(path), *options], catch_exceptions=False)
    with Workspace.open(path) as theirs:
        assert (theirs.history.author, theirs.history.names.stewards().today("Robin")) == ("Tess", robin_is)
