"""Nobody who refused, in whatever words, reaches a send list or a screened file by any sequence of actions."""

import csv
import io
import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from steward.consent.outside import OutsideCheck, OutsideFile
from steward.consent.reading import ConsentReader
from steward.model.entries import OUTSIDE, ConsentCell
from steward.model.sources import Source, SourceColumn
from steward.support.errors import StewardError
from steward.workspace.backups import restore
from steward.workspace.lists import EntryOptions
from tests.desk import Desk, read_csv

ADDRESSES = [
    "ana@alder.example",
    "abel@xn--bcher-kva.example",
    "info@alder.example",
    "moss@fen.example",
    "k@yew.example",
]
HARMLESS = ["Yes", "Ja", "Oui", "", "Pending"]
IN_MANY_LANGUAGES = [
    "No",
    "Nej",
    "Нет",
    "Hayır",
    "hapana",
    "tidak",
    "không",
    "नहीं",
    "ไม่",
    "不要",
    "✗",
    "Code 7",
    "dim diolch",
]
# Three letters or more of a script in which Steward knows no yes, or any words after a "not".
UNLISTED = st.text("აბგდევზሀለሐመअआइकखग", min_size=3, max_size=8) | st.text("abcxyz ", max_size=6).map(
    "not ours {}".format
)
values = st.sampled_from(HARMLESS) | st.sampled_from(HARMLESS) | st.sampled_from(IN_MANY_LANGUAGES) | UNLISTED
rows = st.tuples(
    st.sampled_from(["Ana", "A", "Abel"]),
    st.sampled_from(["Reyle", "Moss"]),
    st.sampled_from(["", *ADDRESSES]),
    st.sampled_from(["", "202-555-0101"]),
    st.sampled_from(["", "Alder", "Fen"]),
    st.sampled_from(["2025-01-05", "2026-01-05"]),
    values,
)
picks = st.integers(0, 99)


class NobodySlipsThrough(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.desk, self.refused, self.said = Desk(Path(self.folder.name)), set(), []
        self.backup = self.desk.folder / "kept.steward-backup"

    def teardown(self):
        self.desk.ws.close()
        self.folder.cleanup()

    @property
    def ws(self):
        return self.desk.ws

    def records(self, *chosen):
        present = [record.id for each in self.ws.entities.get(self.ws.browse.find()) for record in each.records] or [1]
        return [present[each % len(present)] for each in chosen]

    @initialize(first=st.lists(rows, min_size=4, max_size=4))
    def start(self, first):
        self.load(dict(enumerate(first, 1)), "crm", False, False, True)
        self.ws.backups.save(self.backup)

    @rule(
        by_key=st.dictionaries(st.integers(1, 6), rows, min_size=1, max_size=3),
        source=st.sampled_from(["crm", "web"]),
        snapshot=st.booleans(),
        has_slipped=st.booleans(),
        then_match=st.booleans(),
    )
    def load(self, by_key, source, snapshot, has_slipped, then_match):
        text, lines = io.StringIO(), [[key, *row] for key, row in by_key.items()]
        lines[-1][5:5] = ["Inc"] * (has_slipped and len(lines) > 2)
        csv.writer(text).writerows(
            [["id", "first_name", "last_name", "email", "phone", "company", "updated_at", "Opt In"], *lines]
        )
        with suppress(StewardError):
            self.desk.load(text.getvalue(), source, match=False, snapshot=snapshot)
            refusing = [row for row in by_key.values() if row[-1] not in HARMLESS]
            self.refused |= {row[2] for row in refusing} - {""}
            self.said += [ConsentCell(source, "Opt In", row[-1]) for row in refusing]
            if then_match:
                self.ws.match()

    @rule(address=st.sampled_from(ADDRESSES), value=st.sampled_from(IN_MANY_LANGUAGES) | UNLISTED)
    def load_a_list(self, address, value):
        self.ws.lists.add_file(
            self.desk.write(f"Email,Consent\n{address},{value}\nzed@else.example,No", "m.csv"), EntryOptions()
        )
        self.refused.add(address)

    @rule(
        value=st.sampled_from(["alder.example", "555-0101", "fen.example"]),
        reason=st.sampled_from(["competitor", "do-not-call"]),
    )
    def suppress(self, value, reason):
        self.ws.lists.add_text(value, EntryOptions(reason))

    @rule(pick=picks)
    def answer_never(self, pick):
        with suppress(StewardError, ZeroDivisionError):
            self.ws.lists.meanings.give([(self.said[pick % len(self.said)], "never")])

    @rule(meaning=st.sampled_from(["nothing", "may-mail"]), value=st.sampled_from(["", "Pending"]))
    def answer_for_a_harmless_value(self, meaning, value):
        with suppress(StewardError):
            self.ws.lists.meanings.give([(ConsentCell("crm", "Opt In", value), meaning)], lift="It was misread")

    @rule(one=picks, other=picks, what=st.sampled_from(["merge", "reject", "split", "approve", "match"]))
    def decide(self, one, other, what):
        records = self.records(one, other)
        with suppress(StewardError):
            if what == "match":
                self.ws.match()
            else:
                getattr(self.ws.review, what)([records[:1]] if what == "split" else records)

    @rule(pick=picks, address=st.sampled_from([None, *ADDRESSES]))
    def type_or_unlock_an_email(self, pick, address):
        with suppress(StewardError):
            self.ws.review.locks.edit(
                *self.records(pick), "email", address
            ) if address else self.ws.review.locks.unlock(*self.records(pick), "email")

    @rule(pick=picks)
    def erase(self, pick):
        with suppress(StewardError):
            self.ws.privacy.erase(*self.records(pick))

    @rule(pick=picks)
    def undo_or_redo(self, pick):
        actions = [each for each in self.ws.history.actions() if each.can_be_undone or each.undone]
        with suppress(StewardError, ZeroDivisionError):
            action = actions[pick % len(actions)]
            # With a reason, a steward may take back a list. She may not thereby free someone by taking back an answer.
            self.ws.history.redo(action.id) if action.undone else self.ws.history.undo(
                action.id, "why" * (action.type == "meaning")
            )

    @rule(restoring=st.booleans())
    def back_up_or_restore(self, restoring):
        restore(self.ws.path, self.backup) if restoring else self.ws.backups.save(self.backup)
        self.desk.reopen()

    @invariant()
    def no_send_list_has_a_refused_address(self):
        if not self.ws.matcher.is_due():
            sent = str(self.ws.exports.preview("send-list", pending="apart", rows=None).rows)
            assert [address for address in self.refused if address in sent] == []

    @invariant()
    def no_screened_file_has_one(self):
        lines = [f"Zoe Stranger,{address.replace('xn--bcher-kva', 'bücher')}" for address in self.refused]
        outside, folder = (
            self.desk.write("\n".join(["Name,Email", "Al Free,al@free.example", *lines]), "o.csv"),
            self.desk.folder,
        )
        self.ws.exports.screening.screen(outside, folder / "kept.csv", folder / "removed.csv")
        assert [row["Email"] for row in read_csv(folder / "kept.csv")] == ["al@free.example"]

    @invariant()
    def a_lookup_says_of_each_row_what_a_check_of_everyone_would(self):
        people = [(name, address, "") for name in ("Ana", "Abel") for address in ADDRESSES]
        people += [(name, "own@post.example", "202-555-0101") for name in ("Ana", "Abel")]
        columns = [SourceColumn(each, each) for each in ("first_name", "email", "phone")]
        checks, reader = self.ws.lists.checks, ConsentReader(Source(OUTSIDE, self.ws.kind, columns), [])
        entities = self.ws.entities.load_all(with_earlier=True)
        everyone = checks.everyone(entities, checks.campaign(), for_outsiders=True, by_domain=False)
        for row in people:
            file = OutsideFile(reader, [row], checks.campaign())
            few = checks.around((), file.outsiders)
            assert OutsideCheck(few, (), file).verdict(0).reasons == OutsideCheck(everyone, (), file).verdict(0).reasons

    @invariant()
    def the_window_says_what_the_exports_say(self):
        entities = self.ws.entities.load_all(with_earlier=True)
        check = self.ws.lists.checks.everyone(entities, self.ws.lists.checks.campaign(), for_outsiders=True)
        for each in entities:
            view = self.ws.browse.cluster([each.entity.id])
            assert view.verdicts[0].suppressed_reasons == check.suppressed_reasons(each.entity.members, each.values)
            assert set(view.entries) == set(check.entries_on(each.entity.members))

    @invariant()
    def an_export_reads_everyone_whom_an_entry_reaches(self):
        checks, entities = self.ws.lists.checks, self.ws.entities.every(with_earlier=True)
        few, everyone = checks.for_export(entities, checks.campaign()), checks.everyone(entities, checks.campaign())
        for each in entities:
            assert few.verdict(each.entity.members, each.values) == everyone.verdict(each.entity.members, each.values)


NobodySlipsThrough.TestCase.settings = settings(max_examples=25, stateful_step_count=14)
TestNobodySlipsThrough = NobodySlipsThrough.TestCase
