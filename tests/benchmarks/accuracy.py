"""Pairwise accuracy of `steward dedupe`, unconfigured, on a labelled set.

    python tests/benchmarks/accuracy.py FOLDER [--kind place] [--answers 500]

FOLDER holds records.csv, with an `id` column, and truth.csv, with `id` and `entity`.
"""

import argparse
import csv
import tempfile
from collections import Counter
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from steward.workspace import Workspace, jobs

BATCH = 100
BANDS = (0, 0.25, 0.5, 0.75, 1.01)


def read(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def pairs(labels):
    return sum(size * (size - 1) // 2 for size in Counter(labels).values())


def scores(crosswalk, column, truth):
    right = pairs((row[column], truth[row["source_id"]]) for row in crosswalk)
    claimed, real = pairs(row[column] for row in crosswalk), pairs(truth.values())
    precision = right / claimed if claimed else 1
    return f"precision {precision:.4f}  recall {right / real:.4f}  F1 {2 * right / (claimed + real):.4f}"


def show_scores(crosswalk, truth):
    rows = read(crosswalk)
    print(f"merged unseen  {scores(rows, 'entity_id', truth)}")
    print(f"best guess     {scores(rows, 'suggested_entity_id', truth)}")


def show_calibration(workspace, truth):
    """For each band of the percentage shown, how many items are right about the two records that they ask about."""
    items = [row.item for row in workspace.review.queue.rows(workspace.review.queue.ids()).values()]
    records = workspace._core.store.facts.records([record for item in items for record in (item.left, item.right)])
    for low, high in pairwise(BANDS):
        band = [item for item in items if low <= item.probability < high]
        right = [truth[records[item.left].source_id] == truth[records[item.right].source_id] for item in band]
        if band:
            shown = fmean(item.probability for item in band)
            print(
                f"{low:4.0%} to {min(high, 1):4.0%}  {len(band):5} items  shown {shown:4.0%}  true {fmean(right):4.0%}"
            )


def answer_from_truth(workspace, sheet, truth):
    workspace.export("review-sheet", sheet, limit=BATCH)
    answers = [(row["item"], row["record"], truth[row["record"].partition(":")[2]]) for row in read(sheet)]
    with sheet.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("item", "record", "answer"), *answers])
    return workspace.review.sheets.apply(sheet).applied


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--kind")
    parser.add_argument("--answers", type=int, default=0, help="then answer this many review items from the truth")
    parser.add_argument("--crosswalk", type=Path, help="only score this export")
    arguments = parser.parse_args()
    truth = {row["id"]: row["entity"] for row in read(arguments.folder / "truth.csv")}
    if arguments.crosswalk:
        show_scores(arguments.crosswalk, truth)
        return
    with tempfile.TemporaryDirectory() as scratch:
        run = jobs.dedupe([arguments.folder / "records.csv"], Path(scratch), kind=arguments.kind)
        crosswalk = Path(scratch, "crosswalk.csv")
        show_scores(crosswalk, truth)
        print(f"{run.match.review_items} items to review")
        with Workspace.open(run.workspace) as workspace:
            show_calibration(workspace, truth)
            answered = 0
            while answered < arguments.answers and workspace.review.queue.ids():
                answered += answer_from_truth(workspace, Path(scratch, "sheet.csv"), truth)
                workspace.match()
                workspace.export("crosswalk", crosswalk)
                print(f"{answered:4} answers   {scores(read(crosswalk), 'entity_id', truth)}")


if __name__ == "__main__":
    main()
