"""A CRM's own pointers are proof of one person or company."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steward.model.actions import ActionType
from steward.workspace.core.references import References
from steward.workspace.upgrading import finish_upgrade
from tests.desk import Desk

CONTACT, OTHER, LEAD = "003000000000001AAA", "003000000000002AAA", "00Q000000000001EAA"
CONTACTS = f"""
    Contact ID,First Name,Last Name,Email
    {CONTACT},Cora,Vance,cora@fenwyck.example
    {OTHER},Ivo,Marsh,ivo@norvik.example
    """
TOGETHER, APART = {f"{CONTACT}+{LEAD}", OTHER}, {CONTACT, OTHER, LEAD}
GIVEN = ["Ada", "Bram", "Cleo", "Dov", "Edith", "Fergus", "Greta", "Hugo", "Ines", "Jonas", "Kofi", "Lucy"]
FAMILY = ["Quill", "Roke", "Sayle", "Tull", "Umber", "Voss", "Wren", "Yarrow", "Zell", "Ashby", "Birch", "Crane"]


def lead(pointer=CONTACT):
    return f"Lead ID,First Name,Last Name,Email,Converted Contact ID\n{LEAD},Nell,Bellow,nb1984@example.com,{pointer}"


def rows(header, *lines):
    return "\n".join([header, *lines])


def person(number):
    return f"{GIVEN[number]},{FAMILY[number]}"


def merged(desk):
    return {group for group in desk.groups() if "+" in group}


@pytest.fixture
def converted(desk):
    desk.load(CONTACTS, "contacts")
    desk.load(lead(), "leads")
    return desk


def last_import(desk):
    return max(desk.ws._core.store.log.ids_of_type("import"))


@pytest.mark.parametrize("pointer", [CONTACT, CONTACT[:15]])
@pytest.mark.parametrize("order", [1, -1])
def test_a_converted_lead_is_its_contact_whichever_comes_first(desk, order, pointer):
    for text, source in [(CONTACTS, "contacts"), (lead(pointer), "leads")][::order]:
        desk.load(text, source)
    assert desk.groups() == TOGETHER
    assert not desk.questions()
    assert not desk.ws.entities.check()


def test_a_small_import_finds_the_unchanged_record_that_points_at_it(desk):
    desk.load(rows("id,First Name,Last Name", *(f"x{n},{person(n)}" for n in range(12))), "others")
    desk.load(lead(), "leads")
    desk.load(CONTACTS, "contacts", match=False)
    report = desk.ws.match()
    assert not report.refit
    assert merged(desk) == {f"{CONTACT}+{LEAD}"}
    assert "1 joined by a CRM's own id" in report.summary
    assert desk.ws.match().summary.endswith("Nothing moved.")


@pytest.mark.parametrize(
    "rules",
    [
        '[[matching.steps]]\ntype = "conditions"\nname = "Email"\nthen = "review"\nconditions = [{ field = "email" }]',
        '[matching]\nacross_sources_only = true\nduplicate_free_sources = ["crm"]',
    ],
)
def test_any_rules_follow_a_pointer(desk, rules):
    desk.load("Id,First Name,Last Name,MasterRecordId\n1,Ada,Quill,\n2,Bram,Roke,1\n3,Cleo,Sayle,0")
    desk.use(rules)
    assert desk.groups() == {"1+2", "3"}
    assert desk.ws.matcher.explainer.why("crm:1", "crm:2").outcome == (
        "Merged because “MasterRecordId” in crm:2 has the id of crm:1."
    )


def test_the_evidence_adds_up_to_a_sure_match(converted):
    found = converted.ws.matcher.explainer.why(f"contacts:{CONTACT}", f"leads:{LEAD}")
    assert found.probability > 0.99
    assert sum(line.weight or 0 for line in found.evidence) == pytest.approx(found.total)
    assert any("Converted Contact ID" in line.says for line in found.evidence)


def test_companies_merge_by_a_list_of_ids(tmp_path):
    with Desk(tmp_path, kind="company") as desk:
        desk.load(
            "Record ID,Company name,Merged Company IDs\n51,Larkmoor,52;53;99\n52,Orbit Ltd,\n53,Vey,\n54,Fenwyck,"
        )
        assert desk.groups() == {"51+52+53", "54"}


def test_two_that_point_at_one_absent_record_are_one(desk):
    desk.load(lead(), "leads")
    desk.load(f"Id,First Name,Last Name,SFDC Id\n7,Cora,Vance,{CONTACT[:15]}\n8,Ivo,Marsh,null", "marketo")
    assert desk.groups() == {f"{LEAD}+7", "8"}
    assert "name the same record" in desk.ws.matcher.explainer.why("marketo:7", f"leads:{LEAD}").outcome


def test_a_copy_of_the_id_counts_where_it_is_the_only_id(desk):
    desk.load(CONTACTS, "contacts")
    desk.load(f"SFDC Id,First Name,Last Name\n{CONTACT[:15]},Cora,Bellow", "marketo")
    assert merged(desk) == {f"{CONTACT[:15]}+{CONTACT}"}


@pytest.mark.parametrize("filler", ["000000000000000AAA", "pending", "99999", "#N/A", "4.4E+11"])
def test_a_filler_joins_nobody(desk, filler):
    desk.load(rows("Id,First Name,Last Name,MasterRecordId", *(f"x{n},{person(n)},{filler}" for n in range(2))))
    assert not merged(desk)


def test_a_duplicate_of_either_joins_them_both(converted):
    converted.load("id,First Name,Last Name,Email\nE1,Cora,Vance,cora@fenwyck.example", "event")
    converted.load("id,First Name,Last Name,Email\nS1,Nell,Bellow,nb1984@example.com", "shop")
    assert merged(converted) == {f"{CONTACT}+{LEAD}+E1+S1"}


def test_a_split_outranks_a_pointer_until_it_is_undone(converted):
    split = converted.ws.review.split([[f"contacts:{CONTACT}"], [f"leads:{LEAD}"]])
    converted.ws.match(refit=True)
    assert (converted.groups(), converted.questions()) == (APART, set())
    assert converted.ws.matcher.explainer.why(f"contacts:{CONTACT}", f"leads:{LEAD}").outcome.startswith("Kept apart")
    converted.ws.history.undo(split.action)
    assert converted.groups() == TOGETHER


def test_clashing_locks_make_it_a_question_and_a_rejection_ends_it(desk):
    desk.load(CONTACTS, "contacts")
    desk.load(lead(""), "leads")
    desk.ws.review.locks.edit(f"contacts:{CONTACT}", "first_name", "Cora")
    desk.ws.review.locks.edit(f"leads:{LEAD}", "first_name", "Nell")
    desk.load(lead(), "leads")
    assert (desk.groups(), desk.questions()) == (APART, {f"{CONTACT}+{LEAD}"})
    assert "locked values clash" in desk.ws.matcher.explainer.why(f"contacts:{CONTACT}", f"leads:{LEAD}").outcome
    desk.ws.review.reject([f"contacts:{CONTACT}", f"leads:{LEAD}"])
    desk.ws.match(refit=True)
    assert (desk.groups(), desk.questions()) == (APART, set())
    assert not desk.ws.entities.check()


@pytest.mark.parametrize(("pointer", "groups"), [("", APART), (OTHER, {CONTACT, f"{OTHER}+{LEAD}"})])
def test_a_merge_follows_its_pointer_and_the_undo_of_that(converted, pointer, groups):
    converted.load(lead(pointer), "leads")
    assert converted.groups() == groups
    converted.ws.history.undo(last_import(converted))
    converted.ws.match()
    assert converted.groups() == TOGETHER
    assert not converted.ws.entities.check()


def test_a_column_that_is_kept_only_proves_nothing_and_stays_so(converted):
    converted.load(lead(), "leads", mapping={"Converted Contact ID": "note"})
    assert converted.groups() == APART
    converted.load(lead(), "leads")
    assert converted.groups() == APART


def test_undoing_the_choice_of_a_column_undoes_its_merges(desk):
    text = "Id,First Name,Last Name,Twin\n1,Ada,Quill,\n2,Bram,Roke,1"
    desk.load(text)
    desk.load(text, mapping={"Twin": "same_as"})
    assert desk.groups() == {"1+2"}
    desk.ws.history.undo(last_import(desk))
    desk.ws.match()
    assert desk.groups() == {"1", "2"}


def test_a_column_that_was_a_note_is_read_at_its_next_import(desk):
    desk.load(CONTACTS, "contacts")
    plan = desk.ws.plan_import(desk.write(lead(), "leads.csv"))
    plan.mapping["Converted Contact ID"] = plan.guessed["Converted Contact ID"] = "note"
    desk.ws.import_files([plan])
    desk.ws.match()
    headers = list(desk.export("golden")[0])
    assert desk.groups() == APART
    assert any("with the one named in “Converted Contact ID”" in note for note in desk.load(lead(), "leads").notes)
    assert desk.groups() == TOGETHER
    assert list(desk.export("golden")[0]) == headers


def test_an_erasure_takes_the_lead_with_its_contact(converted):
    converted.ws.privacy.erase(f"contacts:{CONTACT}")
    converted.load(lead(), "leads")
    assert converted.groups() == {OTHER}
    assert not converted.ws.entities.check()


def test_an_id_that_passes_to_someone_else_takes_no_lead_along(converted):
    converted.load(CONTACTS.replace("Cora,Vance,cora@fenwyck", "Otto,Prill,otto@prill"), "contacts")
    assert converted.groups() == APART


def test_a_column_that_is_wrong_wholesale_is_held_back(desk):
    ids = [f"0030000000000{n:02}AAA" for n in range(1, 13)]
    lines = (f"{ids[n]},{person(n)},{ids[n + 6] if n < 6 else ''}" for n in range(12))
    desk.load(rows("Id,First Name,Last Name,MasterRecordId", *lines), match=False)
    report = desk.ws.match()
    assert not merged(desk)
    assert "“MasterRecordId” in “crm” was not taken as proof for 6 records" in report.notes[0]
    assert "6 with a CRM id that was not trusted" in report.summary
    assert "not taken as proof" in desk.ws.matcher.explainer.why(f"crm:{ids[0]}", f"crm:{ids[6]}").caution


@pytest.mark.parametrize("hub", [OTHER, "003000000000009AAA"])
def test_one_id_on_many_strangers_is_held_back_and_the_rest_of_its_column_is_not(desk, hub):
    desk.load(CONTACTS, "contacts")
    desk.load("\n".join([lead(), *(f"L{n},{person(n)},,{hub}" for n in range(12))]), "leads")
    assert merged(desk) == {f"{CONTACT}+{LEAD}"}


def test_many_leads_of_one_person_are_one(desk):
    desk.load(CONTACTS, "contacts")
    desk.load("\n".join([lead(), *(f"L{n},Cora,{FAMILY[n]},,{CONTACT}" for n in range(12))]), "leads")
    assert len(desk.groups()) == 2


def test_a_number_that_two_sources_have_goes_to_the_one_that_fits(desk):
    desk.load(rows("id,First Name,Last Name", *(f"{n + 1},{person(n)}" for n in range(3))), "shop")
    desk.load("Lead ID,First Name,Last Name,Converted Contact ID\n1,Edith,Marsh,2\n2,Lucy,Crane,", "leads")
    assert not merged(desk)
    desk.load(rows("id,First Name,Last Name", *(f"{n + 1},{person(n + 3)}" for n in range(3))), "contacts")
    assert desk.entity("leads:1").id == desk.entity("contacts:2").id
    assert len(merged(desk)) == 1


def test_a_short_id_in_two_sources_alike_names_neither(desk):
    for source in ("shop", "club"):
        desk.load(
            "id,First Name,Last Name\nC1,Ada,Quill" if source == "shop" else "id,Email\nC1,b@roke.example", source
        )
    desk.load("Lead ID,First Name,Last Name,Converted Contact ID\nL1,Ada,Marsh,C1", "leads")
    sources = desk.ws.sources()
    (column,) = References(desk.ws._core.store).columns("same_as", sources, sources)
    assert (column.pairs(), column.unclear) == ([], {"C1"})
    assert not merged(desk)


def test_colleagues_are_not_joined_by_their_account(desk):
    desk.load(rows("Id,First Name,Last Name,Account ID", *(f"x{n},{person(n)},001000000000001AAA" for n in range(3))))
    assert (merged(desk), desk.questions()) == (set(), set())


def test_two_that_were_approved_separately_are_asked_about(desk):
    desk.load(CONTACTS, "contacts")
    desk.load(lead(""), "leads")
    for ref in (f"contacts:{CONTACT}", f"leads:{LEAD}"):
        desk.ws.review.approve([ref])
    desk.load(lead(), "leads")
    assert (desk.groups(), desk.questions()) == (APART, {f"{CONTACT}+{LEAD}"})


@settings(max_examples=12, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 5), st.sampled_from(["", "x0", "x1", "x2", "x9"])), min_size=1, max_size=5))
def test_small_imports_end_where_a_whole_match_does(tmp_path_factory, changes):
    header = "Id,First Name,Last Name,MasterRecordId"
    with Desk(tmp_path_factory.mktemp("pointers")) as desk:
        desk.load(rows(header, *(f"x{n},{person(n)}," for n in range(6))))
        desk.ws.review.reject(["crm:x0", "crm:x5"])
        for number, pointer in changes:
            desk.load(rows(header, f"x{number},{person(number)},{pointer}"))
            assert not desk.ws.entities.check()
            assert desk.entity("crm:x0").id != desk.entity("crm:x5").id
        step_by_step = desk.groups(), desk.questions()
        desk.ws.match(refit=True)
        assert (desk.groups(), desk.questions()) == step_by_step


@pytest.mark.parametrize(("guessed", "target"), [("note", "same_as"), ("text", "note")])
def test_an_upgrade_reads_a_note_as_a_pointer_unless_a_steward_chose_it(desk, guessed, target):
    plan = desk.ws.plan_import(desk.write(lead(), "leads.csv"))
    plan.mapping["Converted Contact ID"], plan.guessed["Converted Contact ID"] = "note", guessed
    desk.ws.import_files([plan])
    with desk.ws._core.write(ActionType.MATCH) as action:
        finish_upgrade(desk.ws._core, action)
    assert desk.ws.sources()[0].columns[-1].target == target


@pytest.mark.parametrize("name", ["Cora,Vance", "Nell,Bellow"])
@pytest.mark.parametrize("first", ["contacts", "leads"])
def test_a_row_that_an_id_ties_to_someone_erased_stays_out_but_a_namesake_comes_in(desk, first, name):
    files = {
        "contacts": f"Contact ID,First Name,Last Name,Email\n{CONTACT},Cora,Vance,cora@fenwyck.example",
        "leads": f"Lead ID,First Name,Last Name,Email,Converted Contact ID\n{LEAD},{name},cv@hm.example,{CONTACT}",
    }
    desk.load(files.pop(first), first)
    desk.ws.privacy.erase("ENT-1")
    ((later, text),) = files.items()
    namesake = (
        "00Q000000000002EAA,Cora,Vance,cora@tarn.example,"
        if later == "leads"
        else f"{OTHER},Cora,Vance,cora@tarn.example"
    )
    assert desk.load(f"{text}\n{namesake}", later).erased == 1
    assert [row["email"] for row in desk.export("send-list")] == ["cora@tarn.example"]


@pytest.mark.parametrize("erased", [f"contacts:{CONTACT}", f"leads:{LEAD}"])
def test_erasing_one_of_two_whom_a_steward_parted_keeps_out_only_that_one(desk, erased):
    desk.load(CONTACTS, "contacts")
    desk.load(lead(), "leads")
    desk.ws.review.split([[f"leads:{LEAD}"]])
    desk.ws.privacy.erase(erased)
    files = {"contacts": CONTACTS.replace("cora@", "c.vance@"), "leads": lead().replace("nb1984", "nell")}
    assert {name for name, text in files.items() if desk.load(text, name).erased} == {erased.partition(":")[0]}
