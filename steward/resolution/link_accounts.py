"""Accounts, and finding them by a record's id, a domain or a name."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from rapidfuzz import fuzz

from steward.fields.company import designators, first_letters
from steward.fields.domain import clean_domain
from steward.model.entity_links import ancestors_of
from steward.model.link_clues import Clue, Party

_A_TYPO_APART = 88
_FEWEST_USERS = 2
_SHARE_OF_ITS_PEOPLE = 0.25
"""Below this, a domain's users may be an agency's staff who are filed under their client."""
_SHARE_OF_THE_DOMAIN = 0.8
_SHORTEST_TELLING_WORD = 4
_SAYS_NOTHING = ("group", "holdings")

domain_of = lru_cache(maxsize=65536)(clean_domain)


class Account:
    """A company or place, with the names, domains and places of all its records."""

    def __init__(self, party: Party) -> None:
        self.id, self.members = party.id, party.members
        every = [clue for versions in party.clues for clue in versions]
        now = [versions[-1] for versions in party.clues]
        self.is_retired = bool(now) and all(each.retired for each in now)
        typed = [party.typed] if party.typed else []
        self.names = {each.name for each in (*every, *typed) if each.name}
        self.spellings = set(map(spelling_of, self.names))
        own, locked = ({host for each in clues for host in each.hosts} for clues in (now, typed))
        # A website that was corrected may have been another firm's. One that was only picked leaves the others.
        self.hosts = own if locked <= own else locked
        self.domains = set(map(domain_of, self.hosts))
        self.cities, self.postcodes, self.countries = (
            {value for each in now if (value := getattr(each, part))} for part in ("city", "postcode", "country")
        )
        self.standing = {word for each in now if not each.retired for word in each.standing}
        self.used = Counter[str]()
        for each in now:
            self.used.update(each.used)

    def keys(self) -> set[str]:
        """Return all that it can be found by. `keys_wanted` gives the same for whoever looks for it."""
        return {*map(record_key, self.members), *self.domains, *self.used, *self.spellings}

    def is_called(self, name: str) -> bool:
        """Return whether a cleaned name is one of its own, allowing for a typo."""
        return spelling_of(name) in self.spellings or any(_is_a_typo(name, each) for each in self.names)

    def resembles(self, name: str) -> bool:
        """Return whether a cleaned name may be a longer or shorter way to write its name or its domain."""
        return any(are_alike(name, each) for each in self.names) or any(spells(each, name) for each in self.domains)

    def may_be_a_branch(self, clue: Clue) -> bool:
        """Return whether a person at its domain may be at a related company: they add to its name, or are abroad."""
        if self.is_called(clue.name):
            return False
        endings = (label for each in self.domains for label in each.split(".")[1:])
        words = set(clue.name.split()).difference(_SAYS_NOTHING, *(city.split() for city in self.cities), endings)
        adds = any(set(each.split()) < words for each in self.names)
        return self.is_abroad_for(clue) or (adds and not any(words <= set(each.split()) for each in self.names))

    def is_near(self, clue: Clue) -> bool:
        """Return whether it is in a person's town or, where either town is not known, in their country."""
        return self.is_in_town_of(clue) or (clue.country in self.countries and not (clue.city and self.cities))

    def nearness(self, clue: Clue) -> tuple[bool, bool, bool]:
        """Return a key that is the higher, the closer it is known to be to a person."""
        return self.is_in_town_of(clue), clue.country in self.countries, not self.is_abroad_for(clue)

    def is_in_town_of(self, clue: Clue) -> bool:
        """Return whether it has a person's town or postcode, and is in no other country."""
        return (clue.city in self.cities or clue.postcode in self.postcodes) and not self.is_abroad_for(clue)

    def is_abroad_for(self, clue: Clue) -> bool:
        """Return whether it and a person are known to be in different countries."""
        return bool(clue.country and self.countries) and clue.country not in self.countries


class Directory:
    """Some accounts, by what people find them by. It must have all that hold any key that is looked up."""

    def __init__(self, accounts: Iterable[Account], parents: Mapping[int, int]) -> None:
        self.parents = parents
        self.by_id: dict[int, Account] = {}
        self.by_record: dict[int, Account] = {}
        self._by_key: dict[str, list[Account]] = defaultdict(list)
        for account in sorted(accounts, key=lambda each: each.id):
            self.by_id[account.id] = account
            self.by_record.update(dict.fromkeys(account.members, account))
            for key in () if account.is_retired else {*account.domains, *account.used, *account.spellings}:
                self._by_key[key].append(account)
        self._at_domain: dict[str, list[Account]] = {}

    def called(self, name: str) -> list[Account]:
        """Return the accounts that have a cleaned name."""
        return self._by_key.get(spelling_of(name), [])

    def at_domain(self, domain: str) -> list[Account]:
        """Return the accounts whose own domain it is, and those whose people clearly use it."""
        if domain not in self._at_domain:
            self._at_domain[domain] = list(self._holders(domain))
        return self._at_domain[domain]

    def top_of(self, account: int) -> int:
        """Return an account's ultimate parent, or else itself."""
        return [account, *ancestors_of(account, self.parents)][-1]

    def _holders(self, domain: str) -> Iterator[Account]:
        found = self._by_key.get(domain, [])
        families = {self.top_of(each.id) for each in found if domain in each.domains}
        users = Counter[int]()
        for each in found:
            users[self.top_of(each.id)] += each.used[domain]
        for each in found:
            top, count = self.top_of(each.id), each.used[domain]
            is_usual = count >= max(_FEWEST_USERS, _SHARE_OF_ITS_PEOPLE * each.used.total())
            is_its_own = is_usual or any(spells(domain, name) for name in each.names)
            # Where the domain is another firm's website, its users here have moved there or came from there.
            is_unrivalled = top in families if families else users[top] >= _SHARE_OF_THE_DOMAIN * users.total()
            if domain in each.domains or (is_unrivalled and (is_its_own or top in families)):
                yield each


def record_key(record: int) -> str:
    """Return the key by which an id or a decision finds a record's entity. No name or domain looks like it."""
    return f"#{record}"


def keys_wanted(party: Party, is_person: bool) -> set[str]:
    """Return the keys of all the accounts that can bear on a person's account, or on a company's parent."""
    clues = [*(clue for versions in party.clues for clue in versions), *filter(None, [party.typed])]
    records = {*(each.to_record for each in party.decisions), *(record for each in clues for record in each.named)}
    keys = set(map(record_key, records))
    for each in clues if is_person else ():
        keys.update(map(domain_of, each.hosts), [spelling_of(each.name)] if each.name else ())
    return keys


def spelling_of(name: str) -> str:
    """Return a cleaned name without its spaces, which no two people put in the same places."""
    return name.replace(" ", "")


def are_alike(one: str, other: str) -> bool:
    """Return whether two cleaned names may be one firm's: a typo apart, or one the start or initials of the other."""
    short, long = sorted((one, other), key=len)
    is_part = set(short.split()) <= set(long.split()) or spelling_of(short) in (spelling_of(long), first_letters(long))
    return bool(short) and (is_part or _is_shortened(short, long) or _is_a_typo(short, long))


def spells(domain: str, name: str) -> bool:
    """Return whether a domain is made of a cleaned name, as fenwyck-tools.example is of "fenwyck tools"."""
    label = domain.partition(".")[0].replace("-", "")
    is_whole = spelling_of(name).endswith(domain.replace(".", "").replace("-", ""))
    return is_whole or (len(label) >= _SHORTEST_TELLING_WORD and label in (spelling_of(name), name.partition(" ")[0]))


def _is_shortened(short: str, long: str) -> bool:
    """Return whether a name is another with its words cut short, or is its initials and that of a legal form."""
    words, full = short.split(), long.split()
    if len(words) == 1:
        return len(full) > 1 and short[:-1] == first_letters(long)
    return len(words) == len(full) and words[0] == full[0] and all(map(str.startswith, full, words))


def _is_a_typo(one: str, other: str) -> bool:
    if fuzz.ratio(one, other) < _A_TYPO_APART or designators(one) != designators(other):
        return False
    # Norvik US is a letter from Norvik UK.
    return any(len(word) >= _SHORTEST_TELLING_WORD for word in set(one.split()) ^ set(other.split()))
