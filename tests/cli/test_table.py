import shlex
import textwrap

import pytest

from tests.desk import read_csv
from tests.table.conftest import PEOPLE


@pytest.fixture
def run(steward, tmp_path):
    (tmp_path / "crm.csv").write_text(textwrap.dedent(PEOPLE).strip(), "utf-8")
    steward("import", "ws", "crm.csv")
    steward("match", "ws")
    return lambda line, **how: steward(*shlex.split(line), **how)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--where Title=vp --is country=Germany --empty phone", ["Bram", "Cleo"]),
        ("--is region=CA --is region=Calif. --sort 'first name' --descending", ["fen", "Ada"]),
        ("--not country=Germany --filled email", ["Ada", "Émile"]),
        ("--from Revenue=900 --to 'renewal date=2026-01-31'", ["Bram", "Cleo"]),
        ("--filled suppressed --is source=crm", ["Cleo"]),
        ("--search ubach", ["Émile"]),
    ],
)
def test_the_table_is_filtered(run, options, expected):
    assert [row["first_name"] for row in run(f"table ws {options} --json")["rows"]] == expected


def test_an_address_is_listed_with_its_mark(run):
    (row,) = run("table ws --search cleo --column email --json")["rows"]

    assert row == {"entity_id": "ENT-0000003", "email": "cleo@sayle.example", "suppressed": "unsubscribe"}


def test_facets(run):
    counts = run("facet ws country 'Renewal Date' --where title=vp --is country=US --json")

    assert counts["country"]["values"] == {"Germany": 2, "US": 1}
    assert (counts["Renewal Date"]["lowest"], counts["Renewal Date"]["filled"]) == ("2026-03-04", 1)


def test_a_segment_is_saved_counted_exported_and_deleted(run, tmp_path):
    assert "Germans  3  Country has the words “germany”" in run("segment ws Germans --where country=germany")
    run("export ws send-list --segment Germans -o out.csv")

    assert [row["first_name"] for row in read_csv(tmp_path / "out.csv")] == ["Bram", "Dov"]
    assert run("table ws --segment Germans --empty phone --json")["count"] == 2
    assert run("segment ws Germans --delete --json") == []


def test_edit_all_changes_nothing_until_told_to(run):
    line = "edit-all ws set title Purchaser --is title=Buyer --json"

    assert run(line) == {"action": None, "changes": [{"old": "Buyer", "new": "Purchaser", "rows": 2}], "left_alone": {}}
    assert run(f"{line} --yes")["action"] == 3
    assert run(f"{line} --yes") == {"action": None, "changes": [], "left_alone": {}}
    assert "Unlocked Title for 2 people" in run("edit-all ws unlock title --yes")
    assert "Suppressed 2 people" in run("edit-all ws suppress --is title=Buyer --reason partner --yes")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("segment ws West --where region=CA --where region=OR", "use --is"),
        ("export ws golden --where region=CA --where region=OR", "more than once"),
        ("segment ws West --where colour=red", "no column called “colour”"),
        ("segment ws West", "no segment called “West”"),
        ("segment ws --where region=CA", "Give the segment a name"),
        ("table ws --from Revenue=nan", "neither a number nor a day"),
        ("edit-all ws set title", "FIELD VALUE"),
        ("edit-all ws fix rust", "no health issue"),
        ("edit-all ws fix 'name in capitals' --yes", "name case"),
        ("edit-all ws suppress --yes", "--reason"),
        ("edit-all ws clear opted_out --yes", "onsent"),
    ],
)
def test_what_cannot_be_meant_is_refused(run, line, message):
    assert message in run(line, fails=True)
    assert len(run("history ws --json")) == 2
