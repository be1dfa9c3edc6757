"""Each steward's progress, in Overview and in the report."""

from dataclasses import astuple

from steward.workspace.browse import TeamFigures
from tests.stewards.office import BRISCO, HOLM, OKELL


def report(office):
    path = office.desk.folder / "report.html"
    office.desk.ws.exports.report.write(path)
    return path.read_text("utf-8")


def test_one_steward_is_no_team_whatever_they_were_called_or_a_script_did(office):
    office[None].review.merge(BRISCO)
    office[None].history.names.state("Jo")
    office[None].review.split([BRISCO[:1]])
    office["Nightly run"].match()
    assert office.desk.ws.browse.figures.team() is None
    assert "The team" not in report(office)


def test_progress_counts_what_stands_and_what_someone_else_overturned(office):
    ann, bob = office["Ann"], office["<b>Bob"]
    merged, rejected = ann.review.merge(BRISCO), ann.review.reject(OKELL)
    ann.review.merge(HOLM)
    ann.review.take_out(HOLM[0], HOLM)
    split, undone = bob.review.split([BRISCO[:1]]), bob.history.undo(rejected.action)
    team = ann.browse.figures.team()
    assert list(map(astuple, team.stewards)) == [("Ann", 3, 0, 2), ("<b>Bob", 1, 0, 0)]
    assert [(each.action, each.overturned_in) for each in team.overturned] == [
        (merged.action, split.action),
        (rejected.action, undone.action),
    ]
    assert "3 · 0 · 2" in report(office) and "&lt;b&gt;Bob" in report(office)
    bob.history.redo()
    bob.history.undo(split.action)
    assert ann.browse.figures.team() is None


def test_a_small_sample_says_that_it_is_one():
    assert TeamFigures([], [], 3, 3).agreement == (
        "Agreement: 3 of 3 overlapping items got the same answer. "
        "The true share is likely 43% to 100%, so that is too few to go by."
    )
    assert TeamFigures([], [], 90, 100).agreement.endswith("likely 82% to 95%.")
