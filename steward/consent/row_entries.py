"""The entries that a row's own cells amount to."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import date

from steward.consent.reading import ConsentReaders, Statement
from steward.consent.values import addresses_for
from steward.fields.email import addresses_in, mailbox_key
from steward.fields.flags import word_key
from steward.fields.phone import clean_phones
from steward.model.entries import PERMANENT, ConsentCell, Entry, usual_list
from steward.model.records import Record, entity_id


def entries_of_row(row: Record, statements: Iterable[Statement]) -> list[Entry]:
    """Return one entry for each reason. A lasting one names the row's main address, and its record covers the rest."""
    cells: dict[str, list[ConsentCell]] = defaultdict(list)
    for statement in statements:
        if statement.reason:
            cells[statement.reason].append(statement.cell)
    entries = []
    for reason, found in sorted(cells.items()):
        day, owner = row.first_seen or date.today().isoformat(), _owner(row) if reason == "opportunity" else ""
        about = (reason, usual_list(reason), row.ref, day, "", row.id, owner)
        entry = Entry("entity", entity_id(row.id), str(row.id), *about, cells=tuple(found))
        if entry.is_about_calls:
            numbers = clean_phones(row.values.get("phone", ""), row.phone_region)
            entries.append(replace(entry, type="phone", value=numbers[0], key=numbers[0]) if numbers else entry)
        elif entry.is_lasting and (addresses := addresses_for(reason, row.values.get("email", ""))):
            entries.append(replace(entry, type="email", value=addresses[0], key=mailbox_key(addresses[0])))
        elif reason != "bounce":
            entries.append(entry)
    return entries


def main_address(row: Record) -> str:
    """Return the key of the address that a bounce in the row is about, or ""."""
    return "".join(map(mailbox_key, addresses_in(row.values.get("email", ""))[:1]))


class StoredCells:
    """Reads what stored records say of consent, beyond what the lists hold already."""

    def __init__(self, readers: ConsentReaders, entries: Iterable[Entry], replaced: Collection[int]) -> None:
        """Index `entries`, removed ones included. `replaced` are the records whose ids passed to another person."""
        self._readers, self._replaced = readers, replaced
        self._listed: dict[tuple[int | None, str], list[Entry]] = defaultdict(list)
        for entry in entries:
            self._listed[entry.record, entry.reason].append(entry)

    def read(self, records: Sequence[Record]) -> tuple[list[Entry], bool]:
        """Return the entries that one person's cells amount to, and whether any cell gives consent.

        What may be an opt-out counts from every version. The rest counts only while the source says so.
        """
        entries: dict[tuple[object, ...], Entry] = {}
        has_a_yes = False
        for record in records:
            reader = self._readers[record.source]
            for version in record.versions if reader.columns else ():
                statements = reader.statements(version.cells)
                if version is record or record.id not in self._replaced:
                    has_a_yes = has_a_yes or any(each.is_a_yes for each in statements)
                is_current = version is record and not record.retired
                unlisted = [each for each in statements if self._counts(version, each, is_current)]
                for entry in entries_of_row(version, unlisted) if unlisted else ():
                    entries[entry.record, entry.reason, entry.key, entry.cells] = entry
        return list(entries.values()), has_a_yes

    def _counts(self, row: Record, statement: Statement, is_current: bool) -> bool:
        if statement.reason in PERMANENT:
            return self._is_unlisted(row, statement)
        return bool(statement.reason) and (is_current or not statement.meaning)

    def _is_unlisted(self, row: Record, statement: Statement) -> bool:
        """Return whether no entry stands for a statement. A removed one stands only for its own columns."""
        column = self._readers.column_of(statement.cell)
        return not any(
            (not entry.removed_on or not entry.cells or column in map(self._readers.column_of, entry.cells))
            and (entry.reason != "bounce" or entry.key == main_address(row))
            for entry in self._listed.get((row.id, statement.reason), ())
        )


def _owner(row: Record) -> str:
    """Return a row's owner. Where it has several, return the opportunity's."""
    owners = {key: value for name, value in row.values.items() if (key := word_key(name)).endswith("owner")}
    of_deals = [value for key, value in owners.items() if key.startswith(("opportunity", "deal"))]
    return next(iter(of_deals or owners.values()), "")
