"""People and companies in a line, for lists of links."""

from collections.abc import Iterable

from steward.gui.widgets.text import moment
from steward.workspace import Workspace
from steward.workspace.entities import GoldenEntity, Link


def by_id(workspace: Workspace, entities: Iterable[int]) -> dict[int, GoldenEntity]:
    """Return some entities, of any kinds, by id."""
    return {each.entity.id: each for each in workspace.entities.remaining(entities)}


def whereabouts(entity: GoldenEntity) -> str:
    """Return a company's place and website."""
    values = entity.values
    return ", ".join(filter(None, [values.get("city"), values.get("country"), values.get("domain")]))


def own_ids(entity: GoldenEntity) -> str:
    return ", ".join(record.ref for record in entity.records)


def reason_for(link: Link) -> str:
    """Return why a link was made, or by whom."""
    if not link.is_by_steward:
        return link.why
    return f"Linked by {link.author} on {moment(link.at)}{f': “{link.note}”' if link.note else '.'}"
