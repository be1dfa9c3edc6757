"""The time and peak memory of each stage, for lists of several sizes.

    python tests/benchmarks/scale.py FOLDER... [--runs 3] [--peer "COMMAND {csv} {out}"]

Each FOLDER holds records.csv, with an `id` column, and truth.csv, with `id` and `entity`. Every stage is a real
command in a new process. A peer's command runs in turn with Steward's, so that both meet the same machine.
"""

import argparse
import csv
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

NEW_ROWS = 1000
STEWARD = [sys.executable, "-m", "steward"]


def measure(command):
    """Seconds, and the most megabytes that the command and its helper held together."""
    start, ended = time.perf_counter(), threading.Event()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    with ThreadPoolExecutor(1) as thread:
        together = thread.submit(peak_with_children, process.pid, ended)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        ended.set()
    if status:
        sys.exit(f"{shlex.join(map(str, command))} failed.")
    alone = usage.ru_maxrss * (1 if sys.platform == "darwin" else 2**10)
    return seconds, max(alone, together.result()) / 2**20


def peak_with_children(pid, ended):
    """In bytes, sampled ten times a second. Only Linux shows it; elsewhere it is 0."""
    peak = 0
    while not ended.wait(0.1):
        with suppress(OSError):
            children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
            pages = sum(int(Path(f"/proc/{each}/statm").read_text().split()[1]) for each in (pid, *children))
            peak = max(peak, pages * os.sysconf("SC_PAGE_SIZE"))
    return peak


def write_newcomers(records, path):
    """Rows from all over the list, under new ids and with one cell blank, so that each has someone to match."""
    with records.open(newline="", encoding="utf-8-sig") as file:
        every = max(sum(1 for _ in file) // NEW_ROWS, 1)
        file.seek(0)
        rows = csv.DictReader(file)
        chosen = [row for number, row in enumerate(rows) if number % every == 0][:NEW_ROWS]
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows.fieldnames)
        writer.writeheader()
        for number, row in enumerate(chosen):
            writer.writerow(row | {rows.fieldnames[number % len(row)]: ""} | {"id": f"new-{number}"})


def stages(records, scratch, peer):
    workspace, more = scratch / "stages.steward", scratch / "more.csv"
    write_newcomers(records, more)
    if peer:
        yield "peer", [part.format(csv=records, out=scratch / "peer") for part in shlex.split(peer)]
    yield "dedupe", [*STEWARD, "dedupe", records, "-o", scratch]
    yield "import", [*STEWARD, "import", workspace, records]
    yield "match", [*STEWARD, "match", workspace]
    yield "export golden", [*STEWARD, "export", workspace, "golden", "-o", scratch / "a.csv", "--pending", "apart"]
    yield "export crosswalk", [*STEWARD, "export", workspace, "crosswalk", "-o", scratch / "b.csv"]
    yield f"import {NEW_ROWS:,} more", [*STEWARD, "import", workspace, more, "--source", records.stem]
    yield "match those", [*STEWARD, "match", workspace]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--peer", help="another matcher's command, with {csv} and {out} for its file and folder")
    arguments = parser.parse_args()
    for folder in arguments.folders:
        figures = defaultdict(list)
        for _ in range(arguments.runs):
            with tempfile.TemporaryDirectory() as scratch:
                for name, command in stages(folder / "records.csv", Path(scratch), arguments.peer):
                    figures[name].append(measure(command))
                # In a process of its own, since a child's peak memory counts its parent's.
                scorer = [sys.executable, Path(__file__).with_name("accuracy.py"), folder]
                scores = subprocess.check_output([*scorer, "--crosswalk", Path(scratch, "crosswalk.csv")], text=True)
        print(folder.name)
        for name, runs in figures.items():
            seconds, megabytes = zip(*runs, strict=True)
            spread = f"({min(seconds):.1f} to {max(seconds):.1f})"
            print(f"  {name:20}{statistics.median(seconds):7.1f} s {spread:18}{max(megabytes):6.0f} MB")
        print(scores, flush=True)


if __name__ == "__main__":
    main()
