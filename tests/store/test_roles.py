"""Every column has a role, and an erasure does to it what the role says."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import sqlite_utils

from steward.store.database import schema
from steward.store.tables import ROLES, Role, columns_with
from steward.workspace import Workspace
from tests.crm_stand_ins.salesforce import Salesforce
from tests.store.commands import query, steward

HEADER = "id,first_name,last_name,email,phone,title,Opt In"
OTHERS = """K72,Olaf,Brandt,olaf@weir.example,,Chef,Yes
K73,Una,Bell,una@fen.example,,Vet,No
K74,Piet,Corran,piet@moor.example,,Cook,Yes
K75,Zed,Quill,zed@moor.example,,Smith,Yes"""
IDA = "K71,Idalia,Renwick,ida@tarn.example,202-555-0143,Falconer,Ask Idalia Renwick"
FILES = {
    "crm.csv": f"{HEADER}\n{IDA.replace('Falconer', 'Astronomer')}\n{OTHERS}\n{IDA},stray,cells",
    "Idalia Renwick.csv": f"{HEADER}\n{IDA}\n{OTHERS}",
    "moved.csv": f"{HEADER}\n{IDA.replace('Falconer', 'Senior Falconer')}\n{OTHERS}",
    "fair.csv": "id,name,email,phone\nK71,Idalia Renwick,ida@tarn.example,202-555-0143",
    "web.csv": "id,name,email,phone\nK71,Idalia Renwick,ida@tarn.example,202-555-0143",
    "firms.csv": "id,Account Name,Website,Parent Account ID\nA1,Weir Foods,weir.example,\n"
    "A2,Weir Dairy,weir.example,A1\nA3,Oddie,oddie.example,A4\nA4,Sayle,sayle.example,A3",
    "pairs.csv": "source_dataset_l,unique_id_l,source_dataset_r,unique_id_r,match_probability\n"
    "crm,K71,crm,K72,0.4\ncrm,K73,fair,K71,0.4\ncrm,K74,crm,K75,0.4",
    "Idalia Renwick.txt": "ida@tarn.example\nkira@jessop.example\nlars@kestle.example",
    "rules.toml": '[matching.ignored_values]\nphone = ["+12025550143"]',
}
WORK = """name Ann
import ws crm.csv
import ws 'Idalia Renwick.csv' --source crm
import ws fair.csv
import ws web.csv
import ws firms.csv
rules ws --load rules.toml
match ws
undo ws 4
spot-check ws --draw 1
load-pairs ws pairs.csv
hand-out ws --to Robin -o robin.steward
merge robin.steward crm:K71 crm:K72 --note 'Idalia says so'
erase robin.steward crm:K74 --yes
edit robin.steward crm:K71 title 'Head Falconer'
import ws moved.csv --source crm
reject ws crm:K71 crm:K72
merge ws crm:K72 fair:K71
edit ws crm:K72 title 'Cook to Idalia Renwick'
unlock ws crm:K72 title
split ws crm:K72 fair:K71
merge ws crm:K71 fair:K71
edit ws crm:K71 title 'Master Falconer'
link ws crm:K71 firms:A1 --note 'Idalia moved'
edit ws crm:K74 title Baker --note 'Renwick told us'
flag ws crm:K71 'Is Idalia still a Falconer?' --to Bo
consent ws 'Opt In' 'Ask Idalia Renwick' --means never
suppress ws 'Idalia Renwick.txt' --reason unsubscribe --list 'Idalia Renwick' --note 'From Idalia'
suppress ws --value kira@jessop.example --reason unsubscribe --list 'Idalia Renwick'
suppress ws --entity crm:K71 --reason complaint
unsuppress ws 4 --reason 'Signed up again'
connect ws sqlite:///shop.db --source shop --query "SELECT id, email FROM buyers WHERE email != 'ida@tarn.example'"
crm add ws salesforce --url CRM_URL --object contacts
merge ws crm:K71 salesforce_contacts:0035g00000AK71aAAD salesforce_contacts:0035g00000AK71bAAD
crm push ws --yes
edit ws crm:K71 title 'Head Falconer'
A PUSH THAT STOPS
link-pattern ws crm 'https://crm.example/{id}?from=ida@tarn.example'
run-again ws --stop 'Idalia Renwick.txt'
hand-in ws robin.steward
rename-source ws fair 'Spring fair'
match ws --refit
snapshot ws 'Before Renwick left'
export ws golden --pending apart -o Renwick.csv
backup ws -o 'Idalia Renwick.steward-backup'
erase ws crm:K75 --yes
match ws"""
TRACES = re.compile(rb"idalia|renwick|tarn\.example|555-?0143|falconer|astronomer|k71", re.IGNORECASE)
ONLY_IN_A_HAND_OUT = ["kept_items", "kept_questions"]
OF_IDS = (Role.RECORD_ID, Role.RECORD_IDS, Role.SHARED_RECORD_IDS)
IDS_WITH_OTHER_ROLES = [("judgements", "groups"), ("entries", "record_id"), ("members", "record_id")]


def test_every_column_has_a_role():
    with closing(sqlite_utils.Database(memory=True)) as db:
        db.executescript(Path(schema.__file__).with_name("schema.sql").read_text("utf-8"))
        sqlites_own = ("sqlite_", *(f"{table.name}_" for table in db.tables if table.virtual_table_using))
        found = {table.name: set(table.columns_dict) for table in db.tables if not table.name.startswith(sqlites_own)}
    assert found == {table: set(columns) for table, columns in ROLES.items()}


def test_data_that_goes_with_its_record_is_in_a_table_that_names_the_record():
    naming = {table for table, _ in columns_with(Role.RECORD_ID, Role.RECORD_IDS)}
    assert {table for table, _ in columns_with(Role.RECORD_DATA)} <= naming


@pytest.fixture
def her_records(tmp_path, monkeypatch):
    """Fill every table, with Idalia wherever she can be, and return the ids of her records."""
    pytest.importorskip("sqlalchemy")
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(f"{text}\n")
    with closing(sqlite3.connect("shop.db")) as db:
        db.executescript("CREATE TABLE buyers (id, email); INSERT INTO buyers VALUES ('b1', 'nils@norrey.example')")
    with Salesforce() as org:
        org.add("Contact", FirstName="Nils", LastName="Norrey")
        for key in ("0035g00000AK71a", "0035g00000AK71b"):
            org.add("Contact", Id=key, FirstName="Idalia", LastName="Renwick")
        monkeypatch.setenv("STEWARD_SALESFORCE_TOKEN", org.token)
        for command in WORK.replace("CRM_URL", org.url).splitlines():
            if command != "A PUSH THAT STOPS":
                steward(command)
                continue
            org.fail("describe", 400, [{"errorCode": "UNKNOWN", "message": "Ask Idalia Renwick"}])
            with Workspace.open("ws") as workspace:
                workspace.connectors.push.send(workspace.connectors.push.preview("salesforce_contacts"))
    sql = "SELECT id FROM records WHERE key LIKE '%K71%' UNION SELECT id FROM other_records WHERE key = 'K71'"
    return {record for (record,) in query("ws", sql)}


def columns_naming(records):
    """Return the columns that have a trace of her in their text, or one of her records among their ids."""
    found = set()
    for table, columns in ROLES.items():
        for column, role in columns.items():
            ((content,),) = query("ws", f"SELECT CAST(coalesce(group_concat({column}), '') AS BLOB) FROM {table}")
            has_ids = role in OF_IDS or (table, column) in IDS_WITH_OTHER_ROLES
            if records.intersection(map(int, re.findall(rb"\d+", content))) if has_ids else TRACES.search(content):
                found.add((table, column))
    return found


def test_an_erasure_clears_her_from_every_column_that_can_hold_her(her_records):
    """If a new table or personal column fails this, add a command to `WORK` that puts her there."""
    assert [table for table in ROLES if not query("ws", f"SELECT 1 FROM {table}")] == ONLY_IN_A_HAND_OUT
    held = columns_naming(her_records)
    assert held.isdisjoint(columns_with(Role.IMPERSONAL))
    only_hashes, only_companies = ("judgements", "approved"), ("link_decisions", "to_record")
    personal = columns_with(*set(Role) - {Role.IMPERSONAL, Role.DERIVED})
    assert {each for each in personal if each[0] not in ONLY_IN_A_HAND_OUT} - held == {only_hashes, only_companies}

    # The stewards' clash has parted her records.
    steward("erase ws crm:K71 --yes")
    steward("erase ws salesforce_contacts:0035g00000AK71aAAD --yes")

    assert columns_naming(her_records) == set()
    for path in (*Path().glob("ws*"), *Path("ws-backups").iterdir()):
        assert path.is_dir() or not TRACES.search(path.read_bytes()), path
    steward("check ws")


def test_a_new_table_needs_only_its_roles(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("crm.csv").write_text(f"{HEADER}\n{IDA}\n{OTHERS}\n")
    steward("import ws crm.csv")
    with closing(sqlite3.connect("ws")) as db:
        db.executescript(
            """CREATE TABLE visits (id INTEGER PRIMARY KEY, host, guests, note) WITHOUT ROWID;
            CREATE TABLE costs (visit_id REFERENCES visits, amount);
            INSERT INTO visits VALUES (1, 1, '[2]', NULL), (2, 2, '[1,3]', 'Renwick was late'), (3, 3, '[2]', NULL);
            INSERT INTO costs VALUES (1, 10), (2, 20)"""
        )
    roles = {"id": Role.IMPERSONAL, "host": Role.RECORD_ID, "guests": Role.SHARED_RECORD_IDS, "note": Role.LABEL}
    monkeypatch.setitem(ROLES, "visits", roles)
    monkeypatch.setitem(ROLES, "costs", {"visit_id": Role.IMPERSONAL, "amount": Role.IMPERSONAL})
    steward("erase ws crm:K71 --yes")
    assert query("ws", "SELECT * FROM visits") == [(2, 2, "[3]", "[erased] was late"), (3, 3, "[2]", None)]
    assert query("ws", "SELECT * FROM costs") == [(2, 20)]
