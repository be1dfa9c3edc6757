"""Giving a source's new name to the rules, and finding the rules whose meaning that would change."""

from collections.abc import Collection, Iterator
from typing import Any

from steward.rules import Rules
from steward.rules.filters import SEARCH, SOURCE
from steward.table.filtering import padded_words
from steward.workspace.entities.indexing import search_terms, search_words


def rules_renamed(rules: Rules, old: str, new: str) -> Rules:
    """Return the rules with `new` wherever they name the source `old`."""
    content = rules.model_dump(exclude_none=True)
    for names in _lists_of_sources(content):
        names[:] = [new if name == old else name for name in names]
    for preset in content["exports"].values():
        if preset.get("source") == old:
            preset["source"] = new
    for segment, words in _words_on(rules, SOURCE).items():
        if padded_words(words) == padded_words(old):
            content["segments"][segment][SOURCE]["words"] = new
    return Rules.from_dict(content)


def obstacle(rules: Rules, old: str, new: str, others: Collection[str], origins: Collection[str]) -> str:
    """Return why the rules would not mean the same with a source renamed, or "" if they would.

    `others` are the other sources' names, and `origins` the values of the rules' source column.
    """
    if any(new in names for names in _lists_of_sources(rules.model_dump(exclude_none=True))):
        return f"The rules already name “{new}”, and would take this source for it."
    ranked = {name for each in (rules.survivorship, *rules.policies.values()) for _, name in each.named_sources()}
    if old in ranked and (value := next((name for name in (old, new) if name in origins), None)):
        return f"“{value}” is also a value of the column “{rules.survivorship.source_column}”, which the rules go by."
    words_after = _words_on(rules_renamed(rules, old, new), SOURCE)
    for segment, words in _words_on(rules, SOURCE).items():
        picked = [padded_words(words) in padded_words(name) for name in (old, *others)]
        if picked != [padded_words(words_after[segment]) in padded_words(name) for name in (new, *others)]:
            return f"The segment “{segment}” picks sources by the words “{words}”, and would hold other records."
    # A search finds a record by its source's name too.
    one, other = (f" {search_words(name)}" for name in (old, new))
    for segment, words in _words_on(rules, SEARCH).items():
        if any((f" {term}" in one) != (f" {term}" in other) for term in search_terms(words)):
            return f"The segment “{segment}” searches for “{words}”, and would hold other records."
    return ""


def _lists_of_sources(content: dict[str, Any]) -> Iterator[list[str]]:
    yield content["matching"]["duplicate_free_sources"]
    yield from content["survivorship"]["human_entered"].values()
    for choices in (content["survivorship"], *content["policies"].values()):
        for rule in (choices, choices.get("default", {}), *choices["types"].values(), *choices["fields"].values()):
            yield rule.get("sources", [])
    for wanted in content["segments"].values():
        yield from (wanted.get(SOURCE, {}).get(part, []) for part in ("values", "except_values"))


def _words_on(rules: Rules, column: str) -> dict[str, str]:
    """Return, by segment, the words that it wants in a column."""
    found = {name: wanted[column].words for name, wanted in rules.segments.items() if column in wanted}
    return {name: words for name, words in found.items() if words is not None}
