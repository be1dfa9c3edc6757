"""Commands for the lasting cleaning rules: replace, standardise, spellings and cleaning."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from steward.cli.common import (
    PATH,
    columns,
    json_option,
    kind_option,
    limit_option,
    note_option,
    opened,
    report,
    show_progress,
    stacked,
    workspace_argument,
)
from steward.support.errors import StewardError
from steward.support.named_files import read_text
from steward.support.wording import counted

if TYPE_CHECKING:
    from steward.workspace.core import Outcome
    from steward.workspace.ruleset import CleaningPreview, ValueCount

_change_options = stacked(
    click.option("--preview", is_flag=True, help="Show what would change, and change nothing."),
    limit_option(20),
    note_option,
    json_option,
)


@click.command()
@workspace_argument
@click.argument("field")
@click.argument("old", nargs=-1, required=True)
@click.option("--with", "new", required=True, help='The value to keep. With "", the old ones count as blank.')
@_change_options
@kind_option
def replace(
    path: Path, field: str, old: tuple[str, ...], new: str, preview: bool, limit: int, note: str, as_json: bool
) -> None:
    """Replace values of a field, now and in every later import."""
    with opened(path) as workspace:
        service, replacements = workspace.ruleset.cleaning, dict.fromkeys(old, new)
        shown = service.preview_replace(field, replacements, show_progress)
        outcome = None if preview else service.replace(field, replacements, note, show_progress)
    _report_change(shown, outcome, limit, as_json)


@click.command()
@workspace_argument
@click.argument("field")
@click.argument("standard")
@click.option("--value", "values", multiple=True, help="For picklist: one of its values. Repeat it for each.")
@click.option("--values-from", "file", type=PATH, help="For picklist: a text file with one value on each line.")
@click.option("--country", default="", help="For a state: the country of the rows that name none.")
@_change_options
@kind_option
def standardise(
    path: Path,
    field: str,
    standard: str,
    values: tuple[str, ...],
    file: Path | None,
    country: str,
    preview: bool,
    limit: int,
    note: str,
    as_json: bool,
) -> None:
    """Write a field in one standard, now and after every later import.

    STANDARD is country-name, country-code, state-name, state-code, e164, international, national, name-case, domain,
    seniority-and-department or picklist.
    """
    picklist = [*values, *(read_text(file).splitlines() if file else ())]
    with opened(path) as workspace:
        service = workspace.ruleset.cleaning
        shown = service.preview_standard(field, standard, picklist, country, show_progress)
        outcome = None if preview else service.standardise(field, standard, picklist, country, note, show_progress)
    _report_change(shown, outcome, limit, as_json)


@click.command()
@workspace_argument
@click.argument("field")
@limit_option(20)
@kind_option
@json_option
def spellings(path: Path, field: str, limit: int, as_json: bool) -> None:
    """Suggest which values of a field are spellings of one thing."""
    with opened(path) as workspace:
        groups = workspace.ruleset.cleaning.spelling_groups(field, show_progress)
    show_progress("", 1)
    rows = [
        [each.keep, each.method, ", ".join(f"“{value}” ({count:,})" for value, count in each.spellings)]
        for each in groups[:limit]
    ]
    shown = [asdict(each) | {"spellings": dict(each.spellings)} for each in groups[:limit]]
    report(as_json, shown, [*columns(rows), f"{len(rows):,} of {counted(len(groups), 'group')}."])


@click.command()
@workspace_argument
@click.argument("field", required=False)
@click.option(
    "--remove", "unwanted", multiple=True, help="Remove the field's replacement of this value, or this standard."
)
@click.option("--unread", is_flag=True, help="List the values that the field's standard cannot read.")
@_change_options
@kind_option
def cleaning(
    path: Path,
    field: str | None,
    unwanted: tuple[str, ...],
    unread: bool,
    preview: bool,
    limit: int,
    note: str,
    as_json: bool,
) -> None:
    """List the cleaning rules, remove some, or list what a standard cannot read."""
    if unwanted and unread:
        raise StewardError("Give --remove or --unread, not both.")
    if not field and (unwanted or unread):
        raise StewardError("Name the field too.")
    with opened(path) as workspace:
        service = workspace.ruleset.cleaning
        if field and unwanted:
            named = list(dict.fromkeys(service.rule(field, each) for each in unwanted))
            shown = service.preview_removal(*named, progress=show_progress)
            outcome = None if preview else service.remove(*named, note=note, progress=show_progress)
            _report_change(shown, outcome, limit, as_json)
        elif field and unread:
            values = service.unread(field, show_progress)
            show_progress("", 1)
            report(as_json, [each._asdict() for each in values], _unread_lines(values, limit) or ["Nothing is unread."])
        else:
            rules = service.rules(field)
            report(
                as_json, rules, columns([[each.label, each.says] for each in rules]) or ["There are no cleaning rules."]
            )


def _report_change(preview: "CleaningPreview", outcome: "Outcome | None", limit: int, as_json: bool) -> None:
    show_progress("", 1)
    shown = (asdict(outcome) if outcome else {}) | vars(preview) | {"changed": preview.changed}
    shown |= {"changes": [x._asdict() for x in preview.changes], "unread": [x._asdict() for x in preview.unread]}
    rows = [[f"  {x.old or '(blank)'}", "→", x.new or "(blank)", f"{x.entities:,}"] for x in preview.changes[:limit]]
    lines = [preview.summary, *columns(rows), *_more(len(preview.changes) - limit)]
    if preview.unread:
        lines += ["Left as they are:", *_unread_lines(preview.unread, limit)]
    if outcome:
        lines = [outcome.message, *lines, *["Run match, so that the matcher follows too."] * preview.makes_a_match_due]
    report(as_json, shown, lines if outcome else [*lines, "Nothing was changed."])


def _unread_lines(values: "list[ValueCount]", limit: int) -> list[str]:
    return [
        *columns([[f"  {each.value}", f"{each.entities:,}"] for each in values[:limit]]),
        *_more(len(values) - limit),
    ]


def _more(number: int) -> list[str]:
    return [f"  and {number:,} more (--limit)"] if number > 0 else []


COMMANDS = [replace, standardise, spellings, cleaning]
