"""Which email or phone each of a CRM's columns should hold. A value stays in its kind of column."""

from collections.abc import Collection, Sequence
from functools import cached_property

from rapidfuzz.distance import OSA

from steward.fields.call_remarks import asks_not_to_call
from steward.fields.email import LARGEST_PROVIDERS, host_of, is_team_inbox, work_domain
from steward.fields.phone import is_mobile
from steward.files.columns.column_kinds import MAIN, OTHER
from steward.golden.respelling import is_respelling, is_unusable, names_company
from steward.golden.values import CandidateValue, values_in
from steward.model.kinds import ACCOUNT_ID, Field
from steward.model.records import SEPARATOR, Record
from steward.workspace.exports.crm.columns import Column
from steward.workspace.exports.crm.context import Comparison, Placed


class ContactUpdate:
    """Works out the new value of each of one record's email or phone columns."""

    def __init__(
        self, compared: Comparison, field: Field, columns: Sequence[Column], is_unique: bool, merged: Collection[int]
    ) -> None:
        """`columns` are the field's, the main ones first. With `is_unique`, no two records may share a value.

        The records in `merged` will be gone by the time that a value of theirs is written.
        """
        self._of, self._field, self._columns = compared, field, columns
        self._record, self._check, self._golden = (
            compared.record,
            compared.context.check,
            compared.golden.get(field.name, ""),
        )
        self._members = compared.entity.entity.members
        found = [each for record in compared.ranked for each in compared.context.placed(field, record)]
        self._placed = sorted(found, key=lambda each: not self._is_golden(each))
        self._held = [each.candidate for each in compared.context.placed(field, self._record)]
        twins = (each.candidate for each in found if is_unique and each.candidate.record.source == self._record.source)
        self._twins = {
            each.key(field) for each in twins if each.record is not self._record and each.record.id not in merged
        }
        self._taken = {each.key(field) for each in self._held} | self._twins

    def may_be_put(self, written: str, replaced: str) -> bool:
        """Return whether a cell may take what a cleaning rule made of it: nothing blocked, and no twin's address."""
        field = self._field
        new = [each for each in values_in(field, replaced) if not self._holds(written, each)]
        keys = {CandidateValue(each, self._record).key(field) for each in new}
        return self._twins.isdisjoint(keys) and all(map(self._may_be_written, new))

    def new_value(self, column: Column, old: str) -> str:
        """Return `old` for no change, and "" to empty the cell."""
        field = self._field
        if asks_not_to_call(field.name, old) and "do_not_call" not in self._check.refused(self._members):
            return old
        if field.name in self._of.locks:
            return self._locked(column, old)
        if column != self._first_of(column.kind) or (field.name == "email" and column.kind == OTHER):
            return old
        is_dead = not old or is_unusable(field, old) or self._has_bounced(old)
        for placed in (each for each in self._placed if each.kind == column.kind):
            candidate = placed.candidate
            if candidate.record is self._record and not is_dead:
                break  # the rest are older
            if candidate.key(field) in self._taken or not self._may_be_written(candidate.value):
                continue
            if not old or (self._of.context.overwrite != "never" if is_dead else self._may_replace(old, candidate)):
                self._taken.add(candidate.key(field))
                return (
                    self._golden
                    if self._is_golden(placed) and self._of.context.builder.standardises(field.name)
                    else candidate.value
                )
            if field.name == "email" and not is_dead and _are_at_one_firm(old, candidate.value):
                break  # a newer record bears this employer out, so an older one's is a former employer
        return old

    def _locked(self, column: Column, old: str) -> str:
        """Return a column's value under a lock. A typed one goes to the main column, a picked one to its own kind."""
        if not self._golden:
            is_cleared = self._unlocked and (old == self._unlocked or self._holds(old, self._unlocked))
            return self._with_lock(old) if is_cleared else old
        picked = [each for each in self._placed if self._is_golden(each)]
        kind = picked[0].kind if picked and self._field.name == "phone" else MAIN
        place = self._first_of(kind) or (None if kind else self._columns[0])
        is_there = self._holds(old, self._golden) and any(each.candidate.value == self._golden for each in picked)
        return self._with_lock(old) if column == place and not is_there and not self._has_bounced(self._golden) else old

    @cached_property
    def _unlocked(self) -> str:
        """The value that the lock stands in for."""
        found = self._of.context.builder.golden(self._of.entity.records, {}).get(self._field.name)
        return found.value if found else ""

    def _with_lock(self, old: str) -> str:
        """Return a cell with the locked value in place of one of its own. Any others in it are kept."""
        held = list(values_in(self._field, old))
        if len(held) < 2:
            return self._golden
        held.remove(next((each for each in held if self._holds(each, self._unlocked)), held[0]))
        return SEPARATOR.join(filter(None, (self._golden, *(x for x in held if not self._holds(x, self._golden)))))

    def _may_replace(self, old: str, new: CandidateValue) -> bool:
        of, field = self._of, self._field
        if not of.outranks(new.record, field.name):
            return False
        if of.context.overwrite == "always" or of.context.builder.has_own_rule(field.name):
            return True
        was, now = CandidateValue(old, self._record).key(field), new.key(field)
        has_both = any(each.candidate.key(field) == was for each in of.context.placed(field, new.record))
        if has_both or any(is_respelling(field, each, new) for each in self._held):
            return False
        if field.name == "phone":
            return (now.startswith("+") or not was.startswith("+")) and (is_mobile(was), is_mobile(now)) != (
                False,
                True,
            )
        return self._is_a_new_mailbox(was, new)

    def _is_a_new_mailbox(self, was: str, new: CandidateValue) -> bool:
        """Return whether an address replaces another: with a new name or employer, or if that one is private."""
        of, now = self._of, new.key(self._field)
        host, old_host = host_of(now), host_of(was)
        if (is_team_inbox(now) and not is_team_inbox(was)) or any(
            0 < OSA.distance(host, each) <= 2 for each in LARGEST_PROVIDERS if work_domain(host)
        ):
            return False
        if host == old_host and work_domain(host):
            return bool(of.differs(new.record, "last_name")) or is_team_inbox(was)
        company = of.usable(new.record, "company") or of.usable(self._record, "company")
        if not company and work_domain(old_host) and self._keeps_its_account(new.record):
            return False
        if not company or not (work_domain(host) or work_domain(old_host)):
            return bool(work_domain(host)) or not work_domain(old_host)
        is_at_work = bool(work_domain(host)) and names_company(host, company)
        return is_at_work and (bool(of.differs(new.record, "company")) or not names_company(old_host, company))

    def _keeps_its_account(self, newer: Record) -> bool:
        """Return whether the record has an account, and a newer record gives no other."""
        sources = self._of.context.sources
        ours, theirs = (set(sources[each.source].references(ACCOUNT_ID, each)) for each in (self._record, newer))
        return bool(ours) and theirs <= ours

    def _may_be_written(self, value: str) -> bool:
        """Return False for a blocked address or number, unless the record is marked as refusing it."""
        members = self._members
        refused = self._check.refused(members)
        if self._field.name == "phone":
            return "do_not_call" in refused or not self._check.blocks_number(value, members)
        is_blocked = any(entry.is_permanent for entry in self._check.on_emails(value))
        return not self._has_bounced(value) and ("opted_out" in refused or not is_blocked)

    def _has_bounced(self, value: str) -> bool:
        entries = self._check.on_emails(value, self._members) if self._field.name == "email" else ()
        return any(each.reason == "bounce" for each in entries)

    def _first_of(self, kind: str) -> Column | None:
        return next((each for each in self._columns if each.kind == kind), None)

    def _is_golden(self, placed: Placed) -> bool:
        return placed.candidate.key(self._field) == CandidateValue(self._golden, placed.candidate.record).key(
            self._field
        )

    def _holds(self, cell: str, value: str) -> bool:
        keys = (CandidateValue(each, self._record).key(self._field) for each in values_in(self._field, cell))
        return CandidateValue(value, self._record).key(self._field) in keys


def _are_at_one_firm(one: str, other: str) -> bool:
    return work_domain(host_of(one.lower())) == work_domain(host_of(other.lower())) != ""
