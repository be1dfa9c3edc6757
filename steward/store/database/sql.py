"""Pieces of SQL, and parameters for them, that many queries share."""

import json
from collections.abc import Collection, Iterable

from steward.model.actions import ActionType

IN_LIST = "IN (SELECT value FROM json_each(?))"
"""Takes one parameter, made by `listed`, so that a list can be of any length."""
THIS_ACTION = "(SELECT max(id) FROM actions)"
"""The number of the action that is being written."""

as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
"""Return compact JSON. A restore compares stored cells with this text, so its form must not change."""


def listed(values: Iterable[object]) -> str:
    """Return the values as a JSON array, such as `IN_LIST` takes."""
    return json.dumps(list(values))


def quoted(name: str) -> str:
    """Return a table's name as it is written in SQL, whatever characters it has."""
    return '"{}"'.format(name.replace('"', '""'))


def at_most(limit: int | None) -> int:
    """Return the parameter of a LIMIT, which sets no limit if `limit` is None."""
    return -1 if limit is None else limit


def where_in(column: str, ids: Collection[int] | None) -> tuple[str, list[str]]:
    """Return a WHERE clause for the rows with these ids, or for every row if None, and its parameters."""
    return ("", []) if ids is None else (f"WHERE {column} {IN_LIST}", [listed(ids)])


def in_types(*types: ActionType) -> str:
    """Return SQL that follows `actions.type`, and is true for these types of action."""
    return "IN ({})".format(", ".join(f"'{each}'" for each in types))


def place_of(action: str) -> str:
    """Return SQL for `Judgement.place`, given the column that has the action."""
    return f"coalesce((SELECT place FROM carried_actions WHERE carried_actions.action_id = {action}), {action})"
