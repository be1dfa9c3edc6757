"""A lookup says what a real import and match would do, and suppresses whatever screening or a send list would."""

import csv
from collections import defaultdict

import pytest

from steward.model.records import entity_id
from steward.support.data_files import sample_path
from steward.workspace.lists import EntryOptions
from tests.desk import read_csv

OWN_STEP = """
[[matching.steps]]
type = "conditions"
name = "Same phone"
conditions = [{ field = "phone" }]

[[matching.steps]]
type = "learned"
"""
RULES = {
    "usual": "",
    "own step": OWN_STEP,
    "across sources": "[matching]\nacross_sources_only = true",
    "replacements": '[cleaning.last_name]\nreplace = { "Copmere" = "Jesdale" }\n[matching]\nnot_compared = ["phone"]',
}


def split_sample(desk, every):
    """Import the sample's CRM and mailer, less one in `every` of the mailer's rows, and return a file of those."""
    with sample_path("marketo.csv").open(newline="", encoding="utf-8-sig") as file:
        headers, *rows = csv.reader(file)
    parts = {"marketo": [row for n, row in enumerate(rows) if n % every], "show": rows[::every][::-1]}
    for name, part in parts.items():
        with (desk.folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([headers, *part])
    desk.ws.import_files(list(map(desk.ws.plan_import, (sample_path("salesforce.csv"), desk.folder / "marketo.csv"))))
    return desk.folder / "show.csv"


def as_imported(desk, path):
    """Each row's match, entity and first duplicate after a real import, and whether that fitted a new model."""
    store = desk.ws._core.store
    first, was = store.facts.last_id() + 1, {each: one.id for one in store.derived.entities() for each in one.members}
    desk.ws.import_files([plan := desk.ws.plan_import(path)])
    row_of_key = {row[plan.id_column]: number for number, row in enumerate(read_csv(path), 2)}
    added = store.facts.records(range(first, store.facts.last_id() + 1))
    fitted_in = store.matches.last_run().fitted_in
    desk.ws.match()
    entities, asked, found = store.derived.entities(), defaultdict(set), {}
    for each in entities:
        asked["item", each.item or -each.id].update(each.members)
        asked["guess", each.suggested].update(each.members)
    for each in entities:
        rows = sorted(row_of_key[added[record].source_id] for record in each.members if record >= first)
        same = [was[record] for record in each.members if record < first]
        is_asked = min(asked["item", each.item or -each.id] | asked["guess", each.suggested]) < first
        match = "known" if same else "possible" if is_asked else "new"
        found |= {
            row: (match, entity_id(min(same)) if same else "", rows[0] if row != rows[0] else None) for row in rows
        }
    return found, store.matches.last_run().fitted_in != fitted_in


@pytest.mark.parametrize(("rules", "every"), [*((name, 5) for name in RULES), ("usual", 2)])
def test_known_is_what_an_import_merges_and_possible_what_it_asks_about(desk, rules, every):
    path = split_sample(desk, every)
    desk.use(RULES[rules])
    for item in desk.ws._core.store.derived.resolution().items[:10]:
        (desk.ws.review.merge if item.id % 2 else desk.ws.review.reject)([item.left, item.right])
    lookup = desk.ws.exports.lookup
    rows = lookup.run(lookup.plan(path)).rows()
    found = {each.number: (each.match, each.entity_id * (each.match == "known"), each.duplicate_of) for each in rows}
    expected, is_refitted = as_imported(desk, path)
    assert found == expected
    assert {each.match for each in rows} == {"known", "possible", "new"}
    assert is_refitted == (every == 2)


@pytest.mark.parametrize("with_lists", [False, True])
def test_whoever_screening_removes_or_an_import_would_hold_back_is_suppressed(desk, with_lists):
    split_sample(desk, 5)
    desk.ws.match()
    lists = {"hashed_emails.txt": "customer", "competitor_domains.txt": "competitor", "sendgrid_bounces.csv": ""}
    for name, reason in lists.items() if with_lists else ():
        desk.ws.lists.add_file(sample_path("suppression") / name, EntryOptions(reason))
    lookup, path = desk.ws.exports.lookup, sample_path("event.csv")
    lookup.save(lookup.run(lookup.plan(path)), desk.folder / "out.csv")
    looked_up = {row["Badge ID"]: row["suppressed"] for row in read_csv(desk.folder / "out.csv")}
    desk.ws.exports.screening.screen(path, desk.folder / "kept.csv", desk.folder / "removed.csv")
    removed = read_csv(desk.folder / "removed.csv")
    assert removed
    assert [row for row in removed if not looked_up[row["Badge ID"]]] == []

    desk.ws.import_files([desk.ws.plan_import(path)])
    desk.ws.match()
    held = {row["entity_id"]: row["suppressed"] for row in desk.export("golden", pending="apart")}
    imported = {
        row["source_id"]: held[row["entity_id"]] for row in desk.export("crosswalk") if row["source"] == "event"
    }
    refusing = [badge for badge, why in imported.items() if "unsubscribe" in why or "opted out" in why]
    assert len(refusing) > len([row for row in removed if "unsubscribe" in row["removed_because"]])
    assert [badge for badge in refusing if not looked_up[badge]] == []
