"""Runs each kind of work with more and more room on a small disk, until it succeeds. Prints the refusals as JSON."""

import io
import json
import os
import shutil
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import click

from steward.cli import main as steward
from steward.support.data_files import sample_path
from tests.desk import read_csv, write_csv
from tests.faults.soak import MANUAL, WS, assert_backups_are_whole, exported, state

ROOM = (0, 16_000, 36_000, 60_000, 100_000, 170_000, 300_000, 450_000, 700_000, 1_200_000, 2_000_000, 4_000_000)


def refusal_of(command, room):
    Path("filler").write_bytes(bytes(max(shutil.disk_usage(".").free - room, 0)))
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            steward.main(command, standalone_mode=False)
    except click.ClickException as error:
        return error.message
    finally:
        Path("filler").unlink()
    return None


def refusals_until_it_fits(command):
    refusals = []
    for room in ROOM:
        before = state(), exported()
        refusal = refusal_of(command, room)
        assert_backups_are_whole()
        assert not list(Path().rglob(".steward-*")), f"{command} left a draft with {room} bytes of room"
        if refusal is None:
            assert command[0] == "backup" or state() != before[0]
            return refusals
        assert state() == before[0], f"{command} failed with {room} bytes of room, and yet changed the workspace"
        assert exported() == before[1], f"{command} failed with {room} bytes of room, and yet replaced an export"
        refusals.append(refusal)
    raise AssertionError(f"{command} never fitted: {refusals[-1]}")


def main(disk, elsewhere):
    people = read_csv(sample_path("salesforce.csv"))
    first, second = (
        str(write_csv(Path(elsewhere, name), people[start : start + 150]))
        for name, start in (("crm.csv", 0), ("fair.csv", 100))
    )
    one, other = (f"crm:{row['Contact ID']}" for row in people[:2])
    os.chdir(disk)
    for folder in ("out", "stick"):
        Path(folder).mkdir()
    commands = {
        "creation": ["dedupe", first, "-o", "desk"],
        "import": ["import", WS, second, "--source", "fair"],
        "match": ["match", WS],
        "decision": ["merge", WS, one, other],
        "export": ["export", WS, "golden", "-o", "desk/golden.csv"],
        "workbook": ["export", WS, "golden", "-o", "out/sent.xlsx"],
        "backup": ["backup", WS, "-o", MANUAL],
        "erasure": ["erase", WS, one, "--yes"],
        "restore": ["restore", WS, MANUAL, "--yes"],
    }
    print(json.dumps({work: refusals_until_it_fits(command) for work, command in commands.items()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
