"""A main workspace and its hand-outs, with shorthand for passing work between them."""

import sqlite3
from contextlib import ExitStack, closing

from steward.workspace import Workspace
from steward.workspace.exchange import EVERYONE, Choice, Share
from steward.workspace.review import QueueFilter

PEOPLE = """
    id,first_name,last_name,date_of_birth,address,email,title,Owner
    1,Mira,Okell,2001-04-09,4 Tern Row,mira@okell.example,Buyer,Robin
    2,Mina,Okell,2001-04-09,4 Tern Row,,Analyst,robin
    3,Cleo,Sayle,,,cleo@sayle.example,Curator,Sam
    4,Jon,Varga,1988-02-11,19 Quay Lane,jon@varga.example,,Sam
    5,Jan,Varga,1988-02-11,19 Quay Lane,,,
    6,Lena,Thorsby,1975-11-30,7 Mill Bank,lena@thorsby.example,,
    7,Lina,Thorsby,1975-11-30,7 Mill Bank,,,
"""


class Team(ExitStack):
    def __init__(self, desk):
        super().__init__()
        self.desk = desk

    @property
    def ws(self):
        return self.desk.ws

    def give(self, to, *refs, **choice):
        """Hand out the free items, or those of some records whoever holds them, and return the hand-out, open."""
        items = tuple(self.desk.entity(each).entity.item for each in refs)
        share = Share(to, items) if refs else self.ws.exchange.plan(to, Choice(**choice)).shares[0]
        (made,) = self.ws.exchange.hand_out_all([share], self.desk.folder)
        return self.enter_context(Workspace.open(made.path))

    def take(self, *hand_outs):
        """Hand them in, see that all is as a rebuild would have it, and return the last report."""
        reports = [self.ws.exchange.hand_in(each.path) for each in hand_outs]
        assert self.ws.entities.check() == []
        return reports[-1]

    def says(self, ref):
        """What each author answered in the open clashes on a record's item."""
        view = self.ws.browse.review_item(ref)
        clashes = self.ws.exchange.clashes([each.entity.id for each in view.entities]) if view else []
        return {each.author: each.says for clash in clashes for each in clash.answers}

    def together(self, one, other):
        return self.desk.entity(one).id == self.desk.entity(other).id

    def mailed(self):
        return {row["email"] for row in self.desk.export("send-list", pending="apart")}


def queue_of(workspace, holder=None):
    views = map(workspace.browse.review_item, workspace.review.queue.ids(only=QueueFilter(holder=holder)))
    return {"+".join(sorted(record.source_id for record in each.records)) for each in views}


def whole_queue(workspace):
    return queue_of(workspace, EVERYONE)


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return list(db.iterdump())


def bytes_of(path):
    """All of a file and its journal, in small letters."""
    return b"".join(each.read_bytes() for each in path.parent.glob(f"{path.name}*")).lower()
