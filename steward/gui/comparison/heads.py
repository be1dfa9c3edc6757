"""The heading of each record's column in the side-by-side grid."""

from collections.abc import Mapping
from dataclasses import dataclass

from steward.gui.comparison.cells import group_name, groups_of
from steward.gui.widgets.text import day, moment
from steward.model.records import Record
from steward.model.sources import Source
from steward.workspace.browse import ClusterView


@dataclass(frozen=True)
class ColumnHead:
    """The heading of one record's column, or of the golden record's."""

    title: str
    detail: str
    tip: str
    starts_group: bool
    own_id: str = ""
    """The id that the record has in its CRM."""
    link: str = ""
    """The record's page in its CRM."""
    survives: str = ""
    """The mark of a record that the CRM is to keep."""

    @property
    def spoken(self) -> str:
        return ", ".join(filter(None, [self.title, self.own_id, self.detail, self.survives]))


def heads(view: ClusterView, sources: Mapping[str, Source]) -> list[ColumnHead]:
    groups, found = groups_of(view), []
    has_groups = 1 < len(view.entities) < len(view.records)
    for position, (record, group) in enumerate(zip(view.records, groups, strict=True)):
        source = sources[record.source]
        own_id, link = source.own_id(record), source.link_to(record)
        details = [f"Group {group_name(group)}" * has_groups, "retired" * record.retired, day(record.as_of)]
        survives, why = _standing(view, record)
        tips = [
            f"Record {record.ref}, part of {view.entities[group].id}",
            record.as_of and f"Last changed on {day(record.as_of)}",
            why,
            own_id and f"Click the id to {'open it in the browser' if link else 'copy it'}.",
            "Right-click, or press H, for more.",
        ]
        starts_group = position > 0 and groups[position - 1] != group
        detail, tip = " · ".join(filter(None, details)), "\n".join(filter(None, tips))
        found.append(ColumnHead(record.source, detail, tip, starts_group, own_id, link, survives))
    return found


def _standing(view: ClusterView, record: Record) -> tuple[str, str]:
    """Return a record's mark if it survives, and a sentence on why. Each source keeps one of its own records."""
    own = next((each for each in view.survivors if each.record.id == record.id and each.duplicates), None)
    survivor = own or (view.survivor if view.survivor.record.id == record.id and len(view.records) > 1 else None)
    if survivor is None:
        return "", ""
    lock = survivor.lock
    why = f"chosen by {lock.author} on {moment(lock.at)}" if lock else survivor.why
    says = f"It survives a merge in {record.source}" if own else "It is the main record"
    return "chosen" if lock else "survives", f"{says}: {why}."
