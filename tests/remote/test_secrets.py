"""No password is stored or shown. The `steward` fixture looks for it after every command."""

import subprocess
import sys
import traceback
from pathlib import Path
from urllib.parse import quote

import pytest

from steward.remote.sql.urls import find_secrets, with_secrets, without_secrets
from steward.support.errors import StewardError
from steward.workspace import jobs
from tests.databases import PASSWORD

QUERY = ("--source", "crm", "--query", "SELECT * FROM contacts")


@pytest.mark.parametrize("as_parameter", [False, True])
def test_a_password_in_the_url_is_used_once(steward, postgres, monkeypatch, as_parameter):
    url = f"{postgres.public_url}?password={quote(PASSWORD, '')}" if as_parameter else postgres.url
    assert "STEWARD_CRM_PASSWORD" in steward("connect", url, *QUERY)
    assert "STEWARD_WRITE_BACK_PASSWORD" in steward("write-back", url)
    assert "STEWARD_CRM_PASSWORD" in steward("refresh", fails=True)
    monkeypatch.setenv("STEWARD_CRM_PASSWORD", PASSWORD)
    assert "STEWARD_WRITE_BACK_PASSWORD" in steward("refresh", fails=True)
    monkeypatch.setenv("STEWARD_WRITE_BACK_PASSWORD", "hunter, but wrong")
    assert "password authentication failed" in steward("refresh", fails=True)
    monkeypatch.setenv("STEWARD_WRITE_BACK_PASSWORD", PASSWORD)
    steward("refresh")
    assert postgres.public_url in steward("history") + steward("connections", "--json")["write_back"]["database"]["url"]


def test_a_secret_that_the_driver_quotes_is_in_no_message_or_traceback(postgres, tmp_path):
    url = f"{postgres.url}?require_auth=hunter2"
    with pytest.raises(StewardError, match=r"require_auth.*\*\*\*") as raised:
        jobs.connect(tmp_path / "ws.steward", url, "SELECT 1", "crm")
    assert "hunter" not in "".join(traceback.format_exception(raised.value))


def test_parameters_not_known_to_be_harmless_come_from_the_environment(monkeypatch):
    pytest.importorskip("sqlalchemy")
    database, _ = without_secrets("EU leads", "mssql://ida:hunter@127.0.0.1/crm?encrypt=yes&odbc_connect=PWD%3Dhunter")
    assert (database.url, database.withheld) == ("mssql://ida@127.0.0.1/crm?encrypt=yes", ("odbc_connect", "password"))
    with pytest.raises(StewardError, match="STEWARD_EU_LEADS_ODBC_CONNECT"):
        find_secrets(database, {})
    monkeypatch.setenv("STEWARD_EU_LEADS_ODBC_CONNECT", "PWD=new")
    assert with_secrets(database, find_secrets(database, {})).query == {"encrypt": "yes", "odbc_connect": "PWD=new"}


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("nosuchdb://ida:hunter@quill@127.0.0.1/crm", "write @ as %40"),
        ("nosuchdb://127.0.0.1:5432/crm?password=hunter@quill", "write @ as %40"),
        ("nosuchdb://ida:hunter/crm", "not a database URL"),
        ("host=127.0.0.1 password=hunter", "not a database URL"),
        ("nosuchdb:///dbname=crm password=hunter", "cannot leave it out"),
        ("nosuchdb://127.0.0.1/crm?driver=x;PWD=hunter", "cannot leave it out"),
        ("nosuchdb://ida:hunter@127.0.0.1/crm?token=quill", "knows no “nosuchdb”"),
        ("sqlite:///absent.db", "no SQLite database"),
    ],
)
def test_a_bad_url_is_refused_without_quoting_its_secret(steward, url, message):
    pytest.importorskip("sqlalchemy")
    assert message in steward("connect", url, *QUERY, fails=True)
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("url", ["nosuchdb://ida:hunter@127.0.0.1/crm", "nosuchdb://127.0.0.1/crm?password=hunter"])
def test_a_url_in_the_wrong_place_is_not_quoted_back_whole(steward, url):
    assert "***" in steward("import", url, fails=True)
    assert "***" in steward("refresh", url, fails=True)
    assert "***" in steward("refresh", workspace=url, fails=True)


def test_a_query_with_a_password_is_not_stored(steward):
    query = "SELECT * FROM dblink('dbname=crm password=hunter', 'SELECT 1') AS t (id int)"
    assert "seems to hold a password" in steward(
        "connect", "sqlite://", "--source", "crm", "--query", query, fails=True
    )


def test_two_sources_never_share_a_variable(steward, sqlite):
    steward("connect", sqlite.url, "--source", "crm-eu", *QUERY[2:])
    assert "too like" in steward("connect", sqlite.url, "--source", "CRM EU", *QUERY[2:], fails=True)


def test_only_engines_known_to_be_atomic_are_written_to(steward, sqlite):
    steward("connect", sqlite.url, *QUERY)
    assert "only to PostgreSQL and SQLite" in steward("write-back", "nosuchdb://ida:hunter@127.0.0.1/crm", fails=True)


@pytest.mark.parametrize(("library", "extra"), [("sqlalchemy", "sql"), ("psycopg", "postgres")])
def test_without_the_extra_the_message_names_the_command(steward, monkeypatch, library, extra):
    if library == "psycopg":
        pytest.importorskip("sqlalchemy")
    monkeypatch.setitem(sys.modules, library, None)
    assert f"pip install '.[{extra}]'" in steward("connect", "postgresql://127.0.0.1/crm", *QUERY, fails=True)


def test_no_database_library_is_loaded_until_it_is_used():
    script = "import sys, steward.cli, steward.gui.window; sys.exit(bool({'sqlalchemy', 'psycopg'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
