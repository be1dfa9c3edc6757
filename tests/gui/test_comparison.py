import pytest
from PySide6.QtCore import Qt

from steward.gui.comparison.cells import Cell
from steward.gui.comparison.differences import differing_spans
from steward.gui.comparison.grid.painting import Setting, laid_out, natural_width
from steward.rules import Rules
from steward.workspace import Workspace
from tests.gui.people import RULES, write
from tests.gui.user import User


@pytest.mark.parametrize(
    ("text", "reference", "marked"),
    [
        ("Katharine", "Katherine", ["a"]),
        ("kate@norvik.example", "kl@larkmoor.example", ["kate", "norvik"]),
        ("Director of Risk", "Risk Manager", ["Director of"]),
        ("202-555-0148", "(202) 555-0143", ["8"]),
        ("LARKMOOR, INC.", "Larkmoor Inc", []),
        ("Straße 🚀 Nord", "Strasse Süd", ["Nord"]),
    ],
)
def test_differences(text: str, reference: str, marked: list[str]) -> None:
    assert [text[start:end] for start, end in differing_spans(text, reference)] == marked


def test_differences_are_marked_and_the_survivor_is_bold(reviewer: User) -> None:
    reviewer.find("brisco")
    model = reviewer.comparison.grid.model
    spoken = {
        row.field.name: [cell.spoken for cell in cells[:2]] for row, cells in zip(model.rows, model.cells, strict=True)
    }
    assert spoken["first_name"] == ["Walt", "Walter, differs, kept"]
    assert spoken["opted_out"] == ["No", "Yes, differs, kept"]
    assert [head.detail for head in model.heads] == ["10 Jan 2025", "10 Feb 2026", "if accepted"]


def test_names_and_golden_values_stay_in_view_with_30_records_of_40_fields(user: User) -> None:
    lines = [["id", "Last name", "Email", *(f"Remark from the field, no. {field}" for field in range(40))]]
    lines += [
        [str(n), "Voss", "ada@larkmoor.example", *(f"said {n} {field}" for field in range(40))] for n in range(30)
    ]
    with Workspace.create(user.folder / "wide.steward") as workspace:
        workspace.import_files([workspace.plan_import(write(user.folder, "wide.csv", "\n".join(map(",".join, lines))))])
        workspace.ruleset.save(Rules.from_toml(RULES))
        workspace.match()
    user.open(user.folder / "wide.steward")
    user.press("Ctrl+3", "Return", "V", "Ctrl+End")
    records, golden = user.comparison.grid.records, user.comparison.grid.golden
    last = records.currentIndex()
    assert (last.row(), last.column()) == (41, 29)
    assert golden.viewport().rect().contains(golden.visualRect(last.siblingAtColumn(30)).center())
    assert golden.rowViewportPosition(41) == records.verticalHeader().sectionViewportPosition(41)
    names = {user.comparison.grid.model.headerData(row, Qt.Orientation.Vertical) for row in range(42)}
    assert len(names) == 42
    assert "Scroll for all 30 records" in user.sees()


def test_the_comparison_and_the_queue_call_an_item_by_the_same_name(reviewer: User) -> None:
    queue = reviewer.page.review.list
    for position in range(len(queue.ids)):
        assert reviewer.comparison.title.text() == queue.entries.entry(position).title
        reviewer.press("Down")


def test_the_origins_spell_out_consent(reviewer: User) -> None:
    reviewer.import_file("web.csv", "id,Name,Email,Email Opt Out\n1,Ivo Penn,ivo@fen.example,0\n")
    reviewer.press("Ctrl+3")
    reviewer.find("penn")
    reviewer.press("O")
    assert ["Opted out", "No"] in [row[:2] for row in reviewer.rows()]


@pytest.mark.parametrize(
    ("room_for", "lines"),
    [
        ("ida.renwick@tarnwater", ["ida.renwick", "@tarnwater.example"]),
        ("ida.renwick@", ["ida.renwick", "@tarnwater", ".example"]),
    ],
)
def test_an_email_wraps_at_its_at_sign_or_else_at_a_dot(user: User, room_for: str, lines: list[str]) -> None:
    font = Setting(user.window.font(), padding=9, most_lines=3)
    layout = laid_out(Cell("ida.renwick@tarnwater.example"), font, natural_width(Cell(room_for), font))
    wrapped = [
        layout.text()[each.textStart() :][: each.textLength()] for each in map(layout.lineAt, range(layout.lineCount()))
    ]
    assert [line.replace("\N{ZERO WIDTH SPACE}", "") for line in wrapped] == lines
