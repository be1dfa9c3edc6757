"""Files that are not as the last ones were, or that need a choice before they are read."""

import xlsxwriter

from steward.gui.widgets.controls import Choice
from tests.gui.people import CRM, FAIR, write
from tests.gui.user import User

MORE_PEOPLE = "".join(
    f"{number},{name},{name}son,{name}@fen.example,Cook,no,2025-02-01\n"
    for number, name in enumerate(("Bo", "Cy", "Di", "Eli"), 9)
)


def workbook(user: User, **sheets: list[list[str]]) -> None:
    with xlsxwriter.Workbook(user.folder / "book.xlsx") as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, cells in enumerate(rows):
                sheet.write_row(number, 0, cells)
    user.will_pick(user.folder / "book.xlsx")


def listed(user: User) -> set[str]:
    return {each.key for each in user.workspace.lists.entries(user.workspace.lists.find())}


def test_a_renamed_consent_column_is_asked_about_and_its_opt_outs_count(reviewer: User) -> None:
    before = reviewer.workspace.revision()
    reviewer.start_import("crm.csv", CRM.replace("Unsubscribed", "<b>Q7</b>").replace("Lawyer,no", "Lawyer,yes"))
    assert "The file lacks “Unsubscribed”." in reviewer.sees()
    reviewer.click("Import and match")
    assert "Opt-outs are read from “Unsubscribed”" in reviewer.sees() and not reviewer.button("Import").isEnabled()
    reviewer.click("Cancel")
    assert reviewer.workspace.revision() == before
    reviewer.click("Import and match")
    reviewer.choose(reviewer.dialog.findChild(Choice), "<b>Q7</b>")
    reviewer.click("Import")
    assert "0 new, 1 changed, 7 unchanged" in reviewer.sees()
    assert "uma@larkmoor.example" in listed(reviewer)


def test_a_short_snapshot_retires_nothing_unless_told_to(reviewer: User) -> None:
    reviewer.start_import("crm.csv", "".join(CRM.splitlines(keepends=True)[:3]))
    reviewer.choose(reviewer.window.import_page.forms[0].contents, True)
    reviewer.click("Import and match")
    assert "lacks 6 of the 8 records of “crm”" in reviewer.sees()
    reviewer.press("Return")
    assert "2 unchanged" in reviewer.sees() and "retired" not in reviewer.sees()


def test_a_known_source_under_a_new_name_is_offered(reviewer: User) -> None:
    reviewer.start_import("report1.csv", CRM + MORE_PEOPLE)
    assert "12 rows will make a new source." in reviewer.sees()
    reviewer.click("Import it as “crm”")
    reviewer.click("Import and match")
    assert "report1.csv as “crm”: 12 rows read (4 new, 0 changed, 8 unchanged" in reviewer.sees()
    reviewer.start_import("report2.csv", CRM + MORE_PEOPLE)
    assert "12 rows will update the source “crm”." in reviewer.sees()
    reviewer.click("Make it a new source instead")
    reviewer.click("Import and match")
    assert [each.name for each in reviewer.workspace.sources()] == ["crm", "fair", "report2"]


def test_a_sheet_can_be_chosen(user: User) -> None:
    header = ["Name", "Email"]
    workbook(user, Staff=[header, ["Ida Renwick", "ida@tarn.example"]], Guests=[header, ["Una Bell", ""]], Blank=[])
    user.press("Ctrl+I")
    form = user.window.import_page.forms[0]
    assert "Only the sheet “Staff” was read" in user.sees()
    user.choose(form.sheet, "Blank")
    assert "it is empty" in user.sees() and not user.button("Import and match").isEnabled()
    user.choose(form.sheet, "Guests")
    user.click("Import and match")
    user.press("Ctrl+3", "Return")
    assert user.comparison.title.text() == "Una Bell"


def test_rows_set_aside_can_be_exported_from_their_source(user: User) -> None:
    user.import_file("crm.csv", CRM + '9,"Eli,Stroud,eli@larkmoor.example,Cook,no,2025-01-18\n')
    user.press("Ctrl+1")
    user.click("Export the rows set aside")
    assert [(row["line"], row["cell 3"], "quotation" in row["reason"]) for row in user.export()] == [
        ("10", "Stroud", True)
    ]


def test_damaged_values_are_flagged_and_null_is_shown_as_empty(user: User) -> None:
    user.start_import("mk.csv", "Id,First Name,Last Name,Phone Number,City\n1,Ida,Null,4.4E+11,null\n")
    assert "A spreadsheet has damaged 1 value in “Phone Number”" in user.sees()
    user.click("Import and match")
    user.press("Ctrl+3", "Return")
    assert user.comparison.title.text() == "Ida Null"
    user.comparison.grid.toggle_fold()
    tips = {row[0].text: row[0].tip for row in user.comparison.grid.model.cells}
    assert "Null" in tips and "null" not in tips and "gives no evidence" in tips["4.4E+11"]


def test_a_list_is_read_with_the_chosen_country_and_encoding(reviewer: User) -> None:
    (reviewer.folder / "gone.csv").write_bytes("020 7946 0000\nłucja@fen.example\n".encode("cp1250"))
    reviewer.will_pick(reviewer.folder / "gone.csv")
    reviewer.press("Ctrl+4")
    reviewer.click("Load a")
    choices = {each.accessibleName(): each for each in reviewer.dialog.findChildren(Choice)}
    for name, value in (("Reason", "unsubscribe"), ("Text encoding", "cp1250"), ("Country of phone numbers", "GB")):
        reviewer.choose(choices[name], value)
    steps = []
    reviewer.window.backend.progressed.connect(lambda step, _: steps.append(step))
    reviewer.click("Preview")
    reviewer.click("Load")
    assert {"+442079460000", "łucja@fen.example"} <= listed(reviewer)
    assert "Reading gone.csv" in steps


def test_no_sheet_of_a_list_is_left_out_unseen(reviewer: User) -> None:
    workbook(reviewer, May=[["Email"], ["a@fen.example"]], June=[["Email"], ["b@fen.example"]], Sheet3=[])
    reviewer.press("Ctrl+4")
    reviewer.click("Load a")
    reviewer.choose(reviewer.dialog.reason, "unsubscribe")
    reviewer.click("Preview")
    assert "a list on each of the sheets “May” and “June”" in reviewer.sees()
    (sheet,) = (each for each in reviewer.dialog.findChildren(Choice) if each.accessibleName() == "Sheet")
    assert sheet.isVisible()
    reviewer.choose(sheet, "June")
    reviewer.click("Preview")
    reviewer.click("Load")
    assert listed(reviewer) & {"a@fen.example", "b@fen.example"} == {"b@fen.example"}


def test_a_question_shows_its_file_and_the_report_is_of_what_was_imported(reviewer: User) -> None:
    renamed = write(reviewer.folder, "fair.csv", FAIR.replace("Unsubscribed", "Q7"))
    reviewer.will_pick(write(reviewer.folder, "web.csv", "id,Name,Email\nw1,Ivo Penn,ivo@fen.example\n"), renamed)
    reviewer.press("Ctrl+I")
    reviewer.click("Import and match")
    assert reviewer.window.import_page.tabs.currentIndex() == 1
    reviewer.choose(reviewer.dialog.findChild(Choice), "Q7")
    reviewer.click("Import")
    assert "Last import of “web”" in reviewer.sees()
