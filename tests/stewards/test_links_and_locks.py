"""Second approvals and the team's figures, where the decisions are links and locked values."""

from dataclasses import astuple, replace

import pytest

from steward.workspace import Workspace
from steward.workspace.exchange import Choice
from tests.stewards.office import BRISCO

ACCOUNTS = """
id,Account name,Website
A1,Fenwick Mills,fenwick.example
A2,Quarry Bank,quarry.example
A3,Tarn Boats,tarn.example
"""
MIRA, FENWICK, QUARRY = "crm:3", "accounts:A1", "accounts:A2"


@pytest.fixture(autouse=True)
def accounts(office):
    office.desk.load(ACCOUNTS, "accounts", kind="company")


def overturned(workspace):
    team = workspace.browse.figures.team()
    return [(each.decided_by, each.overturned_by) for each in team.overturned] if team else []


def test_a_link_that_was_overturned_no_longer_waits(office):
    office.require("all")
    office["Ann"].review.links.link(MIRA, FENWICK)
    office["Bob"].review.links.link(MIRA, QUARRY)
    assert office.waiting() == ["Bob linked this to Quarry Bank"]
    office["Ann"].review.second.agree([MIRA])
    assert office["Ann"].review.second.held() == set()
    office["Bob"].history.undo()
    assert office.waiting() == ["Ann linked this to Fenwick Mills"]


def test_a_link_that_a_split_brings_back_waits_again(office):
    ann, bob = office["Ann"], office["Bob"]
    office.require("all")
    ann.review.links.link(BRISCO[0], FENWICK)
    merged = ann.review.merge(BRISCO)
    ann.review.links.link(BRISCO[1], QUARRY)
    bob.review.second.agree(BRISCO)
    ann.history.undo(merged.action)
    assert office.waiting() == ["Ann linked this to Fenwick Mills"]


def test_links_can_be_approved_in_a_hand_out(office):
    ann, path = office["Ann"], office.desk.folder / "bob.steward"
    office.require("all")
    ann.review.links.link(MIRA, FENWICK)
    ann.review.links.none_of("crm:8", [QUARRY])
    ann.exchange.hand_out(ann.exchange.plan("Bob", Choice(duplicates=False, waiting=True)).shares[0], path)
    with Workspace.open(path) as theirs:
        said = [one.what for row in theirs.review.second.waiting() for one in row.decisions]
        assert set(said) == {"linked this to Fenwick Mills", "ruled out a link to Quarry Bank"}
        theirs.review.second.agree([MIRA, "crm:8"])
        assert theirs.entities.check() == []
    assert b"Tarn" not in path.read_bytes()
    ann.exchange.hand_in(path)
    assert office.waiting() == []


def test_a_link_keeps_the_list_of_what_waits_quick_to_update(office):
    office.require("all")
    second = office["Ann"].review.second
    before = second.read()
    office["Ann"].review.links.link(MIRA, FENWICK)
    assert second.updated(before) == second.read() != before


@pytest.mark.parametrize(
    ("decide", "contradict"),
    [
        (lambda r: r.locks.edit(MIRA, "title", "Chief"), lambda r: r.locks.edit(MIRA, "title", "Head")),
        (lambda r: r.locks.edit(MIRA, "title", "Chief"), lambda r: r.locks.unlock(MIRA, "title")),
        (lambda r: r.locks.choose_survivor("crm:8"), lambda r: r.locks.choose_survivor("crm:9")),
        (lambda r: r.locks.choose_survivor("crm:1"), lambda r: r.locks.choose_survivor("crm:2")),
        (lambda r: r.links.link(MIRA, FENWICK), lambda r: r.links.link(MIRA, QUARRY)),
        (lambda r: r.links.link(MIRA, FENWICK), lambda r: r.links.unlink(MIRA, FENWICK)),
        (lambda r: r.links.none_of("crm:8", [FENWICK, QUARRY]), lambda r: r.links.link("crm:8", FENWICK)),
    ],
)
def test_a_value_or_link_is_overturned_by_another_steward_only(office, decide, contradict):
    ann, bob = office["Ann"], office["Bob"]
    first = decide(ann.review)
    contradict(bob.review)
    assert overturned(ann) == [("Ann", "Bob")]
    decide(office["Cy"].review)
    assert ("Ann", "Bob") not in overturned(ann)
    office["Cy"].history.undo()
    bob.history.undo()
    contradict(ann.review)
    assert overturned(ann) == []
    ann.history.undo()
    bob.history.undo(first.action)
    assert overturned(ann) == [("Ann", "Bob")]


def test_a_parent_that_is_undone_counts_once_and_among_the_companies(office):
    made = office["Ann"].review.links.link(FENWICK, QUARRY)
    office["Bob"].history.undo(made.action)
    assert (overturned(office["Ann"]), overturned(office["Ann"].of_kind("company"))) == ([], [("Ann", "Bob")])


def test_questions_are_held_and_decided_and_a_clash_overturns_nobody_until_it_is_settled(office):
    ann, folder = office["Ann"], office.desk.folder
    office.desk.load("id,First name,Last name,Company\nF1,Uma,Roth,Fenwick Mills", "fair")
    (share,) = ann.exchange.plan("Bob", Choice(duplicates=False, links=True)).shares
    for name in ("Bob", "Cy"):
        ann.exchange.hand_out(replace(share, to=name), folder / f"{name}.steward")
        with Workspace.open(folder / f"{name}.steward") as theirs:
            theirs.review.links.link("fair:F1", FENWICK)
            theirs.review.locks.edit("fair:F1", "title", f"{name}'s buyer")
    assert list(map(astuple, ann.browse.figures.team().stewards)) == [("Bob", 0, 1, 0), ("Cy", 0, 1, 0)]
    for name in ("Cy", "Bob"):
        ann.exchange.hand_in(folder / f"{name}.steward")
    assert list(map(astuple, ann.browse.figures.team().stewards)) == [("Bob", 1, 0, 0), ("Cy", 1, 0, 0)]
    ann.review.locks.edit("fair:F1", "title", "Bob's buyer")
    assert overturned(ann) == [("Cy", "Ann")]
