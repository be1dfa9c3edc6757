"""The address that was meant, where a slip or an added word spoiled it. An opt-out must cover that one."""

import re
from collections.abc import Sequence

from steward.fields.domain import has_a_known_ending, registrable
from steward.fields.email import addresses_in, host_of, mended_address
from steward.fields.glued_refusals import without_refusal

_SPOILING = re.compile(r"(@[^_]+\.[^\W\d_]{2,})(?:_.*|\.(?i:invalid))$")
_STRAY_DOTS = re.compile(r"\.+(?=[.@])")
_COMMA_FOR_A_DOT = re.compile(r"^([a-z]+),(?=[a-z]+@)")
_BETWEEN_ADDRESSES = re.compile(r"[;|\n]|(?<=\w),\s+(?=\S+@)")
_WRAPPER = re.compile(r"^.*<|>.*$|^\s*mailto:", re.IGNORECASE)
_ENDS_IN_A_WORD = re.compile(r"\.[^\W\d_]{2,}$")
_LONGEST_CELL = 2000


def addresses_meant(cell: str) -> list[str]:
    """Return the addresses that a cell stands for. Of a slip with two readings it gives both, the mended first."""
    if addresses_in(cell) == [cell]:
        return [_unspoiled(cell)]
    parts = filter(None, _BETWEEN_ADDRESSES.split(cell[:_LONGEST_CELL]))
    found = (address for part in parts for address in (_mended(part), *addresses_in(part)) if address)
    return list(dict.fromkeys(map(_unspoiled, found)))


def rejoined(cells: Sequence[str], has_columns: bool = False) -> list[str]:
    """Return a row's cells with any address whole again that a comma for a dot split, as in "ann@tarn" and "io".

    If the row `has_columns`, what follows a readable address is the next one's: "no" may be an answer, and not Norway.
    """
    whole = list(cells[:1])
    for cell in cells[1:]:
        may_go_on = "@" in whole[-1] and not (addresses_in(whole[-1]) and (has_columns or not cell.islower()))
        if may_go_on and cell.isalpha() and has_a_known_ending(cell) and _mended(f"{whole[-1]},{cell}"):
            whole[-1] += f",{cell}"
        else:
            whole.append(cell)
    return whole


def _mended(text: str) -> str:
    """Return the address that a slip of punctuation spoiled, or "" if there is none."""
    bare = _WRAPPER.sub("", text).strip()
    mended = mended_address(_COMMA_FOR_A_DOT.sub(r"\1.", bare))
    if not _ENDS_IN_A_WORD.search(mended):
        return ""  # as in "Left at 10.30"
    host, written = host_of(mended).lower(), [host_of(each).lower() for each in addresses_in(bare)]
    if not written or written == [host]:
        return mended
    # "ann@tarn.co,uk" and "ann@mail.tarn,io" go on after the comma. "ann@tarn.io,Sales" does not.
    goes_on = registrable(host).count(".") > 1 or not has_a_known_ending(written[0])
    return mended if goes_on and has_a_known_ending(host) else ""


def _unspoiled(address: str) -> str:
    address = without_refusal(address)
    if found := _SPOILING.search(address):
        address = address[: found.end(1)]
    return _STRAY_DOTS.sub("", address) if ".." in address or ".@" in address else address
