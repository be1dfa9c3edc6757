"""Telling what a value on a list is, and the hashes under which an address may be listed."""

import base64
import hashlib
import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from steward.fields.dates import ORDERS, parse_date
from steward.fields.domain import clean_domain
from steward.fields.email import addresses_in, mailbox_forms, mailbox_key
from steward.fields.meant_addresses import addresses_meant
from steward.fields.phone import numbers_in, phone_forms, phone_key, without_extension
from steward.fields.profile import clean_profile
from steward.model.entries import EntryType

_HASHES = {"md5": hashlib.md5, "sha256": hashlib.sha256}
ALGORITHMS = tuple(_HASHES)
_HEX_DIGEST = re.compile(r"[0-9a-fA-F]{32}|[0-9a-fA-F]{64}")
_BASE64_DIGEST = re.compile(r"[A-Za-z0-9+/]{43}=|[A-Za-z0-9+/]{22}==")
_DOMAIN = re.compile(
    r"(?:\*?@|\*\.|\.)?((?:https?://)?[\w-]+(?:\.[\w-]+)*\.(?:[^\W\d_]{2,}|xn--[\w-]+)(?:/\S*)?)", re.IGNORECASE
)
_ONLY_A_NUMBER = re.compile(r"[\d\s()+./;,-]+(?:(?:x|ext\.?)\s*\d+)?", re.IGNORECASE)


class ListedValue(NamedTuple):
    """Something that an entry can name: its type, how it was written, and its standardised key."""

    type: EntryType
    value: str
    key: str


def listed_in(cell: str, region: str) -> list[ListedValue]:
    """Return the emails in a cell or, if it has none, its hash, LinkedIn profile, domain or phone numbers."""
    text = cell.strip()[:2000]
    if emails := addresses_in(text):
        return [ListedValue("email", each, mailbox_key(each)) for each in emails]
    if _HEX_DIGEST.fullmatch(text) or _BASE64_DIGEST.fullmatch(text):
        key = base64.b64decode(text).hex() if text.endswith("=") else text.lower()
        # The hash of nothing is what a blank cell became.
        return [] if key in hashes_of("") else [ListedValue("hash", text, key)]
    if profile := clean_profile(text):
        return [ListedValue("linkedin", text, profile)]
    if (domain := _DOMAIN.fullmatch(text)) and (key := clean_domain(domain[1], subdomains_apart=True)):
        return [ListedValue("domain", text, key)]
    if _ONLY_A_NUMBER.fullmatch(text) and (text.isdecimal() or not any(parse_date(text, order) for order in ORDERS)):
        return [ListedValue("phone", each, phone_key(each, region)) for each in numbers_in(text)]
    return []


def listed_for(reason: str, cell: str, region: str) -> list[ListedValue]:
    """Return what to list of a cell for a reason: the values of `listed_in`, with the emails of `addresses_for`."""
    emails = addresses_for(reason, cell.strip())
    return [ListedValue("email", each, mailbox_key(each)) for each in emails] or listed_in(cell, region)


def addresses_for(reason: str, cell: str) -> list[str]:
    """Return the addresses that were meant in a cell. A slip may cause a bounce, so that takes them as written."""
    return addresses_in(cell) if reason == "bounce" else addresses_meant(cell)


def hashes_of(*spellings: str, algorithms: Collection[str] = ALGORITHMS) -> set[str]:
    """Return the hash of each spelling under each of the algorithms."""
    return {digest(each, algorithm) for each in set(spellings) for algorithm in algorithms}


def algorithms_of(hashes: Iterable[str]) -> list[str]:
    """Return those of `ALGORITHMS` that could have given any of some hashes."""
    lengths = set(map(len, hashes))
    return [each for each in ALGORITHMS if len(digest("", each)) in lengths]


def digest(text: str, algorithm: str) -> str:
    """Return the hash of a text in hexadecimal."""
    return _HASHES[algorithm](text.encode(), usedforsecurity=False).hexdigest()


def email_spellings(written: str) -> tuple[str, ...]:
    """Return each spelling of an address that a sender may have hashed."""
    box, _, domain = written.lower().rpartition("@")
    undotted = f"{box.replace('.', '')}@{domain}" if domain in ("gmail.com", "googlemail.com") else written
    spellings = written, written.lower(), undotted, mailbox_key(written)
    return tuple(form for each in dict.fromkeys(spellings) for form in mailbox_forms(each))


def phone_spellings(key: str) -> tuple[str, ...]:
    """Return each spelling of a number that a sender may have hashed."""
    numbers = phone_forms(without_extension(key))
    return *numbers, *(number.removeprefix("+") for number in numbers)


def key_forms(key: str) -> set[str]:
    """Return every key under which one email or phone may have been stored."""
    return mailbox_forms(key) if "@" in key else phone_forms(key)


def with_parents(host: str) -> Iterator[str]:
    """Yield a host and each domain above it, as in eu.acme.example, acme.example and example."""
    yield host
    if "/" not in host:
        yield from (host[position + 1 :] for position, char in enumerate(host) if char == ".")
