"""Finding the few rows of a batch that the consent check must read one by one. Nothing here gives a verdict.

Each function returns positions in the batch. It may return too many, but never too few.
"""

from collections.abc import Callable, Iterable, Sequence
from collections.abc import Set as AbstractSet
from itertools import chain, compress, count
from operator import not_

from steward.fields.email import bare_addresses
from steward.model.golden_rows import GoldenBatch
from steward.model.records import SEPARATOR

CONTACT_FIELDS = ("email", "other_emails", "phone", "other_phones")


def with_records(batch: GoldenBatch, records: AbstractSet[int]) -> set[int]:
    """Return the rows that have any of the records."""
    return _where(map(not_, map(records.isdisjoint, batch.members))) if records else set()


def with_cells(cells: Sequence[str], is_wanted: Callable[[str], object]) -> set[int]:
    """Return the rows whose cell in a column is wanted. It asks once about each value."""
    wanted = set(filter(is_wanted, set(cells)))
    return _where(map(wanted.__contains__, cells))


def with_doubtful_addresses(batch: GoldenBatch, may_be_blocked: Callable[[list[str]], list[str]]) -> set[int]:
    """Return the rows with an address that may be blocked, or with anything but bare addresses, the main one alone."""
    emails, others = batch.column("email"), batch.column("other_emails")
    further = {at: others[at].split(SEPARATOR) for at in _where(others)}
    bare = bare_addresses(chain(filter(None, emails), *further.values()))
    clear = set(bare).difference(may_be_blocked(bare))
    return {at for at, cell in enumerate(emails) if cell and cell not in clear}.union(
        at for at, cells in further.items() if not (emails[at] and clear.issuperset(cells))
    )


def with_untidy_numbers(batch: GoldenBatch) -> set[int]:
    """Return the rows whose main phone is several, or is missing beside others, or whose others include a blank."""
    phones, others = batch.column("phone"), batch.column("other_phones")
    several = {at for at, cell in enumerate(phones) if SEPARATOR in cell}
    return several.union(at for at in _where(others) if not (phones[at] and all(others[at].split(SEPARATOR))))


def _where(flags: Iterable[object]) -> set[int]:
    return set(compress(count(), flags))
