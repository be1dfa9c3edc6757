"""Putting the words of a person's name into the same parts in all their records."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from steward.fields.name import is_placeholder_name, known_given_names, split_name
from steward.fields.text import fold
from steward.golden.respelling import is_mixed_case
from steward.golden.spellings import letters_about_name
from steward.golden.values import NAME_PARTS
from steward.model.records import Record

ARRANGED = ("first_name", "middle_name", "last_name")
Rearranged = dict[int, tuple[Record, str]]
"""By id, a mended copy of a record, and what was wrong with its name."""


def rearranged(records: Sequence[Record]) -> Rearranged:
    """Return a mended copy of each record whose name is wrongly split or the wrong way round."""
    named = [each for each in records if "first_name" in each.values and "last_name" in each.values]
    given = [each for each in named if not _is_guessed(each)]
    mended = {}
    for record in named if 0 < len(given) < len(named) else ():
        splits = (_split_like(record, each) for each in given if _is_guessed(record))
        if (parts := next(filter(None, splits), None)) and parts != _parts_of(record):
            mended[record.id] = _with_parts(record, parts), "split as a source gave it"
    if not given and (best := next((each for each in named if is_mixed_case(each.values["full_name"])), None)):
        # One name can be split two ways, as when capitals make "VAN" a part of the surname.
        same = (each for each in named if fold(each.values["full_name"]) == fold(best.values["full_name"]))
        for record in (each for each in same if fold(each.values["last_name"]) != fold(best.values["last_name"])):
            mended[record.id] = _with_parts(record, _parts_of(best)), "split as in its best spelling"
    peers = given or named
    names = [(fold(each.values["first_name"]), fold(each.values["last_name"])) for each in peers]
    if {first for first, _ in names}.isdisjoint(last for _, last in names):
        return mended
    for record, name in zip(peers, names, strict=True):
        if name[0] != name[1] and _is_reversed(name, names, peers):
            parts = _parts_of(record) | {
                "first_name": record.values["last_name"],
                "last_name": record.values["first_name"],
            }
            mended[record.id] = _with_parts(record, parts), "first and last name were swapped"
    return mended


def joined_name(values: Mapping[str, str]) -> str:
    """Return the full name that a name's parts make."""
    return " ".join(filter(None, map(values.get, NAME_PARTS)))


def spelled_as_its_parts(values: Mapping[str, str]) -> str:
    """Return the full name with the accents of its parts, or made of them if it is filler; or "" if it is as good."""
    whole, first, last = values["full_name"], values.get("first_name", ""), values.get("last_name", "")
    if not (first and last) or (first in whole and last in whole):
        return ""
    if all(map(is_placeholder_name, whole.split())):
        return "" if is_placeholder_name(last) else joined_name(values)
    accented = {fold(word): word for word in f"{first} {last}".split() if not word.isascii()}
    better = " ".join(accented.get(word.lower(), word) for word in whole.split())
    return better if better.split() != whole.split() else ""


def _is_guessed(record: Record) -> bool:
    if "full_name" not in record.values:
        return False
    guess = split_name(record.values["full_name"][:200])
    return (guess.first_name, guess.last_name) == (record.values["first_name"], record.values["last_name"])


def _split_like(guessed: Record, given: Record) -> dict[str, str] | None:
    """Return the guessed name's parts, cut where the given ones are, or None if it has neither of those."""
    guess = _parts_of(guessed)
    words, parts = " ".join(guess.values()).split(), {}
    for name in ("last_name", "first_name"):
        wanted = "" if is_placeholder_name(given.values[name]) else fold(given.values[name])
        spans = ((start, end) for start in range(len(words)) for end in range(start + 1, len(words) + 1))
        if wanted and (span := next((each for each in spans if fold(" ".join(words[slice(*each)])) == wanted), None)):
            parts[name] = " ".join(words[slice(*span)])
            del words[slice(*span)]
    if len(parts) == 1:
        # The other part has changed. It is still where the guess has it, or else this is another name altogether.
        (other,) = {"first_name", "last_name"} - parts.keys()
        kept = guess[other].split()
        if not set(kept) <= set(words):
            return None
        parts[other], words = guess[other], [word for word in words if word not in kept]
    elif (
        len(parts) == 2
        and words
        and guess["last_name"].split()[-1] == words[-1]
        and guess["first_name"] == parts["first_name"].split()[0]
    ):
        # A word after the known surname makes a new, longer one.
        parts["last_name"] += f" {words.pop()}"
    return parts | ({"middle_name": " ".join(words)} if words else {}) if parts else None


def _is_reversed(name: tuple[str, str], names: Sequence[tuple[str, str]], records: Sequence[Record]) -> bool:
    """Return whether other records have the name the other way round, and are likelier to be right."""
    first, last = name
    against = sum(first == other[1] or last == other[0] for other in names if first != other[0] and last != other[1])
    if not against:
        return False
    agreeing = sum(first == other[0] or last == other[1] for other in names)
    if against != agreeing:
        return against > agreeing
    if (first in known_given_names()) != (last in known_given_names()):
        return last in known_given_names()
    written = " ".join(letters_about_name(record) for record in records)
    other = next(each for each in names if first == each[1] or last == each[0])
    return "".join(other).replace(" ", "") in written and "".join(name).replace(" ", "") not in written


def _parts_of(record: Record) -> dict[str, str]:
    return {name: record.values[name] for name in ARRANGED if name in record.values}


def _with_parts(record: Record, parts: dict[str, str]) -> Record:
    return replace(record, values={name: cell for name, cell in record.values.items() if name not in ARRANGED} | parts)
