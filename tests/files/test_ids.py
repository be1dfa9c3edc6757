import pytest

from steward.workspace.planning import cautions, plan_import
from tests.files.test_columns import IDS, PHONES, WORDS, table_of


def id_and_mention(header: str, values: list[str]) -> tuple[str | None, bool]:
    plan = plan_import(table_of({header: values, "Surname": WORDS}))
    return plan.id_column, any(each.startswith("No id column") and header in each for each in cautions(plan))


@pytest.mark.parametrize(
    "header", ["Mitgl.-Nr.", "MITGL_NR", "Kd.-Nr.", "Lidnr", "N° adhérent", "Medlemsnummer", "Memb. No"]
)
def test_a_shortened_member_number_is_the_id(header: str) -> None:
    assert id_and_mention(header, ["1", "2", "3"]) == (header, False)


@pytest.mark.parametrize("header", ["Tagsági szám", "Order No", "Code"])
def test_another_column_that_tells_the_rows_apart_is_offered(header: str) -> None:
    assert id_and_mention(header, IDS) == (None, True)


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("Lp.", IDS),
        ("Lfd. Nr.", IDS),
        ("Tel.-Nr.", PHONES),
        ("Mitgl.-Nr.", ["7", "7", "7"]),
        ("Gift", ["1.50", "2.25", "9.10"]),
    ],
)
def test_counters_fields_repeats_and_amounts_are_no_id(header: str, values: list[str]) -> None:
    assert id_and_mention(header, values) == (None, False)
