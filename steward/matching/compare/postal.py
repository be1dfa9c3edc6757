"""Grading addresses. The parts of an address go together, so they make two comparisons and not six."""

import numpy as np
from rapidfuzz.distance import Prefix

from steward.matching.columns import MISSING, Column, Ints, Mask, grade, where_true, without_spaces
from steward.matching.compare.address_lines import are_one_address, first_number_in
from steward.matching.compare.batch import Batch, first_that_holds
from steward.matching.spec import Comparison
from steward.matching.spellings import TextPairs, spellings
from steward.support.data_files import words

_SAME, _NEAR, _FAR = range(3)


def street(batch: Batch, comparison: Comparison) -> Ints:
    """Grade street addresses by their number, street and unit."""
    lines = batch.features["street"]
    (street_one, street_other), (rest_one, rest_other) = batch.codes("street"), batch.codes("address_rest")
    name = _likeness(lines, street_one, street_other)
    other_line = np.zeros(len(name), bool)
    for one, other in ((rest_one, rest_other), (street_one, rest_other), (rest_one, street_other)):
        other_line |= _is_alike(_likeness(lines, one, other)) & (lines.lengths[one] > 5)
    same_name = (name == _SAME) & ~_qualifiers_clash(batch, name == _SAME)
    same_number = batch.agree("house_number")
    unnumbered = np.equal(*batch.codes("house_number")) & ~same_number
    same_building = same_name & (same_number | unnumbered)
    alike = (name == _NEAR) | other_line
    levels = first_that_holds(
        comparison,
        None,
        other_unit=(same_building | alike & same_number) & batch.differ("unit"),
        same=same_building,
        typo=alike & same_number & (name != _SAME),
        unnumbered=same_name & ~batch.both_have("house_number"),
        same_street=same_name,
        similar=alike | (name == _SAME),
        same_number=same_number,
        different=name != MISSING,
    )
    if "address_lines" in batch.features:
        levels[_are_reworded(batch, levels > comparison.index["typo"])] = comparison.index["typo"]
    return levels


def _are_reworded(batch: Batch, among: Mask) -> Mask:
    """Return where two businesses give one address in different words. It is slow, so strangers are left out."""
    among = among & (~batch.has_level("name", "different") | batch.has_level("phone", "same")) & ~batch.differ("unit")
    among &= ~_qualifiers_clash(batch, among)
    first_number = batch.features["address_lines"].derived_codes(first_number_in)
    one, other = batch.codes("address_lines")
    among &= (first_number[one] == first_number[other]) & (first_number[one] != MISSING)
    return where_true(are_one_address, among, *batch.sides("address_lines"))


def area(batch: Batch, comparison: Comparison) -> Ints:
    """Grade postcode, town and region together."""
    postcodes = batch.features["postcode"]

    def unequal(one: Ints, other: Ints) -> Ints:
        return np.where(TextPairs(spellings(postcodes), one, other).edits(1) == 1, _NEAR, _FAR)

    postcode = grade(*batch.codes("postcode"), _SAME, unequal)
    city = _likeness(batch.features["city"], *batch.codes("city"))
    city_alike = _is_alike(city)
    # Many towns share a name, and their regions tell them apart.
    city_alike &= ~(_likeness(batch.features["region"], *batch.codes("region")) == _FAR) | ~_two_codes(batch)
    other_postcode = city_alike & (postcode == _FAR)
    zone, (one, other) = postcodes.derived_codes(_zone), batch.codes("postcode")
    return first_that_holds(
        comparison,
        None,
        same_postcode=postcode == _SAME,
        near_postcode=(postcode == _NEAR) & (city != _FAR),
        far_postcode=other_postcode & (zone[one] != zone[other]) & ~batch.agree("region"),
        other_postcode=other_postcode,
        same_city=city_alike & (city == _SAME),
        similar_city=city_alike,
        same_region=batch.agree("region"),
        different=(postcode != MISSING) | (city != MISSING) | (batch.differ("region") & _two_codes(batch)),
    )


def _zone(postcode: str) -> str:
    """Return the part of the country that a postcode is in. A number's length stands for its leading zeros."""
    return f"{postcode[0]} {len(postcode)}" if postcode.isdigit() else postcode[:1]


def _is_alike(likeness: Ints) -> Mask:
    return (likeness == _SAME) | (likeness == _NEAR)


def _two_codes(batch: Batch) -> Mask:
    """Return where both regions are written as codes. A code and a name, as IL and Illinois, cannot be compared."""
    lengths = batch.features["region"].lengths
    one, other = batch.codes("region")
    return np.asarray((lengths[one] == 2) & (lengths[other] == 2))


def _likeness(column: Column, left: Ints, right: Ints) -> Ints:
    numbered = column.each(str.isdigit, bool)

    def unequal(one: Ints, other: Ints) -> Ints:
        like = TextPairs(spellings(column, without_spaces), one, other)
        shorter = np.minimum(column.lengths[one], column.lengths[other])
        is_prefix = like.scores(Prefix.similarity, like.same_initial & like.may_be_nested, 0) >= shorter
        near = like.ratio_reaches(80) | (is_prefix & (shorter >= 4))
        return np.where(near & ~(numbered[one] & numbered[other]), _NEAR, _FAR)

    return grade(left, right, _SAME, unequal)


def _qualifiers_clash(batch: Batch, among: Mask) -> Mask:
    """Return where two streets give different directions or types, as N Main St and S Main St do."""
    directions = words("addresses", "directions")

    def clash(one: str, other: str) -> bool:
        a, b = set(one.split()), set(other.split())
        return any(
            x and y and x.isdisjoint(y) for x, y in ((a & directions, b & directions), (a - directions, b - directions))
        )

    return where_true(clash, among & batch.differ("street_qualifiers"), *batch.sides("street_qualifiers"))
