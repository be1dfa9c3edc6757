"""Invented people in pairs that share only a surname, so that their review items all have one pattern."""

import itertools

RULES = """
[[matching.steps]]
type = "conditions"
name = "Same email"
conditions = [{ field = "email" }]

[[matching.steps]]
type = "conditions"
name = "Same surname"
then = "review"
conditions = [{ field = "last_name" }]
"""
HEADER = "id,First name,Last name,Email,Company\n"
WORDS = "Same name, another employer (your step “Same surname”)"
SURNAMES = ["".join(each).title() + "wick" for each in itertools.product("bdfgklm", "aeiou", "bdfgklm")]


def pairs(count: int, start: int = 0) -> str:
    """A file in which records Na and Nb are the two of pair N."""
    rows = (
        f"{n}{side},Ida,{SURNAMES[n]},{side}{n}@{company.lower()}.example,{company}\n"
        for n in range(start, start + count)
        for side, company in (("a", "Tarn"), ("b", "Norvik"))
    )
    return HEADER + "".join(rows)
