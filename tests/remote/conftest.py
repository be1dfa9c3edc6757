import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from steward.cli import main
from tests.databases import CONTACTS, PASSWORD, postgres_database, sqlite_database


@pytest.fixture
def steward(tmp_path, monkeypatch):
    """Runs a command on ws.steward. Nothing that it prints or saves may hold any part of the password."""
    monkeypatch.chdir(tmp_path)

    def run(command, *arguments, fails=False, workspace="ws.steward"):
        result = CliRunner().invoke(main, [command, workspace, *arguments], catch_exceptions=False)
        assert (result.exit_code != 0) == fails, result.output
        left = result.output.encode() + b"".join(
            path.read_bytes() for path in Path().glob("*.steward*") if path.is_file()
        )
        assert b"hunter" not in left and b"quill" not in left
        return result.stderr if fails else json.loads(result.stdout) if "--json" in arguments else result.stdout

    return run


@pytest.fixture
def postgres():
    with postgres_database() as database:
        database.run(CONTACTS)
        yield database


@pytest.fixture
def sqlite(tmp_path):
    database = sqlite_database(tmp_path)
    database.run(CONTACTS)
    return database


@pytest.fixture(params=["sqlite", "postgres"])
def database(request, monkeypatch):
    if request.param == "postgres":
        for name in ("STEWARD_CRM_PASSWORD", "STEWARD_WRITE_BACK_PASSWORD"):
            monkeypatch.setenv(name, PASSWORD)
    return request.getfixturevalue(request.param)


@pytest.fixture
def connected(steward, database):
    steward("connect", database.public_url, "--source", "crm", "--query", "SELECT * FROM contacts;")
    steward("match")
    steward("write-back", database.public_url)
    return database
