"""Suggesting which of a field's values are spellings of one thing."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import jellyfish
from rapidfuzz.distance import OSA

from steward.fields.address import regions_called
from steward.fields.text import fold, single_spaced
from steward.model.kinds import Field
from steward.rules.cleaning import replacement_key
from steward.standardise.loose import loose_key, loose_words
from steward.standardise.places import read_country, states_meant
from steward.standardise.titles import title_words
from steward.support.progress import Progress, silent

FINGERPRINT, SAME_MEANING, WORD_ORDER, PHONETIC, NEAR = "fingerprint", "same meaning", "word order", "phonetic", "near"
_WORDED_TYPES = ("name", "company", "address", "text", "note", "country")
_TELLS_APART = re.compile(r".*\d.*|[ivx]+|.*[^\w].*")
"""A number, a numeral, or a word with a sign: one character of it is a real difference."""
_NEIGHBOURS = 5
_SHORTEST_WITH_A_SLIP, _SHORTEST_WITH_TWO = 4, 9


@dataclass(frozen=True)
class SpellingGroup:
    """Values that may be one, and the form proposed for them all."""

    spellings: tuple[tuple[str, int], ...]
    """Each with its count, the proposed form first."""
    keep: str
    method: str
    """How they were found: fingerprint, same meaning, word order, phonetic or near."""
    is_sure: bool
    """Whether only capitals, spacing or punctuation differ, so that the group can be ticked beforehand."""

    @property
    def count(self) -> int:
        """Return how many have any of the spellings."""
        return sum(count for _, count in self.spellings)


def spelling_groups(field: Field, counts: Mapping[str, int], progress: Progress = silent) -> list[SpellingGroup]:
    """Return the groups among a field's values, the sure ones first and then the largest.

    A group that is not sure names only the proposed form of a sure one, since replacements follow on from each other.
    """
    progress("Comparing spellings", 0)
    is_worded = field.type in _WORDED_TYPES
    key = loose_key if is_worded else lambda value: replacement_key(field.name, value)
    groups, totals = [], {}
    for values in _grouped(sorted(counts), key):
        if len(values) > 1:
            groups.append(_group(values, counts, FINGERPRINT, _are_surely_one(field, values)))
        totals[groups[-1].spellings[0][0] if len(values) > 1 else values[0]] = sum(counts[each] for each in values)
    if is_worded:
        for method, finder in ((SAME_MEANING, _meaning_in(field)), (WORD_ORDER, _sorted_words)):
            progress("Comparing spellings", 0.3)
            groups += (_group(each, totals, method, False) for each in _grouped(list(totals), finder) if len(each) > 1)
        groups += _alike(field, totals, progress)
    once = {frozenset(each.spellings): each for each in reversed(groups)}
    return sorted(once.values(), key=lambda each: (not each.is_sure, -each.count, each.keep))


def _grouped(values: Sequence[str], key: Callable[[str], str]) -> list[list[str]]:
    """Return the values grouped by their keys. One with no key is left out."""
    found = defaultdict(list)
    for value in values:
        found[key(value)].append(value)
    return [each for name, each in found.items() if name]


def _group(values: Sequence[str], counts: Mapping[str, int], method: str, is_sure: bool) -> SpellingGroup:
    def merit(value: str) -> tuple[bool, bool, int, bool, bool]:
        is_cased = not value.islower() and (not value.isupper() or len(value) <= _SHORTEST_WITH_A_SLIP)
        is_well_written = is_cased and method == FINGERPRINT and "@" not in value
        is_tidy = value == single_spaced(value) or method != FINGERPRINT
        return (
            is_well_written or ("@" in value and value.islower()),
            is_tidy,
            counts[value],
            not value.isascii(),
            is_cased,
        )

    ranked = sorted(values, key=merit, reverse=True)
    return SpellingGroup(tuple((each, counts[each]) for each in ranked), single_spaced(ranked[0]), method, is_sure)


def _are_surely_one(field: Field, values: Sequence[str]) -> bool:
    """Return False where the difference may be someone's own: René and Rene, MacKay and Mackay, Al Ba and Alba."""
    if field.type == "name":
        mixed = {single_spaced(each) for each in values if not (each.isupper() or each.islower())}
        return len(mixed) < 2 and len({replacement_key(field.name, each) for each in values}) == 1
    spacings = {len(loose_words(each.replace(".", "").replace("-", ""))) for each in values}
    hyphenated = {len(loose_words(each)) for each in values}
    return field.type not in _WORDED_TYPES or len(spacings) == 1 or len(hyphenated) == 1


def _meaning_in(field: Field) -> Callable[[str], str]:
    """Return what gives a key to values that are written differently and mean the same."""
    if field.type == "country":
        return read_country
    if field.name == "title":
        return lambda value: " ".join(title_words(value)) if value.isascii() and not {*"+#"} & {*value} else ""
    return _state_key if field.name == "region" else lambda _: ""


def _state_key(value: str) -> str:
    codes = {each.code for each in states_meant(value, "")}
    return codes.pop() if len(codes) == 1 else ""


def _sorted_words(value: str) -> str:
    words = loose_words(value)
    return "" if sum(any(map(str.isdigit, each)) for each in words) > 1 else " ".join(sorted(words))


def _alike(field: Field, counts: Mapping[str, int], progress: Progress) -> Iterator[SpellingGroup]:
    """Yield groups of a common value with the rarer ones that are a slip from it, so that no chain joins strangers."""
    values = sorted(counts, key=lambda each: (-counts[each], each))
    words = [loose_words(each) for each in values]
    texts = [" ".join(each) for each in words]
    sounds = {word: jellyfish.metaphone(fold(word)) or word for word in {word for each in words for word in each}}
    spoken = [" ".join(map(sounds.__getitem__, each)) for each in words]
    near: dict[int, set[int]] = defaultdict(set)
    # Sorted forwards, backwards or by sound, a slip lands close to its original. That spares comparing every pair.
    for step, keys in enumerate((texts, [each[::-1] for each in texts], spoken)):
        progress("Comparing spellings", 0.4 + step / 5)
        order = sorted(range(len(values)), key=keys.__getitem__)
        for distance in range(1, _NEIGHBOURS + 1):
            for one, other in zip(order, order[distance:], strict=False):
                if OSA.distance(texts[one], texts[other], score_cutoff=2) <= 2:
                    near[min(one, other)].add(max(one, other))
    taken: set[int] = set()
    for first in sorted(near):
        slips = [
            each
            for each in (() if first in taken else sorted(near[first] - taken))
            if _is_a_slip(words[first], words[each], sounds)
            and not _are_two(field, values[first], values[each], counts)
        ]
        if slips:
            taken.update(slips)
            method = PHONETIC if all(spoken[each] == spoken[first] for each in slips) else NEAR
            yield _group([values[each] for each in (first, *slips)], counts, method, False)


def _is_a_slip(ours: Sequence[str], theirs: Sequence[str], sounds: Mapping[str, str]) -> bool:
    """Return whether two values differ in one word only, and there as a typing or hearing mistake would."""
    differing = [pair for pair in zip(ours, theirs, strict=False) if pair[0] != pair[1]]
    if len(ours) != len(theirs) or len(differing) != 1:
        return False
    short, long = sorted(differing[0], key=len)
    if len(long) < _SHORTEST_WITH_A_SLIP or any(map(_TELLS_APART.fullmatch, (short, long))):
        return False
    if len(long) - len(short) == 2 and long.endswith(short):
        return False  # a prefix, as in active and inactive
    sound_alike = sounds[short] == sounds[long]
    if OSA.distance(short, long) == 1:
        return sound_alike or (short[0] == long[0] and len(long) > _SHORTEST_WITH_A_SLIP) or len(short) > 6
    return (short[:2] == long[:2] and len(short) >= _SHORTEST_WITH_TWO) or (sound_alike and len(short) > 4)


def _are_two(field: Field, common: str, rarer: str, counts: Mapping[str, int]) -> bool:
    """Return whether both values are known places, or names that are too common for either to be a slip."""
    if field.type == "country":
        return bool(read_country(common) and read_country(rarer))
    if field.name == "region":
        return bool(regions_called(common) and regions_called(rarer))
    return field.type == "name" and counts[rarer] * 3 > counts[common]
