"""Commands about sources: the weekly run, names and links."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from steward.cli.common import json_option, note_option, opened, report, say, show_progress, workspace_argument
from steward.cli.maintenance import confirm
from steward.cli.pipeline import import_lines, match_lines
from steward.support.errors import StewardError

if TYPE_CHECKING:
    from steward.workspace.connectors import NextFile

_SOMETHING_WAITS = 3
"""The exit status that tells a scheduler that the run was saved, but needs a person."""
_BY_HAND = "Take what waits with import or suppress, or leave it out for good with --stop FILE."


@click.command("run-again")
@workspace_argument
@click.option("--preview", is_flag=True, help="Show which files would be taken, and take none.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@click.option("--stop", metavar="FILE", help="Leave this file, and newer ones like it, out from now on.")
@json_option
def run_again(path: Path, preview: bool, yes: bool, stop: str | None, as_json: bool) -> None:
    """Take the newest files, queries and CRM changes of every source and list, and match.

    It exits with 3 if a file is missing or held back, or a database or CRM failed. The rest is saved.
    """
    from steward.workspace.connectors import opt_outs_at_risk

    with opened(path) as workspace:
        weekly, databases = workspace.connectors.weekly, workspace.connectors.databases()
        if stop is not None:
            outcome = weekly.stop_taking(stop)
            report(as_json, outcome, [outcome.message])
            return
        plan = weekly.plan(show_progress)
        show_progress("", 1)
        feeds = workspace.connectors.crm.feeds()
        if not (plan.files or databases or feeds):
            raise StewardError("There is nothing to take again. Import a file first.")
        lines = [*_file_lines(plan.files), *(f"database: “{each.name}” at {each.url}" for each in databases)]
        lines += [f"CRM: “{each.source}” at {each.address.url}" for each in feeds]
        if preview:
            report(as_json, _as_data(plan.files), [*lines, *filter(None, [opt_outs_at_risk(plan.files)])])
            return
        if not yes and (plan.ready or databases or feeds):
            say(*lines)
            confirm("Go ahead?", "Nothing has been taken yet.")
        run = weekly.run(plan, progress=show_progress)
    problems = [run.database_problem, *run.crm_problems, _BY_HAND * bool(run.waiting), opt_outs_at_risk(run.files)]
    lines = [
        *import_lines(run.imports),
        *_file_lines([each for each in run.files if each.is_list or each.status != "taken"]),
        *(match_lines(run.match) if run.match else []),
        *([run.written.summary] if run.written else []),
    ]
    report(as_json, vars(run) | {"files": _as_data(run.files)}, [*lines, run.summary, *filter(None, problems)])
    if any(problems):
        click.get_current_context().exit(_SOMETHING_WAITS)


@click.command("rename-source")
@workspace_argument
@click.argument("source")
@click.argument("name", metavar="NEW_NAME")
@note_option
@json_option
def rename_source(path: Path, source: str, name: str, note: str, as_json: bool) -> None:
    """Give a source another name. Files of the old name still go to it."""
    with opened(path) as workspace:
        outcome = workspace.imports.names.rename(source, name, note, show_progress)
    show_progress("", 1)
    report(as_json, outcome, [outcome.message])


@click.command()
@workspace_argument
@click.argument("source", required=False)
@click.argument("address", required=False)
@click.option("--remove", is_flag=True, help="Take the source's link away.")
@note_option
@json_option
def link_pattern(path: Path, source: str | None, address: str | None, remove: bool, note: str, as_json: bool) -> None:
    """Say where a source's records are on the web. With no SOURCE, list the links.

    ADDRESS is that of any one of its records, or a pattern such as https://acme.lightning.force.com/{id}.
    """
    if bool(address) + remove != (source is not None):
        raise StewardError("Give a source, and then either an address or --remove.")
    with opened(path) as workspace:
        if source is None:
            links = {each.name: each.link_pattern for each in workspace.imports.sources()}
            report(as_json, links, [f"{name}: {pattern or 'no link'}" for name, pattern in links.items()])
            return
        outcome = workspace.imports.links.set(source, address or "", note)
    report(as_json, outcome, [outcome.message])


def _file_lines(files: Sequence["NextFile"]) -> list[str]:
    return [f"{each.status}: {each.path.name}, for the {each.series.goes_to}. {each.says}" for each in files]


def _as_data(files: Sequence["NextFile"]) -> list[dict[str, Any]]:
    return [
        {"path": str(each.path), "source": each.series.last.source or None, "status": each.status, "says": each.says}
        for each in files
    ]


COMMANDS = [run_again, rename_source, link_pattern]
