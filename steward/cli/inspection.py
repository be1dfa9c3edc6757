"""Commands that only look: queue, find, show, why, history and report."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from steward.cli.common import (
    PATH,
    columns,
    json_option,
    kind_option,
    limit_option,
    opened,
    report,
    say,
    show_progress,
    workspace_argument,
)
from steward.cli.kinds import in_other_kinds
from steward.cli.linked import link_lines, links_of
from steward.cli.queue_options import chosen_items, queue_options
from steward.model.explanations import Explanation
from steward.model.records import Record, entity_id
from steward.support.errors import StewardError
from steward.support.wording import percent

if TYPE_CHECKING:
    from steward.workspace.browse import FieldRow


@click.command()
@workspace_argument
@queue_options
@click.option("--order", default="useful", help="useful, likeliest, 'least likely', largest, reason, source or name.")
@limit_option(20)
@kind_option
@json_option
def queue(path: Path, limit: int, as_json: bool, **wanted: Any) -> None:
    """List the review items, the most useful first."""
    with opened(path, source=wanted["source"]) as workspace:
        ids = chosen_items(workspace, **wanted)
        elsewhere = [] if wanted["source"] else in_other_kinds(workspace, lambda other: other.review.queue.length())
        views = list(filter(None, map(workspace.browse.review_item, ids[:limit])))
    items, rows = [], []
    for view in views:
        if item := view.item:
            refs = [[record.ref for record in each.records] for each in view.entities]
            items.append({"name": view.label, "probability": item.probability, "reason": item.reason, "entities": refs})
            rows.append([view.label, percent(item.probability), item.reason, " ".join(map(",".join, refs))])
    report(as_json, items, [*columns(rows), f"{len(items):,} of {len(ids):,} items.", *elsewhere])


@click.command()
@workspace_argument
@click.argument("words", nargs=-1, required=True)
@limit_option(20)
@kind_option
@json_option
def find(path: Path, words: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Find people or companies by any value or id that one of their records has or had."""
    with opened(path) as workspace:
        ids = workspace.browse.find(" ".join(words))
        elsewhere = in_other_kinds(workspace, lambda other: len(other.browse.find(" ".join(words))))
        found = [
            {
                "entity_id": each.id,
                "name": each.label,
                "status": each.status.value,
                "records": " ".join(record.ref for record in each.records),
            }
            for each in workspace.entities.get(ids[:limit])
        ]
    lines = columns([list(each.values()) for each in found])
    report(as_json, found, [*lines, f"{len(found):,} of {len(ids):,} found.", *elsewhere])


@click.command()
@workspace_argument
@click.argument("ref")
@click.option("--policy", help="Choose golden values by this merge policy.")
@click.option("-o", "--output", type=PATH, help="Write everything held about it to this .csv or .xlsx file.")
@json_option
def show(path: Path, ref: str, policy: str | None, output: Path | None, as_json: bool) -> None:
    """Show a person or company: the golden record, where each value came from, the members, links and timeline."""
    with opened(path, ref) as workspace:
        if output:
            written = workspace.export("everything", output, about=ref)
            report(as_json, written, [written.summary])
            return
        view = workspace.browse.cluster([ref], policy)
        (entity,) = view.entities
        links = links_of(workspace, view.records[0].id)
    lineage = {row.field.name: _lineage(row) for row in view.rows if row.golden}
    shown = {
        "entity_id": entity.id,
        "status": entity.status,
        "changed_since_approval": entity.changed_since_approval,
        "golden": {name: each.value for name, each in view.golden.items()},
        "lineage": lineage,
        "members": [_member(record) for record in view.records],
        "consent": {"verdict": view.verdicts[0].state, "reasons": view.verdicts[0].reasons},
        "suppression": view.entries,
        "master": view.survivor.record.ref,
        "timeline": view.timeline,
        "disputes": [
            {"field": lock.field, "value": value, "record": record.ref} for lock, value, record in view.disputes
        ],
        "earlier_versions": [_member(record) for record in view.earlier_versions],
        "retired_ids": [entity_id(record.id) for record in view.records[1:]],
        **links,
    }
    status = f"{entity.status}{', changed since' if entity.changed_since_approval else ''}"
    values = [
        [
            f"  {row.field.name}",
            row.golden.value + (f" (also {row.others})" if row.others else ""),
            ", ".join(filter(None, lineage[row.field.name].values())),
        ]
        for row in view.rows
        if row.golden
    ]
    members = [
        [
            f"  {each.ref}",
            each.label,
            each.as_of[:10],
            "retired" * each.retired or "master" * (each is view.survivor.record),
        ]
        for each in view.records
    ]
    timeline = [
        [f"  {each.first_seen} to {each.last_seen}", each.title, each.company, each.change] for each in view.timeline
    ]
    lines = [f"{entity.id}  {view.label}  ({status})", *columns(values), "Members:", *columns(members)]
    lines += link_lines(links)
    lines.append(f"May be emailed: {view.verdicts[0].in_words}")
    listed = [
        [
            f"  entry {each.id}" if each.id else "  cell",
            f"{each.reason} ({each.tie})" if each.tie else each.reason,
            each.value if each.id else str(each.cells[0]),
            each.date,
            each.origin,
        ]
        for each in view.entries
    ]
    lines += ["Suppression:", *columns(listed)] if listed else []
    lines += ["Timeline:", *columns(timeline)] if timeline else []
    lines += [
        f"The lock on {lock.field} is disputed: {record.ref} now says “{value}”."
        for lock, value, record in view.disputes
    ]
    report(as_json, shown, lines)


@click.command()
@workspace_argument
@click.argument("one", metavar="RECORD")
@click.argument("other", metavar="RECORD")
@json_option
def why(path: Path, one: str, other: str, as_json: bool) -> None:
    """Explain why any two records were matched or not."""
    with opened(path, one) as workspace:
        result = workspace.matcher.explainer.why(one, other)
    lines = _evidence_lines(result)
    if result.loaded:
        own = ["Steward's own evidence:", *lines] if lines else []
        lines = [result.loaded.outcome, *_evidence_lines(result.loaded), *own]
    for step in result.steps:
        lines.append(
            f"Step “{step.name}” {f'fires ({step.outcome})' if step.outcome else 'does not fire'}. {step.says}."
        )
        lines += columns([[f"  {line.label}", line.says] for line in step.lines])
    report(as_json, result, [*lines, result.outcome])


@click.command()
@workspace_argument
@click.option("--search", default="", help="Only actions with these words.")
@json_option
def history(path: Path, search: str, as_json: bool) -> None:
    """List every action, oldest first. Times are UTC."""
    with opened(path) as workspace:
        actions = workspace.history.search(search)[::-1]
    rows = [
        [
            str(each.id),
            each.at[:16].replace("T", " "),
            each.author,
            "(undone) " * each.undone + each.summary + (f" Note: {each.note}" if each.note else ""),
        ]
        for each in actions
    ]
    report(as_json, actions, columns(rows))


@click.command("report")
@workspace_argument
@click.option("-o", "--output", type=PATH, required=True, help="An .html or .pdf file.")
@kind_option
def report_(path: Path, output: Path) -> None:
    """Write a one-page report with charts, for a manager."""
    with opened(path) as workspace:
        workspace.exports.report.write(output, make_pdf=_pdf_of, progress=show_progress)
    show_progress("", 1)
    say(f"The report is in {output}")


def _pdf_of(html: str) -> bytes:
    try:
        from steward.gui.shared.report_pdf import pdf_of, qt_without_a_window
    except ImportError as error:
        raise StewardError(f"A PDF needs the window's libraries ({error}). Save it as .html instead.") from error
    with qt_without_a_window():
        return pdf_of(html)


def _evidence_lines(result: Explanation) -> list[str]:
    numbers, total = result.shown_weights()
    rows = [
        [line.label, "" if tenths is None else f"{tenths / 10:+6.1f}", line.says]
        for line, tenths in zip(result.evidence, numbers, strict=True)
    ]
    if result.total is not None and result.probability is not None:
        rows.append(["Total", f"{total / 10:+6.1f}", f"{percent(result.probability)} likely the same"])
    return columns(rows) + ([result.caution] if result.caution else [])


def _lineage(row: "FieldRow") -> dict[str, str]:
    assert row.golden
    record, lock = row.golden.record, row.golden.lock
    if lock:
        return {"rule": row.golden.rule, "by": lock.author, "date": lock.at[:10], "note": lock.note}
    return {"rule": row.golden.rule, "record": record.ref if record else "", "date": row.golden.date}


def _member(record: Record) -> dict[str, Any]:
    return {"record": record.ref, "date": record.as_of, "retired": record.retired, "values": record.values}


COMMANDS = [queue, find, show, why, history, report_]
