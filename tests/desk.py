"""A workspace in a folder, with shorthand for what tests do to it."""

import csv
import re
import sqlite3
import textwrap
from collections import defaultdict
from contextlib import closing, contextmanager

import pytest

from steward.cli.common import with_options
from steward.rules import Rules
from steward.workspace import Workspace


class Desk:
    def __init__(self, folder, workspace=None, kind="person"):
        self.folder = folder
        self.ws = workspace or Workspace.create(folder / "test.steward", kind, author="tester")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.ws.close()

    def reopen(self):
        self.ws.close()
        self.ws = Workspace.open(self.ws.path, author="tester")

    def write(self, text, name="crm.csv"):
        path = self.folder / name
        path.write_text(textwrap.dedent(text).strip() + "\n", "utf-8")
        return path

    def load(self, text, source="crm", match=True, may_lack_columns=True, **options):
        plan = self.ws.plan_import(self.write(text, f"{source}.csv"), **options)
        for missing in plan.missing_columns() if may_lack_columns else ():
            plan.go_without(missing.header)
        (report,) = self.ws.import_files([plan])
        if match:
            self.ws.match()
        return report

    def use(self, rules):
        self.ws.ruleset.save(Rules.from_toml(textwrap.dedent(rules)))
        return self.ws.match()

    def export(self, what, **options):
        path = self.folder / f"export-{what}.csv"
        self.ws.export(what, path, **options)
        return read_csv(path)

    def groups(self, column="entity_id"):
        """The entities, each as its source ids joined by "+"."""
        members = defaultdict(list)
        for row in self.export("crosswalk"):
            members[row[column]].append(row["source_id"])
        return {"+".join(sorted(ids)) for ids in members.values()}

    def questions(self):
        items = defaultdict(list)
        for row in self.export("review-sheet"):
            items[row["item"]].append(row["record"].partition(":")[2])
        return {"+".join(sorted(ids)) for ids in items.values()}

    def entity(self, ref):
        (entity,) = self.ws.entities.get([ref])
        return entity

    def golden(self, ref):
        return {name: each.value for name, each in self.entity(ref).golden.items()}


@contextmanager
def refused(error_type, on_the_command_line):
    """Like `pytest.raises`, matching the message with the options that a command would add to it."""
    with pytest.raises(error_type) as caught:
        yield
    assert re.search(on_the_command_line, with_options(caught.value)), with_options(caught.value)


def read_csv(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def write_csv(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)))
        writer.writeheader()
        writer.writerows(rows)
    return path


def files_in(folder):
    """Every file below a folder, hidden or not, with its bytes."""
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def ruin_table(path, table):
    """Overwrite the first page of a table in a closed workspace."""
    with closing(sqlite3.connect(path)) as db:
        ((page, size),) = db.execute(
            "SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = ?", [table]
        )
    with path.open("rb+") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


def cleaned_values(found):
    return {
        (record, name): list(filter(None, column.values[column.slots[row]]))
        for name, column in found.features.items()
        for row, record in enumerate(found.ids)
    }
