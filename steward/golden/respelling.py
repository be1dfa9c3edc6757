"""Telling a real change of a value from another spelling of it, such as "vp fin" for "Vice President, Finance"."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rapidfuzz.distance import OSA

from steward.fields.address import clean_postcode, clean_street, regions_called
from steward.fields.company import clean_company
from steward.fields.domain import clean_domain, is_shared_host, registrable
from steward.fields.name import clean_family, known_given_names, nicknames
from steward.fields.phone import without_extension
from steward.fields.text import fold, is_damaged
from steward.fields.values import real_values
from steward.golden.timeline import seniority
from steward.golden.values import CandidateValue
from steward.model.kinds import Field
from steward.support.data_files import words

_GARBLED = re.compile(r"\ufffd|[ÃÂ][\x80-\xbf]|â€|[^\W\d_]\?+[^\W\d_]")
_LINKING_WORDS = frozenset({"of", "and", "the", "for", "de", "du", "und", "der"})
_NUMBERS = re.compile(r"\d+|\b(?:i{1,3}|iv|v)\b")
_PLAIN_NAME = re.compile(r"[^\W\d_]+(?:(?:[ '’-]|[.,] | & |\.)[^\W\d_]+)*\.?")
_MOST_WORDS = 12
_LONGEST_ABBREVIATION = 4
_NARROWEST_COLUMN = 10


def is_unusable(field: Field, value: str) -> bool:
    """Return whether a value is a placeholder, or was garbled by a spreadsheet or a wrong encoding."""
    if not real_values(field.type, value) or is_damaged(value) or is_garbled(value):
        return True
    if field.type == "domain":
        return is_shared_host(clean_domain(value).partition("/")[0])
    is_typed_in = field.name in ("title", "company", "address", "city")
    return is_typed_in and fold(value).replace(" ", "") in words("placeholders", "from_a_form")


def is_garbled(value: str) -> bool:
    """Return whether a wrong encoding has destroyed some of the letters."""
    return (not value.isascii() or "?" in value) and _GARBLED.search(value) is not None


def ungarbled(value: str) -> str:
    """Return what UTF-8 text said before it was read as Windows text. Other text is returned as it is."""
    try:
        return value.encode("cp1252").decode()
    except UnicodeError:
        return value


@lru_cache(maxsize=65536)
def is_one_slip(one: str, other: str) -> bool:
    """Return whether two folded texts differ by one mistyped letter, in a word that is no number or short code."""
    if OSA.distance(one, other, score_cutoff=1) != 1 or _NUMBERS.findall(one) != _NUMBERS.findall(other):
        return False
    return any(sum(map(str.isalpha, word)) >= 4 for word in set(one.split()) ^ set(other.split()))


@lru_cache(maxsize=65536)
def is_clipped(field: Field, short: str, long: str) -> bool:
    """Return whether folded words abbreviate all of the longer ones, as "vp fin" does "vice president finance"."""
    words, whole = short.split()[:_MOST_WORDS], long.split()[:_MOST_WORDS]
    if field.name == "region" or not _shortens(words, whole, field.type == "name", every_word=True):
        return False
    cut = set(words) - set(whole)
    if not all(map(str.isalpha, cut)):
        return False
    if field.name in ("first_name", "middle_name", "full_name"):
        is_short_form = (any(word in nicknames().get(each, ()) for each in whole) or len(word) == 1 for word in cut)
        return bool(cut) and (all(is_short_form) or (long.startswith(short) and short not in known_given_names()))
    if field.type in ("name", "company") and long.startswith(short):
        # A column that is too narrow cuts off long values. Berg is another name than Bergmann.
        return len(short) >= _NARROWEST_COLUMN or len(words[-1]) == 1 or len(long) - len(short) == 1
    if field.type == "name" or (field.name == "title" and seniority(short) != seniority(long)):
        return False
    # A product manager is no production manager.
    return bool(cut) and all(len(word) <= _LONGEST_ABBREVIATION for word in cut)


def lacks_a_word(field: Field, short: str, long: str, as_written: str) -> bool:
    """Return whether a folded name is a longer one less its last word, which is no remark, title or partner."""
    extra = long.removeprefix(f"{short} ")
    if field.name not in ("first_name", "last_name", "company") or extra == long or " " in extra or len(extra) < 3:
        return False
    is_plain = _PLAIN_NAME.fullmatch(as_written) and not any(
        word.isupper() or word.islower() for word in as_written.split() if fold(word) == extra
    )
    is_name = field.type == "company" or clean_family(as_written).main == long
    return bool(is_plain and is_name and (field.type == "company" or "&" not in as_written))


def is_respelling(field: Field, old: CandidateValue, new: CandidateValue) -> bool:
    """Return whether `new` says nothing that `old` does not: it is the same, shortened, or a slip of the pen away."""
    if old.key(field) == new.key(field):
        return True
    if field.type == "phone":
        one, other = (without_extension(each.key(field)).lstrip("+") for each in (old, new))
        return one.endswith(other) or other.endswith(one)
    if field.type == "postcode":
        one, other = clean_postcode(old.value), clean_postcode(new.value)
        return one.startswith(other) or other.startswith(one)
    if field.type == "address":
        was, now = (clean_street("", each.value, "") for each in (old, new))
        is_same_door = now.number in ("", was.number) and now.unit in ("", was.unit)
        return is_same_door and (_is_a_slip(was.name, now.name) or _shortens(now.name.split(), was.name.split()))
    if field.type in ("date", "identifier", "domain", "profile", "flag") or (
        field.type == "country" and new.key(field).isupper()
    ):
        return False
    if field.type == "email":
        return _is_a_slip(old.key(field), new.key(field))
    if is_latin(old.value) != is_latin(new.value):
        return True
    if field.name == "title" and seniority(new.value) > seniority(old.value):
        return False
    if field.name == "title" and len(new.value.split()) == 1 < len(old.value.split()) and not seniority(new.value)[0]:
        return True  # a department, such as Finance
    if field.type == "company" and names_company(clean_domain(new.value) or new.value, old.value):
        return True
    clean = clean_company if field.type == "company" else fold
    was_words, now_words = (clean(each.value).split()[:_MOST_WORDS] for each in (old, new))
    if _is_a_slip(" ".join(was_words), " ".join(now_words)) or _is_region_code(field, old.value, new.value):
        return True
    are_names = field.type == "name"
    # A word more makes another title or surname, but "Tarn Mills" is still Tarn.
    is_longer_form = _shortens(was_words, now_words, are_names, every_word=field.type != "company")
    return is_longer_form or _shortens(now_words, was_words, are_names)


@lru_cache(maxsize=65536)
def names_company(host: str, company: str) -> bool:
    """Return whether a domain, or one word, could be short for a company's name: socgen for Société Générale."""
    label, name = fold(registrable(host.lower()).partition(".")[0] if "." in host else host), clean_company(company)
    if not name or not label or (" " in label and "." not in host):
        return False
    label, letters = label.replace(" ", ""), iter(name)
    is_abbreviation = label[0] == name[0] and all(letter in letters for letter in label)
    return is_abbreviation or ("." in host and len(first := name.split()[0]) > 2 and first in label)


def is_better_spelling(field: Field, old: str, new: str) -> bool:
    """Return whether `new` restores the letters, case or accents that `old`, a spelling of one value, has lost."""
    if is_unusable(field, old):
        return True
    if field.type != "name" or is_latin(old) != is_latin(new):
        return False
    if fold(old) != fold(new):
        return len(fold(old)) == 1 < len(fold(new)) and fold(new).startswith(fold(old))
    gains = [is_mixed_case(new) - is_mixed_case(old), _accents(new) - _accents(old)]
    return min(gains) >= 0 < max(gains)


def _shortens(short: Sequence[str], long: Sequence[str], are_names: bool = False, every_word: bool = False) -> bool:
    """Return whether each short word stands for some long ones, in any order. `every_word` allows none left over."""
    left = [word for word in long if word not in _LINKING_WORDS]
    for word in sorted((word for word in short if word not in _LINKING_WORDS), key=lambda word: word not in long):
        initials = "".join(each[0] for each in left)
        if meant := next((each for each in sorted(left, key=word.__ne__) if _stands_for(word, each, are_names)), None):
            left.remove(meant)
        elif len(word) > 1 and (start := initials.find(word)) >= 0:
            del left[start : start + len(word)]
        else:
            return False
    return not (every_word and left)


def _stands_for(word: str, whole: str, are_names: bool) -> bool:
    if _NUMBERS.fullmatch(word) and _NUMBERS.fullmatch(whole):
        return word == whole
    if are_names and (word in nicknames().get(whole, ()) or whole in nicknames().get(word, ())):
        return True
    letters = iter(whole)
    is_abbreviation = word[0] == whole[0] and all(letter in letters for letter in word)
    return whole.startswith(word) or (is_abbreviation and not are_names) or _is_a_slip(word, whole)


def _is_a_slip(one: str, other: str) -> bool:
    # A digit is never taken for a typing error, nor a letter of a short word such as CEO.
    allowed = 0 if min(len(one), len(other)) < 4 else 1 if min(len(one), len(other)) < 12 else 2
    return _NUMBERS.findall(one) == _NUMBERS.findall(other) and OSA.distance(one, other) <= allowed


def _is_region_code(field: Field, one: str, other: str) -> bool:
    return field.name == "region" and not regions_called(one).isdisjoint(regions_called(other))


def is_latin(text: str) -> bool:
    """Return whether all of a text's letters are of the Latin script."""
    return all(ord(char) < 0x250 or 0x1E00 <= ord(char) < 0x1F00 for char in text if char.isalpha())


def is_mixed_case(text: str) -> bool:
    """Return whether a text is neither all capitals nor all small letters."""
    return not (text.isupper() or text.islower())


def _accents(text: str) -> int:
    return sum(char.isalpha() and not char.isascii() for char in text)
