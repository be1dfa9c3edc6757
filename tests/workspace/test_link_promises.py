"""Random sequences of actions, after each of which the links must keep their promises."""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from steward.support.errors import StewardError
from tests.desk import Desk
from tests.linked import Linked

NAMES = st.sampled_from(["", "Norvik", "Norvik Marine", "Tarn", "Tarn Mills"])
DOMAINS = st.sampled_from(["norvik.example", "uk.norvik.example", "sea.norvik.example", "tarn.example", "gmail.com"])
TOWNS = st.sampled_from(["", "Hull"])
IDS = st.sampled_from(["", "", "A0", "A1", "A2", "A3", "A9"])
ACCOUNTS = st.lists(st.tuples(NAMES.filter(bool), DOMAINS, TOWNS, IDS), min_size=4, max_size=4)
PEOPLE = st.lists(st.tuples(NAMES, DOMAINS, TOWNS, IDS), min_size=3, max_size=3)
FIRM, PERSON = (st.integers(0, most).map(form.format) for most, form in ((3, "firms:A{}"), (2, "people:P{}")))
ANYONE = FIRM | PERSON
STEP = st.one_of(
    st.tuples(st.sampled_from(["link", "unlink"]), ANYONE, FIRM),
    st.tuples(st.just("merge"), FIRM, FIRM) | st.tuples(st.just("merge"), PERSON, PERSON),
    st.tuples(st.sampled_from(["split", "erase"]), ANYONE),
    st.tuples(st.just("type"), ANYONE, st.just("company"), NAMES)
    | st.tuples(st.just("type"), FIRM, st.just("domain"), DOMAINS),
    st.tuples(st.sampled_from(["undo", "redo"])),
    st.tuples(st.just("accounts"), ACCOUNTS, st.booleans()) | st.tuples(st.just("people"), PEOPLE, st.booleans()),
)


class Steps(Linked):
    def accounts(self, rows, match):
        lines = (f"A{n},{','.join(row)}" for n, row in enumerate(rows))
        self.desk.load("\n".join(["Account ID,Account Name,Website,City,Parent Account ID", *lines]), "firms", match)

    def people(self, rows, match):
        names = ("Ada,Quill,ada", "Bram,Roke,bram", "Cleo,Sayle,cleo")
        lines = (f"P{n},{names[n]}@{host},{firm},{town},{key}" for n, (firm, host, town, key) in enumerate(rows))
        self.desk.load(
            "\n".join(["Contact ID,First Name,Last Name,Email,Company,City,Account ID", *lines]), "people", match
        )

    def do(self, name, *given):
        if name in ("accounts", "people"):
            return getattr(self, name)(*given)
        if name in ("undo", "redo"):
            return getattr(self.ws.history, name)()
        ws = self.ws.of_kind(self.ws.entities.kind_of(given[0]))
        return {
            "link": ws.review.links.link,
            "unlink": ws.review.links.unlink,
            "merge": lambda *refs: ws.review.merge(refs),
            "split": lambda ref: ws.review.split([[ref]]),
            "erase": lambda ref: ws.privacy.erase(ref),
            "type": ws.review.locks.edit,
        }[name](*given)

    def everything(self):
        return self.links.every_link(with_past=True), self.links.questions(), self.links.unknown_employers()


@settings(max_examples=25)
@given(ACCOUNTS, PEOPLE, st.lists(STEP, min_size=3, max_size=8))
def test_links_equal_a_rebuild_have_no_cycle_and_are_undone(tmp_path_factory, accounts, people, steps):
    with Desk(tmp_path_factory.mktemp("links")) as desk:
        crm = Steps(desk)
        crm.accounts(accounts, False)
        crm.people(people, True)
        for name, *details in steps:
            before, revision = crm.everything(), crm.ws.revision()
            with suppress(StewardError):
                crm.do(name, *details)
            assert crm.ws.entities.check() == []
            after, parents = crm.everything(), crm.links.parents()
            assert all(crm.links.ultimate_parent(each) not in parents for each in parents)
            assert {each.from_entity for each in {*before[0]} ^ {*after[0]}} <= crm.links.changed_after(revision)
            if crm.ws.revision() > revision and name in ("link", "unlink", "merge", "split", "type"):
                crm.ws.history.undo()
                assert crm.everything() == before
                crm.ws.history.redo()
                assert crm.everything() == after
                if name == "link":
                    assert crm.link(details[0]).to_entity == crm.id(details[1])
