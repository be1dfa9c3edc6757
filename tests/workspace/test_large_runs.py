"""A large run shares its work with a helper process. Here small ones do, and must give what they give alone."""

import pytest

from steward.matching import cleaned
from steward.support import helper
from steward.support.data_files import sample_path
from steward.support.errors import CancelledError
from steward.workspace import jobs
from steward.workspace.core.contact_index import update_index
from steward.workspace.entities import golden_rows
from tests.desk import Desk, cleaned_values, read_csv

THIS_WEEK = """
    id,first_name,last_name,email,phone,Opted out
    1,Ada,Quill,ada@tarn.example,202-555-0143,
    2,Ben,Orrel,ben@tarn.example,,Yes
"""
NEXT_WEEK = """
    id,first_name,last_name,email,phone,Opted out,Member number
    1,Ada,Quill-Marsh,ada@fen.example,202-555-0143,,A-17
    3,Ben,Orrel,ben@tarn.example; b.orrel@fen.example,,,B-20
"""


@pytest.fixture
def helped(monkeypatch):
    """What is sent to helpers."""
    sent, send = [], helper.Helper._send
    monkeypatch.setattr(helper, "_RECORDS_WORTH_A_HELPER", 0)
    monkeypatch.setattr(helper, "CORES", 2)
    monkeypatch.setattr(helper.Helper, "_send", lambda self, message: (sent.append(message), send(self, message)))
    monkeypatch.setattr(golden_rows, "BATCH", 20)
    return sent


def stored_and_afresh(workspace):
    recipe = workspace.matcher.cleaning.settings(workspace.rules())
    assert workspace._core.store.cleaned.as_of(recipe.fingerprint) == workspace.revision()
    stored = cleaned_values(workspace.matcher.cleaning.values(recipe))
    with workspace._core.store.connection.dry_run():
        workspace._core.store.cleaned.drop()
        return stored, cleaned_values(workspace.matcher.cleaning.values(recipe))


@pytest.mark.parametrize("helper_dies", [False, True])
def test_dedupe_writes_the_same_files(sample_folder, helped, tmp_path, monkeypatch, helper_dies):
    if helper_dies:
        (tmp_path / "sitecustomize.py").write_text("import os; os._exit(1)")
        monkeypatch.syspath_prepend(tmp_path)
    jobs.dedupe([sample_path(name) for name in jobs.SAMPLE_FILES], tmp_path)
    assert helped
    for name in ("golden.csv", "crosswalk.csv"):
        assert read_csv(tmp_path / name) == read_csv(sample_folder / name)


@pytest.mark.parametrize("at_once", [False, True])
def test_changed_rows_and_new_columns_are_cleaned_as_they_end_up(helped, desk, at_once):
    files = [desk.write(THIS_WEEK, "one.csv"), desk.write(NEXT_WEEK, "two.csv")]
    for together in [files] if at_once else [files[:1], files[1:]]:
        desk.ws.import_files([desk.ws.plan_import(each, source="crm") for each in together])
        stored, afresh = stored_and_afresh(desk.ws)
        assert stored == afresh
    assert helped and stored[1, "email"] == ["ada@fen.example"]
    assert desk.ws._core.store.search.records_with("quill marsh") == [1]


@pytest.mark.parametrize("at_once", [False, True])
def test_the_contact_index_is_what_a_rebuild_gives(helped, desk, at_once):
    files = [desk.write(THIS_WEEK, "one.csv"), desk.write(NEXT_WEEK, "two.csv")]
    for together in [files] if at_once else [files[:1], files[1:]]:
        desk.ws.import_files([desk.ws.plan_import(each, source="crm") for each in together])
    store, everything = desk.ws._core.store, "SELECT id FROM contact_keys"
    stored = store.connection.column(everything)
    assert sorted(store.contact_keys.records_with(["ada@tarn.example", "b.orrel@fen.example"])) == [1, 3]
    with store.connection.dry_run():
        store.contact_keys.drop()
        update_index(store)
        assert store.connection.column(everything) == stored


def test_dedupe_cleans_once_under_the_rules_that_it_is_given(tmp_path, monkeypatch):
    cleanings, extract = [], cleaned.extract
    monkeypatch.setattr(cleaned, "extract", lambda *given: (cleanings.append(given), extract(*given))[1])
    (rules := tmp_path / "rules.toml").write_text(
        '[cleaning.title]\nreplace = { "VP Sales" = "Vice President, Sales" }'
    )
    jobs.dedupe([sample_path("salesforce.csv")], tmp_path, rules)
    assert len(cleanings) == 1


def test_a_cancelled_import_changes_nothing_and_the_next_one_works(helped, tmp_path):
    def cancel_while_indexing(step, done):
        if step.startswith("Indexing"):
            raise CancelledError

    with Desk(tmp_path) as desk:
        plan = desk.ws.plan_import(sample_path("salesforce.csv"))
        with pytest.raises(CancelledError):
            desk.ws.import_files([plan], cancel_while_indexing)
        assert helped and desk.ws.revision() == 0
        desk.ws.import_files([plan])
        stored, afresh = stored_and_afresh(desk.ws)
        assert stored == afresh


@pytest.mark.parametrize("name", ["Quill", "Qu\x1fill"])
def test_rows_hashed_by_the_helper_compare_as_unchanged(helped, desk, name):
    desk.load(THIS_WEEK.replace("Quill", name))

    assert len(desk.export("golden")) == 2
    assert desk.export("updates") == []
