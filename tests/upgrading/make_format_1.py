"""Make format_1.zip. Run it with the `steward` of commit d436022 on PATH, installed with its `sql` extra.

For each kind, the archive has a workspace that uses every table, a backup from halfway, a copy whose `pairs` table is
ruined, the files that were imported, and every export. Everyone in it is invented.
"""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import chdir, closing
from pathlib import Path
from shlex import split

FILES = {
    "person": {
        "crm.csv": """id,First Name,Last Name,Email,Phone,Title,Opt In,Marketing Suspended,Is Deceased,Updated
1,Ada,Quill,ada@quill.example,212-555-0101,Buyer,Yes,0,0,2025-01-05
2,Ada,Quill,ada@quill.example,,Senior Buyer,Yes,0,0,2026-01-05
3,Bram,Roke,bram@roke.example,212-555-0103,Chef,Nej,0,0,2026-01-05
4,Cleo,Sayle,cleo@sayle.example,212-555-0104,Editor,Yes,1,0,2026-01-05
5,Dov,Tull,dov@tull.example,212-555-0105,Pilot,Yes,0,1,2026-01-05
6,Edda,Marl,edda@xn--bcher-kva.example,+54 9 11 2345 6789,Baker,No,0,0,2026-01-05
7,Finn,Oakes,finn@oakes.example,212-555-0107,Tailor,Code 7,0,0,2026-01-05
8,Gwen,Pask,gwen@pask.example,212-555-0108,Nurse,No,0,0,2026-01-05
9,Hugo,Lumb,hugo@lumb.example,212-555-0109,Clerk,Yes,0,0,2026-01-05
10,Ines,Gorse,ines@gorse.example,212-555-0110,Judge,Yes,0,0,2026-01-05
11,Joel,Ibbot,joel@ibbot.example,212-555-0111,Smith, Master,Yes,0,0,2026-01-05
12,Orla,Hallam,orla@hallam.example,,Vet,Yes,0,0,2026-01-05
13,Piet,Corran,piet@corran.example,,Cook,Yes,0,0,2026-01-05
""",
        "next.csv": """id,First Name,Last Name,Email,Phone,Title,Opt In,Marketing Suspended,Is Deceased,Updated
4,Cleo,Sayle,cleo@sayle.example,212-555-0104,Editor,Yes,0,0,2026-02-05
9,Hugo,Lumb,hugo@lumb.example,212-555-0109,Chief Clerk,Yes,0,0,2026-02-05
""",
        "fair.csv": "id,First Name,Last Name,Email\n1,Hugo,Lumb,hugo@lumb.example\n",
    },
    "company": {
        "crm.csv": """id,Company,Website,Email,City,Opted Out,Updated,Street,Phone
1,Quill Paper,quill.example,post@quill.example,Leeds,no,2025-01-05,4 Tern Row,212-555-0101
2,Quill Paper Ltd,quill.example,post@quill.example,Leeds,no,2026-01-05,4 Tern Row,212-555-0101
3,Roke Foods,roke.example,post@roke.example,Hull,no,2026-01-05,,
4,Sayle Press,sayle.example,post@sayle.example,York,no,2026-01-05,,
5,Tull Air,tull.example,post@tull.example,Bath,no,2026-01-05,,
6,Marl Bakery,marl.example,post@marl.example,Ely,yes,2026-01-05,,
7,Oakes Cloth,oakes.example,post@oakes.example,Ripon,no,2026-01-05,,
8,Pask Care,pask.example,post@pask.example,Wells,yes,2026-01-05,,
9,Lumb Legal,lumb.example,post@lumb.example,Derby,no,2026-01-05,,
10,Gorse Courts,gorse.example,post@gorse.example,Truro,no,2026-01-05,,
11,Ibbot, Sons, Ltd,ibbot.example,post@ibbot.example,Stoke,no,2026-01-05,,
12,Hallam Vets,hallam.example,post@hallam.example,Lewes,no,2026-01-05,,
13,Corran Inns,corran.example,post@corran.example,Rye,no,2026-01-05,,
""",
        "next.csv": """id,Company,Website,Email,City,Opted Out,Updated,Street,Phone
9,Lumb Legal,lumb.example,post@lumb.example,Leek,no,2026-02-05,9 Mill Lane,212-555-0109
""",
        "fair.csv": """id,Company,Website,Email,City,Street,Phone
1,Lumb Legal,lumb.example,post@lumb.example,Leek,9 Mill Lane,212-555-0109
""",
    },
}
FILES["place"] = FILES["company"]
COMMON = {
    "gone.txt": "kira@jessop.example\nlars@kestle.example\n",
    "pairs.csv": "unique_id_l,unique_id_r,match_probability\n3,7,0.4\n4,5,0.3\n12,13,0.2\n",
    "rules.toml": '[policies.Sales]\nsources = ["crm"]\n',
}
FIRST_HALF = """import WS crm.csv --kind KIND
rules WS --load rules.toml
match WS
spot-check WS --draw 1
merge WS crm:1 crm:2
load-pairs WS pairs.csv
reject WS crm:3 crm:7
reject WS crm:4 crm:5
edit WS crm:9 city Norwich --note "asked by phone"
suppress WS gone.txt --reason unsubscribe
suppress WS --value kira@jessop.example --reason unsubscribe
snapshot WS before
export WS golden --policy Sales --save-preset sales -o sales.csv
backup WS -o halfway.steward-backup"""
SECOND_HALF = """import WS next.csv --source crm
import WS fair.csv --source fair
match WS
undo WS FAIR
suppress WS --entity crm:10 --reason complaint
unsuppress WS LAST --reason "the wrong one"
suppress WS --value mona@hallam.example --reason complaint
erase WS crm:6 --yes
connect WS sqlite:///shop.db --source shop --query "SELECT id, email FROM buyers"
match WS"""
EXPORTS = """golden send-list excluded crosswalk retired-ids updates suppression consent-conflicts review-sheet
spot-check labels timelines job-changes due disputes set-aside history"""
WITH_OPTIONS = ("changes --since before", "crm-updates --source crm", "merge-plan", "everything --about crm:1")


def steward(command: str, kind: str) -> None:
    words = {"WS": "week.steward", "KIND": kind}
    if Path("week.steward").exists():
        with closing(sqlite3.connect("week.steward")) as db:
            (words["LAST"],) = db.execute("SELECT max(id) FROM entries").fetchone()
            (words["FAIR"],) = db.execute("SELECT max(action_id) FROM imports").fetchone()
    arguments = [str(words.get(word, word)) for word in split(command)]
    subprocess.run(["steward", *arguments], check=True, env=os.environ | {"LOGNAME": "sam"}, stdout=subprocess.DEVNULL)


def fill(kind: str) -> None:
    for name, text in (FILES[kind] | COMMON).items():
        Path(name).write_text(text, "utf-8")
    with closing(sqlite3.connect("shop.db")) as db:
        db.executescript("CREATE TABLE buyers (id, email); INSERT INTO buyers VALUES ('b1', 'nils@norrey.example')")
    for command in f"{FIRST_HALF}\n{SECOND_HALF}".splitlines():
        steward(command, kind)
    Path("exports").mkdir()
    for what in (*WITH_OPTIONS, *EXPORTS.split()):
        steward(f"export WS {what} -o exports/{what.split()[0]}.csv", kind)
    shutil.rmtree("week-backups", ignore_errors=True)
    with closing(sqlite3.connect("week.steward")) as db:
        tables = db.execute("SELECT name, rootpage FROM sqlite_schema WHERE type = 'table' AND rootpage").fetchall()
        if empty := [name for name, _ in tables if not db.execute(f"SELECT 1 FROM {name}").fetchone()]:
            sys.exit(f"The {kind} workspace leaves these tables empty: {empty}")
        (size,) = db.execute("PRAGMA page_size").fetchone()
    content, start = bytearray(Path("week.steward").read_bytes()), (dict(tables)["pairs"] - 1) * size
    content[start : start + size] = b"\xff" * size
    Path("damaged.steward").write_bytes(content)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for each in FILES:
            Path(folder, each).mkdir()
            with chdir(Path(folder, each)):
                fill(each)
        shutil.make_archive(str(Path(__file__).with_name("format_1")), "zip", folder)
