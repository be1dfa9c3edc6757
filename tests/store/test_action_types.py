"""The store agrees with the registry of action types."""

import re
import sqlite3
from contextlib import closing

from steward.model.actions import ActionType, Trait, types_with
from steward.store.database import schema


def test_only_the_view_of_entries_names_a_type_of_action():
    quoted = "|".join(f"'{each}'" for each in ActionType)
    assert [name for name, sql in schema.definitions().items() if re.search(quoted, sql)] == ["listed_entries"]


def test_an_undone_action_keeps_its_entries_listed_only_if_its_type_keeps_opt_outs(desk):
    desk.ws.close()
    keeping = [(each,) for each in types_with(Trait.KEEPS_OPT_OUTS)]
    with closing(sqlite3.connect(desk.ws.path)) as db:
        for number, action_type in enumerate(ActionType, 1):
            db.execute(
                "INSERT INTO actions (id, uid, at, author, type, undone_by) VALUES (?1, ?1, '', '', ?2, 1)",
                (number, action_type),
            )
            db.execute(
                "INSERT INTO entries VALUES (?1, ?1, 'email', ?2, '', '', '', '', '', '', NULL, '', '', '')",
                (number, action_type),
            )
        assert db.execute("SELECT value FROM listed_entries ORDER BY id").fetchall() == keeping
        db.execute("INSERT INTO entry_repeats SELECT id, action_id FROM entries")
        db.execute("UPDATE entries SET action_id = (SELECT id FROM actions WHERE type = ?)", [ActionType.SUPPRESS])
        assert db.execute("SELECT value FROM listed_entries ORDER BY id").fetchall() == keeping
