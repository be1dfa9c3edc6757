"""Refusals glued to an email address, as in "ann@tarn.example_DONOTEMAIL", where a system has no field for them."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import groupby
from operator import itemgetter

from steward.fields.email import addresses_in
from steward.fields.text import fold
from steward.support.data_files import resource_toml

_LONGEST_ADDRESS = 254
_GLUE = r"[._+#=!&$%'-]"
_PUNCTUATION = bytes(code for code in range(128) if not chr(code).isalnum() and chr(code) not in "@\n")
_JOINT = rf"(?:{_GLUE}++|(?<=[A-Z]{{3}})(?=[A-Z]?[a-z])|(?<=[a-z\d])(?=[A-Z]{{3}}))"
"""Where a word is joined on: at punctuation, or where capitals start or end."""
_DATE = rf"(?:{_GLUE}*\d+)*+"


def has_glued_refusal(cell: str) -> bool:
    """Return whether a refusal or a death is written into an address in an email cell, or hard against one."""
    if not _has_the_letters(cell) or not (addresses := addresses_in(cell)):
        return False
    around = re.sub("|".join(map(re.escape, addresses)), " ", cell)
    return _beside().search(around) is not None or any(without_refusal(each) != each for each in addresses)


def with_glued_refusals(cells: Sequence[str]) -> list[str]:
    """Return those of many cells that have a glued refusal. It is much quicker than reading each."""
    lines = _run_together("\n".join([cell.replace("\n", " ") for cell in cells]))
    suspects = {lines.count(b"\n", 0, found.start()) for found in _letters().finditer(lines)}
    return [cells[at] for at in sorted(suspects) if has_glued_refusal(cells[at])]


def without_refusal(address: str) -> str:
    """Return an address as it was before a refusal was glued to it. "unsubscribe@news.example" has none."""
    for pattern in _spoiled() if len(address) <= _LONGEST_ADDRESS and _has_the_letters(address) else ():
        if found := pattern.fullmatch(address):
            address = "".join(found.groups())
    return address


@cache
def _spoiled() -> list[re.Pattern[str]]:
    """Return a pattern for each place in an address where a refusal is put. Its groups are the rest of the address."""
    word, ending = _any_of(_phrases()), _any_of(_phrases() | _listed("as_an_ending"))
    host = r"[^_@]+?\.[^\W\d_]{2,}?"
    patterns = (
        rf"(.+@{host})(?:{_GLUE}+{ending}|{word}){_DATE}",
        rf"(.+@{host})(?:_.*)?_+{ending}(?:[\d._-].*)?",
        rf"{word}(?:{_GLUE}*\d{{4,}})?{_JOINT}(\w[^@]*@.+)",
        r"(?i:donot(?:e?mail|contact|send))(\w[^@]*@.+)",
        rf"([^@]+?){_JOINT}{word}{_DATE}(@.+)",
        # Many real hosts start with such a word, so here it counts only in capitals among small letters.
        rf"([^@]*[a-z][^@]*@)(?=[A-Z]{{3}}|[A-Z]+_){word}{_JOINT}([a-z\d][\w-]*\..+)",
    )
    return list(map(re.compile, patterns))


@cache
def _beside() -> re.Pattern[str]:
    """Return a pattern for a refusal that is all there is beside the addresses, as in "DNC:ann@tarn.example"."""
    return re.compile(rf"^[\W_]*{_any_of(_phrases() | _listed('as_an_ending'))}[\W\d_]*$")


@cache
def _letters() -> re.Pattern[bytes]:
    """Return a pattern for any phrase without its spaces. Grouping them by their first letter makes it quick."""
    phrases = sorted(set(map(_run_together, _phrases() | _listed("as_an_ending"))))
    shortest = [each for each in phrases if not any(other in each for other in phrases if other != each)]
    groups = (
        re.escape(bytes([first])) + b"(?:" + b"|".join(re.escape(each[1:]) for each in alike) + b")"
        for first, alike in groupby(shortest, itemgetter(0))
    )
    return re.compile(b"|".join(groups))


def _has_the_letters(text: str) -> bool:
    return _letters().search(_run_together(text)) is not None


def _run_together(text: str) -> bytes:
    return text.lower().encode(errors="replace").translate(None, _PUNCTUATION)


def _any_of(phrases: set[str]) -> str:
    """Return a pattern for the longest of some phrases that fits, with any punctuation for its spaces, or none."""
    longest_first = sorted(phrases, key=lambda each: (-len(each), each))
    spelled = (f"{_GLUE}*".join(re.findall(r"\w+", each)) for each in longest_first)
    return f"(?>(?i:{'|'.join(spelled)}))"


def _phrases() -> set[str]:
    lists = resource_toml("words/consent")
    in_text = (lists["in_free_text"][name] for name in ("refusals", "requests", "deaths"))
    written = ",".join([lists["never"], lists["deceased"], *in_text]).split(",")
    return {*map(str.strip, written), *map(fold, written), *_listed("anywhere")}


def _listed(name: str) -> set[str]:
    return set(map(fold, resource_toml("words/consent")["in_an_address"][name].split(",")))
