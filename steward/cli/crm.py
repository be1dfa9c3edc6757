"""Commands that connect a workspace to Salesforce or HubSpot."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from steward.cli.common import (
    assignments,
    back_up_afterwards,
    columns,
    json_option,
    opened,
    report,
    say,
    show_progress,
    stacked,
    with_options,
    workspace_argument,
)
from steward.cli.consent import MEANINGS, value_lines
from steward.cli.external import yes_option
from steward.cli.pipeline import import_lines, parse_column_options
from steward.support.errors import StewardError
from steward.support.progress import part_of

if TYPE_CHECKING:
    from steward.workspace.connectors import Credential, ObjectChoice, PullPlan

sign_in_options = stacked(
    click.option(
        "--browser", "client_id", metavar="KEY", help="Salesforce: sign in in the browser, with an app's consumer key."
    ),
    click.option("--sf", "sf_org", metavar="ORG", help="Salesforce: use the sf tool's sign-in to this alias or user."),
    click.option("--ask-token", is_flag=True, help="Paste a token or service key, to keep in the keyring."),
)


@click.group()
def crm() -> None:
    """Pull from Salesforce or HubSpot. No live CRM has been tried, so use a sandbox first."""


@crm.command()
@workspace_argument
@click.argument(
    "vendor", metavar="salesforce|hubspot", type=click.Choice(["salesforce", "hubspot"], case_sensitive=False)
)
@click.option("--url", default="", help="Salesforce's address, such as https://acme.my.salesforce.com.")
@click.option("--name", default="", help="What to call it, if you have two. [default: salesforce or hubspot]")
@click.option("--object", "objects", metavar="OBJECT", multiple=True, help="Pull only this, such as contacts.")
@click.option("--source", "sources", metavar="OBJECT=NAME", multiple=True, help="The source to pull an object into.")
@click.option("--field", "fields", metavar="FIELD", multiple=True, help="Pull this field too, by its name or label.")
@click.option("--without", metavar="FIELD", multiple=True, help="Do not pull this field.")
@click.option("--map", "mapping", metavar="COLUMN=FIELD", multiple=True, help="Correct what a column is.")
@click.option(
    "--meaning", "meanings", metavar="COLUMN=VALUE=MEANING", multiple=True, help=f"A consent value is {MEANINGS}."
)
@click.option("--region", metavar="CC", help="The country of phones in rows without one, or none. [default: guessed]")
@click.option("--move", is_flag=True, help="Move a source here from another organisation, with all its decisions.")
@click.option("--preview", is_flag=True, help="List the sources and every field, and pull nothing.")
@sign_in_options
@yes_option
@json_option
def add(path: Path, vendor: str, url: str, name: str, preview: bool, as_json: bool, **options: Any) -> None:
    """Connect a CRM and pull from it, creating WS if it is absent. Run it again to change the fields.

    The token is read from STEWARD_SALESFORCE_TOKEN or STEWARD_HUBSPOT_TOKEN, unless an option says how to sign in.
    """
    from steward.workspace import jobs
    from steward.workspace.connectors import choose_fields, objects_named

    objects = objects_named(vendor, options["objects"])
    url, given = _credential(vendor, url, options)
    is_new = not path.exists()
    back_up_afterwards(path)
    with jobs.opened_or_created(path, objects[0].kind if objects else "person", keep=not preview) as workspace:
        service = workspace.connectors.crm
        signed_in = service.sign_in(vendor, url, name, given, part_of(show_progress, 0, 0.02))
        connected = {each.object_type for each in service.feeds() if each.address == signed_in.address}
        wanted = {each.name for each in objects} or connected
        choices, notes = service.offer(signed_in, wanted, part_of(show_progress, 0.02, 0.05))
        for written, source in assignments(options["sources"], "--source").items():
            (what,) = objects_named(vendor, [written])
            for choice in (each for each in choices if each.object_type == what.name):
                choice.go_to(source)
        for choice in choices:
            choice.moves = options["move"]
        choose_fields(choices, options["fields"], options["without"])
        if preview:
            show_progress("", 1)
            report(
                as_json, list(map(_as_data, choices)), [*(n for each in choices for n in _field_lines(each)), *notes]
            )
            return
        plans = service.read(signed_in, choices, part_of(show_progress, 0.05, 0.6))
        _correct(plans, options)
        with workspace.filling() if is_new else workspace.together():
            reports = service.apply(plans, options["may_retire_many"], part_of(show_progress, 0.6, 1))
    shown = [each if each.read else replace(each, consent=[]) for each in reports]
    whose = f"Connected to {signed_in.organisation.name} as “{signed_in.address.name}”."
    reminder = "" if given else f"The token is not stored. A pull reads it from {signed_in.address.variable}."
    report(as_json, reports, filter(None, [whose, *import_lines(shown), reminder]))
    for note in filter(None, (*notes, signed_in.keep())):
        click.echo(with_options(note), err=True)


@crm.command()
@workspace_argument
@click.argument("source", required=False)
@yes_option
@json_option
def pull(path: Path, source: str | None, may_retire_many: bool, as_json: bool) -> None:
    """Take the changes, deletions and merges since the last pull. SOURCE is a CRM's name, or one source."""
    with opened(path) as workspace:
        reports = workspace.connectors.crm.pull(source, may_retire_many, progress=show_progress)
    lines = []
    for each in reports:
        notes = each.invalid_values, *each.notes, *value_lines([column for column in each.consent if column.unknown])
        lines += [each.summary, *(f"  {with_options(note)}" for note in notes if note)]
    report(as_json, reports, lines)


@crm.command("list")
@workspace_argument
@json_option
def list_(path: Path, as_json: bool) -> None:
    """List the sources that are pulled from a CRM."""
    with opened(path) as workspace:
        feeds = workspace.connectors.crm.feeds()
    rows = [
        [
            n.source,
            n.address.name,
            n.object_type,
            n.organisation.name,
            n.address.url,
            n.pulled_at[:16].replace("T", " "),
        ]
        for n in feeds
    ]
    lines = columns([["Source", "CRM", "Object", "Organisation", "Address", "Last pulled (UTC)"], *rows])
    listed = [{name: value for name, value in asdict(each).items() if name != "cursor"} for each in feeds]
    report(as_json, listed, lines if feeds else ["No CRM is connected."])


@crm.command("sign-in")
@workspace_argument
@click.argument("source")
@sign_in_options
def sign_in(path: Path, source: str, **options: Any) -> None:
    """Sign in to a connected CRM again, and keep the token in the keyring."""
    with opened(path) as workspace:
        feed = workspace.connectors.crm.feeds(source)[0]
        _, given = _credential(
            feed.address.crm,
            feed.address.url,
            options | {"ask_token": not any(options.values()) or options["ask_token"]},
        )
        problem = workspace.connectors.crm.sign_in_again(feed, given).keep()
    if problem:
        raise StewardError(problem)
    say(f"Signed in to {feed.organisation.name}.")


@crm.command()
@workspace_argument
@click.argument("source")
@click.option("--sign-out", is_flag=True, help="Take the token out of the keyring too, for every workspace.")
@json_option
def remove(path: Path, source: str, sign_out: bool, as_json: bool) -> None:
    """Disconnect a CRM, or one source. The records stay."""
    with opened(path) as workspace:
        feeds = workspace.connectors.crm.feeds(source)
        for feed in feeds if sign_out else ():
            workspace.connectors.crm.sign_out(feed)
        outcome = workspace.connectors.crm.disconnect(feeds)
    report(as_json, outcome, [outcome.message])


def _credential(vendor: str, url: str, options: dict[str, Any]) -> tuple[str, "Credential | None"]:
    """Return the CRM's address and the token that the options ask for, or None for the environment's."""
    from steward.workspace.connectors import Credential, browser_sign_in, tool_sign_in

    client_id, sf_org, asks = options["client_id"], options["sf_org"], options["ask_token"]
    if (client_id is not None) + (sf_org is not None) + asks > 1:
        raise StewardError("Give only one of --browser, --sf and --ask-token.")
    if asks:
        return url, Credential(click.prompt("Token", hide_input=True, err=True))
    if client_id is None and sf_org is None:
        return url, None
    if vendor != "salesforce":
        raise StewardError("HubSpot takes only a service key. Use --ask-token, or set STEWARD_HUBSPOT_TOKEN.")
    return (
        tool_sign_in(sf_org, show_progress)
        if client_id is None
        else browser_sign_in(url, client_id, _open, show_progress)
    )


def _open(address: str) -> None:
    click.echo(f"Sign in at {address}", err=True)
    click.launch(address)


def _correct(plans: Sequence["PullPlan"], options: dict[str, Any]) -> None:
    """Apply --map, --meaning and --region. A column goes by its header, or by its field's API name."""
    given = parse_column_options(options | {"renamed": ()})

    def having(written: str) -> list[tuple["PullPlan", str]]:
        found = [
            (plan, header)
            for plan in plans
            for name, header in plan.feed.columns.items()
            if written.strip().casefold() in (name.casefold(), header.casefold())
        ]
        return found or [(plans[0], written)]  # which refuses it, and lists its columns

    for written, target in given["mapping"].items():
        for plan, header in having(written):
            plan.rows.map_column(header, target)
    for (written, value), meaning in given["meanings"].items():
        for plan, header in having(written):
            plan.rows.give_meaning(header, value, meaning)
    for plan in plans:
        plan.rows.region = given["region"]


def _field_lines(choice: "ObjectChoice") -> list[str]:
    how = "which has them already" if choice.source in choice.same_records else "a new source"
    pulled = choice.pulled
    rows = [["pulled" if each in pulled else "", each.name, each.label] for each in choice.fields]
    says = f"{choice.title} go to “{choice.source}”, {how}. {choice.other_organisation}".strip()
    return [says, *(f"  {line}" for line in columns(rows))]


def _as_data(choice: "ObjectChoice") -> dict[str, Any]:
    fields = [asdict(each) | {"is_pulled": each in choice.pulled} for each in choice.fields]
    return {"object_type": choice.object_type, "source": choice.source, "fields": fields}
