"""Which account one version of a person's record points at: by its id, else its domain, else its name and place."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from steward.model.entity_links import Candidate, How, ancestors_of
from steward.model.link_clues import Clue
from steward.resolution.link_accounts import Account, Directory
from steward.resolution.link_sites import domain_of, is_within
from steward.rules.links import Links, TieBreak

_Test = Callable[[Account], bool]
_TIE_BROKEN_BY = {
    "customer": "is a customer",
    "opportunity": "has an open deal",
    "country": "is in their country",
    "parent": "is the parent",
}


class Fit(NamedTuple):
    """The accounts that a record points at. With no `doubt`, there is one, and it is sure."""

    candidates: tuple[Candidate, ...] = ()
    how: How = How.NAME
    doubt: str = ""
    is_faint: bool = False
    """Whether it rests only on a likeness, which is worth a question but shows no employer."""

    @property
    def sure(self) -> int | None:
        """Return the account, if it is sure."""
        return self.candidates[0].entity if self.candidates and not self.doubt else None


class Fitter:
    """Fits people's clues to the accounts of a directory."""

    def __init__(self, directory: Directory, rules: Links) -> None:
        self.directory, self._rules = directory, rules

    def fit(self, clue: Clue, without: Collection[int] = ()) -> Fit:
        """Return the accounts that a clue points at, leaving some out."""
        directory = self.directory
        by_id = {each.id: each for record in clue.named if (each := directory.by_record.get(record))}
        if named := [each for each in by_id.values() if each.id not in without]:
            found = dict.fromkeys(named, "Their record has this account's id.")
            return self._one_of(found, clue, How.ACCOUNT_ID, "Their record has the ids of several accounts.")
        at_domain: dict[Account, str] = {}
        for host in clue.hosts:
            for each in directory.at_domain(domain_of(host)):
                if each.id not in without and (each not in at_domain or each.has_address(host)):
                    at_domain[each] = _why_by_domain(each, host)
        called = [each for each in directory.called(clue) if each.id not in without] if clue.name else []
        fit = self._by_domain(at_domain, called, clue) if at_domain else self._by_name(called, clue)
        if not (at_domain or fit.sure):
            fit = self._with_likenesses(fit, clue, without)
        if clue.names_an_absent and fit.sure and not directory.by_id[fit.sure].is_called(clue.name):
            return fit._replace(doubt="Their record has the id of an account that is not in the workspace.")
        return fit

    def others(self, clue: Clue, account: Account) -> tuple[Candidate, ...]:
        """Return the accounts outside one's family that a clue's domain or name points at, whatever its id says."""
        directory, domains = self.directory, {host: domain_of(host) for host in clue.hosts}
        if not account.domains.isdisjoint(domains.values()):
            return ()
        is_named_otherwise = clue.name and not account.resembles(clue.name)
        found = dict.fromkeys(directory.called(clue) if is_named_otherwise else (), "They name this company.")
        for host, domain in domains.items():
            at_domain = (each for each in directory.at_domain(domain) if each.has_address(host))
            # A firm that was bought goes on under its own account, with the buyer's addresses.
            is_usual = account.often_uses(domain)
            found |= {each: _why_by_domain(each, host) for each in at_domain if each in found or not is_usual}
        # One with the same name is a duplicate, which is asked about once, and not for each of its people.
        unlike = (each for each in found if each.spellings.isdisjoint(account.spellings))
        top = directory.top_of(account.id)
        return _candidates({each: found[each] for each in unlike if directory.top_of(each.id) != top})

    def _by_domain(self, found: dict[Account, str], called: list[Account], clue: Clue) -> Fit:
        if called and found.keys().isdisjoint(called):
            tops = {self.directory.top_of(each.id) for each in found}
            kin = [each for each in called if self.directory.top_of(each.id) in tops]
            if len(kin) == 1:
                why = "They name this account, and their email or website is at a domain of its family."
                return Fit((Candidate(kin[0].id, why),), How.DOMAIN)
            if not any(each.resembles(clue.name) for each in found):
                both = found | dict.fromkeys(called, "They name this company.")
                return Fit(
                    _candidates(both), How.DOMAIN, "Their domain and their company's name point at two accounts."
                )
        if clue.name and not any(each.resembles(clue.name) for each in found):
            return Fit(_candidates(found), How.DOMAIN, "The domain fits, but they name another company.")
        fit = self._one_of(found, clue, How.DOMAIN, several := "Several accounts have their domain.")
        if fit.sure:
            chosen = self.directory.by_id[fit.sure]
            is_named = chosen.is_named_in(clue) and not chosen.is_elsewhere_for(clue)
            if not (is_named or any(map(chosen.has_address, clue.hosts))):
                return Fit(_candidates(found), How.DOMAIN, "They may be at another part of a larger organisation.")
            if chosen.may_be_a_branch(clue):
                return Fit(_candidates(found), How.DOMAIN, "The domain fits, but they may be at a related company.")
            # People at Norvik UK write just "Norvik", which is also its parent's name.
            short_for = (each for each in found if any(name.startswith(f"{clue.name} ") for name in each.names))
            if any(each.nearness(clue) > chosen.nearness(clue) for each in short_for):
                return Fit(_candidates(found), How.DOMAIN, several)
        return fit

    def _by_name(self, called: list[Account], clue: Clue) -> Fit:
        found = {each: _why_by_name(each, clue) for each in called}
        # A work address at another domain suggests a namesake.
        possible = [each for each in called if not (clue.hosts and each.domains)]
        if near := {each: found[each] for each in possible if each.is_in_town_of(clue)}:
            return self._one_of(near, clue, How.NAME_AND_PLACE, "Several accounts in their town have this name.")
        in_the_country = [each for each in called if not each.is_abroad_for(clue)]
        if len(in_the_country) == 1 and in_the_country[0] in possible and in_the_country[0].is_near(clue):
            return Fit((Candidate(in_the_country[0].id, found[in_the_country[0]]),), How.NAME_AND_PLACE)
        if len(called) > 1:
            doubt = "Several accounts have this name."
        elif not possible:
            doubt = "The name fits, but their email or website is at another domain."
        elif self._rules.name_alone and not called[0].is_abroad_for(clue):
            doubt = ""
        else:
            doubt = "Only the name fits, and another company may have it too."
        return Fit(_candidates(found), How.NAME, doubt)

    def _with_likenesses(self, fit: Fit, clue: Clue, without: Collection[int]) -> Fit:
        """Add to a doubtful fit the accounts where someone uses their domain or, failing a name, with one like it."""
        using = {
            each: f"Their email or website is at {domain}, which someone at this account uses."
            for domain in map(domain_of, clue.hosts)
            for each in self.directory.using(domain, clue.name)
        }
        alike = [] if fit.candidates else self.directory.alike(clue)
        why = f"{'The company that they name' if clue.name else 'Their domain'} is like this account's name."
        found = dict.fromkeys(sorted(alike, key=lambda each: each.nearness(clue), reverse=True), why)
        known = {*without, *(each.entity for each in fit.candidates)}
        more = tuple(each for each in _candidates(using | found | using) if each.entity not in known)
        if fit.candidates or not more:
            return fit._replace(candidates=fit.candidates + more)
        doubt = "Too few of the account's people use their domain to be sure." if using else "The name is only alike."
        return Fit(more, How.NAME, doubt, is_faint=True)

    def _one_of(self, found: dict[Account, str], clue: Clue, how: How, doubt: str) -> Fit:
        """Return the one account that the record's other values, or else the tie-breaks, single out; or else all."""
        left, said = list(found), ""
        if len(left) > 1:
            for words, test in self._tests(clue, left):
                if kept := list(filter(test, left)):
                    left[:] = kept
                if len(left) == 1:
                    said = f" Of the {len(found)} that fit, it {words}."
                    break
        if len(left) == 1:
            return Fit((Candidate(left[0].id, found[left[0]] + said),), how)
        return Fit(_candidates({each: found[each] for each in (*left, *found)}), how, doubt)

    def _tests(self, clue: Clue, left: list[Account]) -> Iterator[tuple[str, _Test]]:
        """Yield each way to tell accounts apart, with its words. The caller narrows `left` as it goes."""
        domains = set(map(domain_of, clue.hosts))
        yield "has their domain", lambda each: not domains.isdisjoint({*each.domains, *each.used})
        yield "has their subdomain", lambda each: not (each.hosts - each.domains).isdisjoint(clue.hosts)
        if clue.name:
            yield "has the name that they give", lambda each: each.is_named_in(clue)
            yield "has nearly the name that they give", lambda each: each.is_called(clue.name)
        yield "is in their town", lambda each: each.is_in_town_of(clue)
        for name in self._rules.tie_breaks:
            yield _TIE_BROKEN_BY[name], self._tie_break(name, clue, left)

    def _tie_break(self, name: TieBreak, clue: Clue, left: list[Account]) -> _Test:
        if name == "country":
            # One whose country is not known may be in theirs too.
            is_known = any(clue.country in each.countries for each in left)
            return lambda each: is_known and not each.is_abroad_for(clue)
        if name == "parent":
            lines = [{each.id, *ancestors_of(each.id, self.directory.parents)} for each in left]
            return lambda each: all(each.id in line for line in lines)
        return lambda each: name in each.standing


def _why_by_domain(account: Account, host: str) -> str:
    domain = domain_of(host)
    is_its_website = domain in account.domains
    if account.has_address(host):
        at = next((each for each in account.sites_at(domain) if not is_within(domain, each)), domain)
        whose = "this account's domain" if is_its_website else "which this account's people use"
        return f"Their email or website is at {at if is_within(host, at) else domain}, {whose}."
    whose = "this account's website is" if is_its_website else "this account's people use"
    return f"Their email or website is at {host}, and {whose} {account.sites_at(domain)[0]}."


def _why_by_name(account: Account, clue: Clue) -> str:
    if not account.is_near(clue):
        return "They name this company."
    return f"They name this company, and are in its {'town' if account.is_in_town_of(clue) else 'country'}."


def _candidates(found: dict[Account, str]) -> tuple[Candidate, ...]:
    return tuple(Candidate(account.id, why) for account, why in found.items())
