"""Working on a workspace from outside: through the command line, and with plain SQL."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from shlex import split

from click.testing import CliRunner

from steward.cli import main
from tests.desk import read_csv


def steward(command, fails=False):
    """Run a command in the current folder. Return its output, parsed if it is JSON, or else its error."""
    result = CliRunner().invoke(main, split(command), catch_exceptions=False)
    assert (result.exit_code != 0) == fails, result.output
    return result.stderr if fails else json.loads(result.stdout) if "--json" in command else result.stdout


def export(workspace, what):
    steward(f"export {workspace} {what} -o exported.csv")
    return read_csv(Path("exported.csv"))


def query(path, sql, *parameters):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(sql, parameters).fetchall()
