"""Accounts, and finding them by a record's id, a domain or a name."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

from steward.fields.text import fold
from steward.model.entity_links import ancestors_of
from steward.model.link_clues import Clue, Party
from steward.resolution.link_names import are_alike, bare_name, blocks, is_a_typo, spelling_of, spells, unaccented
from steward.resolution.link_sites import domain_of, is_within

_FEWEST_USERS = 2
_SHARE_OF_ITS_PEOPLE = 0.25
"""Below this, a domain's users may be an agency's staff who are filed under their client."""
_SHARE_OF_THE_DOMAIN = 0.8
_SAYS_NOTHING = ("group", "holdings")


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
        self.bare_names = {unaccented(bare_name(each.written)) for each in (*every, *typed) if each.name}
        self._has_accents = not all(each.written.isascii() for each in (*every, *typed))
        own, locked = ({host for each in clues for host in each.hosts} for clues in (now, typed))
        # A website that was corrected may have been another firm's. One that was only picked leaves the others.
        self.hosts = own if locked <= own else locked
        self.domains = set(map(domain_of, self.hosts))
        self.cities, self.postcodes, self.countries = (
            {value for each in now if (value := getattr(each, part))} for part in ("city", "postcode", "country")
        )
        self._towns = set(map(unaccented, self.cities))
        self.standing = {word for each in now if not each.retired for word in each.standing}
        self.used = Counter[str]()
        self._used_hosts = {host for each in now for host in each.used or ()}
        for each in now:
            for host, count in (each.used or {}).items():
                self.used[domain_of(host)] += count

    def keys(self) -> set[str]:
        """Return the keys of its records, domains and names. `keys_wanted` gives the same for whoever looks for it."""
        return {*map(record_key, self.members), *self.keys_without_an_id()}

    def keys_without_an_id(self) -> set[str]:
        """Return the keys of its domains and its names. One that has left its source has none."""
        spelt = (each for each in self.used if any(spells(each, name) for name in self.names))
        return set() if self.is_retired else {*self.domains, *spelt, *map(_name_key, self.names)}

    def blocks(self) -> set[str]:
        """Return the keys that many may share: those of alike names, and of the domains that its people use."""
        return set() if self.is_retired else set(map(_used_block, self.used)).union(*map(blocks, self.bare_names))

    def is_named_in(self, clue: Clue) -> bool:
        """Return whether a person gives its very name. Schaefer is Schäfer, but Baer is not Bar."""
        may_be_written_out = self._has_accents or not clue.written.isascii()
        return spelling_of(clue.name) in self.spellings or (
            may_be_written_out and _name_key(clue.name) in map(_name_key, self.names)
        )

    def is_called(self, name: str) -> bool:
        """Return whether a cleaned name is one of its own, allowing for a typo."""
        return any(_name_key(name) == _name_key(each) or is_a_typo(name, each) for each in self.names)

    def often_uses(self, domain: str) -> bool:
        """Return whether a good part of the people with its id have their email or website at a domain."""
        return self.used[domain] >= max(_FEWEST_USERS, _SHARE_OF_ITS_PEOPLE * self.used.total())

    def sites_at(self, domain: str) -> list[str]:
        """Return its websites at a domain, or else the hosts there that its people use."""
        hosts = self.hosts if domain in self.domains else self._used_hosts
        return sorted(each for each in hosts if domain_of(each) == domain)

    def has_address(self, host: str) -> bool:
        """Return whether a host is its own, and not another part of a larger site on which it has a place."""
        domain = domain_of(host)
        is_its_name = domain.partition(".")[0].replace("-", "") in self.spellings
        # A chain's branches all have its name, and each a page deep in its site.
        return any(is_within(host, each) or (is_its_name and each.count("/") < 2) for each in self.sites_at(domain))

    def resembles(self, name: str) -> bool:
        """Return whether a cleaned name may be a longer or shorter way to write its name or its domain."""
        is_alike = any(are_alike(name, each) or are_alike(unaccented(name), unaccented(each)) for each in self.names)
        return is_alike or any(spells(each, name) for each in self.domains)

    def may_be_a_branch(self, clue: Clue) -> bool:
        """Return whether a person at its domain may be at a related company.

        They add to its name, end it differently, as Tarn Health does Tarn Freight, or are abroad.
        """
        if self.is_called(clue.name):
            return False
        endings = (label for each in self.domains for label in each.split(".")[1:])
        words = set(clue.name.split()).difference(_SAYS_NOTHING, *(city.split() for city in self.cities), endings)
        adds = any(set(each.split()) < words for each in self.names)
        starts_alike = any(each.partition(" ")[0] == clue.name.partition(" ")[0] for each in self.names)
        is_a_sister = starts_alike and not any(are_alike(clue.name, each) for each in self.names)
        is_within_a_name = any(words <= set(each.split()) for each in self.names)
        return self.is_abroad_for(clue) or ((adds or is_a_sister) and not is_within_a_name)

    def is_near(self, clue: Clue) -> bool:
        """Return whether it is in a person's town or, where either town is not known, in their country."""
        return self.is_in_town_of(clue) or (clue.country in self.countries and not (clue.city and self.cities))

    def nearness(self, clue: Clue) -> tuple[bool, bool, bool]:
        """Return a key that is the higher, the closer it is known to be to a person."""
        return self.is_in_town_of(clue), clue.country in self.countries, not self.is_abroad_for(clue)

    def is_in_town_of(self, clue: Clue) -> bool:
        """Return whether it has a person's town or postcode, and is in no other country."""
        is_there = unaccented(clue.city) in self._towns or clue.postcode in self.postcodes
        return is_there and not self.is_abroad_for(clue)

    def is_elsewhere_for(self, clue: Clue) -> bool:
        """Return whether it and a person are known to be in different towns or countries."""
        return self.is_abroad_for(clue) or (bool(clue.city and self.cities) and not self.is_in_town_of(clue))

    def is_abroad_for(self, clue: Clue) -> bool:
        """Return whether it and a person are known to be in different countries."""
        return bool(clue.country and self.countries) and clue.country not in self.countries


class Directory:
    """Some accounts, by what people find them by. It must have all that hold any key that is looked up.

    `crowded` tells which of some blocks too many accounts share, as they may "American" or a provider's mail. Those
    find nothing.
    """

    def __init__(
        self, accounts: Iterable[Account], parents: Mapping[int, int], crowded: Callable[[set[str]], Collection[str]]
    ) -> None:
        self.parents = parents
        self.by_id: dict[int, Account] = {}
        self.by_record: dict[int, Account] = {}
        self._by_key: dict[str, list[Account]] = defaultdict(list)
        self._by_block: dict[str, list[Account]] = defaultdict(list)
        for account in sorted(accounts, key=lambda each: each.id):
            self.by_id[account.id] = account
            self.by_record.update(dict.fromkeys(account.members, account))
            for key in account.keys_without_an_id():
                self._by_key[key].append(account)
            for block in account.blocks():
                self._by_block[block].append(account)
        for block in crowded(set(self._by_block)):
            del self._by_block[block]
        self._at_domain: dict[str, list[Account]] = {}
        self._like: dict[str, list[Account]] = {}

    def called(self, clue: Clue) -> list[Account]:
        """Return the accounts that have the name which a person gives."""
        return [each for each in self._by_key.get(_name_key(clue.name), ()) if each.is_named_in(clue)]

    def alike(self, clue: Clue) -> list[Account]:
        """Return the accounts with a name like the one that a person gives, or like their domain if they give none."""
        names = _near_names(clue)
        for name in (each for each in names if each not in self._like):
            near = {each.id: each for block in blocks(name) for each in self._by_block.get(block, ())}
            self._like[name] = [each for each in near.values() if any(are_alike(name, own) for own in each.bare_names)]
        found = sorted({each for name in names for each in self._like[name]}, key=lambda each: each.id)
        # Two domains tell apart two names that are merely alike.
        is_told_apart = clue.name and clue.hosts
        return [each for each in found if not (is_told_apart and each.domains) or names[0] in each.bare_names]

    def using(self, domain: str, name: str) -> list[Account]:
        """Return the accounts where anyone uses a domain. If few there do, a person's company must be alike."""
        return [
            each
            for each in self._with_domain(domain)
            if each.used[domain]
            and (not name or each.resembles(name) or each.used[domain] >= _SHARE_OF_ITS_PEOPLE * each.used.total())
        ]

    def at_domain(self, domain: str) -> list[Account]:
        """Return the accounts whose own domain it is, and those whose people clearly use it."""
        if domain not in self._at_domain:
            self._at_domain[domain] = list(self._holders(domain))
        return self._at_domain[domain]

    def top_of(self, account: int) -> int:
        """Return an account's ultimate parent, or else itself."""
        return [account, *ancestors_of(account, self.parents)][-1]

    def _with_domain(self, domain: str) -> list[Account]:
        found = {*self._by_key.get(domain, ()), *self._by_block.get(_used_block(domain), ())}
        return sorted(found, key=lambda each: each.id)

    def _holders(self, domain: str) -> Iterator[Account]:
        found = self._with_domain(domain)
        families = {self.top_of(each.id) for each in found if domain in each.domains}
        users = Counter[int]()
        for each in found:
            users[self.top_of(each.id)] += each.used[domain]
        for each in found:
            top = self.top_of(each.id)
            is_its_own = each.often_uses(domain) or any(spells(domain, name) for name in each.names)
            # Where the domain is another firm's website, its users here have moved there or came from there.
            is_unrivalled = top in families if families else users[top] >= _SHARE_OF_THE_DOMAIN * users.total()
            if domain in each.domains or (is_unrivalled and (is_its_own or top in families)):
                yield each


def record_key(record: int) -> str:
    """Return the key by which an id or a decision finds a record's entity. No name or domain looks like it."""
    return f"#{record}"


def keys_wanted(party: Party, is_person: bool) -> set[str]:
    """Return the keys of all the accounts that can bear on a person's account, or on a company's parent."""
    clues = _every_clue(party)
    records = {*(each.to_record for each in party.decisions), *(record for each in clues for record in each.named)}
    keys = set(map(record_key, records.union(*(each.parents_by_name for each in clues))))
    for each in clues if is_person else ():
        keys.update(map(domain_of, each.hosts), [_name_key(each.name)] if each.name else ())
    return keys


def blocks_wanted(person: Party) -> set[str]:
    """Return the `Account.blocks` of all the accounts that can bear on a person's account."""
    clues = _every_clue(person)
    alike = {block for clue in clues for name in _near_names(clue) for block in blocks(name)}
    return alike | {_used_block(domain_of(host)) for clue in clues for host in clue.hosts}


def _used_block(domain: str) -> str:
    return f"@{domain}"


def _every_clue(party: Party) -> list[Clue]:
    return [*(clue for versions in party.clues for clue in versions), *filter(None, [party.typed])]


def _name_key(name: str) -> str:
    return spelling_of(unaccented(name))


def _near_names(clue: Clue) -> list[str]:
    """Return what an account's name may be like: their company's, or else their domain's. An id needs neither."""
    if clue.named:
        return []
    names = [bare_name(clue.written)] if clue.name else [fold(domain_of(each).partition(".")[0]) for each in clue.hosts]
    return [unaccented(each if clue.name else each.partition(" ")[0]) for each in names]
