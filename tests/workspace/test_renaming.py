"""Renaming a source changes nothing but its name."""

import re
import shutil
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steward.model.entries import ConsentCell
from steward.rules import Rules
from steward.support.errors import StewardError
from steward.workspace import Workspace, jobs
from steward.workspace.backups import restore
from steward.workspace.lists import EntryOptions
from tests.databases import CONTACTS, sqlite_database
from tests.desk import Desk, read_csv, write_csv

HEAD = "id,first_name,last_name,email,phone,title,city,Opted Out\n"
# Ida's two rows tie in every way but their source, so her city is the one that a tie gives.
FILES = {
    "kestrel": """1,Ida,Renwick,ida@tarn.example,202-555-0143,Falconer,Leeds,no
2,Una,Bell,una@fen.example,,Chemist,York,yes
3,Olaf,Brandt,olaf@weir.example,202-555-0188,Cook,Hull,perhaps
4,Walt,Brisco,,,Joiner,Bath,no
5,Greta,Holm,greta@norvik.example,,Pilot,Ely,no
6,Mira,Voss,mira@weir.example,,Clerk,Rye,ask again""",
    "merlin": """1,Ida,Renwick,ida@tarn.example,202-555-0143,Warden,Perth,no
2,Finn,Okell,finn@sylurn.example,,Baker,Wells,no
3,Greta,Holm,greta@norvik.example,,Captain,Derby,no
4,Tom,Ashby,tom@ashby.example,,Smith,Truro,yes""",
}
NEXT_WEEK = "\n7,Noor,Quist,noor@quist.example,,Judge,Ripon,yes\n8,Bo,Lind,bo@lind.example,,Vet,Ayr,no,no,yes"
RULES = """
    [matching]
    duplicate_free_sources = ["{merlin}"]
    [survivorship]
    human_entered = {{ phone = ["{kestrel}"] }}
    fields.title.sources = ["{merlin}", "{kestrel}"]
    [policies.sales]
    sources = ["{kestrel}"]
    default.sources = ["{kestrel}"]
    [segments]
    ours.in_source.values = ["{kestrel}"]
    theirs.in_source.except_values = ["{kestrel}"]
    worded.in_source.words = "{merlin}"
    [exports.plan]
    what = "merge-plan"
    source = "{kestrel}"
"""
NAMES = {"kestrel": ["zephyr: 'EU'", "Osprey%"], "merlin": ["Alder", "Yarrow é"]}
ORIGINAL = {name: first for first, names in NAMES.items() for name in names}


def names(desk):
    return {each.original_name: each.name for each in desk.ws.sources()}


def import_files(desk, *sources, more=""):
    paths = [
        desk.write(HEAD + FILES[name].replace("Joiner", "Turner" if more else "Joiner") + more, f"{name}.csv")
        for name in sources
    ]
    desk.ws.import_files(jobs.plan_files(desk.ws.path, paths, id_column="id"))
    action = desk.ws.revision()
    desk.ws.match()
    return action


def save_rules(desk):
    return desk.ws.ruleset.save(Rules.from_toml(RULES.format(**names(desk)))).action


def answer(desk, value):
    return desk.ws.lists.meanings.give([(ConsentCell(names(desk)["kestrel"], "Opted Out", value), "never")]).action


def shown(desk):
    """All that a steward can see of the workspace, with each source under its first name."""
    ws, found = desk.ws, {}
    assert ws.entities.check() == []
    for what in ("send-list", "golden", "excluded"):
        found[what] = desk.export(what, pending="apart")
    for what in ("crosswalk", "suppression", "review-sheet", "timelines"):
        found[what] = desk.export(what)
    for policy in ws.rules().policies:
        found[policy] = desk.export("golden", pending="apart", policy=policy)
    for snapshot in ws.exports.snapshots.taken():
        found["changes"] = desk.export("changes", since=snapshot.name)
    found["segments"] = {each.name: each.rows for each in ws.table.segments.counted()}
    found["search"] = [ws.entities.find(words) for words in (*names(desk).values(), "joiner", "turner", "0143")]
    found["consent"] = [(each.source, each.header, each.values) for each in ws.lists.meanings.columns()]
    found["sources"] = [(each.name, each.records, each.last_import.summary) for each in ws.imports.source_summaries()]
    found["rest"] = ws.rules().to_toml(), ws.matcher.is_due(), len(ws.entities.changed_approvals())
    return {what: as_first_named(each, names(desk)) for what, each in found.items()}


def as_first_named(thing, now):
    if isinstance(thing, dict):
        return {key: as_first_named(each, now) for key, each in thing.items()}
    if isinstance(thing, list | tuple):
        return [as_first_named(each, now) for each in thing]
    if isinstance(thing, str):
        for first, name in now.items():
            thing = thing.replace(name, first)
        return thing.replace("merlin; kestrel", "kestrel; merlin")  # lists of sources are in order of name
    return thing


def do(desk, step, done):
    """Take one step by the sources' first names, and note any action that it logged."""
    ws, kind, number = desk.ws, *step
    ref = f"kestrel:{number + 1}"
    match kind:
        case "import":
            done.append(import_files(desk, list(FILES)[number % 2], more=NEXT_WEEK))
        case "merge":
            done.append(ws.review.merge([ref, "merlin:2"]).action)
        case "approve":
            done.append(ws.review.approve([ref]).action)
        case "edit":
            done.append(ws.review.locks.edit(ref, "title", "Mayor").action)
        case "suppress":
            done.append(ws.lists.add_entities([ref], EntryOptions("unsubscribe")).action)
        case "answer":
            done.append(answer(desk, "ask again"))
        case "rules":
            done.append(save_rules(desk))
        case "erase":
            ws.privacy.erase(ref)
        case "undo":
            ws.history.undo(done[-1 - number % len(done)], "A mistake")
        case "redo":
            ws.history.redo(done[-1 - number % len(done)])
        case "restore":
            restore(ws.path, desk.backup)
            done.clear()
            done.append(1)


def outcome(desk, step, done):
    try:
        do(desk, step, done)
    except StewardError:
        return "refused"
    return "done"


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    with Desk(tmp_path_factory.mktemp("start")) as desk:
        desk.done = [import_files(desk, *FILES), answer(desk, "perhaps")]
        desk.done.append(desk.ws.review.approve(["kestrel:1"]).action)
        desk.ws.exports.snapshots.take("first")
        desk.backup = desk.folder / "start.steward-backup"
        desk.ws.backups.save(desk.backup)
    return desk


def copy_of(start, folder):
    desk = Desk(folder, Workspace.open(shutil.copy(start.ws.path, folder), author="tester"))
    desk.backup = start.backup
    return desk


@pytest.fixture
def crm(start, tmp_path):
    with copy_of(start, tmp_path) as desk:
        yield desk


KINDS = ["import", "merge", "approve", "edit", "suppress", "answer", "rules", "erase", "undo", "redo", "restore"]
STEPS = st.tuples(st.sampled_from(KINDS), st.integers(0, 5))
RENAMINGS = st.sampled_from([*ORIGINAL, *NAMES, "undo", "redo"])


@settings(max_examples=25)
@given(st.lists(st.tuples(RENAMINGS, STEPS), min_size=4, max_size=8))
def test_a_workspace_that_is_renamed_all_along_stays_like_one_that_never_is(start, tmp_path_factory, steps):
    with copy_of(start, tmp_path_factory.mktemp("a")) as plain, copy_of(start, tmp_path_factory.mktemp("b")) as twin:
        done, twin_done = list(start.done), list(start.done)
        for name, step in steps:
            renamings = [each for each in twin.ws.history.actions() if each.type == "rename"]
            first = ORIGINAL.get(name, name)
            if first in names(twin) and names(twin)[first] != name:
                twin.ws.imports.names.rename(names(twin)[first], name)
            elif targets := [each.id for each in renamings if name == ("redo" if each.undone else "undo")]:
                getattr(twin.ws.history, name)(targets[step[1] % len(targets)])
            if names(plain):
                assert outcome(twin, step, twin_done) == outcome(plain, step, done)
        assert names(twin).keys() == names(plain).keys()
        if names(plain):
            assert shown(twin) == shown(plain)


def test_a_tie_between_sources_falls_as_it_did(crm):
    assert [each.values["city"] for each in crm.entity("kestrel:1").records] == ["Leeds", "Perth"]
    crm.use('survivorship.default.rule = "newest"')
    before = crm.golden("kestrel:1"), crm.entity("kestrel:1").master.id
    crm.ws.imports.names.rename("kestrel", "zephyr")
    assert (crm.golden("zephyr:1"), crm.entity("zephyr:1").master.id) == before


def test_only_the_history_and_paths_keep_the_old_name(crm):
    save_rules(crm)
    import_files(crm, "kestrel", more=NEXT_WEEK)
    crm.ws.lists.add_entities(["kestrel:5"], EntryOptions("customer"))
    before = shown(crm)
    crm.ws.imports.names.rename("kestrel", "Zephyr")
    assert shown(crm) == before
    with closing(sqlite3.connect(crm.ws.path)) as db:
        tables = [name for (name,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")]
        rows = ((table, row) for table in tables for row in db.execute(f"SELECT * FROM {table}"))
        holding = {table for table, row in rows if re.search(r"kestrel(?!\.csv)", repr(row))}
    assert holding - {"search_data"} == {"actions", "source_names"}
    assert crm.ws.entities.find("kestrel") == []


@pytest.mark.parametrize("is_erased_first", [True, False])
def test_someone_known_only_by_id_stays_erased(crm, is_erased_first):
    steps = [lambda: crm.ws.privacy.erase("kestrel:4"), lambda: crm.ws.imports.names.rename("kestrel", "Zephyr")]
    for step in steps if is_erased_first else reversed(steps):
        step()
    assert (
        crm.load(HEAD + FILES["kestrel"], "Zephyr").erased == crm.load(HEAD + FILES["kestrel"], "kestrel").erased == 1
    )
    restore(crm.ws.path, crm.backup)
    assert crm.ws.entities.find("brisco") == [] and crm.load(HEAD + FILES["kestrel"], "kestrel").erased == 1


def test_a_sheet_handed_out_before_still_applies(sample):
    sheet = sample.folder / "sheet.csv"
    sample.ws.export("review-sheet", sheet)
    rows = read_csv(sheet)
    write_csv(sheet, [row | {"answer": "A"} for row in rows if row["item"] == rows[0]["item"]])
    before = sample.export("golden", pending="apart")
    for source, name in (("salesforce", "a CRM"), ("marketo", "z mailer"), ("event", "the fair")):
        sample.ws.imports.names.rename(source, name)
    assert sample.export("golden", pending="apart") == before and sample.ws.entities.check() == []
    assert sample.ws.review.sheets.apply(sheet).applied == 1


def test_a_file_of_the_old_name_goes_to_the_source_even_after_its_import_was_undone(desk):
    desk.load(HEAD + FILES["merlin"], "merlin")
    desk.ws.imports.names.rename("merlin", "Alder")
    desk.ws.history.undo(1)
    assert desk.load(HEAD + FILES["merlin"], "merlin").source == "Alder" and names(desk) == {"merlin": "Alder"}


def test_a_connected_source_keeps_its_query_and_its_passwords_variable(tmp_path):
    database, path = sqlite_database(tmp_path), tmp_path / "w.steward"
    database.run(CONTACTS)
    jobs.connect(path, database.url, "SELECT * FROM contacts", "crm")
    with Workspace.open(path) as workspace:
        workspace.imports.names.rename("crm", "Sales")
        workspace.imports.names.rename("Sales", "Warehouse")
        (report,), (query,) = workspace.connectors.refresh().imports, workspace.connectors.queries()
        assert (report.source, report.unchanged, query.source) == ("Warehouse", 7, "Warehouse")
        assert query.database.variable("password") == "STEWARD_CRM_PASSWORD"


@pytest.mark.parametrize("name", ["", " ", "kestrel", "MERLIN", "write back", "two\nlines", "a\x1fb", "x" * 201])
def test_unusable_names_are_refused(crm, name):
    with pytest.raises(StewardError):
        crm.ws.imports.names.rename("kestrel", name)


def test_a_name_stays_with_its_source_unless_it_was_undone_unused(crm):
    rename = crm.ws.imports.names.rename
    mistake = rename("kestrel", "Alder")
    with pytest.raises(StewardError, match="“Alder” was called “kestrel”"):
        rename("merlin", "kestrel")
    crm.ws.history.undo()
    rename("merlin", "Alder")
    with pytest.raises(StewardError, match="Another source is called “Alder”"):
        crm.ws.history.redo(mistake.action)
    crm.export("crosswalk")
    crm.ws.history.undo()
    with pytest.raises(StewardError, match="was called “Alder”"):
        rename("kestrel", "Alder")


@pytest.mark.parametrize(
    ("rules", "name"),
    [
        ('segments.s.any_value.words = "tarn"', "Tarn CRM"),
        ('segments.s.in_source.words = "crm"', "Tarn CRM"),
        ('segments.s.in_source.values = ["gone"]', "gone"),
        ('[survivorship]\nsource_column = "city"\ndefault.sources = ["kestrel"]', "Perth"),
    ],
)
def test_a_name_that_would_change_what_a_rule_means_is_refused(crm, rules, name):
    crm.use(rules)
    with pytest.raises(StewardError, match="Change that first"):
        crm.ws.imports.names.rename("kestrel", name)
    assert names(crm)["kestrel"] == "kestrel"
