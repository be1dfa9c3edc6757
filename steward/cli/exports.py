"""The export command."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from steward.cli.common import (
    PATH,
    assignments,
    json_option,
    kind_option,
    opened,
    report,
    show_progress,
    workspace_argument,
)
from steward.cli.lists import campaign_options
from steward.support.errors import StewardError


class _ListingExports(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List the exports, which are loaded only now so that other help stays quick."""
        from steward.workspace.exports import EXPORTS

        with formatter.section("WHAT is one of"):
            formatter.write_dl([(name, each.title) for name, each in EXPORTS.items()])


@click.command(cls=_ListingExports)
@workspace_argument
@click.argument("what", required=False)
@click.option("-o", "--output", type=PATH, help="A .csv or .xlsx file. Without it, only the counts are shown.")
@click.option(
    "--pending",
    type=click.Choice(["hold", "apart"]),
    help="Hold back those in review (the default), or export them unmerged.",
)
@click.option("--approved", is_flag=True, default=None, help="Only those that a person approved, unchanged since.")
@click.option("--policy", help="Choose golden values by this merge policy.")
@click.option("--snapshot", help="Use this snapshot (frozen copy) instead of today's golden records.")
@click.option("--since", help="For changes, the earlier snapshot; for updates, the earlier export's action number.")
@click.option("--where", metavar="FIELD=WORDS", multiple=True, help="Only those whose field has these words.")
@click.option("--segment", help="Only those in this saved segment.")
@click.option("--column", "columns", multiple=True, help="Write only these columns, in this order.")
@campaign_options
@click.option("--per-account", type=click.IntRange(min=1), metavar="N", help="At most N people for each account.")
@click.option("--one-per-household", is_flag=True, default=None, help="One person for each home address.")
@click.option("--repeat-addresses", is_flag=True, default=None, help="A row for everyone who shares an email.")
@click.option("--mark-contacted", is_flag=True, default=None, help="Put a send list's rows on the Contacted list.")
@click.option("--source", help="For crm-updates and merge-plan: the source to write back to.")
@click.option(
    "--crm",
    type=click.Choice(["salesforce", "hubspot"]),
    help="For crm-updates and missing-companies: use this CRM's import headers.",
)
@click.option("--accounts", metavar="SOURCE", help="For crm-updates: the source of companies from the same CRM.")
@click.option(
    "--overwrite",
    type=click.Choice(["changes", "never", "always"]),
    help="For crm-updates: whether filled cells give way only to real changes (the default), never or always.",
)
@click.option("--list", "list_name", help="For suppression: one list, rather than all.")
@click.option(
    "--hashed", type=click.Choice(["md5", "sha256"]), help="For suppression: write only hashes of the emails."
)
@click.option("--about", metavar="REF", help="For everything: a record, or the id of a person or company.")
@click.option("--limit", type=click.IntRange(min=0), help="At most this many rows or, of a sheet, items.")
@click.option("--preset", help="Start from this saved export.")
@click.option("--save-preset", metavar="NAME", help="Save this export and its options.")
@kind_option
@json_option
def export(
    path: Path,
    what: str | None,
    output: Path | None,
    where: Sequence[str],
    columns: Sequence[str],
    preset: str | None,
    save_preset: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Write a table as CSV or XLSX."""
    if len(wanted := assignments(where, "--where")) < len(set(where)):
        raise StewardError("--where names a field more than once. For any of several values, save a segment with --is.")
    given |= {"where": wanted or None, "columns": list(columns) or None}
    with opened(path, given["about"], given["source"]) as workspace, workspace.together():
        saved, options = workspace.exports.presets.get(preset) if preset else ("", {})
        what, options = what or saved, options | {name: value for name, value in given.items() if value is not None}
        if not what:
            raise StewardError("Say what to export, such as golden or send-list, or give --preset.")
        lines = [workspace.exports.presets.save(save_preset, what, **options).message] if save_preset else []
        if output:
            result = workspace.export(what, output, progress=show_progress, **options)
        else:
            result = workspace.exports.preview(what, rows=0, progress=show_progress, **options).report
            lines.append("Nothing was written. Name a file with -o.")
    changes = []
    for field in result.field_changes:
        changes.append(f"{field.column}: {field.summary}")
        changes += [f"  {each.record}: “{each.old[:50]}” → “{each.new[:50]}”" for each in field.examples]
    if result.has_consent_questions:
        lines.append("To see what the consent columns say, and to answer: steward consent WS")
    report(as_json, result, [result.summary, *changes, *lines])
