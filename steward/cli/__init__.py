"""The command line. Commands import the workspace only when they run, so that --help is quick."""

import click

from steward.cli import (
    app,
    cleaning,
    colleagues,
    crm,
    crm_push,
    decisions,
    exports,
    external,
    inspection,
    links,
    lists,
    lookup,
    maintenance,
    own_name,
    patterns,
    pipeline,
    sources,
    table,
    team,
    tuning,
)
from steward.cli.common import CommandGroup

for _command in crm_push.COMMANDS:
    crm.crm.add_command(_command)

main = CommandGroup(
    "steward",
    help="Turn messy contact and company lists into golden records. With no command, open the app.",
    commands=[
        *app.COMMANDS,
        *pipeline.COMMANDS,
        *sources.COMMANDS,
        exports.export,
        *inspection.COMMANDS,
        patterns.patterns,
        *decisions.COMMANDS,
        *links.COMMANDS,
        own_name.name_,
        *colleagues.COMMANDS,
        *team.COMMANDS,
        *table.COMMANDS,
        *cleaning.COMMANDS,
        *lists.COMMANDS,
        lookup.lookup,
        *maintenance.COMMANDS,
        *tuning.COMMANDS,
        crm.crm,
        *external.COMMANDS,
    ],
    callback=app.open_app_by_default,
    invoke_without_command=True,
)
click.version_option(package_name="steward", prog_name="steward")(main)
