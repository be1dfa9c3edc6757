"""With accounts, the window and the exports still give one verdict, and no link frees anyone who refused."""

from contextlib import suppress

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, rule

from steward.support.errors import StewardError
from steward.workspace.lists import EntryOptions
from tests.consent import test_nobody_slips_through as people
from tests.consent.test_nobody_slips_through import picks

FIRMS = ["A1,Alder,alder.example", "A2,Fen,fen.example", "A3,Fen,fen-law.example", "A4,Yew Holdings,yew.example"]
REFS = st.sampled_from([f"accounts:{each[:2]}" for each in FIRMS])
types = st.lists(st.sampled_from(["Customer", "Competitor", "Prospect", "", "Gold"]), min_size=4, max_size=4)


class WithAccounts(people.NobodySlipsThrough):
    @initialize(first=st.lists(people.rows, min_size=4, max_size=4), types=types, families=st.booleans())
    def start(self, first, types, families):
        self.load_accounts(types)
        self.ws.review.links.make_parent("accounts:A1", "accounts:A4")
        self.ws.lists.checks.accounts.cover_families(families)
        self.load(dict(enumerate(first, 1)), "crm", False, False, True)
        self.ws.backups.save(self.backup)

    @rule(types=types)
    def load_accounts(self, types):
        lines = [f"{firm},{each}" for firm, each in zip(FIRMS, types, strict=True)]
        with suppress(StewardError):
            self.desk.load("\n".join(["Account ID,Account Name,Website,Account Type", *lines]), "accounts")

    @rule(pick=picks, firm=REFS, what=st.sampled_from(["link", "unlink"]))
    def link_a_person(self, pick, firm, what):
        with suppress(StewardError):
            getattr(self.ws.review.links, what)(*self.records(pick), firm)

    @rule(one=REFS, other=REFS, merging=st.booleans())
    def join_companies(self, one, other, merging):
        review = self.ws.of_kind("company").review
        with suppress(StewardError):
            review.merge([one, other]) if merging else review.links.make_parent(one, other)

    @rule(firm=REFS, reason=st.sampled_from(["customer", "partner", "unsubscribe"]))
    def suppress_a_company(self, firm, reason):
        with suppress(StewardError):
            self.ws.of_kind("company").lists.add_entities([firm], EntryOptions(reason))

    @invariant()
    def companies_have_one_verdict_too(self):
        firms = self.ws.of_kind("company")
        checks, entities = firms.lists.checks, firms.entities.every(with_earlier=True)
        few, everyone = checks.for_export(entities, checks.campaign()), checks.everyone(entities, checks.campaign())
        for each in entities:
            asked = each.entity.members, each.values
            assert few.verdict(*asked) == everyone.verdict(*asked)
            assert checks.around([each]).suppressed_reasons(*asked) == everyone.suppressed_reasons(*asked)

    @invariant()
    def the_send_list_has_whoever_is_allowed(self):
        if not self.ws.matcher.is_due():
            sent = self.ws.exports.preview("send-list", pending="apart", repeat_addresses=True, rows=None).rows
            people = [each for each in self.ws.entities.load_all(with_earlier=True) if not each.is_retired]
            check = self.ws.lists.checks.around(people)
            allowed = [each.id for each in people if not check.verdict(each.entity.members, each.values).reasons]
            assert [row[0] for row in sent] == allowed


WithAccounts.TestCase.settings = settings(max_examples=10, stateful_step_count=8)
TestWithAccounts = WithAccounts.TestCase
