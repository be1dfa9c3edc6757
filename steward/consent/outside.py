"""The consent check for the rows of a file that is not imported."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from steward.consent.campaign import Campaign
from steward.consent.check import MAY_BE_OPT_OUTS, ConsentCheck
from steward.consent.coverage import Coverage, once_each
from steward.consent.details import ContactDetails, contact_details
from steward.consent.reading import ConsentReader
from steward.consent.row_entries import entries_of_row
from steward.consent.values import listed_in
from steward.consent.verdict import INACTIVE, MAY_HAVE_OPTED_OUT, NOT_MATCHED, Verdict, reasons_in
from steward.model.entries import NO_OPT_IN, Entry
from steward.model.records import Record

DO_NOT_CALL = "do-not-call"


class OutsideFile:
    """The rows of a file that is not imported, with their contact details and what their own cells say of consent."""

    def __init__(self, reader: ConsentReader, rows: Sequence[Sequence[str]], campaign: Campaign) -> None:
        self.source, self.rows = (source := reader.source), rows
        self.records = [Record(n, "", "", source.values(row), region=source.region) for n, row in enumerate(rows)]
        people, entries = list[ContactDetails](), list[Entry]()
        for record, row in zip(self.records, rows, strict=True):
            statements = reader.statements(row)
            people.append(contact_details(record.id, [record], company=record.values.get("company", "")))
            people[-1].has_a_yes = any(each.is_a_yes for each in statements)
            entries += filter(campaign.heeds, entries_of_row(record, statements))
        read = {source.field_names[each.position] for each in reader.columns}
        self.check = ConsentCheck(Coverage(entries, people, str), (), read)
        # A row's number in the file is no record of the workspace.
        self.outsiders = [replace(person, records=()) for person in people]


class OutsideCheck:
    """Checks each row of an outside file against the workspace, its own cells, and the file's other rows."""

    def __init__(self, check: ConsentCheck, unmatched: Collection[int], file: OutsideFile) -> None:
        self._workspace, self._file, self._people = check, file.check, file.outsiders
        self._source, self._rows, self._records = file.source, file.rows, file.records
        could_miss_one = any(
            reasons_in(check.coverage.on_person(each), MAY_BE_OPT_OUTS) for each in check.coverage.people
        )
        self._unmatched_addresses = check.addresses_of(unmatched) if could_miss_one else set()

    def checked(self, index: int) -> list[str] | Verdict:
        """Return the row at this index with its blocked cells blanked, or else why it must be removed."""
        record, person = self._records[index], self._people[index]
        entries = self._entries_on(record, person)
        no_calls = any(entry.is_about_calls for entry in entries)
        cells = zip(self._source.field_names, self._rows[index], strict=True)
        row = ["" if cell and self._is_blocked(name, cell, record, no_calls) else cell for name, cell in cells]
        is_out_of_reach = "phone" in record.values and not person.emails and "phone" not in self._source.values(row)
        verdict = self._verdict(index, entries, is_out_of_reach)
        return verdict if verdict.reasons else row

    def verdict(self, index: int) -> Verdict:
        """Return the verdict on a row that stays as it is written, so that any blocked number in it is a reason."""
        record = self._records[index]
        entries = self._entries_on(record, self._people[index])
        no_calls = any(entry.is_about_calls for entry in entries)
        phones = record.values.get("phone", "")
        return self._verdict(index, entries, no_calls or self._is_blocked("phone", phones, record, no_calls))

    def _verdict(self, index: int, entries: list[Entry], must_not_be_called: bool) -> Verdict:
        emails, entries = self._people[index].emails, [entry for entry in entries if not entry.is_about_calls]
        reasons = reasons_in(entries)
        if not reasons and not self._workspace.addresses_in_doubt.isdisjoint(emails):
            reasons.append(MAY_HAVE_OPTED_OUT)
        if not reasons and not self._unmatched_addresses.isdisjoint(emails):
            reasons.append(NOT_MATCHED)
        if must_not_be_called:
            reasons.append(DO_NOT_CALL)
        if self._file.is_inactive(self._records[index].values):
            reasons.append(INACTIVE)
        return Verdict(tuple(reasons), tuple(entries))

    def _entries_on(self, record: Record, person: ContactDetails) -> list[Entry]:
        workspace, file, emails = self._workspace, self._file, record.values.get("email", "")
        entries = workspace.coverage.on_outsider(person) + file.coverage.on_person(person.id)
        entries += workspace.on_emails(emails) + file.on_emails(emails)
        has_a_yes = person.has_a_yes or any(map(workspace.coverage.has_a_yes, person.emails))
        return once_each(entry for entry in entries if not (has_a_yes and entry.reason == NO_OPT_IN))

    def _is_blocked(self, name: str, cell: str, record: Record, no_calls: bool) -> bool:
        checks = self._workspace, self._file
        if name != "phone":
            return name != "email" and any(check.must_be_blanked(cell, record.region) for check in checks)
        if not (no_calls or any(check.coverage.blocks_phones for check in checks)):
            return False
        keys = [each.key for each in listed_in(cell, record.phone_region) if each.type == "phone"]
        return no_calls or any(check.coverage.on_phone(key) for check in checks for key in keys)
