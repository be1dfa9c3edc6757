"""Links in `show`, `screen` and the export, and the headers that number companies."""

import pytest

from tests.desk import read_csv

FIRMS = """{0},Company,Website,Account Type,Parent ID
1,Kestrel,kestrel.example,Competitor,
2,Tarn Mills,tarn.example,Prospect,1
"""
PEOPLE = "Contact ID,First Name,Last Name,Email,{0}\nP1,Ada,Quill,ada@gmail.com,2\nP2,Bram,Roke,bram@gmail.com,2\n"
SHOW = """First Name,Last Name,Email,Company
Cleo,Sayle,cleo@gmail.com,Kestrel
Dov,Tull,dov@kestrel.example,
Edda,Voss,edda@gmail.com,Tarn Mills
"""


def load(steward, folder, header="Company ID", files=("firms.csv", "people.csv")):
    for name, text in (("firms.csv", FIRMS), ("people.csv", PEOPLE), ("show.csv", SHOW)):
        (folder / name).write_text(text.format(header), encoding="utf-8")
    steward("import", "w.steward", *files)


@pytest.mark.parametrize("header", ["Firmen-Nr", "Firmennummer", "N° société", "Bedrijfsnummer", "Company No"])
def test_a_companys_number_links_its_people(steward, tmp_path, header):
    load(steward, tmp_path, header)
    steward("match", "w.steward")
    steward("export", "w.steward", "links", "-o", "links.csv")
    assert [list(row.values())[-2:] for row in read_csv(tmp_path / "links.csv")] == [
        ["Tarn Mills", "Kestrel"],
        ["Ada Quill", "Tarn Mills"],
        ["Bram Roke", "Tarn Mills"],
    ]


def test_show_gives_the_account_the_family_and_the_people(steward, tmp_path):
    load(steward, tmp_path)
    steward("match", "w.steward")
    assert "Account:\n  ENT-0000002  Tarn Mills" in steward("show", "w.steward", "people:P1")
    shown = steward("show", "w.steward", "firms:2", "--json")
    names = [[each["name"] for each in shown[key]] for key in ("family", "people")]
    assert names == [["Kestrel", "Tarn Mills"], ["Ada Quill", "Bram Roke"]] and "account" not in shown


@pytest.mark.parametrize(
    ("files", "is_matched"),
    [(("firms.csv", "people.csv"), True), (("firms.csv", "people.csv"), False), (("firms.csv",), True)],
)
def test_screen_removes_whom_an_import_would_hold_back(steward, tmp_path, files, is_matched):
    load(steward, tmp_path, files=files)
    if is_matched:
        steward("match", "w.steward")
    steward("screen", "w.steward", "show.csv", "-o", "kept.csv", "--kind", "person")
    reasons = [row["removed_because"] for row in read_csv(tmp_path / "kept-removed.csv")]
    assert reasons == ["may work at a suppressed account: Kestrel", "competitor"]
