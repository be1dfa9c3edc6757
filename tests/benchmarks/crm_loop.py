"""The whole loop against a stand-in CRM: pull, review, push, pull again, and see what is left to do.

    python -m tests.benchmarks.crm_loop salesforce|hubspot [--records 100000] [--seed 1]

The people and accounts are those of `make_accounts.py`. 3% of the people are entered twice, 2% of the records have
opted out in the CRM, and 1% are on a list that only Steward has. The review answers every question by the labels. The
approved merges are pushed first, then the automatic ones. The waits for a rate limit pass at once, and are added up.
"""

import argparse
import random
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import contextmanager
from pathlib import Path

import pytest

from steward.model.outbox import PushOptions
from steward.workspace.lists import EntryOptions
from tests.benchmarks.make_accounts import World
from tests.crm_push.crms import CRMS, Steward
from tests.desk import Desk


class Loop:
    def __init__(self, steward, seed):
        self.steward, self.crm, self.random = steward, steward.crm, random.Random(seed)
        self.label_of, self.opted_out, self.listed, self.waits = {}, [], [], []

    def fill(self, records, seed):
        crm, world, ids, used = self.crm, World(int(records * 0.9), seed), {}, {""}
        labels = {row["source_id"]: row["person"] or row["company"] for row in world.rows["truth"]}
        for row in world.rows["accounts"]:
            ids[row["Account ID"]] = key = crm.add(crm.companies, name=row["Account Name"], website=row["Website"])
            self.label_of[key] = labels[row["Account ID"]]
        rows = [*world.rows["contacts"], *world.rows["leads"]]
        self.random.shuffle(rows)
        for row in rows:
            for is_copy in (False, True)[: 1 + (self.random.random() < 0.03)]:
                if len(self.label_of) == records:
                    return
                values = {
                    "first": row["First Name"],
                    "last": row["Last Name"],
                    "city": row["City"],
                    "email": row["Email"],
                }
                values |= {"title": "Buyer", "source": "Trade show"} if is_copy else {}
                if values["email"] in used and crm.title == "HubSpot":  # it lets no two share one
                    values["email"] = f"{row['Last Name'].lower()}{len(used)}@home.example" * bool(row["Email"])
                used.add(values["email"])
                if "Lead ID" in row and crm.title == "Salesforce":
                    key = crm.add(
                        "Lead",
                        **{"City" if n == "city" else n: v for n, v in values.items()},
                        Company=row["Company"] or "None",
                    )
                else:
                    key = crm.add(**values, account=ids.get(row.get("Account ID"), ""))
                self.label_of[key] = labels[next(iter(row.values()))]
                if values["email"] and (lot := self.random.random()) < 0.03:
                    self.opted_out.append(key)
                    crm.opt_out(key) if lot < 0.02 else self.listed.append(values["email"])

    def review(self):
        answers = 0
        for kind in self.steward.ws.imports.kinds():
            workspace = self.steward.ws.of_kind(kind.name)
            sheet = workspace.exports.preview("review-sheet", rows=None)
            items = defaultdict(lambda: defaultdict(list))
            for row in (dict(zip(sheet.headers, each, strict=True)) for each in sheet.rows):
                items[row["item"]][self.label_of[row["record"].partition(":")[2]]].append(row["record"])
            for groups in (list(each.values()) for each in items.values()):
                workspace.review.split(groups) if len(groups) > 1 else workspace.review.merge(groups[0])
            answers += len(items)
        return answers

    def push(self, merges):
        sent = Counter()
        for source in self.steward.service.sources():
            if not (preview := self.steward.preview(source, merges=merges)).is_empty:
                result = self.steward.finish(self.steward.service.send(preview))
                sent.update(f"{each.change} {each.state}" for each in result.rows)
                for why, count in Counter(each.why for each in result.rows if not each.state.is_done).most_common(3):
                    print(f"  {count:,}: {why}")
        return dict(sent)

    def left(self):
        service = self.steward.service
        lines = [n for each in service.previews(service.sources(), PushOptions("all")) for n in each.lines]
        for line in lines[:10]:
            print("  left:", *line[:6], sep=" | ")
        return len(lines)

    @contextmanager
    def step(self, name):
        start, asked, waited, said = time.process_time(), len(self.crm.at.requests), sum(self.waits), []
        yield said
        used = f"{time.process_time() - start:6.1f} s CPU, {len(self.crm.at.requests) - asked:6,} requests"
        print(f"{name:22}{used}, {sum(self.waits) - waited:5.0f} s of waits  ", *said, flush=True)

    def round(self):
        """Review, push and pull. Return how many questions and changes are left."""
        steward = self.steward
        with self.step("review") as said:
            said.append(f"{sum(iter(self.review, 0)):,} answers")  # an answer can raise another question
        for merges in ("approved", "all"):
            with self.step(f"push {merges}") as said:
                said.append(self.push(merges))
        with self.step("pull and match") as said:
            steward.pull()
            questions = sum(steward.ws.of_kind(n.name).review.queue.length() for n in steward.ws.imports.kinds())
            said.append(f"{questions:,} new questions")
        with self.step("preview") as said:
            said.append(f"{(left := self.left()):,} changes left")
        return questions + left

    def run(self):
        steward, crm = self.steward, self.crm
        with self.step("pull and match") as said:
            steward.connect(crm.people, crm.companies, *["Lead"] * (crm.title == "Salesforce"))
            said.append(f"{len(self.label_of):,} records")
        steward.ws.lists.add_text("\n".join(self.listed), EntryOptions("unsubscribe"))
        # The match after a review learns from its answers, and may ask more.
        for _ in range(3):
            if not self.round():
                break
        lost = sum(not crm.has_opted_out(each) for each in self.opted_out)
        repeated = len(crm.at.sent(crm.is_merge)) - len(crm.at.merges)
        print(f"{len(crm.at.merges):,} merges, {repeated} repeated; {len(self.opted_out):,} opt-outs, {lost} lost")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("crm", choices=CRMS)
    parser.add_argument("--records", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    words = CRMS[given.crm]
    with (
        tempfile.TemporaryDirectory() as folder,
        pytest.MonkeyPatch.context() as patch,
        words.server() as stand_in,
        Desk(Path(folder)) as desk,
    ):
        loop = Loop(Steward(desk, words(stand_in), patch), given.seed)
        patch.setattr("steward.remote.crm.waiting._sleep", loop.waits.append)
        loop.fill(given.records, given.seed)
        stand_in.wait(hours=1)
        loop.run()


if __name__ == "__main__":
    main()
