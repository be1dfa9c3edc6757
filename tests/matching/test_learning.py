import random
import string

import pytest

from steward.kinds import load_kind
from steward.matching.cleaned import Cleaned, Recipe
from steward.matching.matcher import match_all
from steward.records import Record, RecordBatch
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
    recipe = Recipe(load_kind("person"), own, Matching())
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
