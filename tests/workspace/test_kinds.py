"""People and companies in one workspace, each with its own model, rules, queue and table."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steward.rules import Rules
from steward.support.data_files import sample_path
from steward.support.errors import StewardError
from steward.workspace import Workspace, jobs
from steward.workspace.backups import restore
from steward.workspace.lists import EntryOptions
from tests.desk import Desk

PEOPLE = """
    id,First name,Last name,Email,Title
    P1,Ada,Quill,ada@larkmoor.example,Buyer
    P2,Ada,Quill,ada@larkmoor.example,Head buyer
    P3,Bram,Roke,bram@fenwyck.example,Joiner
    P4,Cleo,Roke,cleo@sayle.example,Baker
"""
FIRMS = """
    id,Account Name,Website,Email,Industry
    F1,Larkmoor Ltd,larkmoor.example,info@larkmoor.example,Freight
    F2,Larkmoor,larkmoor.example,,Freight
    F3,Fenwyck Tools,fenwyck.example,bram@fenwyck.example,Tools
    F4,Sayle Bakery,sayle.example,shop@sayle.example,Food
"""
BY_INDUSTRY = """
[[kinds.company.matching.steps]]
type = "conditions"
name = "Same industry"
then = "review"
conditions = [{ field = "Industry" }]
"""


@pytest.fixture
def firms(desk):
    desk.load(PEOPLE, "people", match=False)
    desk.load(FIRMS, "firms")
    return desk.ws.of_kind("company")


def names(workspace, column):
    return sorted(workspace.exports.frame("golden", pending="apart")[column])


def mailed(workspace):
    return set(workspace.exports.frame("send-list")["email"])


def test_each_kind_has_its_own_records_and_the_crosswalk_has_all(desk, firms):
    assert [kind.name for kind in desk.ws.imports.kinds()] == ["person", "company"]
    assert names(desk.ws, "first_name") == ["Ada", "Bram", "Cleo"]
    assert names(firms, "domain") == ["fenwyck.example", "larkmoor.example", "sayle.example"]
    assert "Industry" in firms.fields() and "Industry" not in desk.ws.fields()
    assert desk.groups() == {"P1+P2", "P3", "P4", "F1+F2", "F3", "F4"}
    assert (len(desk.ws.browse.find("larkmoor")), len(firms.browse.find("larkmoor"))) == (1, 1)
    assert not desk.ws.matcher.is_due() and desk.ws.entities.check() == []


def test_two_kinds_are_never_merged(desk, firms):
    for workspace in (desk.ws, firms):
        for decide in (workspace.review.merge, workspace.review.reject):
            with pytest.raises(StewardError, match="never merged"):
                decide(["people:P3", "firms:F3"])
    with pytest.raises(StewardError, match="never merged"):
        desk.ws.review.split([["people:P3"], ["firms:F3"]])


def test_a_source_keeps_its_kind(desk, firms):
    assert desk.ws.plan_import(desk.write("id,Account Name\nF1,Ada Quill", "firms.csv")).kind.name == "company"
    with pytest.raises(StewardError, match="“firms” holds companies"):
        desk.load(PEOPLE, "firms", kind="person")


def test_a_kind_has_its_own_rules_whose_changes_are_undone_one_by_one(desk, firms):
    first = desk.ws.ruleset.save(Rules.from_toml(BY_INDUSTRY))
    assert desk.ws.matcher.is_due()
    desk.ws.match()
    assert (desk.ws.review.queue.length(), firms.review.queue.length()) == (0, 1)
    firms.ruleset.set_ignored("domain", "sayle.example", True)
    assert desk.ws.rules().matching == Rules().matching
    desk.ws.history.undo(first.action)
    assert firms.rules().matching.steps == Rules().matching.steps
    assert firms.rules().matching.ignored_values == {"domain": ["sayle.example"]}
    assert Rules.from_toml(desk.ws.rules().to_toml()) == desk.ws.rules()


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("[kinds.person.matching]\nacross_sources_only = true", "at the top of the file"),
        ("[kinds.firm.matching]\nacross_sources_only = true", "no kind called “firm”"),
        ('[kinds.company.matching]\nnot_compared = ["title"]', "no field called “title”"),
    ],
)
def test_rules_for_the_wrong_kind_are_refused(desk, firms, toml, message):
    with pytest.raises(StewardError, match=message):
        desk.ws.ruleset.save(Rules.from_toml(toml))


def test_an_opt_out_covers_its_address_in_every_kind(desk, firms):
    assert "bram@fenwyck.example" in mailed(desk.ws) & mailed(firms)
    firms.lists.add_entities(["firms:F3"], EntryOptions("unsubscribe"))
    assert "bram@fenwyck.example" not in mailed(desk.ws) | mailed(firms)
    assert desk.ws.browse.cluster(["people:P3"]).verdicts[0].reasons
    assert "bram@fenwyck.example" in {row["value"] for row in desk.export("suppression")}


def test_an_import_of_both_kinds_is_undone_from_either(desk):
    plans = [desk.ws.plan_import(desk.write(text, f"{name}.csv")) for name, text in (("a", PEOPLE), ("b", FIRMS))]
    desk.ws.import_files(plans)
    desk.ws.match()
    firms = desk.ws.of_kind("company")
    firms.history.undo()
    assert (desk.ws.browse.count(), firms.browse.count(), desk.ws.entities.check()) == (0, 0, [])
    desk.ws.history.redo()
    desk.ws.match()
    assert (desk.ws.browse.count(), firms.browse.count(), desk.ws.entities.check()) == (3, 3, [])


def test_a_company_is_erased_and_a_restore_keeps_it_so(desk, firms):
    backup = desk.folder / "before.steward-backup"
    desk.ws.backups.save(backup)
    firms.lists.add_entities(["firms:F3"], EntryOptions("unsubscribe"))
    desk.ws.privacy.erase("firms:F4")
    assert desk.load(FIRMS, "firms").erased == 1
    desk.ws.close()
    restore(desk.ws.path, backup)
    desk.ws = Workspace.open(desk.ws.path)
    assert names(desk.ws.of_kind("company"), "domain") == ["fenwyck.example", "larkmoor.example"]
    assert "bram@fenwyck.example" not in mailed(desk.ws)
    assert desk.ws.entities.check() == [] and b"Sayle Bakery" not in desk.ws.path.read_bytes()


def test_a_renamed_source_keeps_its_place_in_its_kinds_rules(desk, firms):
    firms.ruleset.save(firms.rules().with_matching(duplicate_free_sources=["firms"]))
    desk.ws.imports.names.rename("firms", "accounts")
    assert firms.rules().matching.duplicate_free_sources == ["accounts"]


@pytest.mark.parametrize(
    ("files", "kinds"),
    [
        ([FIRMS, PEOPLE], ["person", "company"]),
        (["Name\nLarkmoor\nFenwyck", FIRMS], ["company"]),
        ([FIRMS, "Store name,Address,Opening hours\nFen Cafe,12 Fen Road,9-5"], ["company"]),
    ],
)
def test_a_new_workspace_is_of_people_if_it_has_any_and_an_unclear_file_follows(tmp_path, files, kinds):
    with Desk(tmp_path) as desk:
        paths = [desk.write(text, f"file{number}.csv") for number, text in enumerate(files)]
    with Workspace.open(jobs.dedupe(paths, tmp_path / "out").workspace) as workspace:
        assert [kind.name for kind in workspace.imports.kinds()] == kinds


def test_the_samples_match_together_as_they_do_apart(tmp_path):
    def groups(folder, *files):
        run = jobs.dedupe([sample_path(name) for name in files], tmp_path / folder)
        with Workspace.open(run.workspace) as workspace:
            rows = workspace.exports.frame("crosswalk")
            assert workspace.entities.check() == []
        rows["ref"] = rows["source"] + rows["source_id"] + rows["status"]
        return set(rows.groupby("entity_id")["ref"].agg(frozenset))

    apart = groups("people", "event.csv", "marketo.csv") | groups("firms", "companies.csv")
    assert groups("both", "event.csv", "companies.csv", "marketo.csv") == apart


_STEP = st.tuples(
    st.sampled_from(["people", "firms"]), st.sampled_from(["merge", "reject", "edit", "load"]), st.permutations("1234")
)


@settings(max_examples=12, derandomize=True, deadline=None)
@given(st.lists(_STEP, min_size=2, max_size=6))
def test_work_on_one_kind_never_moves_the_other(tmp_path_factory, steps):
    """Each kind ends as it would in a workspace of its own."""
    texts, kinds = {"people": PEOPLE, "firms": FIRMS}, {"people": "person", "firms": "company"}
    with (
        Desk(tmp_path_factory.mktemp("both")) as both,
        Desk(tmp_path_factory.mktemp("people")) as people,
        Desk(tmp_path_factory.mktemp("firms"), kind="company") as firms,
    ):
        alone = {"people": people, "firms": firms}
        for source, text in texts.items():
            both.load(text, source)
            alone[source].load(text, source)
        for source, verb, order in steps:
            refs = [f"{source}:{source[0].upper()}{number}" for number in order[:2]]
            for desk in (both, alone[source]):
                review = desk.ws.of_kind(kinds[source]).review
                if verb == "load":
                    desk.load(texts[source].replace(".example", f"{order[0]}.example", 1), source)
                elif verb == "edit":
                    review.locks.edit(refs[0], "email", "new@tarn.example")
                elif not desk.ws.entities.get(refs)[1:]:
                    review.split([[refs[0]]])
                else:
                    getattr(review, verb)(refs)
        for source, desk in alone.items():
            ours, theirs = (
                each.exports.frame("golden", pending="apart").drop(columns="entity_id")
                for each in (both.ws.of_kind(kinds[source]), desk.ws)
            )
            assert ours.equals(theirs)
        assert both.ws.entities.check() == []
