"""One workspace that several stewards use in turn."""

from steward.workspace import Workspace
from tests.gui.people import RULES

CRM = """
id,First name,Last name,Email,Title,Customer,Unsubscribed,Last modified
1,Walt,Brisco,walt@larkmoor.example,Buyer,yes,no,2025-01-10
2,Walter,Brisco,wb@norvik.example,Head buyer,no,no,2026-01-10
3,Mira,Okell,mira@larkmoor.example,Chemist,no,no,2025-01-12
4,Mirabel,Okell,mo@norvik.example,Senior chemist,no,yes,2026-01-12
5,Greta,Holm,greta@larkmoor.example,Analyst,no,no,2025-01-11
6,Nils,Holm,nils@norvik.example,Driver,no,no,2026-01-11
7,Nina,Holm,nina@norvik.example,Joiner,no,no,2026-01-11
8,Ada,Voss,ada@larkmoor.example,Engineer,no,no,2025-01-14
9,Ada,Voss,ada@larkmoor.example,Chief engineer,no,no,2026-01-14
"""
BRISCO, OKELL, HOLM = ["crm:1", "crm:2"], ["crm:3", "crm:4"], ["crm:5", "crm:6", "crm:7"]


class Office:
    def __init__(self, desk, is_set_up=False):
        self.desk, self._open = desk, {}
        if not is_set_up:
            desk.load(CRM, match=False)
            desk.use(RULES)

    def __getitem__(self, name):
        """The workspace as that steward has it open. With None, as whoever this computer remembers."""
        if name not in self._open:
            self._open[name] = Workspace.open(self.desk.ws.path, author=name)
        return self._open[name]

    def close(self):
        while self._open:
            self._open.popitem()[1].close()

    def require(self, *checked):
        rules = self.desk.ws.rules()
        team = rules.team.model_copy(update={"second_approval": list(checked)})
        return self.desk.ws.ruleset.save(rules.model_copy(update={"team": team}))

    def waiting(self):
        return [f"{one.by} {one.what}" for row in self.desk.ws.review.second.waiting() for one in row.decisions]

    def approved(self):
        return [row["last_name"] for row in self.desk.export("golden", approved=True)]

    def planned(self):
        return {row["duplicate_id"] for row in self.desk.export("merge-plan")}
