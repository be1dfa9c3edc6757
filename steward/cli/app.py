"""Commands that open the window."""

from pathlib import Path

import click

from steward.cli.common import PATH, say, show_progress, workspace_argument
from steward.cli.pipeline import import_lines, match_lines
from steward.support.errors import StewardError


@click.pass_context
def open_app_by_default(context: click.Context) -> None:
    """Open the window when no command is given."""
    if context.invoked_subcommand is None:
        _open_window(None)


@click.command("open")
@workspace_argument
def open_(path: Path) -> None:
    """Open a workspace in the app."""
    from steward.workspace import Workspace

    Workspace.open(path).close()
    _open_window(path)


@click.command()
@click.option("-o", "--output", "folder", type=PATH, help="Where to keep it. [default: Steward's data folder]")
@click.option("--no-window", is_flag=True, help="Import, match and export only.")
def demo(folder: Path | None, no_window: bool) -> None:
    """Import and match the sample data, then open it."""
    from steward.gui.startup import why_no_window
    from steward.workspace import jobs

    run = jobs.demo(folder, show_progress)
    say(*import_lines(run.imports), *match_lines(run.match), *(each.summary for each in run.exports))
    say(f"The workspace and its exports are in {Path(run.workspace).parent}")
    if no_window:
        return
    if obstacle := why_no_window():
        say(f"No window was opened. {obstacle}")
    else:
        _open_window(Path(run.workspace))


def _open_window(path: Path | None) -> None:
    from steward.gui.startup import why_no_window

    if obstacle := why_no_window():
        raise StewardError(f"The window cannot open. {obstacle}")
    from steward.gui.app import run

    run(path)


COMMANDS = [open_, demo]
