"""Email addresses: the mailbox behind a spelling, and what sort of mailbox it is."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import filterfalse

from steward.fields.domain import host_forms, is_disposable, is_free_mail
from steward.fields.field_type import FieldType
from steward.fields.text import single_spaced
from steward.support.data_files import words

LARGEST_PROVIDERS = ("gmail.com", "hotmail.com", "yahoo.com", "outlook.com", "icloud.com")
"""Lists of mail providers also hold their common misspellings, so they cannot tell which is right."""
_ADDRESS = re.compile(r"\w[\w.%+'&=#$!-]*@[\w-]+(?:\.[\w-]+)+")
_NUMBERING = re.compile(r"[\d._-]+")
_AT = re.compile(r"\s*(?:@+|[(\[]at[)\]])\s*|\s+at\s+", re.IGNORECASE)
_DOT = re.compile(r"\s*(?:[.,]+|[(\[]dot[)\]])\s*|\s+dot\s+", re.IGNORECASE)
_SPOILED = re.compile(r"@.*(?:_|\.(?i:invalid)$)")
"""No mail host has such a name. People and CRMs add these endings to stop an address from being used."""
_BARE_ADDRESS = re.compile(rf"(?![^@]*+{_SPOILED.pattern}){_ADDRESS.pattern}", re.ASCII)
_LONGEST_CELL = 2000


def addresses_in(cell: str) -> list[str]:
    """Return each real address in a cell as written, without wrappers such as "Ann <…>" or "mailto:"."""
    text = cell[:_LONGEST_CELL]
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.replace("’", "'"))
        text = "".join(char for char in text if unicodedata.category(char) != "Cf")
    return list(filterfalse(_is_placeholder, _ADDRESS.findall(text)))


def bare_addresses(cells: Iterable[str]) -> list[str]:
    """Return those of many cells that are one real address in ASCII and nothing else, and can be written to."""
    whole = filter(_BARE_ADDRESS.fullmatch, cells)
    return [cell for cell in filterfalse(_is_placeholder, whole) if len(cell) <= _LONGEST_CELL]


def usable_addresses(cell: str) -> list[str]:
    """Return the addresses in a cell that can be written to. One with a space inside cannot, whatever its end."""
    return [
        address
        for address in filterfalse(_SPOILED.search, addresses_in(cell))
        if "<" in cell or not cell.partition(address)[0].strip().removeprefix("mailto:").strip("'\"(")
    ]


def mended_address(cell: str) -> str:
    """Return the address that a slip of punctuation spoiled, as in "ann @tarn,example", or "" if that is not plain."""
    box, at, host = _AT.sub("@", cell.strip()).partition("@")
    address = f"{box}{at}{_DOT.sub('.', host).strip('.')}"
    return address if usable_addresses(address) == [address] else ""


def mailbox_key(address: str) -> str:
    """Return one spelling for every way of writing the same mailbox."""
    box, _, domain = unicodedata.normalize("NFC", address).lower().rpartition("@")
    box = box.partition("+")[0]
    if domain in ("gmail.com", "googlemail.com"):
        return f"{box.replace('.', '')}@gmail.com"
    return f"{box}@{domain}"


def mailbox_forms(address: str) -> set[str]:
    """Return an address or its key with each form of its domain."""
    if address.isascii() and "--" not in address:
        return {address}
    box, _, domain = address.rpartition("@")
    return {address, *(f"{box}@{host}" for host in host_forms(domain.lower()))}


def clean_emails(cell: str) -> tuple[str, ...]:
    """Return the distinct keys of the real addresses in a cell."""
    return tuple(dict.fromkeys(map(mailbox_key, addresses_in(cell))))


def mailbox_of(key: str) -> str:
    """Return the part of an address before the @."""
    return key.partition("@")[0]


def host_of(key: str) -> str:
    """Return the part of an address after the @."""
    return key.rpartition("@")[2]


def is_team_inbox(key: str) -> bool:
    """Return whether an address is one that colleagues share, such as info@ or sales2@."""
    return _NUMBERING.sub("", mailbox_of(key)) in words("email", "team_inboxes")


def work_domain(host: str) -> str:
    """Return the host of an address if it can tell where someone works, else ""."""
    return "" if is_free_mail(host) or is_disposable(host) else host


def _is_placeholder(address: str) -> bool:
    box, _, domain = address.lower().rpartition("@")
    if domain in words("placeholders", "mail_domain"):
        return True
    # "na" and "no" are also people's initials, so they need a domain that says the same.
    box = box.replace(".", "").replace("-", "").replace("_", "")
    return box in words("placeholders", "mailbox") and (len(box) > 2 or domain.partition(".")[0] == box)


EMAIL_TYPE = FieldType(
    real_values=addresses_in,
    key=lambda value: mailbox_key(value) if "@" in value else "",
    standard_form=lambda value, _: found[0].lower() if (found := addresses_in(value)) else single_spaced(value),
)
