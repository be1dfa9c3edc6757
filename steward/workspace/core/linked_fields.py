"""The table's columns that come through links: a person's account's, and a company's family and people."""

import re
from dataclasses import replace

from steward.model.kinds import Field
from steward.model.sources import Source
from steward.rules.filters import (
    ACCOUNT_ENTITY,
    ACCOUNT_LINK,
    ACCOUNT_NAME,
    PARENT,
    PEOPLE,
    ULTIMATE_PARENT,
    account_column,
)
from steward.workspace.core.core import Core

_FAMILY = (Field(PARENT, "Linked parent", "company"), Field(ULTIMATE_PARENT, "Ultimate parent", "company"))
_SAYS_WHOSE = re.compile(r"^(account|company):? +(?=\w)", re.IGNORECASE)
_PEOPLE = Field(PEOPLE, "Linked people", "note")


def account_sources(core: Core) -> list[Source]:
    """Return the sources of companies and of places, whatever the core's own kind."""
    return [each for each in core.whole.sources() if not each.kind.is_of_people]


def account_kinds(core: Core) -> list[str]:
    """Return the names of the kinds that `account_sources` have."""
    return list(dict.fromkeys(each.kind.name for each in account_sources(core)))


def linked_fields(core: Core, in_use_only: bool = True) -> dict[str, Field]:
    """Return the kind's linked columns by name. Unless `in_use_only`, a company has them before anything is linked."""
    if not core.kind.is_of_people:
        has_people = any(each.kind.is_of_people for each in core.whole.sources())
        has_family = has_people or core.store.links.is_in_use()
        fields = [*_FAMILY * (has_family or not in_use_only), *[_PEOPLE] * (has_people or not in_use_only)]
        return {each.name: each for each in fields}
    if not (kinds := account_kinds(core)):
        return {}
    found = {ACCOUNT_NAME: Field(ACCOUNT_NAME, "Account", "company")}
    found[ACCOUNT_LINK] = Field(ACCOUNT_LINK, "Account: Link", "note")
    golden = (each for kind in kinds for each in core.of_kind(kind).fields().values())
    for each in (*reversed(_FAMILY), _PEOPLE, *golden):
        name, label = account_column(each.name), f"Account: {_SAYS_WHOSE.sub('', each.label)}"
        label = f"Account: {each.label}" if any(label == other.label for other in found.values()) else label
        found.setdefault(name, replace(each, name=name, label=label))
    return found | {ACCOUNT_ENTITY: Field(ACCOUNT_ENTITY, "Account: Steward id", "identifier")}
