import itertools
import random
from collections import defaultdict

import pytest

from steward.fields.company import clean_company
from steward.model.pairs import probability_despite
from steward.support.data_files import sample_path
from steward.workspace import jobs
from tests.desk import read_csv, write_csv


def pairs(rows, column):
    groups = defaultdict(list)
    for row in rows:
        groups[row[column]].append((row["source"], row["source_id"]))
    return {pair for group in groups.values() for pair in itertools.combinations(sorted(group), 2)}


def precision_and_recall(found, true):
    return len(found & true) / len(found), len(found & true) / len(true)


@pytest.fixture(scope="module")
def true_pairs():
    return pairs(read_csv(sample_path("truth.csv")), "person")


def test_sample_contacts(sample_folder, true_pairs):
    crosswalk = read_csv(sample_folder / "crosswalk.csv")
    precision, recall = precision_and_recall(pairs(crosswalk, "entity_id"), true_pairs)
    assert precision >= 0.995 and recall >= 0.9
    assert min(precision_and_recall(pairs(crosswalk, "suggested_entity_id"), true_pairs)) >= 0.96


def test_sample_companies(tmp_path):
    jobs.dedupe([sample_path("companies.csv")], tmp_path)
    true = pairs(read_csv(sample_path("companies_truth.csv")), "company")
    crosswalk = read_csv(tmp_path / "crosswalk.csv")
    assert pairs(crosswalk, "entity_id") <= true == pairs(crosswalk, "suggested_entity_id")
    # A name that says more may be a subsidiary's, so only those pairs wait for a steward.
    name = {row["Account ID"]: clean_company(row["Account Name"]) for row in read_csv(sample_path("companies.csv"))}
    assert all(name[one] != name[other] for (_, one), (_, other) in true - pairs(crosswalk, "entity_id"))


def test_answering_the_queue_finds_nearly_all_the_rest(sample, true_pairs):
    person = {f"{row['source']}:{row['source_id']}": row["person"] for row in read_csv(sample_path("truth.csv"))}
    while sheet := sample.export("review-sheet"):
        answers = [row | {"answer": person[row["record"]]} for row in sheet]
        assert not sample.ws.review.sheets.apply(write_csv(sample.folder / "answers.csv", answers)).skipped
        sample.ws.match()
    assert min(precision_and_recall(pairs(sample.export("crosswalk"), "entity_id"), true_pairs)) >= 0.985


def test_row_order_changes_nothing(tmp_path):
    rows = read_csv(sample_path("marketo.csv"))
    results = []
    for seed in (1, 2):
        random.Random(seed).shuffle(rows)
        jobs.dedupe([write_csv(tmp_path / "marketo.csv", rows)], tmp_path / str(seed))
        results.append([(tmp_path / str(seed) / name).read_bytes() for name in ("crosswalk.csv", "golden.csv")])
    assert results[0] == results[1]


def test_the_breakdown_adds_up_to_the_score_that_was_stored(sample):
    stored = sample.ws.entities.rebuilder().neighbourhood(None).pairs
    for pair in random.Random(0).sample(stored, 60):
        explanation = sample.ws.matcher.explainer.why(pair.left, pair.right, thorough=False)
        assert sum(line.weight or 0 for line in explanation.evidence) == pytest.approx(explanation.total)
        of_the_fields = sum(line.weight or 0 for line in explanation.evidence if line.label != "Room for doubt")
        assert of_the_fields == pytest.approx(pair.weight, abs=0.001)
        shown = probability_despite(pair.weight, pair.caution, pair.doubts)
        assert explanation.probability == pytest.approx(shown, abs=0.001)
        assert sample.ws.matcher.explainer.why(pair.right, pair.left, thorough=False).total == pytest.approx(
            explanation.total
        )
