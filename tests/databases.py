"""An empty database for one test: a SQLite file, or one on the server that `.ci/with-postgres` starts."""

import os
import secrets
from contextlib import contextmanager

import pytest

PASSWORD = "hunter/2@quill ?&=%x"
CONTACTS = """
CREATE TABLE contacts (id bigint, first_name text, last_name text, email text, unsubscribed boolean);
INSERT INTO contacts VALUES
    (9007199254740993, 'Ida', 'Renwick', 'ida@tarn.example', false),
    (9007199254740992, 'Ida', 'Renwick', 'ida@tarn.example', true),
    (3, 'Una', 'Bell', 'una@fen.example', NULL),
    (4, 'Walt', 'Brisco', NULL, false),
    (5, 'Greta', 'Holm', 'greta@norvik.example', false),
    (6, 'Finn', 'Okell', 'finn@sylurn.example', false),
    (7, 'Mira', 'Voss', 'mira@weir.example', false)
"""


class Database:
    def __init__(self, url):
        import sqlalchemy

        self.url = url.render_as_string(hide_password=False)
        self.public_url = str(url._replace(password=None))
        self._engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool, isolation_level="AUTOCOMMIT")
        self._inspect = sqlalchemy.inspect

    def run(self, script):
        """Returns the last statement's rows."""
        with self._engine.connect() as connection:
            for statement in script.split(";\n"):
                result = connection.execution_options(no_parameters=True).exec_driver_sql(statement)
            return [tuple(row) for row in result] if result.returns_rows else None

    def tables(self):
        return set(self._inspect(self._engine).get_table_names())


def sqlite_database(folder):
    return Database(pytest.importorskip("sqlalchemy").make_url(f"sqlite:///{folder / 'warehouse.db'}"))


@contextmanager
def postgres_database():
    """With an owner of its own, who needs `PASSWORD`."""
    if "STEWARD_TEST_POSTGRES" not in os.environ:
        pytest.skip("no PostgreSQL server: use .ci/with-postgres")
    from sqlalchemy import make_url

    url, name = make_url(os.environ["STEWARD_TEST_POSTGRES"]), f"test_{secrets.token_hex(4)}"
    server = Database(url)
    server.run(f"CREATE ROLE {name} LOGIN PASSWORD '{PASSWORD}';\nCREATE DATABASE {name} OWNER {name}")
    try:
        yield Database(url.set(username=name, password=PASSWORD, database=name))
    finally:
        server.run(f"DROP DATABASE {name} WITH (FORCE);\nDROP ROLE {name}")
