"""A query as a source, and tables written back, on SQLite and on a real PostgreSQL server."""

from pathlib import Path

import pytest

from steward.support.errors import CancelledError, StewardError
from steward.workspace import Workspace
from steward.workspace.connectors import queries
from tests.desk import read_csv

NEWCOMER = "INSERT INTO contacts VALUES (8, 'Gus', 'Lind', 'gus@tarn.example', false)"


def state(steward, database):
    written = [database.run(f"SELECT * FROM steward_{what} ORDER BY 1, 2") for what in ("crosswalk", "golden")]
    return steward("history", "--json"), written


def test_one_command_reads_matches_and_writes_back(steward, connected):
    connected.run("CREATE VIEW mailable AS SELECT email FROM steward_golden WHERE suppressed IS NULL")
    connected.run(
        f"{NEWCOMER};\nUPDATE contacts SET unsubscribed = true WHERE id = 3;\nDELETE FROM contacts WHERE id = 5"
    )
    (imported,) = steward("refresh", "--json")["imports"]
    assert [imported[count] for count in ("new", "changed", "unchanged", "retired")] == [1, 1, 5, 1]
    assert connected.run(
        """SELECT source_id, suppressed FROM steward_crosswalk JOIN steward_golden USING (entity_id)
        WHERE record_count = '2' ORDER BY 1"""
    ) == [("9007199254740992", "unsubscribe"), ("9007199254740993", "unsubscribe")]
    mailable = {email for (email,) in connected.run("SELECT email FROM mailable")}
    assert mailable == {None, "finn@sylurn.example", "mira@weir.example", "gus@tarn.example"}
    steward("export", "golden", "--pending", "apart", "-o", "golden.csv")
    exported = [tuple(cell or None for cell in row.values()) for row in read_csv(Path("golden.csv"))]
    assert connected.run("SELECT * FROM steward_golden ORDER BY 1") == exported
    steward("check")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("DELETE FROM contacts", "returned no rows"),
        ("DELETE FROM contacts WHERE id > 3", "would retire 6 of its 7 records"),
        ("ALTER TABLE contacts DROP COLUMN unsubscribed", "no longer returns “unsubscribed”"),
        ("ALTER TABLE contacts DROP COLUMN id", "copy them all"),
        ("DROP TABLE contacts", "Could not read “crm”"),
    ],
)
def test_a_query_gone_wrong_changes_nothing(steward, connected, change, message):
    before = state(steward, connected)
    connected.run(change)
    assert message in steward("refresh", fails=True)
    assert state(steward, connected) == before


def test_many_retire_when_confirmed_but_never_all(steward, connected):
    connected.run("DELETE FROM contacts WHERE id > 3")
    assert "6 records retired" in steward("refresh", "--yes")
    connected.run("DELETE FROM contacts")
    assert "returned no rows" in steward("refresh", "--yes", fails=True)


def test_a_partial_query_retires_nobody_and_may_be_empty(steward, database):
    Path("new.sql").write_text("SELECT * FROM contacts -- 100% of :them\nWHERE last_name NOT LIKE '%:x'")
    steward("connect", database.public_url, "--source", "crm", "--query-file", "new.sql", "--partial")
    database.run("DELETE FROM contacts")
    run = steward("refresh", "--json")
    assert (run["imports"][0]["retired"], run["match"]["records"], run["written"]) == (0, 7, None)


def test_a_failure_in_the_second_table_leaves_both_and_the_workspace_as_they_were(steward, connected):
    connected.run("CREATE UNIQUE INDEX one_each ON steward_golden (last_name)")
    before = state(steward, connected)
    connected.run(f"{NEWCOMER.replace('Lind', 'Bell')};\nALTER TABLE contacts ADD COLUMN owner text")
    assert "Could not write back" in steward("refresh", fails=True)
    assert state(steward, connected) == before


def test_the_tables_change_only_once_the_workspace_is_saved(steward, connected):
    before = state(steward, connected)
    connected.run(NEWCOMER)
    with Workspace.open("ws.steward") as workspace, pytest.raises(CancelledError), workspace.together():
        assert workspace.connectors.refresh().written.rows["steward_golden"] == 7
        raise CancelledError
    assert state(steward, connected) == before


def test_a_connection_lost_at_the_commit_is_reported_as_that(steward, postgres):
    steward("connect", postgres.url, "--source", "crm", "--query", "SELECT * FROM contacts")
    with Workspace.open("ws.steward") as workspace:
        with pytest.raises(StewardError, match="workspace was saved"), workspace.together():
            workspace.connectors.write_back_to(postgres.url)
            postgres.run(
                """SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity
                WHERE usename = current_user AND pid <> pg_backend_pid()"""
            )
        assert workspace.connectors.destination() is not None
    assert postgres.tables() == {"contacts"}


def test_a_query_with_too_many_rows_is_refused_rather_than_cut_short(steward, connected, monkeypatch):
    monkeypatch.setattr(queries, "MOST_LINES", 6)
    assert "over 6 rows" in steward("refresh", fails=True)


def test_a_cancelled_first_write_leaves_no_table(steward, database):
    def cancel_at_the_golden_rows(step, done):
        if done > 0.5:
            raise CancelledError

    steward("connect", database.public_url, "--source", "crm", "--query", "SELECT * FROM contacts")
    with Workspace.open("ws.steward") as workspace:
        with pytest.raises(CancelledError):
            workspace.connectors.write_back_to(database.public_url, progress=cancel_at_the_golden_rows)
        assert workspace.connectors.destination() is None
    assert database.tables() == {"contacts"}


@pytest.mark.parametrize("kind", ["TABLE", "VIEW"])
def test_what_took_the_place_of_stewards_table_is_left_alone(steward, connected, kind):
    connected.run(
        f"""CREATE TABLE copied AS SELECT * FROM steward_golden;
        DROP TABLE steward_golden;
        CREATE {kind} steward_golden AS SELECT * FROM copied;
        {NEWCOMER}"""
    )
    before = state(steward, connected)
    assert "was not made by this workspace" in steward("refresh", fails=True)
    assert state(steward, connected) == before


def test_another_workspace_needs_its_own_prefix(steward, connected):
    url, other = connected.public_url, {"workspace": "other.steward"}
    steward(
        "connect",
        url,
        "--source",
        "crm",
        "--query",
        "SELECT * FROM contacts WHERE id = 3",
        "--id-column",
        "id",
        **other,
    )
    assert "was not made by this workspace" in steward("write-back", url, fails=True, **other)
    steward("write-back", url, "--prefix", "eu_", **other)
    assert [len(connected.run(f"SELECT * FROM {name}")) for name in ("steward_golden", "eu_golden")] == [6, 1]


def test_names_and_values_stay_text(steward, database):
    odd = ['x"); DROP TABLE contacts; --', "100% (a) :b ?", "Email", "xmin", "é" * 40 + "1", "é" * 40 + "2"]
    value, prefix = "'); DROP TABLE contacts; -- %s\0", 'a"; %(x)s :y '
    Path("crm.csv").write_text("id,name,email\n1,Ida Renwick,ida@tarn.example\n")
    steward("import", "crm.csv")
    steward("write-back", database.public_url, "--prefix", prefix)
    quoted = ",".join('"' + each.replace('"', '""') + '"' for each in odd)
    Path("crm.csv").write_text(f"id,name,email,{quoted}\n1,Ida Renwick,ida@tarn.example{f',{value}' * 6}\n", "utf-8")
    steward("import", "crm.csv", "--encoding=utf-8", *(f"--map={each}=note" for each in odd))
    for _ in range(2):
        steward("refresh")
    (row,) = database.run('SELECT * FROM "a""; %(x)s :y golden"')
    assert row.count(value[:-1]) == len(odd)
    assert "ida@tarn.example" in row
    assert database.tables() == {"contacts", f"{prefix}crosswalk", f"{prefix}golden"}


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM contacts",
        "DELETE FROM contacts RETURNING *",
        "WITH gone AS (DELETE FROM contacts RETURNING *) SELECT * FROM gone",
        "SELECT 1; COMMIT; DELETE FROM contacts; COMMIT",
        "SELECT * FROM contacts WHERE id = 0",
        "SELEKT",
    ],
)
def test_a_query_that_reads_no_rows_makes_no_workspace_and_changes_no_data(steward, database, sql):
    steward("connect", database.public_url, "--source", "crm", "--query", sql, fails=True)
    assert not Path("ws.steward").exists()
    assert database.run("SELECT count(*) FROM contacts") == [(7,)]


def test_connections_can_be_listed_forgotten_and_undone(steward, database):
    steward("connect", database.public_url, "--source", "crm", "--query", "SELECT * FROM contacts")
    steward("write-back", database.public_url)
    assert "SELECT * FROM contacts" in steward("connections")
    steward("disconnect", "--write-back")
    steward("disconnect", "crm")
    assert "nothing to refresh" in steward("refresh", fails=True)
    steward("undo")
    assert steward("connections", "--json")["queries"][0]["database"]["url"] == database.public_url
    steward("undo", "1")
    assert steward("connections", "--json") == {"queries": [], "write_back": None}


def test_an_erased_person_leaves_the_tables_and_the_query(steward, connected):
    with Workspace.open("ws.steward") as workspace:
        held_in = {Path(each.path).name for each in workspace.privacy.erase("crm:3").past_exports}
    assert held_in == {"steward_crosswalk", "steward_golden"}
    steward("refresh")
    assert connected.run("SELECT * FROM steward_golden WHERE last_name = 'Bell'") == []
    query = "SELECT * FROM contacts WHERE id = 4 OR email <> 'mira@weir.example'"
    steward("connect", connected.public_url, "--source", "crm", "--query", query)
    steward("erase", "crm:7", "--yes")
    assert b"mira@weir" not in Path("ws.steward").read_bytes()
    assert "named someone who has been erased" in steward("refresh", fails=True)


def test_postgres_types_become_faithful_text(steward, postgres, monkeypatch):
    query = """SELECT 12345678901234567890::numeric AS id, 'Ida Renwick' AS name, 12125550101::float8 AS phone,
        ARRAY['ida@tarn.example', 'ida@fen.example'] AS email, B'1' AS unsubscribed, NULL::int AS visits,
        '2026-01-02 01:00+02'::timestamptz AS updated_at, '1984-03-04'::date AS date_of_birth"""
    steward("connect", postgres.url, "--source", "crm", "--query", query)
    (record,) = steward("show", "crm:12345678901234567890", "--json")["members"]
    assert record["values"].items() >= {
        ("phone", "12125550101"),
        ("email", "ida@tarn.example; ida@fen.example"),
        ("opted_out", "1"),
        ("date_of_birth", "1984-03-04"),
    }
    assert (record["date"], "visits" in record["values"]) == ("2026-01-01T23:00:00", False)
    monkeypatch.setenv("PGTZ", "Asia/Tokyo")
    assert "1 unchanged" in steward("connect", postgres.url, "--source", "crm", "--query", query)


def test_rows_that_a_foreign_key_depends_on_are_not_replaced(steward, postgres):
    postgres.run('CREATE SCHEMA "Clean Data"')
    steward("connect", postgres.url, "--source", "crm", "--query", "SELECT * FROM contacts")
    steward("write-back", postgres.url, "--schema", "Clean Data")
    postgres.run(
        """ALTER TABLE "Clean Data".steward_golden ADD PRIMARY KEY (entity_id);
        CREATE TABLE orders (entity text REFERENCES "Clean Data".steward_golden ON DELETE CASCADE);
        INSERT INTO orders VALUES ('ENT-0000001')"""
    )
    assert "orders has a foreign key" in steward("write-back", postgres.url, "--schema", "Clean Data", fails=True)
    assert postgres.run("SELECT * FROM orders") == [("ENT-0000001",)]
