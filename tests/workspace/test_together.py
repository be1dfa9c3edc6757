"""Several calls as one, and a refusal caught among them."""

from contextlib import suppress

import pytest

from steward.support.errors import CancelledError, StewardError
from steward.workspace import jobs
from steward.workspace.lists import EntryOptions
from tests.desk import files_in

PEOPLE = "id,name,email\n1,Ida Renwick,ida@tarn.example\n2,Una Bell,"


def test_a_caught_refusal_leaves_nothing_of_its_action(desk):
    desk.load(PEOPLE)
    with desk.ws.together():
        desk.ws.review.locks.edit("crm:1", "title", "Buyer")
        with pytest.raises(StewardError, match="has no email"):
            desk.ws.lists.add_entities(["crm:1", "crm:2"], EntryOptions("bounce"))
        desk.ws.review.locks.edit("crm:2", "title", "Chef")
    assert [each.type for each in desk.ws.history.actions()] == ["edit", "edit", "match", "import"]
    assert desk.ws.lists.find() == [] and desk.ws.entities.check() == []


def test_no_file_is_published_from_a_write_that_was_rolled_back(desk):
    desk.load(PEOPLE)
    before = files_in(desk.folder).keys()
    with desk.ws.together():
        with suppress(CancelledError), desk.ws.together():
            desk.ws.export("send-list", desk.folder / "dropped.csv")
            raise CancelledError
        desk.ws.export("golden", desk.folder / "kept.csv")
        assert not (desk.folder / "kept.csv").exists()
    assert files_in(desk.folder).keys() - before == {"kept.csv"}


def test_the_whole_block_fails_if_sqlite_dropped_the_transaction(desk):
    desk.load(PEOPLE)
    revision = desk.ws.revision()
    with pytest.raises(StewardError, match="nothing was changed"), desk.ws.together():
        desk.ws.export("golden", desk.folder / "out.csv")
        with suppress(StewardError), desk.ws.together():
            desk.ws._core.store.connection.run("ROLLBACK")  # as SQLite does when the disk is full
        with pytest.raises(StewardError, match="nothing was changed"):
            desk.ws.review.locks.edit("crm:1", "title", "Buyer")
    assert desk.ws.revision() == revision and not (desk.folder / "out.csv").exists()


@pytest.mark.parametrize(
    "call",
    [
        lambda ws: ws.import_files([]),
        lambda ws: ws.browse.cluster([]),
        lambda ws: ws.review.queue.ids(order="size?"),
        lambda ws: jobs.dedupe([], ws.path.parent),
    ],
)
def test_a_call_that_names_nothing_is_refused_and_logs_nothing(desk, call):
    with pytest.raises(StewardError):
        call(desk.ws)
    assert desk.ws.revision() == 0
