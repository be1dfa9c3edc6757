import pytest

from steward.workspace.planning import cautions, findings, plan_import
from tests.files.test_columns import DATES, WORDS, cases, guess, table_of

BORN = [f"{day + 2:02}.{day % 12 + 1:02}.{1941 + 5 * day}" for day in range(12)]


@pytest.mark.parametrize(
    ("header", "values", "target"),
    cases(
        ("date_of_birth", BORN[:2], "Geb.-Datum | geb. am | Né(e) le | F. Nacimiento | Data ur. | GebDat | Nato/a il"),
        ("date_of_birth", BORN[:2], "Geboren | Dt. Nasc. | Född | Дата рождения | Datum narození"),
        ("updated_at", DATES, "Date MAJ | Dernière MàJ | Mis à jour le | Letzte Änderung | Mutatiedatum | LAST_UPD_DT"),
        ("date", DATES, "Password changed | Geb.-Datum Partner | Gebucht am | Module date"),
        ("date_of_birth", BORN, "Column 7 | Doğum"),
        ("date", BORN, "Eintritt | Wedding | Spouse date"),
        ("date", [f"{each} 10:30" for each in BORN], "Column 7"),
        ("date", [f"01{each[2:]}" for each in BORN], "Column 7"),
        ("date", [f"{each[:6]}2021" for each in BORN], "Column 7"),
    ),
)
def test_dates_are_judged_by_header_and_values(header: str, values: list[str], target: str) -> None:
    assert guess({header: values}) == [target]


def test_a_guess_from_the_values_is_told_and_other_dates_are_named() -> None:
    plan = plan_import(table_of({"Surname": WORDS * 4, "Doğum": BORN, "Kayıt": DATES * 4}))
    assert "Read from their values: “Doğum” as Date of birth." in findings(plan)
    assert any(each.startswith("Not understood") and "“Kayıt”" in each for each in cautions(plan))
