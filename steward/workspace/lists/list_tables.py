"""Reading a mailer's or a CRM's export as a suppression list: which rows count, why, and what each one names."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from steward.consent.reading import Statement
from steward.consent.values import ListedValue, listed_in
from steward.fields.consent import (
    BLANK,
    DECEASED,
    MAILING_STATUS,
    OPTED_IN,
    STATUS,
    UNCLEAR,
    consent_key,
    is_passing_failure,
)
from steward.fields.domain import is_shared_host
from steward.fields.email import host_of
from steward.fields.meant_addresses import rejoined
from steward.fields.text import fold
from steward.files.columns.kind import guess_kind
from steward.files.headers import is_somebody_elses
from steward.files.table import Table
from steward.files.vocabulary import mentions, words_of
from steward.model.entries import NOT_NOW, OPT_OUTS, PERMANENT, UNKNOWN, Entry
from steward.model.records import Record
from steward.store import Store
from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.support.progress import Progress, reporting
from steward.support.wording import counted, joined
from steward.workspace.lists.list_files import (
    MALFORMED,
    NOTHING_TO_LIST,
    READING,
    ListContents,
    all_listed_in,
    date_orders,
    day_of,
    entry_for,
)
from steward.workspace.lists.outside_files import outside_reader
from steward.workspace.lists.row_opt_outs import statements_in_malformed
from steward.workspace.planning.consent_values import values_in_file
from steward.workspace.planning.reading import plan_import

Rows = Literal["all", "flagged"]
_NOT_FLAGGED, A_BLOCK = "that the file shows in good standing", "with a block or a passing failure, which is no bounce"

_OF_ACCOUNTS = ("customer", "opportunity", "competitor", "partner", "investor", "own")
_NAMES = frozenset({"full_name", "first_name", "last_name"})
_OWN_COLUMNS = {"bounce": ("email_bounced",), "do-not-call": ("do_not_call",), "deceased": (DECEASED,)}
_FOR_OPT_OUTS = ("opted_out", OPTED_IN, UNCLEAR, MAILING_STATUS)
_REASON_IN_NAME = {
    "unsubscribe": re.compile(r"unsub|opt(ed)? ?out|abmeld|abgemeld|desabon|desinscri|bajas?\b|afmeld"),
    "complaint": re.compile(r"complain|spam ?report"),
    "bounce": re.compile(r"bounce|cleaned"),
}
_SMTP_STATUS = re.compile(r"[45](\.\d+\.\d+|\d\d)")
_ABOUT_A_FAILURE = ("status", "code", "type", "event", "category", "art", "reason", "error", "response")
# A CRM's "Created At" is no date of an opt-out. Taken for one, it would make a new opt-out look older than its lifting.
_DATE_WORDS = ("unsub", "clean", "bounce", "opt out", "complain", "contacted", "sent", "activity")
_PLAIN_DATES = ("date", "time", "timestamp", "created")


class WhichRowsError(StewardError):
    """A file does not flag every row with the reason that it is loaded for. Pass `rows` as "all" or "flagged"."""

    def __init__(self, file: str, reason: str, columns: Sequence[str], flagged: int, rows: int) -> None:
        self.flagged, self.rows = flagged, rows
        by = joined([f"“{each}”" for each in columns])
        some = f"that is so for only {flagged:,} of {counted(rows, 'row')}" if flagged else "all are in good standing"
        super().__init__(
            f"{file} is to be listed as “{reason}”, but going by {by}, {some}. "
            "Say whether to list every row or only what the file flags.",
            Setting("rows", "all"),
            Setting("rows", "flagged"),
        )


class ListTable:
    """Reads a table whose columns mean different things, such as a mailer's export, as a suppression list."""

    def __init__(self, store: Store, table: Table, template: Entry, region: str, mapping: Mapping[str, str]) -> None:
        """Work out what each column is. `template` has the steward's options; with no reason, the file must say."""
        self._table, self._template = table, template
        self._is_of_accounts = guess_kind(table) != "person"
        plan = plan_import(table, "company" if self._is_of_accounts else "person", mapping=mapping)
        self._is_of_accounts |= "company" in plan.mapping.values() and _NAMES.isdisjoint(plan.mapping.values())
        self._has_holds = any(each.reason == NOT_NOW for each in store.lists.holds())
        self._failure_columns = self._columns(_ABOUT_A_FAILURE)
        self._is_of_failures = any(map(self._has_smtp_codes, self._columns(("status", "code"))))
        # What a mail server said is nobody's opt-out, though it may speak of a blacklist.
        as_notes = {table.headers[n]: "note" for n in self._failure_columns if self._is_of_failures}
        targets = plan.mapping | as_notes | {header: plan.mapping[header] for header in plan.corrected}
        self._reader = outside_reader(store, table, plan.kind, targets, {*plan.corrected, *as_notes}, region)
        self._statements = [self._reader.statements(row) for row in table.rows]
        self._date_columns = self._columns(_DATE_WORDS)
        self._date_columns += [n for n, header in enumerate(table.headers) if fold(header) in _PLAIN_DATES]
        self._date_orders = {n: date_orders(row[n] for row in table.rows) for n in self._date_columns}
        chosen = {header for header in plan.corrected if plan.mapping[header] != "email"}
        self._is_somebody_elses = [
            header in chosen
            or is_somebody_elses(words := words_of(header), of_people=False)
            or mentions(words, "bookkeeping")
            for header in table.headers
        ]
        self._owner_columns, self._note_columns = self._columns(("owner",)), self._columns(("reason",))

    def read(self, rows: Rows | None, progress: Progress) -> ListContents:
        """Return the entries, and the rows left out. Raise `WhichRowsError` if `rows` is needed and not given."""
        table, for_all = self._table, self._reason_for_every_row(rows)
        contents = ListContents(mapping={each.header: each.target for each in self._reader.all_columns})
        contents.consent = values_in_file(self._reader, table)
        for row, statements in zip(reporting(table.rows, READING, progress), self._statements, strict=True):
            reasons = self._reasons(statements, for_all)
            if is_block := "bounce" in reasons and rows != "all" and self._is_a_block(row):
                del reasons["bounce"]
            entries = [each for reason in sorted(reasons) for each in self._entries(row, reason, reasons[reason])]
            contents.entries += entries
            if not entries:
                contents.leave_out(NOTHING_TO_LIST if reasons else A_BLOCK if is_block else _NOT_FLAGGED, row)
            free = [each.cell.column for each in statements if each.reason != NOT_NOW]
            contents.released.update((column, each.key) for column in free for each in self._values(row, NOT_NOW))
        for aside in table.set_aside:
            # The cells of a malformed row may be in the wrong columns, so an address counts in any.
            region, statements = self._reader.source.region, statements_in_malformed(self._reader, table, aside)
            reasons = self._reasons(statements, for_all or self._reason_shared_by_all_rows())
            entries = [
                entry_for(self._template_for(reason, waits_on), each)
                for reason, waits_on in sorted(reasons.items())
                for cell in rejoined(aside.cells)
                for each in all_listed_in(cell, region, reason)
                if each.type == "email"
            ]
            contents.entries += entries
            if not entries:
                contents.leave_out(MALFORMED, aside.cells)
        return contents

    def _reason_for_every_row(self, rows: Rows | None) -> str:
        """Return the reason under which every row is listed, or "" if only what the file flags is."""
        given, name = self._template.reason, self._table.path.name
        if self._is_of_failures and given in ("", "bounce"):
            return "bounce"
        expected = given or next((each for each, word in _REASON_IN_NAME.items() if word.search(fold(name))), "")
        deciding = self._deciding_columns(expected)
        flagged = sum(any(_is_like(each.reason, expected) for each in statements) for statements in self._statements)
        is_flagged = any(each.reason in (*PERMANENT, NOT_NOW) for statements in self._statements for each in statements)
        may_release = self._has_holds and any(each.is_a_yes for statements in self._statements for each in statements)
        if not given and not is_flagged and not may_release and not (expected and rows == "all"):
            raise StewardError(f"{name} does not say why these are suppressed. Give the reason.", Setting("reason"))
        if rows is None and deciding and flagged < len(self._statements):
            raise WhichRowsError(name, expected, deciding, flagged, len(self._statements))
        return expected if rows == "all" else "" if rows == "flagged" and (deciding or is_flagged) else given

    def _deciding_columns(self, reason: str) -> list[str]:
        """Return the columns in which an unflagged row says that the reason does not apply to it."""
        headers = self._table.headers
        if reason in OPT_OUTS and {"member rating", "last changed"} <= set(map(fold, headers)):
            return [each for each in headers if fold(each) == "last changed"]  # Mailchimp's file of the subscribed
        deciding = []
        for number, column in enumerate(self._reader.columns if reason in PERMANENT else ()):
            stated = {each[number] for each in self._statements}
            is_filled = column.target == "opted_out" or any(consent_key(each.cell.value) != BLANK for each in stated)
            own_targets = _OWN_COLUMNS.get(reason, _FOR_OPT_OUTS)
            is_its_own = column.target in own_targets and (is_filled or reason in _OWN_COLUMNS)
            # Among notes or tags, one cell that says "unsubscribed" decides nothing.
            if is_its_own or (column.target != STATUS and any(_is_like(each.reason, reason) for each in stated)):
                deciding.append(column.header)
        return deciding

    def _reasons(self, statements: Sequence[Statement], for_all: str) -> dict[str, list[Statement]]:
        """Return a row's reasons, each with the cells that it waits on."""
        is_complaint = self._template.reason == "complaint"
        own = ("complaint" if is_complaint and each.reason == "unsubscribe" else each.reason for each in statements)
        reasons: dict[str, list[Statement]] = {
            each: [] for each in (*own, for_all) if each in (*PERMANENT, for_all) and each
        }
        for each in statements if reasons.keys().isdisjoint(OPT_OUTS) else ():
            if each.reason in (UNKNOWN, NOT_NOW):
                reasons.setdefault(each.reason, []).append(each)
        return reasons

    def _reason_shared_by_all_rows(self) -> str:
        shared = (each for each in PERMANENT if all(each in self._reasons(row, "") for row in self._statements))
        return next(shared, "") if self._statements else ""

    def _is_a_block(self, row: Sequence[str]) -> bool:
        """Return whether a row's failure is a block or a passing fault, going by its cells and the file's name."""
        in_name = ["blocks"] * is_named_for_blocks(self._table.path)
        said = [row[n] for n in self._failure_columns if "@" not in row[n] or " " in row[n].strip()]
        return is_passing_failure(" ".join([*(re.sub(r"\S+@\S+", "", each) for each in said), *in_name]))

    def _entries(self, row: Sequence[str], reason: str, waits_on: Sequence[Statement]) -> list[Entry]:
        about = replace(
            self._template_for(reason, waits_on),
            date=next(filter(None, (day_of(row[n], self._date_orders[n]) for n in self._date_columns)), ""),
            owner=self._template.owner or next((row[n].strip() for n in self._owner_columns), ""),
            note=self._template.note or next((row[n].strip() for n in self._note_columns), ""),
        )
        return [entry_for(about, each) for each in self._values(row, reason)]

    def _template_for(self, reason: str, waits_on: Sequence[Statement]) -> Entry:
        entry = replace(self._template, reason=reason, cells=tuple(each.cell for each in waits_on))
        is_as_given = reason == self._template.reason or not (self._template.reason or waits_on)
        return entry if is_as_given else replace(entry, list="", expires="")

    def _values(self, row: Sequence[str], reason: str) -> list[ListedValue]:
        """Return a row's emails or hashes; failing those its profile, its phones or its domain."""
        source = self._reader.source
        values = source.values(row)
        region = Record(0, "", "", values, region=source.region).phone_region
        names = ("email", "linkedin_url", "phone", "domain")
        cells = [part for name in names for part in values.get(name, "").split("; ")]
        found = [each for cell in cells for each in all_listed_in(cell, region, reason)]
        if not found:
            # Unless its header says otherwise, a row's only address is its own in whichever column it stands.
            columns = zip(row, self._is_somebody_elses, strict=True)
            own = (cell for cell, is_others in columns if not is_others and "@" in cell)
            found = [each for cell in own for each in all_listed_in(cell, region, reason) if each.type == "email"]
        named = zip(self._table.headers, row, strict=True)
        hashed = (cell for header, cell in named if re.search("hash|md5|sha|mail|^column", header, re.IGNORECASE))
        found += [each for cell in hashed for each in listed_in(cell, region) if each.type == "hash"]
        if reason == "bounce":
            # It was the main address that bounced, and the others may be good.
            return [each for each in found if each.type in ("email", "hash")][:1]
        if domains := self._domains(found, reason):
            return domains + [each for each in found if each.type in ("email", "hash")]
        if reason in _OF_ACCOUNTS:
            found = [each for each in found if each.type != "domain"]  # free mail, given as a website
        # One person's refusal never speaks for their employer's whole domain.
        is_a_person = not {"first_name", "last_name"}.isdisjoint(values)
        preferred = [("email", "hash"), ("linkedin",), ("phone",), () if is_a_person else ("domain",)]
        if reason == "do-not-call":
            preferred = [("phone",), ("email", "hash")]
        return next(filter(None, ([each for each in found if each.type in types] for types in preferred)), [])

    def _domains(self, found: Sequence[ListedValue], reason: str) -> list[ListedValue]:
        """Return a row's company domains, if the reason covers a whole company: its website, or else its email's."""
        if reason not in _OF_ACCOUNTS and not (reason == "disqualified" and self._is_of_accounts):
            return []
        hosts = [host_of(each.key) for each in found if each.type == "email" and self._is_of_accounts]
        sites = [each for each in found if each.type == "domain"]
        domains = sites or [ListedValue("domain", each, each) for each in hosts]
        return [each for each in domains if not is_shared_host(each.key)]

    def _has_smtp_codes(self, position: int) -> bool:
        cells = [cell for row in self._table.rows if (cell := row[position].strip())]
        return 2 * sum(_SMTP_STATUS.fullmatch(each) is not None for each in cells) > len(cells)

    def _columns(self, words: Sequence[str]) -> list[int]:
        """Return the columns whose headers have one of the words, in the words' order. A short one must stand alone."""
        headers = list(enumerate(map(fold, self._table.headers)))
        found = (n for word in words for n, header in headers if word in (header if len(word) > 3 else header.split()))
        return list(dict.fromkeys(found))


def is_named_for_blocks(path: Path) -> bool:
    """Return whether a file's name says that it has blocks or soft bounces, which its columns may not show."""
    return not {"block", "blocks", "soft", "softbounces"}.isdisjoint(fold(path.stem).split())


def _is_like(stated: str, reason: str) -> bool:
    return stated == reason or (stated, reason) == ("unsubscribe", "complaint")
