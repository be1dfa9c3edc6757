import csv

import pytest

from steward.matching.cleaned import Cleaned, CleaningSettings
from steward.model.kinds import load_kind
from steward.model.records import Record, RecordBatch
from steward.rules import Matching
from steward.support.data_files import sample_path
from tests.desk import cleaned_values

RECIPE = CleaningSettings(load_kind("person"), {}, Matching())
FIELDS = {"First Name": "first_name", "Last Name": "last_name", "Email Address": "email", "Company Name": "company"}


def cleaned(rows):
    return Cleaned.of((RecordBatch.of(Record(n, "crm", str(n), values)) for n, values in rows.items()), RECIPE)


@pytest.mark.parametrize("changed", [1, 200])
def test_stored_values_brought_up_to_date_equal_those_cleaned_afresh(changed):
    with sample_path("marketo.csv").open(encoding="utf-8-sig") as file:
        people = [{field: row[header] for header, field in FIELDS.items()} for row in csv.DictReader(file)]
    old, new = dict(enumerate(people[:400], 1)), dict(enumerate(people[400 : 400 + changed], 400))
    new[7] = {"first_name": "Aa Zed", "email": "a@one.example; z@two.example", "address": "1 Mill Rd"}
    updated = Cleaned.from_parts(cleaned(old).to_parts()).updated(cleaned(new))
    assert cleaned_values(updated) == cleaned_values(cleaned(old | new))
    assert updated.features["given"].vocabulary is updated.features["family"].vocabulary
    assert all(list(each.values[:-1]) == sorted(set(each.values[:-1])) for each in updated.features.values())


def test_a_change_in_how_values_are_cleaned_is_seen_by_the_next_match(desk):
    desk.load("id,name,email\n1,Ida Renwick,ida@tarn.example\n2,Ida Renwick,ida@tarn.example")
    assert len(desk.groups()) == 1
    desk.ws.ruleset.save(desk.ws.rules().model_copy(update={"matching": Matching(not_compared=["email"])}))
    desk.ws.match()
    assert len(desk.groups()) == 2
