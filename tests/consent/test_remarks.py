import pytest
import xlsxwriter

from steward.fields.remarks import has_remark
from steward.workspace.planning import plan_import
from tests.files.test_columns import EMAILS, table_of


def cases(**cells: str) -> list[tuple[str, str]]:
    return [(target, cell) for target, listed in cells.items() for cell in listed.split(" | ")]


@pytest.mark.parametrize(
    ("target", "cell"),
    cases(
        last_name="Quill DO NOT CONTACT | Roke (deceased) | Sarn † | Tarn RIP | TARN (RIP) | Urry (dec'd)",
        full_name="**DECEASED** Ada Quill | Bram Roke (verstorben) | Cleo Sarn DNC | Tarn [DNC] | Wijlen E. Urry",
        company="Larkmoor Ltd - do not email | Larkmoor DO NOT CONTACT Ltd | Larkmoor (ne veut plus être contacté)",
        title="Deceased | Buyer, opted out | Buyer do not contact until she calls | Buyer (RIP)",
        address="DECEASED | 4 Mill Lane no further contact",
        phone="DNC | 01632 960111 do not contact",
        email="ada@quill.example(unsubscribed)",
    ),
)
def test_a_remark_is_noticed(target: str, cell: str) -> None:
    assert has_remark(target, cell)


@pytest.mark.parametrize(
    ("target", "cell"),
    cases(
        first_name="Rip | RIP",
        full_name="Rip Quill | QUILL, RIP | Quill, Rip | RIP QUILL | Ada Roke (née Sarn) | Baja Stopford",
        company="Opt Out Labs | DNC | Dales Nature Club (DNC) | One Stop Marketing | RIP Software | RIP TIDE LTD",
        title="Deceased Estates Officer | Senior deceased estates officer | Head of Unsubscribe | Opt-out Team Lead",
        email="unsubscribe@news.example",
        domain="https://news.example/opt-out",
        address="MAIL STOP J09 | Mail Stop B | 4 Mill¬¨‚Ä†Lane",
        city="Saint-Dié | Baja",
    ),
)
def test_a_real_name_is_no_remark(target: str, cell: str) -> None:
    assert not has_remark(target, cell)


@pytest.mark.parametrize("header", ["Name", "Member", "Column 1"])
def test_names_stay_names_and_only_the_remark_is_asked_about(header: str) -> None:
    names = ["Ann Alder", "Bob Birch", "Cy Cedar", "Di Dunn", "Eve Elm (deceased)"]
    plan = plan_import(table_of({header: names, "Email": [*EMAILS, "", ""]}))
    (column,) = plan.consent_columns()
    assert plan.mapping[header] == "full_name"
    assert [(each.value, each.meaning) for each in column.values] == [("Eve Elm (deceased)", None)]


@pytest.mark.parametrize(
    ("sheet", "is_sent"), [("Unsubscribed", False), ("Deceased 2025", False), ("Members", True), ("Sheet1", True)]
)
def test_a_sheets_name_can_refuse_mail_for_all_its_people(desk, sheet, is_sent):
    with xlsxwriter.Workbook(path := desk.folder / "club.xlsx") as workbook:
        rows = workbook.add_worksheet(sheet)
        rows.write_row(0, 0, ["Name", "Email"])
        rows.write_row(1, 0, ["Ida Renwick", "ida@tarn.example"])
    desk.ws.import_files([desk.ws.plan_import(path)])
    desk.ws.match()
    assert bool(desk.export("send-list")) == is_sent
