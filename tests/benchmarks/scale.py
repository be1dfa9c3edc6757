"""The time and peak memory of each stage, for lists of several sizes.

    python tests/benchmarks/scale.py FOLDER... [--runs 3] [--peer "COMMAND {csv} {out}"] [--stages dedupe send-list]

Each FOLDER holds records.csv, with `id` and `title` columns, and truth.csv, with `id` and `entity`. As real lists
do, it is given an opt-out column, a survivorship rule and a replacement. Every stage is a real command in a new
process. A peer's command runs in turn with Steward's, on the same file, so that both meet the same machine.

`lookup` takes 5,000 rows that are nearly all known, which is the most work that a file of that size can be.

A chosen stage brings those that it needs. Without `import` or `match`, the later ones use the workspace of `dedupe`.
"""

import argparse
import csv
import os
import random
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

NEW_ROWS, LOOKED_UP = 1000, 5000
OPTED_OUT = 0.03
RULES = """
[survivorship]
fields.title = { rule = "most_frequent" }

[cleaning.title]
replace = { "VP Sales" = "Vice President, Sales" }
"""
STEWARD = [sys.executable, "-m", "steward"]
STAGES = (
    "dedupe",
    "import",
    "rules",
    "match",
    "golden",
    "send-list",
    "crosswalk",
    "lookup",
    "import-more",
    "match-more",
)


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


def write_with_opt_outs(records, path):
    """The same rows opt out every time. They take the place of any `opted_out` column that the list has."""
    chance = random.Random(0)
    with records.open(newline="", encoding="utf-8-sig") as given, path.open("w", newline="", encoding="utf-8") as file:
        rows = csv.DictReader(given)
        writer = csv.DictWriter(file, list(dict.fromkeys([*rows.fieldnames, "opted_out"])))
        writer.writeheader()
        writer.writerows(row | {"opted_out": "yes" if chance.random() < OPTED_OUT else "no"} for row in rows)


def write_newcomers(records, path, count=NEW_ROWS):
    """Rows from all over the list, under new ids and with one cell blank, so that each has someone to match."""
    with records.open(newline="", encoding="utf-8-sig") as file:
        every = max(sum(1 for _ in file) // count, 1)
        file.seek(0)
        rows = csv.DictReader(file)
        chosen = [row for number, row in enumerate(rows) if number % every == 0][:count]
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows.fieldnames)
        writer.writeheader()
        for number, row in enumerate(chosen):
            writer.writerow(row | {rows.fieldnames[number % len(row)]: ""} | {"id": f"new-{number}"})


def with_those_needed(chosen):
    needed = set(chosen)
    if "match-more" in needed:
        needed.add("import-more")
    if needed & {"import", "rules", "match"} and needed - {"dedupe", "import"}:
        needed |= {"import", "rules", "match"}
    if "import" not in needed:
        needed.add("dedupe")
    return [name for name in STAGES if name in needed]


def commands(names, records, scratch, peer):
    workspace = scratch / ("stages.steward" if "import" in names else "workspace.steward")
    rules, more = scratch / "rules.toml", scratch / "more.csv"
    rules.write_text(RULES)
    if "import-more" in names:
        write_newcomers(records, more)
    if "lookup" in names:
        write_newcomers(records, scratch / "list.csv", LOOKED_UP)
    if peer:
        yield "peer", [part.format(csv=records, out=scratch / "peer") for part in shlex.split(peer)]
    arguments = {
        "dedupe": ["dedupe", records, "-o", scratch, "--rules", rules],
        "import": ["import", workspace, records],
        "rules": ["rules", workspace, "--load", rules],
        "match": ["match", workspace],
        "golden": ["export", workspace, "golden", "-o", scratch / "a.csv", "--pending", "apart"],
        "send-list": ["export", workspace, "send-list", "-o", scratch / "b.csv"],
        "crosswalk": ["export", workspace, "crosswalk", "-o", scratch / "c.csv"],
        "lookup": ["lookup", workspace, scratch / "list.csv", "-o", scratch / "d.csv"],
        "import-more": ["import", workspace, more, "--source", records.stem],
        "match-more": ["match", workspace],
    }
    yield from ((name, [*STEWARD, *arguments[name]]) for name in names)


def show(figures):
    medians = {name: statistics.median(seconds for seconds, _ in runs) for name, runs in figures.items()}
    for name, runs in figures.items():
        seconds, megabytes = zip(*runs, strict=True)
        spread = f"({min(seconds):.1f} to {max(seconds):.1f})"
        ratio = f"{medians[name] / medians['peer']:7.2f} × peer" if "peer" in medians else ""
        print(f"  {name:14}{medians[name]:7.1f} s {spread:18}{max(megabytes):6.0f} MB{ratio}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--peer", help="another matcher's command, with {csv} and {out} for its file and folder")
    parser.add_argument("--stages", nargs="+", choices=STAGES, default=STAGES, help=f"-more is {NEW_ROWS:,} more rows")
    arguments = parser.parse_args()
    names = with_those_needed(arguments.stages)
    for folder in arguments.folders:
        figures, scores = defaultdict(list), ""
        with tempfile.TemporaryDirectory() as lists:
            write_with_opt_outs(folder / "records.csv", records := Path(lists, "records.csv"))
            for _ in range(arguments.runs):
                with tempfile.TemporaryDirectory() as scratch:
                    for name, command in commands(names, records, Path(scratch), arguments.peer):
                        figures[name].append(measure(command))
                    if "dedupe" in names and not scores:
                        # In a process of its own, since a child's peak memory counts its parent's.
                        scorer = [sys.executable, Path(__file__).with_name("accuracy.py"), folder, "--crosswalk"]
                        scores = subprocess.check_output([*scorer, Path(scratch, "crosswalk.csv")], text=True)
        print(folder.name)
        show(figures)
        print(scores, flush=True)


if __name__ == "__main__":
    main()
