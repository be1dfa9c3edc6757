"""Stating your name."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from steward.cli.common import PATH, json_option, opened, report

if TYPE_CHECKING:
    from steward.workspace import Workspace
    from steward.workspace.core import Names


@click.command("name")
@click.argument("name", required=False)
@click.option("--someone-else/--same-person", default=None, help="Whose the work done under the last name was.")
@click.option("--in", "path", metavar="WS", type=PATH, help="A hand-out, which has a name of its own.")
@json_option
def name_(name: str | None, someone_else: bool | None, path: Path | None, as_json: bool) -> None:
    """Show or change the name that the history gives you.

    The window uses the same one. A script can state its own in the environment, as STEWARD_NAME.
    """
    from steward.workspace.core import Names

    def state_and_show(names: "Names") -> None:
        if name is not None:
            names.state(name, someone_else)
        how = "" if names.is_stated else " That is your login name. To change it: steward name NAME"
        report(as_json, {"name": names.own, "is_stated": names.is_stated}, [f"You work as {names.own}.{how}"])

    if path is None:
        state_and_show(Names())
    else:
        with opened(path) as workspace:
            state_and_show(workspace.history.names)


def ask_name_once(workspace: "Workspace") -> None:
    """Ask for a name before work that colleagues will see, if none was ever stated and there is a terminal."""
    names = workspace.history.names
    if not names.is_stated and sys.stdin.isatty() and sys.stderr.isatty():
        names.state(click.prompt("Your name, as colleagues know it", default=names.own, err=True))
