"""What `show` says of links: a person's account, and a company's family and people."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from steward.cli.common import columns
from steward.model.records import entity_id

if TYPE_CHECKING:
    from steward.workspace import Workspace

_TITLES = {
    "account": "Account",
    "past_accounts": "Past accounts",
    "link_candidates": "May be linked to",
    "family": "Family",
    "people": "People",
}
_MOST_LINES = 20


def links_of(workspace: "Workspace", entity: int) -> dict[str, list[dict[str, str]]]:
    """Return, under each of the keys that has any, the people or companies that an entity is linked with."""
    links = workspace.entities.links
    link, question, family = links.link_of(entity), links.question(entity), links.family(entity)
    has_a_family = len(family) > 1
    parents = links.parents(family)
    found: dict[str, Sequence[tuple[int, str]]] = {
        "account": [(link.to_entity, link.why)] if link and not has_a_family else [],
        "past_accounts": [(each.to_entity, each.why) for each in links.past_accounts(entity)],
        "link_candidates": question.candidates if question else [],
        "family": [
            (each, f"Child of {entity_id(parents[each])}." if each in parents else "Ultimate parent.")
            for each in (family if has_a_family else ())
        ],
        "people": [
            (each.from_entity, each.why)
            for each in links.links_to(entity)
            if not each.is_past and each.from_entity not in parents
        ],
    }
    named = workspace.entities.get({other for listed in found.values() for other, _ in listed})
    labels = {each.entity.id: each.label for each in named}
    return {
        key: [{"entity_id": entity_id(other), "name": labels[other], "why": why} for other, why in listed]
        for key, listed in found.items()
        if listed
    }


def link_lines(links: Mapping[str, Sequence[Mapping[str, str]]]) -> Iterator[str]:
    """Yield the lines for what `links_of` returned."""
    for key, listed in links.items():
        yield f"{_TITLES[key]}:"
        yield from columns([[f"  {each['entity_id']}", each["name"], each["why"]] for each in listed[:_MOST_LINES]])
        if len(listed) > _MOST_LINES:
            yield f"  and {len(listed) - _MOST_LINES:,} more, which --json lists"
