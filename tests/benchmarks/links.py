"""How right and how complete the links from people to their companies are, with nobody looking.

    python tests/benchmarks/links.py FOLDER [--join-only]

FOLDER is what `make_accounts.py` wrote. Each person that Steward makes has one true company, that of their newest row.
A link is right if it leads to an account of that company, and recall is over the people whose company has one. Beside
Steward is a plain join of the newest row's email domain to the first account with that website.
"""

import argparse
import csv
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

ID_COLUMNS = {"accounts": "Account ID", "contacts": "Contact ID", "leads": "Lead ID"}


class Score(NamedTuple):
    made: int
    right: int
    true: int

    def __str__(self):
        precision, recall = self.right / max(self.made, 1), self.right / max(self.true, 1)
        return f"precision {precision:.4f}  recall {recall:.4f}  ({self.right:,} right of {self.made:,})"


def read(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


class Labelled:
    """The rows and their labels by id. `entity_of` groups the rows; with none, each stands alone."""

    def __init__(self, folder, entity_of=None):
        self.truth = {row["source_id"]: row for row in read(folder / "truth.csv")}
        self.rows = {row[key]: row for name, key in ID_COLUMNS.items() for row in read(folder / f"{name}.csv")}
        self.accounts = [key for key in self.rows if self.truth[key]["source"] == "accounts"]
        self.people, self.companies = defaultdict(list), defaultdict(list)
        for key, label in self.truth.items():
            (self.people if label["person"] else self.companies)[entity_of[key] if entity_of else key].append(key)
        for keys in self.people.values():
            keys.sort(key=lambda key: int(self.truth[key]["age_in_days"]))

    def firms(self, keys):
        return {self.truth[key]["company"] for key in keys}

    def without_account_id(self):
        return [person for person, keys in self.people.items() if not self.rows[keys[0]].get("Account ID")]

    def domain_join(self):
        """Links as (person, the ids of the accounts that it leads to)."""
        by_domain = {}
        for key in self.accounts:
            if site := self.rows[key]["Website"]:
                by_domain.setdefault(urlsplit(site if "//" in site else f"//{site}").hostname.removeprefix("www."), key)
        domains = {person: self.rows[keys[0]]["Email"].partition("@")[2] for person, keys in self.people.items()}
        return [(person, [by_domain[domain]]) for person, domain in domains.items() if domain in by_domain]

    def score(self, links, people):
        employer = {person: self.truth[self.people[person][0]]["company"] for person in people}
        made = [(person, accounts) for person, accounts in links if person in employer]
        right = {person for person, accounts in made if employer[person] in self.firms(accounts)}
        with_accounts = self.firms(self.accounts)
        return Score(len(made), len(right), sum(firm in with_accounts for firm in employer.values()))


def run_steward(folder):
    """The rows of the crosswalk and of the links, after an import and a match with no settings."""

    def steward(*arguments):
        subprocess.run([sys.executable, "-m", "steward", *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)

    with tempfile.TemporaryDirectory() as scratch:
        workspace, exports = Path(scratch, "links.steward"), []
        steward("import", workspace, *(folder / f"{name}.csv" for name in ID_COLUMNS))
        steward("match", workspace)
        for what in ("crosswalk", "links"):
            steward("export", workspace, what, "-o", Path(scratch, f"{what}.csv"))
            exports.append(read(Path(scratch, f"{what}.csv")))
    return exports


def report(folder, crosswalk=(), exported=()):
    """The lines to print. With no crosswalk, they are for the domain join alone."""
    data = Labelled(folder, {row["source_id"]: row["entity_id"] for row in crosswalk})
    methods, by_how = {"domain join": data.domain_join()}, defaultdict(list)
    for row in exported:
        if row["relation"] == "works_at":
            by_how[row["how"]].append((row["from_entity_id"], data.companies[row["to_entity_id"]]))
    if crosswalk:
        methods["Steward"] = [link for links in by_how.values() for link in links]
    lines = []
    for title, people in (("Everyone", list(data.people)), ("People with no account id", data.without_account_id())):
        lines.append(f"{title}: {len(people):,}")
        lines += [f"  {name:12} {data.score(links, people)}" for name, links in methods.items()]
    if crosswalk:
        lines.append("Steward's links, by how they were made:")
        lines += [f"  {how:12} {data.score(links, data.people)}" for how, links in sorted(by_how.items())]
        # A link to such a company counts as right for the people of either, so a high number flatters the scores.
        mixed = sum(len(data.firms(keys)) > 1 for keys in data.companies.values())
        lines.append(f"Companies that wrongly merge two firms: {mixed:,} of {len(data.companies):,}")
    return lines


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--join-only", action="store_true", help="score the domain join, without running Steward")
    given = parser.parse_args()
    print("\n".join(report(given.folder, *(() if given.join_only else run_steward(given.folder)))))
