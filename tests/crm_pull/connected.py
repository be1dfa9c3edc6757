"""Shorthand for a workspace that is connected to a stand-in CRM."""

from steward.workspace.connectors import choose_fields


def choices_for(desk, stand_in, monkeypatch, objects=(), name=""):
    """Sign in with the stand-in's token in the environment, and return the sign-in and what the CRM offers."""
    vendor = type(stand_in).__name__.lower().removesuffix("standin")
    monkeypatch.setenv(f"STEWARD_{name or vendor}_TOKEN".upper(), stand_in.token)
    signed_in = desk.ws.connectors.crm.sign_in(vendor, stand_in.url, name)
    return signed_in, desk.ws.connectors.crm.offer(signed_in, objects)[0]


def connect(desk, stand_in, monkeypatch, objects=(), fields=(), without=(), match=True, name=""):
    """Add a running stand-in with the usual choices, pull and match. Return the reports by object type."""
    crm = desk.ws.connectors.crm
    signed_in, choices = choices_for(desk, stand_in, monkeypatch, objects, name)
    choose_fields(choices, fields, without)
    reports = crm.apply(crm.read(signed_in, choices))
    if match:
        desk.ws.match()
    return {choice.object_type: report for choice, report in zip(choices, reports, strict=True)}


def pull(desk, match=True, **options):
    """Pull the changes and match. Return the reports by object type."""
    crm = desk.ws.connectors.crm
    types = [each.object_type for each in crm.feeds(options.get("name"))]
    reports = crm.pull(**options)
    if match:
        desk.ws.match()
    return dict(zip(types, reports, strict=True))


def mailed(desk):
    return {row["email"] for row in desk.export("send-list")}


def counts(report):
    return report.new, report.changed, report.retired
