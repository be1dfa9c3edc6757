"""Commands that link people to accounts, and companies to their parents."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from steward.cli.common import json_option, limit_option, note_option, opened, report, workspace_argument
from steward.cli.queue_options import chosen_holder, handed_out, holder_option
from steward.model.records import entity_id
from steward.support.wording import counted

if TYPE_CHECKING:
    from steward.workspace.entities import LinkQuestion


@click.command()
@workspace_argument
@click.argument("ref")
@click.argument("other", metavar="REF")
@note_option
@json_option
def link(path: Path, ref: str, other: str, note: str, as_json: bool) -> None:
    """Link a person to a company, or a company to its parent."""
    with opened(path) as workspace:
        outcome = workspace.review.links.link(ref, other, note)
    report(as_json, outcome, [outcome.message])


@click.command()
@workspace_argument
@click.argument("ref")
@click.argument("others", metavar="REF...", nargs=-1, required=True)
@note_option
@json_option
def unlink(path: Path, ref: str, others: Sequence[str], note: str, as_json: bool) -> None:
    """Remove a link, or rule out the companies that a question offers."""
    with opened(path) as workspace:
        links = workspace.review.links
        outcome = links.unlink(ref, others[0], note) if len(others) == 1 else links.none_of(ref, others, note)
    report(as_json, outcome, [outcome.message])


@click.command("link-queue")
@workspace_argument
@holder_option
@limit_option(20)
@json_option
def link_queue(path: Path, holder: str | None, limit: int, as_json: bool) -> None:
    """List the open questions about accounts and parents."""
    with opened(path) as workspace:
        links = workspace.entities.links
        ids, held = links.question_ids(holder=chosen_holder(workspace, holder)), 0 if holder else links.held_questions()
        count, questions = len(ids), links.questions(ids[:limit])
        named = {entity for each in questions for entity in (each.entity, *(one.entity for one in each.candidates))}
        labels = {each.entity.id: each.label for each in workspace.entities.get(named)}

    def described(entity: int, why: str) -> dict[str, object]:
        return {"entity_id": entity_id(entity), "name": labels[entity], "why": why}

    listed = [
        described(each.entity, each.why)
        | {"relation": each.relation, "candidates": [described(*one) for one in each.candidates]}
        for each in questions
    ]
    report(as_json, {"count": count, "questions": listed}, [*_lines(count, questions, labels), *handed_out(held)])


def _lines(count: int, questions: Sequence["LinkQuestion"], labels: Mapping[int, str]) -> Iterator[str]:
    for each in questions:
        yield f"{entity_id(each.entity)}  {labels[each.entity]}: {each.why}"
        asked = each.relation.replace("_", " ")
        yield from (f"  {asked} {entity_id(one.entity)}  {labels[one.entity]}? {one.why}" for one in each.candidates)
    yield f"{counted(count, 'question')} about links." + " Answer with `steward link` or `steward unlink`." * bool(
        count
    )


COMMANDS = [link, unlink, link_queue]
