import random
import string

import pytest

from steward.matching.cleaned import Cleaned, CleaningSettings
from steward.matching.matcher import match_all
from steward.matching.model import Model
from steward.model.kinds import load_kind
from steward.model.pairs import probability
from steward.model.records import Record, RecordBatch
from steward.rules import Matching


def word(rng):
    return "".join(rng.choices(string.ascii_lowercase, k=8))


def people(moved, count=1500):
    """Every other person has a second record, and the share `moved` of those has another town."""
    rng = random.Random(0)
    towns, rows = [word(rng) for _ in range(100)], []
    for number in range(count):
        row = {"first_name": word(rng), "last_name": word(rng), "email": f"{word(rng)}@example.com"}
        rows.append(row | {"city": rng.choice(towns), "Desk": rng.choice(towns), "Shift": rng.choice("ABC")})
        if number % 2:
            rows.append(rows[-1] | ({"city": word(rng)} if rng.random() < moved else {}))
    return [
        Record(number, "crm", str(number), row | {"Mail name": row["last_name"]}) for number, row in enumerate(rows, 1)
    ]


def fitted(records, answers=None):
    own = dict.fromkeys(("Desk", "Shift", "Mail name"), "text")
    recipe = CleaningSettings(load_kind("person"), own, Matching())
    return match_all(Cleaned.of(map(RecordBatch.of, records), recipe), recipe, answers or {}).model


def rate(model, comparison, level):
    return model.m[comparison][next(each for each in model.comparisons if each.name == comparison).index[level]]


@pytest.mark.parametrize("moved", [0.05, 0.4])
def test_known_rates_are_recovered_without_labels(moved):
    model = fitted(people(moved))
    assert rate(model, "area", "different") == pytest.approx(moved, abs=0.04)
    assert model.matches_per_record == pytest.approx(1 / 3, abs=0.02)


def test_an_unknown_column_is_evidence_only_if_it_is_varied_and_repeats_no_other():
    assert fitted(people(0.1)).own_columns == {"Desk": "text"}


def test_answers_move_the_weights():
    records = people(0.1, count=300)
    lone = [record for record in records if record.id % 3 == 1][:120]
    answers = {(one.id, other.id): True for one, other in zip(lone[::2], lone[1::2], strict=True)}
    assert rate(fitted(records), "last_name", "different") < 0.01
    assert rate(fitted(records, answers), "last_name", "different") > 0.2


def test_a_fit_that_takes_siblings_for_matches_keeps_the_shipped_weights():
    rng, rows = random.Random(0), []
    for _ in range(400):
        family = {"last_name": word(rng), "address": f"4 {word(rng)} Road", "national_id": word(rng)}
        rows += [family | {"first_name": word(rng)} for _ in range(2)]
    model = fitted([Record(number, "crm", str(number), row) for number, row in enumerate(rows, 1)])
    (first_name,) = (each for each in model.comparisons if each.name == "first_name")
    assert model.m["first_name"] == [level.m for level in first_name.levels]


def test_a_model_fitted_with_other_levels_still_weighs_pairs_and_is_known_to_be_outdated():
    model = fitted(people(0.1, count=300))
    assert not Model.from_json(model.to_json()).is_outdated
    model.method, model.m["first_name"] = "", model.m["first_name"][:-1]
    loaded = Model.from_json(model.to_json())
    assert loaded.is_outdated and loaded.m["area"] == model.m["area"]
    assert all(len(loaded.m[each.name]) == len(each.levels) for each in loaded.comparisons)


def test_a_list_full_of_subsidiaries_does_not_take_them_for_their_parents():
    rng, rows = random.Random(0), []
    for _ in range(300):
        name, office = word(rng), {"address": f"4 {word(rng)} Road", "domain": f"{word(rng)}.example"}
        rows += [office | {"company": name + added} for added in ("", " Ltd", f" {word(rng)} Ltd")]
    records = [Record(number, "crm", str(number), row) for number, row in enumerate(rows)]
    recipe = CleaningSettings(load_kind("company"), {}, Matching())
    pairs = match_all(Cleaned.of(map(RecordBatch.of, records), recipe), recipe, {}).pairs
    likely = {pair[:2] for pair in pairs if probability(pair.weight) >= 0.3}
    assert likely == {(first, first + 1) for first in range(0, len(rows), 3)}


def test_a_list_full_of_slips_in_middle_names_does_not_merge_colleagues_who_differ_in_one(desk):
    rng, rows = random.Random(0), []
    for _ in range(1200):
        first, rest = word(rng), ",".join([word(rng), f"{word(rng)}@example.com", word(rng), word(rng)])
        rows += [f"{first} {word(rng)},{rest}", f"{first} {word(rng)},{rest}"]
    rows += ["Min-Jun,Kwak,,Tarn Optics,Suwon", "Min-Seo,Kwak,,Tarn Optics,Suwon"]
    desk.load("\n".join(["id,first_name,last_name,email,company,city", *(f"{n},{row}" for n, row in enumerate(rows))]))
    assert {"0+1", "2400", "2401"} <= desk.groups()
    assert "2400+2401" in desk.questions()


def test_namesakes_that_were_kept_apart_do_not_put_a_firms_own_duplicates_in_doubt():
    rng, rows, namesakes = random.Random(0), [], []
    for number in range(900):
        brand = word(rng)
        rows.append({"company": f"{brand} Freight", "domain": f"{brand}.example"})
        other = ({}, {"company": f"{brand} {word(rng)}"}, {"domain": f"{word(rng)}.example"})[number % 3]
        rows.append(rows[-1] | other)
        namesakes += [(len(rows) - 1, len(rows))] * ("domain" in other)
    records = [Record(number, "crm", str(number), row) for number, row in enumerate(rows, 1)]
    recipe = CleaningSettings(load_kind("company"), {}, Matching())
    found = match_all(Cleaned.of(map(RecordBatch.of, records), recipe), recipe, dict.fromkeys(namesakes, False))
    assert found.model.rates["group"]["name"][0] < 0.02
    (duplicate,) = (each for each in found.pairs if each[:2] == (1, 2))
    assert probability(duplicate.weight) > 0.95
