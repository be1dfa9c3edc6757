"""A few invented people, and fixed rules, so that no test depends on what the matcher learns.

One email merges (Ada, Finn and Gus), and one surname asks (Brisco, Holm, Okell and Reyle).
"""

from pathlib import Path

from steward.rules import Rules
from steward.workspace import Workspace

CRM = """\
id,First name,Last name,Email,Title,Unsubscribed,Last modified
1,Walt,Brisco,walt@larkmoor.example,Buyer,no,2025-01-10
2,Greta,Holm,greta@larkmoor.example,Analyst,no,2025-01-11
3,Mira,Okell,mira@larkmoor.example,Chemist,no,2025-01-12
4,Anna,Reyle,anna@larkmoor.example,Clerk,no,2025-01-13
5,Ada,Voss,ada@larkmoor.example,Engineer,no,2025-01-14
6,Finn,Tarn,finn@larkmoor.example,Pilot,no,2025-01-15
7,Gus,Lind,gus@larkmoor.example,Baker,no,2025-01-16
8,Uma,Roth,uma@larkmoor.example,Lawyer,no,2025-01-17
"""
FAIR = """\
id,First name,Last name,Email,Extra,Unsubscribed,Last modified
1,Walter,Brisco,wb@norvik.example,Head buyer,yes,2026-02-10
2,Nils,Holm,nils@norvik.example,Driver,no,2026-02-11
3,Mirabel,Okell,mo@norvik.example,Senior chemist,no,2026-02-12
4,Tom,Okell,tom@norvik.example,Joiner,no,2026-02-13
5,Ann,Reyle,ann@norvik.example,Registrar,no,2026-02-14
6,Ada,Voss,ada@larkmoor.example,Chief engineer,no,2026-02-15
7,Finn,Tarn,finn@larkmoor.example,Captain,no,2026-02-16
8,Gustav,Lind,gus@larkmoor.example,Baker,no,2026-02-17
"""
STACKS = """\
id,First name,Last name,Email,Title,Company,Instance,Stack,Standing,Owner,Event,Last modified
C9,Ida,Renwick,ida@tarn.example,Buyer,Tarn,East,A,Inactive,Zed,Webinar,2025-01-01
C10,Ida,Renwick,ida@tarn.example,Senior Buyer,Tarn,West,D,Active,Amy,Demo,2025-01-20
C11,Ida,Renwick,ida@tarn.example,Planner,Norvik,North,B,Inactive,Bo,,2025-02-01
C12,Una,Bell,una@fen.example,Chemist,Fen,North,C,Active,Kim,,2025-03-01
"""
RULES = """
[[matching.steps]]
type = "conditions"
name = "Same email"
conditions = [{ field = "email" }]

[[matching.steps]]
type = "conditions"
name = "Same surname"
then = "review"
conditions = [{ field = "last_name" }]
"""


def write(folder: Path, name: str, text: str) -> Path:
    (folder / name).write_text(text, "utf-8")
    return folder / name


def make_workspace(folder: Path) -> Path:
    with Workspace.create(folder / "people.steward") as workspace:
        crm = workspace.plan_import(write(folder, "crm.csv", CRM))
        fair = workspace.plan_import(write(folder, "fair.csv", FAIR), mapping={"Extra": "title"})
        workspace.import_files([crm, fair])
        workspace.ruleset.save(Rules.from_toml(RULES))
        workspace.match()
        return workspace.path


def make_stacks(folder: Path) -> Path:
    with Workspace.create(folder / "stacks.steward") as workspace:
        workspace.import_files([workspace.plan_import(write(folder, "stacks.csv", STACKS))])
        workspace.ruleset.save(Rules.from_toml(RULES))
        workspace.match()
        return workspace.path
