"""A source's kind and an action's uid."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from steward.store import Store
from steward.store.database.connection import Connection
from tests.store.commands import export, query, steward


@pytest.fixture(autouse=True)
def in_a_folder_with_a_workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("crm.csv").write_text("id,name,email\n1,Una Bell,una@fen.example\n")
    steward("import ws crm.csv")


def test_a_sources_kind_is_stored_with_it_and_read_from_there():
    assert query("ws", "SELECT kind FROM sources") == [("person",)]
    query("ws", "UPDATE sources SET kind = 'company'")
    with closing(Connection.open(Path("ws"))) as db:
        assert [source.kind.name for source in Store(db).facts.sources()] == ["company"]


def test_a_restore_tells_apart_what_one_author_did_to_two_copies_in_the_same_second():
    shutil.copy("ws", "copy")
    Path("web.csv").write_text("id,name,email\n1,Amy Roth,amy@moor.example\n")
    Path("fair.csv").write_text("id,name,email,unsubscribed\n9,Zed Quill,zed@fell.example,yes\n")
    steward("import copy web.csv")
    steward("import ws fair.csv")
    for path in ("ws", "copy"):
        query(path, "UPDATE actions SET at = '2026-01-05T09:00:00+00:00'")
    steward("restore ws copy --yes")
    steward("import ws fair.csv")
    steward("match ws")
    assert {row["first_name"] for row in export("ws", "send-list")} == {"Una", "Amy"}
