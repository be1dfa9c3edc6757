"""The sample accounts and the link benchmark agree with their labels, and the benchmark scores what it is given."""

import pytest

from steward.support.data_files import sample_path
from tests.benchmarks import links, make_accounts
from tests.desk import read_csv


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("accounts")
    make_accounts.make(made, people=800)
    return made


def test_the_sample_ids_lead_to_the_labelled_companies():
    truth = {row["source_id"]: row for row in read_csv(sample_path("accounts_truth.csv"))}
    employer = {row["source_id"]: row["company"] for row in read_csv(sample_path("employers_truth.csv"))}
    assert employer.keys() == {row["source_id"] for row in read_csv(sample_path("truth.csv"))}
    accounts = read_csv(sample_path("accounts.csv"))
    assert {row["Account ID"] for row in accounts} == truth.keys()
    children = [row for row in accounts if row["Parent Account ID"]]
    assert children
    assert all(truth[row["Parent Account ID"]]["company"] == truth[row["Account ID"]]["parent"] for row in children)
    contacts = [row for row in read_csv(sample_path("salesforce.csv")) if row["Account ID"]]
    assert len(contacts) > 700
    assert all(truth[row["Account ID"]]["company"] == employer[row["Contact ID"]] for row in contacts)


def test_a_seed_always_gives_the_same_files(folder, tmp_path):
    make_accounts.make(tmp_path, people=800)
    assert all(each.read_bytes() == (tmp_path / each.name).read_bytes() for each in folder.iterdir())


def test_a_domain_join_is_neither_right_enough_nor_complete(folder):
    data = links.Labelled(folder)
    made, right, true = data.score(data.domain_join(), data.people)
    assert 0.7 < right / made < 0.99
    assert 0.4 < right / true < 0.9


def test_true_links_score_full_marks_and_a_wrong_one_shows(folder):
    truth = sorted(read_csv(folder / "truth.csv"), key=lambda row: -int(row["age_in_days"] or 0))
    crosswalk = [{"source_id": row["source_id"], "entity_id": row["person"] or row["company"]} for row in truth]
    firms = {row["company"] for row in truth if not row["person"]}
    employer = {row["person"]: row["company"] for row in truth if row["person"]}
    exported = [
        {"from_entity_id": person, "relation": "works_at", "to_entity_id": firm, "how": "label"}
        for person, firm in employer.items()
        if firm in firms
    ]
    assert "Steward      precision 1.0000  recall 1.0000" in links.report(folder, crosswalk, exported)[2]
    exported[0]["to_entity_id"] = min(firms - {exported[0]["to_entity_id"]})
    assert f"({len(exported) - 1} right of {len(exported)})" in links.report(folder, crosswalk, exported)[2]
