"""The small inputs of cases.toml, each alone and then among the sample contacts."""

import csv
import itertools
import shutil
import tomllib
from pathlib import Path

import pytest

from steward.workspace import Workspace
from tests.desk import Desk, write_csv

CASES = tomllib.loads(Path(__file__).with_name("cases.toml").read_text("utf-8"))
PEOPLE = [name for name, case in CASES.items() if not case.keys() & {"kind", "alone"}]


def load(desk, names):
    for name in names:
        rows = csv.DictReader(CASES[name]["csv"].strip().splitlines())
        path = write_csv(desk.folder / f"{name}.csv", [{"id": n} | row for n, row in enumerate(rows, 1)])
        desk.ws.import_files([desk.ws.plan_import(path, kind=CASES[name].get("kind", "person"))])
    desk.ws.match(refit=True)


def faults(desk, name):
    relations = {
        "merged": lambda a, b: a.id == b.id,
        "suggested": lambda a, b: a.suggested == b.suggested,
        "noticed": lambda a, b: a.id == b.id or (a.item is not None and a.item == b.item),
        "not_merged": lambda a, b: a.id != b.id,
        "not_suggested": lambda a, b: a.suggested != b.suggested,
    }
    return [
        (relation, pair)
        for relation, holds in relations.items()
        for group in CASES[name].get(relation, ())
        for pair in itertools.combinations(group, 2)
        if not holds(*(desk.entity(f"{name}:{row}").entity for row in pair))
    ]


@pytest.mark.parametrize("name", CASES)
def test_alone(name, tmp_path):
    with Desk(tmp_path, kind=CASES[name].get("kind", "person")) as desk:
        load(desk, [name])
        assert faults(desk, name) == []
        queue = desk.ws.review.queue
        shown = [row.item.probability for row in queue.rows(queue.ids()).values()]
        assert max(shown, default=0) <= CASES[name].get("shown_at_most", 1)


@pytest.fixture(scope="module")
def crowd(sample_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("crowd")
    with Desk(folder, Workspace.open(shutil.copy(sample_folder / "workspace.steward", folder))) as desk:
        load(desk, PEOPLE)
        yield desk


@pytest.mark.parametrize("name", PEOPLE)
def test_in_a_crowd(name, crowd):
    assert faults(crowd, name) == []
