"""The time to hand out part of a large workspace's queue, and to hand it in with every item answered.

    python tests/benchmarks/team.py FOLDER SCRATCH [--items 500]

FOLDER holds records.csv, as for scale.py, and is given opt-outs and rules in the same way. The workspace is built in
SCRATCH unless it is there, and each run works on a copy. Every timed step is a real command in a new process.
"""

import argparse
import resource
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from scale import RULES, STEWARD, write_with_opt_outs

from steward.workspace import Workspace
from steward.workspace.lists import EntryOptions


def timed(name, *arguments):
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    said = subprocess.run([*STEWARD, *arguments], check=True, capture_output=True, text=True).stdout
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{name:18}{wall:6.1f} s wall {cpu:6.1f} s CPU   {said.splitlines()[0][:110]}", flush=True)


def build(folder, scratch):
    scratch.mkdir(exist_ok=True)
    write_with_opt_outs(folder / "records.csv", scratch / "records.csv")
    (scratch / "rules.toml").write_text(RULES)
    workspace = scratch / "workspace.steward"
    timed("import", "import", workspace, scratch / "records.csv")
    timed("rules", "rules", workspace, "--load", scratch / "rules.toml")
    timed("match", "match", workspace)


def answer_everything(path):
    with Workspace.open(path) as workspace, workspace.together():
        for number, item in enumerate(workspace.review.queue.ids()):
            refs = [each.entity.id for each in workspace.browse.review_item(item).entities]
            (workspace.review.merge if number % 3 else workspace.review.reject)(refs, note="Checked")
            if number % 5 == 0:
                workspace.review.locks.edit(item, "city", "Tarn")
            if number % 20 == 0:
                workspace.lists.add_entities([item], EntryOptions("complaint"))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--items", default="500")
    given = parser.parse_args()
    if not (given.scratch / "workspace.steward").exists():
        build(given.folder, given.scratch)
    with tempfile.TemporaryDirectory(dir=given.scratch) as folder:
        workspace, hand_out = shutil.copy(given.scratch / "workspace.steward", folder), Path(folder) / "robin.steward"
        with Workspace.open(workspace) as opened:
            opened.backups.save_if_due()  # or else the first command would make it
        timed("hand-out", "hand-out", workspace, "--to", "Robin", "-o", hand_out, "--count", given.items)
        answer_everything(hand_out)
        timed("hand-in", "hand-in", workspace, hand_out)
        timed("hand-in again", "hand-in", workspace, hand_out)
        filtered = ["-o", folder, "--count", given.items, "--filled", "email"]
        timed("hand-out, filtered", "hand-out", workspace, "--to", "Sam", *filtered)


if __name__ == "__main__":
    main()
