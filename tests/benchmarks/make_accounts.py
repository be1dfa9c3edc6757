"""Invent people and their accounts, with exact labels, for `links.py`.

    python tests/benchmarks/make_accounts.py FOLDER [--people 10000] [--seed 1]

It writes accounts.csv, contacts.csv (most with an Account ID), leads.csv (with none), and truth.csv, which gives each
row's company, and for a person's row who it is and how old. A person's true company is where they worked when the row
was last changed, whatever its cells say. Some rows do not show it at all, so no method can find every link.
"""

import argparse
import csv
import random
import string
from dataclasses import dataclass, field
from datetime import date, timedelta
from pathlib import Path

from steward.fields.name import known_given_names

PEOPLE_PER_FIRM = 8
# Shares of the firms
SUBSIDIARY, ON_PARENTS_DOMAIN, NAMESAKE, WITH_ALIAS, WITH_SUBDOMAINS = 0.12, 0.6, 0.05, 0.08, 0.08
NO_ACCOUNT, DUPLICATED, NO_WEBSITE, PARENT_NOT_RECORDED = 0.1, 0.1, 0.12, 0.1
# Shares of the people
CONTACTS, CONTACT_WITHOUT_ID, FREE_MAIL, NO_EMAIL, NO_COMPANY = 0.55, 0.05, 0.16, 0.03, 0.07
MOVED_WITH_OLD_ROW, MOVED_WITH_OLD_EMAIL, MOVED_WITH_OLD_ACCOUNT = 0.04, 0.01, 0.004

STARTS = "Al Bar Bel Cal Cor Dal Dov El Fal Fen Gal Har Is Jun Kel Lar Mer Nor Os Pax Quil Ros Syl Tav Ul Vel Wen Zen"
MIDDLES = "a e i o u an en in or ar el il um ov ad ex"
FIRM_ENDS = "dyne vik tra ric via lux ton mere wick gate sys core line point field stone"
FAMILY_ENDS = "son ley ford by ski ez ini berg ton well man ard ov escu holt wood"
TRADES = "Analytics Capital Consulting Energy Engineering Foods Freight Health Insurance Logistics Media Software"
SHORTENED = {"Engineering": "Eng.", "Insurance": "Ins", "Software": "SW", "Consulting": "Consultants"}
FREE_DOMAINS = (
    "gmail.com",
    "gmail.com",
    "yahoo.com",
    "outlook.com",
    "hotmail.co.uk",
    "icloud.com",
    "gmx.de",
    "aol.com",
)
COUNTRIES = {
    "United States": ("US", ("Inc.", "LLC", "Corp."), "Austin Boston Chicago Dayton Denver Portland Seattle Tampa"),
    "United Kingdom": ("UK", ("Ltd", "Limited", "PLC"), "Bristol Glasgow Leeds London Manchester"),
    "Germany": ("Deutschland", ("GmbH", "AG"), "Berlin Hamburg Köln München"),
    "France": ("France", ("SAS", "SARL"), "Lille Lyon Paris"),
}
JUNK_COMPANIES = ("", "", "", "n/a", "Self-employed", "[not provided]", "-")
TODAY = date(2026, 11, 30)


@dataclass(eq=False)
class Firm:
    label: str
    brand: str
    name: str
    form: str
    domain: str
    country: str
    city: str
    size: float
    parent: "Firm | None" = None
    mail_domains: list[str] = field(default_factory=list)
    accounts: list[str] = field(default_factory=list)


class World:
    def __init__(self, people, seed):
        self.random, self.taken = random.Random(seed), set()
        self.given = sorted(name.title() for name in known_given_names() if name.isascii() and name.isalpha())
        self.rows = {"accounts": [], "contacts": [], "leads": [], "truth": []}
        self.firms, self.names, self.account_names = [], set(), {"": ""}
        for number in range(max(people // PEOPLE_PER_FIRM, 2)):
            self.firms.append(self.firm(f"F{number}"))
        for firm in self.firms:
            self.add_accounts(firm)
        employers = self.random.choices(self.firms, [firm.size for firm in self.firms], k=people)
        for number, firm in enumerate(employers):
            self.add_person(f"P{number}", firm, self.random.choice(employers))

    def happens(self, chance):
        return self.random.random() < chance

    def pick(self, words):
        return self.random.choice(words.split())

    def unique(self, make):
        while (made := make()) in self.taken:
            pass
        self.taken.add(made)
        return made

    def word(self, ends):
        middles = (self.pick(MIDDLES) + self.pick("l m n r s t v") for _ in range(self.random.randrange(2)))
        return self.pick(STARTS) + "".join(middles) + self.pick(MIDDLES) + self.pick(ends)

    def salesforce_id(self, prefix):
        short = self.unique(lambda: f"{prefix}Hs0000{''.join(self.random.choices(string.ascii_letters, k=6))}")
        masks = (sum(letter.isupper() << n for n, letter in enumerate(short[at : at + 5])) for at in (0, 5, 10))
        return short + "".join(f"{string.ascii_uppercase}012345"[mask] for mask in masks)

    def place(self):
        (country,) = self.random.choices(list(COUNTRIES), (6, 2, 1, 1))
        return country, self.pick(COUNTRIES[country][2])

    def firm(self, label):
        country, city = self.place()
        brand, trade = self.unique(lambda: self.word(FIRM_ENDS)), self.pick(TRADES) if self.happens(0.7) else ""
        name, parent, domain = f"{brand} {trade}".strip(), None, ""
        if self.firms and self.happens(SUBSIDIARY):
            parent = self.random.choice(self.firms)
            if self.happens(ON_PARENTS_DOMAIN):
                word = COUNTRIES[country][0] if country != parent.country else self.pick(f"{city} {TRADES}")
                if f"{parent.brand} {word}" not in self.names:
                    brand, name, domain = parent.brand, f"{parent.brand} {word}", parent.domain
        elif self.firms and self.happens(NAMESAKE):
            namesake = self.random.choice(self.firms)
            brand, name = namesake.brand, namesake.name
        stems = [brand, brand, name.replace(" ", ""), name.replace(" ", "-"), f"get{brand}", f"{brand}hq"]
        stems += ["".join(word[0] for word in name.split()) + self.pick("co group net online web")]
        free = [each for stem in stems if (each := f"{stem.lower()}.example") not in self.taken and each.isascii()]
        domain = domain or (self.random.choice(free) if free else f"{brand}-{label}.example".lower())
        self.taken.add(domain)
        self.names.add(name)
        form, size = self.random.choice(COUNTRIES[country][1]), min(self.random.paretovariate(1.3), 40)
        firm = Firm(label, brand, name, form, domain, country, city, size, parent, [domain] * 3)
        if self.happens(WITH_ALIAS):
            stem = self.random.choice([f"{brand}-{self.pick('mail corp intl')}", self.word(FIRM_ENDS)])
            alias = f"{stem.lower()}.example"
            firm.mail_domains += [] if alias in self.taken else [alias] * self.random.choice((1, 3, 20))
            self.taken.add(alias)
        if self.happens(WITH_SUBDOMAINS):
            firm.mail_domains += [f"{self.pick('eu us mail corp sales')}.{domain}" for _ in range(2)]
        return firm

    def as_typed(self, firm):
        """The firm's name as someone might fill it in."""
        name, at = firm.name, self.random.randrange(1, len(firm.name) - 1)
        spellings = {
            "plain": (40, name),
            "legal": (22, f"{name}{self.random.choice((' ', ', '))}{firm.form}"),
            "brand": (12, firm.brand),
            "case": (9, self.random.choice((name.lower(), name.upper()))),
            "typo": (5, self.random.choice((name[:at] + name[at + 1 :], name[: at + 1] + name[at:]))),
            "short": (3, " ".join(SHORTENED.get(word, word) for word in name.split())),
            "joined": (2, name.replace(" ", "")),
            "site": (2, firm.domain),
            "added": (3, self.random.choice((f"The {name} Group", f"{name} ({firm.city})", f"{name} - Sales"))),
            "initials": (1, "".join(word[0] for word in f"{name} {firm.form}".split())),
            "owner": (1, firm.parent.name if firm.parent else name),
        }
        weights, names = zip(*spellings.values(), strict=True)
        return self.random.choices(names, weights)[0]

    def add_accounts(self, firm):
        copies = 0 if self.happens(NO_ACCOUNT) else 1 + self.happens(DUPLICATED) + self.happens(DUPLICATED / 5)
        parents = firm.parent.accounts if firm.parent and not self.happens(PARENT_NOT_RECORDED) else []
        for copy in range(copies):
            firm.accounts.append(self.salesforce_id("001"))
            site = self.random.choice(("https://www.{}", "www.{}", "{}", "http://{}/en/home")).format(firm.domain)
            has_place = self.happens(0.6 if copy else 0.9)
            row = {
                "Account ID": firm.accounts[-1],
                "Account Name": self.as_typed(firm) if copy else f"{firm.name} {firm.form * self.happens(0.6)}".strip(),
                "Website": "" if self.happens(NO_WEBSITE * (3 if copy else 1)) else site,
                "Billing City": firm.city * has_place,
                "Billing Country": firm.country * has_place,
                "Parent Account ID": parents[0] if parents and not copy else "",
                "Account Type": self.random.choices(("Prospect", "Customer", "Partner", ""), (60, 20, 3, 17))[0],
            }
            self.add("accounts", row, firm)
            self.account_names[row["Account ID"]] = row["Account Name"]

    def add_person(self, label, firm, former):
        name = self.unique(lambda: (self.random.choice(self.given), self.word(FAMILY_ENDS)))
        profile = f"https://www.linkedin.com/in/{'-'.join(name).lower()}-sample-{label[1:]}"
        age, is_contact = self.random.randrange(700), bool(firm.accounts) and self.happens(CONTACTS)
        if former is not firm and former.accounts and self.happens(MOVED_WITH_OLD_ROW):
            self.add_row(label, name, profile, former, former, age + self.random.randrange(200, 900), True)
            self.add_row(label, name, profile * self.happens(0.8), firm, former, age, is_contact)
        else:
            self.add_row(label, name, profile * self.happens(0.3), firm, former, age, is_contact)

    def add_row(self, label, name, profile, firm, former, age, is_contact):
        first, last = (part.lower() for part in name)
        mailbox = self.random.choice((f"{first}.{last}", f"{first[0]}{last}", f"{first}_{last}"))
        domain = self.random.choice((former if self.happens(MOVED_WITH_OLD_EMAIL) else firm).mail_domains)
        if self.happens(FREE_MAIL * (0.6 if is_contact else 1.4)):
            mailbox, domain = f"{mailbox}{self.random.randrange(99)}", self.random.choice(FREE_DOMAINS)
        # Some work from home, or abroad.
        country, city = self.place() if self.happens(0.15) else (firm.country, firm.city)
        details = {
            "First Name": name[0],
            "Last Name": name[1],
            "Email": "" if self.happens(NO_EMAIL) else f"{mailbox}@{domain}",
            "City": city * self.happens(0.55),
            "Country": country * self.happens(0.7),
            "LinkedIn URL": profile,
            "Last Modified Date": (TODAY - timedelta(age)).isoformat(),
        }
        if is_contact:
            listed = former if former.accounts and self.happens(MOVED_WITH_OLD_ACCOUNT) else firm
            account = "" if self.happens(CONTACT_WITHOUT_ID) else self.random.choice(listed.accounts)
            named = self.account_names[account]
            row = {"Contact ID": self.salesforce_id("003"), **details, "Account Name": named, "Account ID": account}
        else:
            company = self.random.choice(JUNK_COMPANIES) if self.happens(NO_COMPANY) else self.as_typed(firm)
            site = f"www.{firm.domain}" * self.happens(0.1)
            row = {"Lead ID": self.salesforce_id("00Q"), **details, "Company": company, "Website": site}
        self.add("contacts" if is_contact else "leads", row, firm, label, age)

    def add(self, source, row, firm, person="", age=""):
        self.rows[source].append(row)
        known = {"company": firm.label, "person": person, "age_in_days": age}
        self.rows["truth"].append({"source": source, "source_id": next(iter(row.values())), **known})


def make(folder, people=10_000, seed=1):
    world = World(people, seed)
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in world.rows.items():
        world.random.shuffle(rows)
        with (folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--people", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    make(**vars(parser.parse_args()))
