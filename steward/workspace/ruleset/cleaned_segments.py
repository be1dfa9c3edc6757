"""Keeping segments true when a cleaning rule changes the values that they name."""

from collections.abc import Callable, Iterable

from steward.rules import Rules
from steward.rules.filters import PARENT, ULTIMATE_PARENT, ColumnFilter, account_column
from steward.support.wording import joined
from steward.table.filtering import padded_words
from steward.workspace.core.core import Core
from steward.workspace.ruleset.cleaning_previews import CleanedValue


def with_all_segments_following(
    core: Core, rules: Rules, field: str, changes: Callable[[], Iterable[CleanedValue]]
) -> tuple[Rules, str]:
    """Return every kind's rules, with one kind's replaced, and sentences on the segments that follow its changes.

    A company's value also shows in the rows of its people, and its name in those of its family.
    """
    kind, main, said = core.kind.name, core.store.scope.main, ""
    whole = rules if kind == main else core.whole.rules().with_kind(kind, rules)
    showing = {kind: [field]}
    if not core.kind.is_of_people:
        showing[kind] += [PARENT, ULTIMATE_PARENT] if field == "company" else []
        showing["person"] = list(map(account_column, showing[kind]))
    for name, column in ((name, column) for name, columns in showing.items() for column in columns):
        own = whole if name == main else whole.for_kind(name)
        if any(column in wanted for wanted in own.segments.values()):
            own, sentences = _with_segments_following(own, column, changes())
            whole, said = own if name == main else whole.with_kind(name, own), said + sentences
    return whole, said


def _with_segments_following(rules: Rules, field: str, changes: Iterable[CleanedValue]) -> tuple[Rules, str]:
    """Return the rules with each segment naming the new values too, and sentences on the segments that are affected.

    Otherwise one for "anyone not in Germany" would take in all of Germany once that is written "DE".
    """
    pairs = [(each.old, each.new) for each in changes]
    segments, followed, to_check = dict(rules.segments), [], []
    for name, wanted in rules.segments.items():
        if (was := wanted.get(field)) is None:
            continue
        now = was.model_copy(update={key: _with_new(getattr(was, key), pairs) for key in ("values", "except_values")})
        segments[name] = wanted | {field: now}
        followed += [f"“{name}”"] * (now != was)
        to_check += [f"“{name}”"] * _finds_other_words(was, pairs)
    said = [
        f" The new values now count for the segment {joined(followed)}." * bool(followed),
        f" Check the segment {joined(to_check)}: its words now find other rows." * bool(to_check),
    ]
    return rules.model_copy(update={"segments": segments}), "".join(said)


def _with_new(values: list[str] | None, pairs: list[tuple[str, str]]) -> list[str] | None:
    named = set(values or ()) - {""}
    return values and list(dict.fromkeys([*values, *(new for old, new in pairs if old in named and new)]))


def _finds_other_words(wanted: ColumnFilter, pairs: list[tuple[str, str]]) -> bool:
    words = padded_words(wanted.words or "")
    return bool(wanted.words) and any(
        (words in padded_words(old)) != (words in padded_words(new)) for old, new in pairs
    )
