"""Kills real commands at random points, and checks what each kill leaves.

    python -m tests.faults.soak --kills 200 --seed 1

Each round first runs its commands to the end and notes every state that they pass through. Then it puts the folder
back, runs them again and sends SIGKILL: at a random moment, or just before a random file operation. The workspace must
open, pass `steward check`, and be as the last acknowledged command left it or as the next one would.
"""

import argparse
import io
import os
import random
import shutil
import signal
import sys
import tempfile
import time
import traceback
import zipfile
from collections import Counter, defaultdict
from contextlib import redirect_stdout
from dataclasses import dataclass
from datetime import timedelta
from itertools import count
from pathlib import Path

from steward.cli import main as steward
from steward.store.backups import unpack
from steward.support.data_files import sample_path
from steward.support.errors import DamagedError
from steward.workspace import Workspace
from steward.workspace.backups import service as backing_up
from tests.desk import files_in, read_csv, ruin_table, write_csv

WORK = ("creation", "import", "match", "decisions", "export", "erasure", "backup", "restore", "rescue")
WS, MANUAL = "desk/workspace.steward", "stick/manual.steward-backup"
EXPORTS = ("desk/golden.csv", "desk/crosswalk.csv", "out/sent.csv", "out/sent.xlsx")
ABSENT, DAMAGED, EMPTY = "absent", "damaged", ((), (), (), ())
FILE_OPERATIONS = {"os.mkdir", "os.remove", "os.rename", "os.rmdir", "shutil.copyfile", "sqlite3.connect"}
ROWS = 150


@dataclass
class Run:
    acknowledged: int
    was_killed: bool
    seconds: float
    file_operations: int


def run(commands, kill_after=None, kill_at_operation=None):
    """In a fork, so that a kill lands in the work and not in Python's start."""
    hear, tell = os.pipe()
    if (child := os.fork()) == 0:
        _be_the_child(commands, tell, kill_at_operation)
    os.close(tell)
    with os.fdopen(hear, "rb") as pipe:
        pipe.read(1)
        began = time.monotonic()
        if kill_after is not None:
            time.sleep(kill_after)
            os.kill(child, signal.SIGKILL)
        heard = pipe.read()
    seconds, status = time.monotonic() - began, os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL), f"{commands} failed"
    return Run(heard.count(b"A"), status != 0, seconds, heard.count(b"f"))


def _be_the_child(commands, tell, kill_at_operation):
    operations = count()

    def watch(event, _):
        if event in FILE_OPERATIONS:
            if next(operations) == kill_at_operation:
                os.kill(os.getpid(), signal.SIGKILL)
            os.write(tell, b"f")

    class Output:
        """A command has acknowledged its work as soon as it prints anything."""

        encoding, has_spoken = "utf-8", False

        def write(self, text):
            if text.strip() and not self.has_spoken:
                self.has_spoken = os.write(tell, b"A")
            return len(text + "")

        def flush(self):
            pass

    try:
        sys.addaudithook(watch)
        os.write(tell, b"S")
        for command in commands:
            sys.stdout = Output()
            steward.main(command, standalone_mode=False)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def state():
    if not Path(WS).exists():
        return ABSENT
    try:
        workspace = Workspace.open(WS)
    except DamagedError:
        return DAMAGED
    with workspace:
        assert workspace.entities.check() == []
        if not workspace.revision():
            return EMPTY
        tables = [workspace.exports.preview(what, rows=None, pending="apart").rows for what in ("golden", "crosswalk")]
        entries = [(each.type, each.reason, each.record) for each in workspace.lists.entries(workspace.lists.find())]
        return *tables, entries, [(each.type, each.undone) for each in workspace.history.actions()]


def exported():
    return {name: _content(Path(name)) for name in EXPORTS if Path(name).exists()}


def _content(path):
    if path.suffix == ".csv":
        return path.read_bytes()
    with zipfile.ZipFile(path) as workbook:
        return [workbook.read(name) for name in sorted(workbook.namelist()) if name.startswith("xl/")]


def assert_backups_are_whole():
    for backup in Path().glob("*/**/*.steward-backup"):
        if not backup.parent.name.startswith("."):
            with tempfile.TemporaryDirectory() as folder:
                unpack(backup, Path(folder, "unpacked"), lambda *_: None)


class Soak:
    def __init__(self, seed):
        self.random, self.people = random.Random(seed), read_csv(sample_path("salesforce.csv"))
        self.counts, self.erased = defaultdict(Counter), []
        for folder in ("desk", "in", "out", "stick"):
            Path(folder).mkdir()
        self._begin()

    def round(self, work):
        commands = getattr(self, f"_{work}")()
        shutil.copytree(".", "../before")
        states, files, rehearsals = [state()], [exported()], []
        for command in commands:
            rehearsals.append(run([command]))
            states.append(state())
            files.append(exported())
        for folder in Path().iterdir():
            shutil.rmtree(folder)
            Path("../before", folder).rename(folder)
        Path("../before").rmdir()
        if self.random.random() < 0.3:
            killed = run(
                commands, kill_at_operation=self.random.randrange(sum(each.file_operations for each in rehearsals))
            )
        else:
            killed = run(commands, kill_after=self.random.uniform(0, sum(each.seconds for each in rehearsals)))
        left_open = Path(f"{WS}-wal").exists()
        now, done = state(), killed.acknowledged
        assert now in states[done : done + 2] or (work, done, now) == ("creation", 0, EMPTY), f"{work} was torn"
        if now not in (ABSENT, DAMAGED):
            run([["check", WS]])
            assert not Path(f"{WS}-wal").exists()
        on_disk = exported()
        for name in EXPORTS:
            assert on_disk.get(name) in [each.get(name) for each in files[done : done + 2]], f"{name} was torn"
        assert on_disk == files[done] or now == states[done + 1], "an export that the history lacks was written"
        assert_backups_are_whole()
        self.counts[work].update(
            kills=killed.was_killed,
            unacknowledged=killed.was_killed and done < len(commands),
            open=left_open,
            saved=done < len(commands) and now == states[done + 1] != states[done],
        )
        if work == "erasure" and now == states[1]:
            self.erased.append(self._doomed)
        if now in (ABSENT, EMPTY, DAMAGED):
            run(commands)
            assert state() == states[-1], f"{work} could not be repeated"
        if work == "creation":
            run([["backup", WS, "-o", MANUAL]])
        self._assert_the_erased_are_gone()
        return killed.was_killed

    def _assert_the_erased_are_gone(self):
        held = {path: each.lower() for path, each in files_in(Path("desk")).items() if not path.endswith(".csv")}
        found = [path for path in held for name in self.erased if name.lower().encode() in held[path]]
        assert not found, f"an erased person is in {found}"

    def _begin(self):
        # In this process, so that every fork has the libraries loaded.
        with redirect_stdout(io.StringIO()):
            for command in (*self._creation(), ["backup", WS, "-o", MANUAL]):
                steward.main(command, standalone_mode=False)

    def _file(self, name):
        rows = self.random.sample(self.people[: 3 * ROWS], ROWS)
        return str(write_csv(Path("in", name), rows))

    def _records(self):
        with Workspace.open(WS) as workspace:
            return [f"{row[0]}:{row[1]}" for row in workspace.exports.preview("crosswalk", rows=None).rows]

    def _creation(self):
        for folder in ("desk", "stick"):
            shutil.rmtree(folder)
            Path(folder).mkdir()
        self.erased.clear()
        return [["dedupe", self._file("crm.csv"), "-o", "desk"]]

    def _import(self):
        return [["import", WS, self._file("crm.csv")]]

    def _match(self):
        run(self._import())
        return [["match", WS, "--refit"]]

    def _decisions(self):
        one, other, third, fourth = self.random.sample(self._records(), 4)
        return [
            ["approve", WS, third],
            ["split", WS, one, other],
            ["edit", WS, third, "city", "Larkmoor"],
            ["edit", WS, fourth, "opted_out", "yes"],
            ["merge", WS, one, other, "--keep", "city=Larkmoor"],
            ["undo", WS],
        ]

    def _export(self):
        name = self.random.choice(EXPORTS[2:])
        run([["export", WS, "crosswalk", "-o", name]])
        return [["export", WS, "golden", "-o", name, "--pending", "apart"]]

    def _erasure(self):
        self._doomed = "Q" + "".join(self.random.choices("bcdfghjklmnpqrstvwxz", k=11))
        row = dict.fromkeys(self.people[0], "") | dict.fromkeys(("Contact ID", "Last Name"), self._doomed)
        path = write_csv(Path("in", "crm.csv"), [row])
        run([["import", WS, str(path)], ["backup", WS, "-o", MANUAL]])
        return [["erase", WS, f"crm:{self._doomed}", "--yes"]]

    def _backup(self):
        return [["backup", WS, "-o", MANUAL]]

    def _restore(self):
        run([["edit", WS, self.random.choice(self._records()), "opted_out", "yes"]])
        return [["restore", WS, MANUAL, "--yes"]]

    def _rescue(self):
        """A restore over a damaged workspace."""
        commands = self._restore()
        ruin_table(Path(WS), "pairs")
        return commands


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    backing_up._ROUTINE_GAP = timedelta()  # so that kills land in routine backups and their rotation too
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "live").mkdir()
        os.chdir(Path(folder, "live"))
        soak, kills = Soak(options.seed), 0
        while kills < options.kills:
            kills += soak.round(WORK[kills % len(WORK)])
        os.chdir("/")
    columns = {"kills": "Kills", "unacknowledged": "Mid-work", "open": "File open", "saved": "Saved, not yet said"}
    print(f"{'':10}", *(f"{title:>10}" for title in columns.values()))
    for work, counts in [*soak.counts.items(), ("all", sum(soak.counts.values(), Counter()))]:
        print(f"{work:10}", *(f"{counts[name]:10}" for name in columns))
    print(f"{kills} kills, and nothing was torn or lost.")


if __name__ == "__main__":
    main()
