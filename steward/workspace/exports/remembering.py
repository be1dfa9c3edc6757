"""Hashing an export's rows as they are written, so that a later one can tell what has changed."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from itertools import islice

from steward.model.row_digests import RowHasher, joined_rows
from steward.support.helper import Helper

_AT_ONCE = 2000
_MOST_WAITING = 4


def remembered(
    rows: Iterable[Sequence[str]], hasher: RowHasher, helper: Helper | None, digests: list[str]
) -> Iterator[Sequence[str]]:
    """Yield the rows. Once the last has been read, `digests` has their `packed_digests`, in order."""
    rest, hashed, waiting = iter(rows), list[str | Future[str]](), list[Future[str]]()
    while batch := list(islice(rest, _AT_ONCE)):
        waiting = [each for each in waiting if not each.done()]
        # Pickling the rows one cell at a time would take as long as hashing them.
        if helper and len(waiting) < _MOST_WAITING and (text := joined_rows(batch)):
            waiting.append(helper.submit(hasher.packed_digests_in, text))
            hashed.append(waiting[-1])
        else:
            hashed.append(hasher.packed_digests(batch))
        yield from batch
    digests += [each if isinstance(each, str) else each.result() for each in hashed]
