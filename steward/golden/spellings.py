"""Choosing the best spelling of a name, a company, a title or part of an address."""

import re
from collections.abc import Sequence
from functools import lru_cache

from steward.fields.company import clean_company
from steward.fields.name import differ_by_gendered_ending, known_given_names
from steward.fields.text import fold
from steward.golden.respelling import (
    is_clipped,
    is_garbled,
    is_latin,
    is_mixed_case,
    is_one_slip,
    lacks_a_word,
    ungarbled,
)
from steward.golden.units import agree
from steward.golden.values import CandidateValue, Pick
from steward.model.kinds import Field
from steward.model.records import Record

_TEXT_WITH_SPELLINGS = ("name_prefix", "title", "address_2", "city", "region")
_WITH_ACRONYMS = ("company", "title", "region")
_WRITTEN_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_ACRONYM = re.compile(r"\b(?:[A-Z]{2,3}|[B-DF-HJ-NP-TV-XZ]{4,5})\b")
_INNER_CAPITAL = re.compile(r"(?:\b(?:Ma?c|Fitz|D[aeiu]|L[ae])|['’-])[A-Z][a-z]")
_SPACE_BEFORE_A_LETTER = re.compile(r" (?=\D)")
_SIGNS = re.compile(r"[+#](?!\s?\d)")
_REASONS = ("not garbled", "keeps its accents", "better capitals", "better capitals", "keeps its punctuation")
"""Why a spelling wins, for each part of its `_quality`."""


def has_spellings(field: Field) -> bool:
    """Return whether a field holds words, of which one spelling can be better than another."""
    is_text = field.type in ("text", "note") and field.name in _TEXT_WITH_SPELLINGS
    return is_text or field.type in ("name", "company", "address", "postcode")


def best_spelling(field: Field, candidates: Sequence[CandidateValue], records: Sequence[Record]) -> Pick:
    """Return the best way in which any candidate writes the first one's value. `records` may confirm a spelling."""
    if field.type == "postcode":
        same = (each for each in candidates if each.key(field) == candidates[0].key(field))
        # Spreadsheets drop its leading zeros, and people its space.
        whole = max(same, key=lambda each: len(each.value.removesuffix(".0")))
        return whole, "" if whole is candidates[0] else "written in full"
    spellings = _by_letters(field, candidates)
    letters, why = next(iter(spellings)), ""
    if len(spellings) > 1:
        for test, reason in ((_corrects, "not a typo"), (_completes, "written in full")):
            for other in spellings:
                if other != letters and test(field, letters, other, spellings, records):
                    letters, why = other, reason
    candidate, how = _best_written(field, spellings[letters])
    if field.type == "address" and len(spellings) > 1 and not is_mixed_case(candidate.value):
        cased = (each for each in candidates if is_mixed_case(each.value) and agree(field, each.value, candidate.value))
        if better := next(cased, None):
            return better, "better capitals"
    return candidate, why or how


_Spellings = dict[str, list[CandidateValue]]


def _by_letters(field: Field, candidates: Sequence[CandidateValue]) -> _Spellings:
    """Group the candidates by their words, whatever the case, accents and punctuation. Mueller goes with Müller."""
    is_company, filed_as = field.type == "company", {}
    words = [_words(each.value, is_company) for each in candidates]
    if len(set(words)) == 1:
        return {words[0]: list(candidates)}
    for candidate, each in zip(candidates, words, strict=True):
        if not candidate.value.isascii():
            filed_as[_unspaced(_words(candidate.value.lower().translate(_WRITTEN_OUT), is_company))] = each
    found: _Spellings = {}
    for candidate, each in zip(candidates, words, strict=True):
        found.setdefault(filed_as.setdefault(_unspaced(each), each), []).append(candidate)
    return found


def _unspaced(words: str) -> str:
    """Drop the spaces before letters: De Vries is DeVries, but 1/14 Tern Row is not 114."""
    return _SPACE_BEFORE_A_LETTER.sub("", words)


@lru_cache(maxsize=65536)
def _words(value: str, is_company: bool) -> str:
    text = value if value.isascii() else ungarbled(value)
    if not (text.isascii() or is_latin(text)):
        return text.casefold()  # in other scripts, many different names have one spelling in Latin letters
    words = (is_company and clean_company(text)) or fold(text)
    return words + "".join(_SIGNS.findall(text)) or text  # C++ is not C#


def _corrects(field: Field, ours: str, other: str, spellings: _Spellings, records: Sequence[Record]) -> bool:
    """Return whether our spelling is a slip of the pen, and there is evidence for the other."""
    if is_garbled(spellings[ours][0].value):
        return is_one_slip(ours.replace(" ", ""), other.replace(" ", ""))
    if not is_one_slip(ours, other) or is_garbled(spellings[other][0].value) or _are_two_names(field, ours, other):
        return False
    our_word, other_word = _words_not_in(ours, other), _words_not_in(other, ours)
    is_ours_seen, is_other_seen = (_is_confirmed(field, each, records) for each in (our_word, other_word))
    if is_ours_seen and is_other_seen:
        # An address that has Thorley also has Thorle.
        return our_word in other_word and len(spellings[ours]) <= len(spellings[other])
    if is_ours_seen or is_other_seen:
        # Nor does ann@ make a typo of Anne.
        return is_other_seen and not (other_word in our_word and _is_known(field, ours))
    if len(spellings[ours]) > 1:
        return False
    return len(spellings[other]) > 1 or (_is_known(field, other) and not _is_known(field, ours))


def _completes(field: Field, ours: str, other: str, spellings: _Spellings, records: Sequence[Record]) -> bool:
    """Return whether our spelling is the other one cut short."""
    short, long = spellings[ours][0], spellings[other][0]
    if len(ours) >= len(other) or _are_two_names(field, ours, other) or is_garbled(long.value):
        return False
    if is_mixed_case(short.value) and not any(is_mixed_case(each.value) for each in spellings[other]):
        return False
    if lacks_a_word(field, ours, other, long.value):
        # Names do get shorter, as after a divorce. Saying so twice since, or changing the email too, shows it.
        since = [each for each in spellings[ours] if each.record.as_of > long.record.as_of]
        return len(since) < 2 and not _has_changed_with_the_email(field, other, short, long)
    if not is_clipped(field, ours, other) or (
        field.name != "first_name" and _has_changed_with_the_email(field, other, short, long)
    ):
        return False
    if is_one_slip(ours, other) and not _is_known(field, other):
        # The longer one may be the typo.
        is_backed = len(spellings[ours]) > 1 or _is_known(field, ours) or _is_confirmed(field, ours, records)
        return other.startswith(ours) and other[-1] != other[-2] and not is_backed
    return True


def _has_changed_with_the_email(field: Field, former: str, now: CandidateValue, then: CandidateValue) -> bool:
    return (
        "email" in now.record.values
        and _is_confirmed(field, former, [then.record])
        and _is_confirmed(field, _words(now.value, field.type == "company"), [now.record])
        and not _is_confirmed(field, former, [now.record])
    )


def _are_two_names(field: Field, one: str, other: str) -> bool:
    """Return whether they are a man's name and a woman's, as Daniel and Danielle are."""
    return _is_known(field, one) and _is_known(field, other) and differ_by_gendered_ending(one, other)


def _is_known(field: Field, words: str) -> bool:
    return field.name in ("first_name", "middle_name") and words in known_given_names()


def _is_confirmed(field: Field, words: str, records: Sequence[Record]) -> bool:
    """Return whether an email, a profile or a website has the same letters."""
    if field.type not in ("name", "company"):
        return False
    written = " ".join(map(_letters_about_company if field.type == "company" else letters_about_name, records))
    return all(word in written for word in words.split())


def letters_about_name(record: Record) -> str:
    """Return the letters of a record's mailbox and profile, which often spell the person's name."""
    parts = record.values.get("email", "").partition("@")[0], record.values.get("linkedin_url", "").partition("/in/")[2]
    return " ".join(fold(part).replace(" ", "") for part in parts)


def _letters_about_company(record: Record) -> str:
    return fold(
        f"{record.values.get('email', '').partition('@')[2]} {record.values.get('domain', '')}".replace("-", "")
    )


def _words_not_in(words: str, others: str) -> str:
    return " ".join(word for word in words.split() if word not in others.split())


def _best_written(field: Field, candidates: Sequence[CandidateValue]) -> Pick:
    """Return the first candidate that has lost the least, of some with the same letters."""
    first, has_acronyms = candidates[0], field.name in _WITH_ACRONYMS
    if len(candidates) == 1:
        return first, ""
    is_name = field.type == "name"
    best, best_quality = first, (first_quality := _quality(first.value, is_name, has_acronyms))
    for candidate in candidates[1:]:
        quality = _quality(candidate.value, is_name, has_acronyms)
        if quality > best_quality and not _is_new_legal_form(field, first, candidate):
            best, best_quality = candidate, quality
    if best_quality[1] and not best_quality[2] and (mended := _with_capitals_of(best, candidates)):
        return mended, "accents and capitals of two records"
    if best is first:
        return first, ""
    compared = zip(_REASONS, best_quality, first_quality, strict=True)
    return best, next(why for why, ours, theirs in compared if ours != theirs)


@lru_cache(maxsize=65536)
def _quality(value: str, is_name: bool, has_acronyms: bool) -> tuple[bool, bool, bool, int, int]:
    """Rate a spelling: not garbled, accents, mixed case, capitals as in McKay or IBM, marks as in O'Neil."""
    is_cased = is_mixed_case(value)
    capitals = len(_INNER_CAPITAL.findall(value))
    if has_acronyms and (is_cased or _ACRONYM.fullmatch(value)):
        is_cased, capitals = True, capitals + bool(_ACRONYM.match(value))
    has_accents = not value.isascii() and any(char.isalpha() and not char.isascii() for char in value)
    marks = sum(map(value.count, "'’-")) if is_name else 0
    return not is_garbled(value), has_accents, is_cased, capitals, marks


def _is_new_legal_form(field: Field, now: CandidateValue, then: CandidateValue) -> bool:
    """Return whether the legal form has changed: Tarn AG is not another way to write Tarn GmbH."""
    if field.type != "company":
        return False
    one, other = (
        "".join(word for word in fold(each.value).split()[1:] if word not in clean_company(each.value).split())
        for each in (now, then)
    )
    return not (one.startswith(other) or other.startswith(one))


def _with_capitals_of(accented: CandidateValue, candidates: Sequence[CandidateValue]) -> CandidateValue | None:
    """Return an accented value with another's capitals, if any fits: JOSÉ and Jose give José."""
    for value in (each.value for each in candidates):
        if is_mixed_case(value) and len(value) == len(accented.value):
            letters = (
                ours.upper() if theirs.isupper() else ours.lower()
                for ours, theirs in zip(accented.value, value, strict=True)
            )
            return CandidateValue("".join(letters), accented.record) if value.isascii() else None
    return None
