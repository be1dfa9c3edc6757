"""Phone countries, dates in parts and guarded numbers, from a file to its records."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from steward.fields.phone import phone_forms, phone_key
from steward.fields.values import standard_form
from steward.model.records import Record
from steward.workspace import Workspace
from steward.workspace.imports import ImportReport
from steward.workspace.planning import plan_import
from tests.files.test_columns import guess, table_of

LONDON = ["020 7946 0011", "020 7946 0012", "020 7946 0013"]
# Italian mobile numbers, which are valid in the US too.
EITHER = "id,Name,Phone\n1,Ines Marl,347 2345671\n2,Ugo Tull,347 2345672\n"


@pytest.fixture
def workspace(tmp_path: Path) -> Iterator[Workspace]:
    with Workspace.create(tmp_path / "test.steward") as made:
        yield made


def load(workspace: Workspace, text: str, source: str = "crm", **options: Any) -> ImportReport:
    path = workspace.path.with_name(f"{source}.csv")
    path.write_text(text, "utf-8")
    return workspace.import_files([workspace.plan_import(path, **options)])[0]


def first_record(workspace: Workspace) -> Record:
    return workspace._core.store.facts.records()[1]


@pytest.mark.parametrize(
    ("columns", "region"),
    [
        ({"Phone": LONDON, "Email": ["a@alder.co.uk", "b@birch.org.uk", "c@cedar.example"]}, "GB"),
        ({"Phone": [*LONDON[:2], "+44 20 7946 0013"]}, "GB"),
        ({"Phone": LONDON, "Country": ["United Kingdom", "", ""]}, "GB"),
        ({"Phone": ["(415) 555-0112", "415-555-0113"], "Email": ["a@alder.de", "b@birch.example"]}, "US"),
        ({"Phone": [f"41555501{number}" for number in range(10, 22)]}, "US"),
        ({"Phone": LONDON}, ""),
        ({"Phone": ["347 2345671", "347 2345672"]}, ""),
        ({"Phone": LONDON, "Email": ["a@alder.fr", "b@birch.example", "c@cedar.example"]}, ""),
    ],
)
def test_the_phone_country_comes_from_the_file(columns: dict[str, list[str]], region: str) -> None:
    plan = plan_import(table_of(columns))
    assert (plan.region, plan.is_region_unclear) == (region, not region)


def test_numbers_of_an_unclear_country_are_imported_and_not_rewritten(workspace: Workspace) -> None:
    assert any("does not show which country" in note for note in load(workspace, EITHER).notes)
    assert standard_form("phone", "347 2345671", first_record(workspace)) == "347 2345671"
    load(workspace, EITHER, region="it")
    assert standard_form("phone", "347 2345671", first_record(workspace)) == "+393472345671"


def test_a_source_keeps_its_phone_country_and_is_told_when_a_file_disagrees(workspace: Workspace) -> None:
    load(workspace, EITHER, region="US")
    notes = load(workspace, "id,Name,Phone\n3,Ada Pask,020 7946 0011\n4,Dov Roke,+44 20 7946 0012\n").notes
    assert workspace.sources()[0].region == "US"
    assert any("seem to be from United Kingdom" in note for note in notes)


def test_the_answer_that_there_is_no_one_country_is_remembered(workspace: Workspace) -> None:
    load(workspace, EITHER, region="none")
    assert load(workspace, EITHER).notes == []


def test_a_number_with_no_country_is_still_found_on_a_hashed_list() -> None:
    assert "+14155550112" in phone_forms(phone_key("4155550112", ""))


@pytest.mark.parametrize(("then", "now"), [("US", "IT"), ("IT", None), (None, "IT")])
def test_an_erased_person_is_known_under_another_phone_country(
    workspace: Workspace, then: str | None, now: str | None
) -> None:
    load(workspace, EITHER, region=then)
    workspace.privacy.erase("crm:1")
    assert load(workspace, EITHER, "fair", region=now).erased == 1


def test_someone_erased_from_a_source_with_no_name_column_stays_out(workspace: Workspace) -> None:
    text = "c1,c2\nAda Pask,ada@a.example\nDov Roke,dov@a.example\n"
    load(workspace, text, mapping={"c1": "text"})
    workspace.privacy.erase("ENT-0000001")
    assert load(workspace, text, "fair").erased == 1


@pytest.mark.parametrize(
    ("headers", "cells", "born"),
    [
        ("Birth Day,Birth Month,Birth Year", "14,March,1958", "1958-03-14"),
        ("Geburtstag,Geburtsmonat,Geburtsjahr", "4,3,1958", "1958-03-04"),
        ("dob_yyyy,dob_mm,dob_dd", "1958,02,30", None),
        ("Birth Day,Birth Month,Town", "14,3,Ely", None),
    ],
)
def test_a_date_of_birth_in_parts(workspace: Workspace, headers: str, cells: str, born: str | None) -> None:
    load(workspace, f"id,Name,{headers}\n1,Ada Pask,{cells}\n")
    assert first_record(workspace).values.get("date_of_birth") == born


def test_a_birth_day_that_is_a_whole_date() -> None:
    assert guess({"Birth Day": ["1958-03-14"], "Birth Year": ["1958"]}) == ["date_of_birth", "text"]


def test_an_apostrophe_before_a_number_is_no_part_of_it(workspace: Workspace) -> None:
    load(workspace, "id,Surname,Zip\n'7001,'t Hooft,'01067\n")
    record = first_record(workspace)
    assert (record.source_id, record.values) == ("7001", {"last_name": "'t Hooft", "postcode": "01067"})
    assert record.cells == ["'7001", "'t Hooft", "'01067"]
    assert workspace.sources()[0].values_by_field([record.cells], ["postcode"]) == {"postcode": ["01067"]}


def test_ids_that_were_stored_with_their_apostrophe_still_match(
    workspace: Workspace, monkeypatch: pytest.MonkeyPatch
) -> None:
    header, rows = "id,Surname\n", [f"'{7000 + number},Pask\n" for number in range(20)]
    with monkeypatch.context() as earlier:
        earlier.setattr("steward.workspace.imports.file_rows.unguarded", str)
        load(workspace, header + "".join(rows))
    workspace.privacy.erase("crm:'7001")
    for part in (rows[:2], rows):
        report = load(workspace, header + "".join(part))
        assert (report.new, report.erased) == (0, 1)
