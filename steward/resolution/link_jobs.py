"""Where a person works and worked, from all their records and a steward's decisions."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from steward.model.entity_links import WORKS_AT, Candidate, How, Link, Linking, LinkQuestion, UnknownEmployer
from steward.model.link_clues import Clue, Party
from steward.resolution.link_decisions import BY_A_STEWARD, Decided, decided
from steward.resolution.link_fitting import Fit, Fitter
from steward.resolution.link_names import are_alike
from steward.resolution.link_sites import domain_of

MOST_CANDIDATES = 12
_SUREST_FIRST = list(How)


class _Job(NamedTuple):
    """What one version of a record says of an employer."""

    clue: Clue
    fit: Fit
    moved_in: int = 0
    """The import in which its record changed to this employer from another, or 0."""


class Employment:
    """Works out people's links, and gathers them in `found`."""

    def __init__(self, fitter: Fitter, found: Linking) -> None:
        self._fitter, self._directory, self._found = fitter, fitter.directory, found

    def add(self, person: Party) -> None:
        """Add a person's account and past accounts, or the question or the unknown employer that they have instead."""
        by_record = self._directory.by_record
        said = decided(person, lambda record: by_record[record].id if record in by_record else None)
        now, past = self._jobs(person, said)
        account = self._as_decided(person, said, now) if said.yes else self._as_found(person.id, said, now)
        ended = {account, *said.rejected, *(each.entity for job in now for each in job.fit.candidates)}
        for job in sorted(past, key=lambda job: (job.clue.as_of, job.clue.imported_in), reverse=True):
            if (former := job.fit.sure) and former not in ended and not any(self._agree(job, each) for each in now):
                ended.add(former)
                why = job.fit.candidates[0].why
                self._found.links.append(Link(person.id, WORKS_AT, former, job.fit.how, why, True, job.clue.as_of[:10]))

    def _jobs(self, person: Party, said: Decided) -> tuple[list[_Job], list[_Job]]:
        """Return what the records say of the present employer, the surest first, and what they say of earlier ones."""
        latest, past = [], []
        for versions in person.clues:
            jobs = self._jobs_of_record(versions, said)
            if jobs and _says_anything(versions[-1]):
                latest.append(jobs.pop())
            past += jobs
        typed = self._job(person.typed, said) if person.typed else None
        if typed and typed.clue.hosts and not typed.clue.name:
            # A website or an email alone does not say that they have moved.
            latest, typed = [*latest, typed], None
        if typed:
            now = [job for job in latest if self._agree_with_typed(job, typed)]
            now = now or [self._at_old_address(typed, latest, said)] * _says_anything(typed.clue)
        elif len(latest) > 1:
            now = [job for job in latest if not any(self._replaces(other, job) for other in latest)] or latest
        else:
            return latest, past
        now.sort(key=lambda job: (not job.fit.sure, _SUREST_FIRST.index(job.fit.how), not job.clue.name))
        return now, past + [job for job in latest if job not in now]

    def _at_old_address(self, typed: _Job, latest: Sequence[_Job], said: Decided) -> _Job:
        """Return a typed company, in doubt if their email is still at another account."""
        hosts = typed.clue.hosts or [host for job in latest for host in job.clue.hosts]
        fit = self._job(typed.clue._replace(hosts=hosts), said).fit
        return typed._replace(fit=fit) if fit.how == How.DOMAIN and fit.doubt and fit.candidates else typed

    def _jobs_of_record(self, versions: Sequence[Clue], said: Decided) -> list[_Job]:
        jobs: list[_Job] = []
        for clue in filter(_says_anything, versions):
            last = jobs[-1] if jobs else None
            job = self._job(clue, said)
            jobs.append(
                job._replace(moved_in=last.moved_in if self._agree(last, job) else clue.imported_in) if last else job
            )
        return jobs

    def _job(self, clue: Clue, said: Decided) -> _Job:
        fit = self._fitter.fit(clue)
        if said.rejected and fit.sure in said.rejected:
            # What they name has an account, though it is not theirs. Whatever fits next is not sure.
            rest = self._fitter.fit(clue, said.rejected)
            fit = rest._replace(doubt=rest.doubt or "A steward ruled out the account that fitted best.")
            return _Job(clue._replace(written="", hosts=()), fit)
        if said.rejected and fit.doubt:
            fit = fit._replace(candidates=tuple(each for each in fit.candidates if each.entity not in said.rejected))
        return _Job(clue, fit)

    def _as_found(self, person: int, said: Decided, now: list[_Job]) -> int | None:
        if not now:
            return None
        best = now[0]
        rivals = [job for job in now[1:] if best.fit.sure and self._contests(job, best)]
        if best.fit.sure and not rivals:
            self._found.links.append(Link(person, WORKS_AT, best.fit.sure, best.fit.how, best.fit.candidates[0].why))
            if best.fit.how == How.ACCOUNT_ID:
                # An id is often left as it was when someone changes jobs.
                others = self._others(best.fit.sure, (job.clue for job in now), said.rejected)
                if others:
                    why = "Their account id fits one account, but their email or company points at another."
                    self._ask(person, why, (*best.fit.candidates, *others))
            return best.fit.sure
        if asking := [job for job in now if job.fit.candidates]:
            why = "Their records name different employers." if rivals else asking[0].fit.doubt
            self._ask(person, why, (each for job in asking for each in job.fit.candidates))
        elif naming := [job.clue for job in now if job.clue.written]:
            domain = domain_of(naming[0].hosts[0]) if naming[0].hosts else ""
            self._found.unknown_employers.append(UnknownEmployer(person, naming[0].written, domain))
        elif hosts := [host for job in now for host in job.clue.hosts]:
            self._found.unknown_employers.append(UnknownEmployer(person, "", domain_of(hosts[0])))
        return None

    def _as_decided(self, party: Party, said: Decided, now: list[_Job]) -> int:
        """Add the steward's link, which stands even where it raises a question."""
        assert said.yes
        person = party.id
        link = Link(person, WORKS_AT, said.target, How.STEWARD, BY_A_STEWARD, action=said.yes.action)
        self._found.links.append(link)
        chosen = _Job(Clue(), Fit((Candidate(said.target, BY_A_STEWARD),), How.STEWARD))
        if said.rivals:
            rivals = (Candidate(each, BY_A_STEWARD) for each in (said.target, *said.rivals))
            self._ask(person, "Their records were linked to different accounts before they were merged.", rivals)
            return said.target
        moves = [job for job in now if job.moved_in > link.action and not self._agree(chosen, job)]
        seen = (clue for versions in party.clues for clue in versions if clue.imported_in < link.action)
        known = {*said.rejected, *(each.entity for each in self._others(said.target, seen, ()))}
        others = self._others(said.target, (job.clue for job in now if job.clue.named), known)
        if moves or others:
            why = "They seem to have changed jobs since a steward linked them."
            self._ask(person, why, (*(each for job in (chosen, *moves) for each in job.fit.candidates), *others))
        return said.target

    def _others(self, account: int, clues: Iterable[Clue], without: Collection[int]) -> list[Candidate]:
        """Return the accounts other than their own that a person's domains and company names point at."""
        own = self._directory.by_id[account]
        return [each for clue in clues for each in self._fitter.others(clue, own) if each.entity not in without]

    def _ask(self, person: int, why: str, candidates: Iterable[Candidate]) -> None:
        first: dict[int, Candidate] = {}
        for each in candidates:
            first.setdefault(each.entity, each)
        self._found.questions.append(LinkQuestion(person, WORKS_AT, why, tuple(first.values())[:MOST_CANDIDATES]))

    def _replaces(self, new: _Job, old: _Job) -> bool:
        """Return whether a record is known to be later than another, and tells of another employer."""
        if new.clue.retired != old.clue.retired:
            is_later = old.clue.retired
        elif new.clue.as_of and old.clue.as_of:
            is_later = new.clue.as_of[:10] > old.clue.as_of[:10]
        else:
            # The order in which files were imported says nothing, but a change to a record does.
            is_later = new.moved_in > old.moved_in and new.moved_in >= old.clue.imported_in
        return is_later and _is_telling(new) and not self._agree(old, new)

    def _contests(self, job: _Job, best: _Job) -> bool:
        """Return whether a record casts doubt on a sure account. Only another id can do that to an id."""
        if best.fit.how == How.ACCOUNT_ID and job.fit.how != How.ACCOUNT_ID:
            return False
        return _is_telling(job) and not self._agree(best, job)

    def _agree(self, one: _Job, other: _Job) -> bool:
        """Return whether two records may be speaking of one employer."""
        if not one.fit.sure or (other.fit.sure and other.fit.how == How.ACCOUNT_ID):
            one, other = other, one
        if not one.fit.sure:
            ours, theirs = (
                {each.entity for each in job.fit.candidates if not job.fit.is_faint} for job in (one, other)
            )
            return bool(ours & theirs) or _say_the_same(one.clue, other.clue)
        account = self._directory.by_id[one.fit.sure]
        if other.fit.sure and other.fit.sure != account.id:
            # A domain or a name cannot tell the members of a family apart as an id can.
            is_outranked = one.fit.how == How.ACCOUNT_ID != other.fit.how
            return is_outranked and self._directory.top_of(account.id) == self._directory.top_of(other.fit.sure)
        if other.fit.sure or (not other.clue.name and any(each.entity == account.id for each in other.fit.candidates)):
            return True
        named = (self._directory.by_id[each.entity] for each in other.fit.candidates if each.entity != account.id)
        # A shared email does not settle it, where only one of the two gives a company and that is another account.
        names_another = not one.clue.name and any(each.is_named_in(other.clue) for each in named)
        return account.resembles(other.clue.name) or (_say_the_same(one.clue, other.clue) and not names_another)

    def _agree_with_typed(self, job: _Job, typed: _Job) -> bool:
        """Return whether a record is about the company that a steward typed, perhaps under another spelling."""
        name, account = typed.clue.name, self._directory.by_id.get(job.fit.sure or 0)
        if not name or account is None:
            return bool(name) and job.clue.name == name
        if job.clue.name == name or account.is_called(name):
            return True
        names_another = not typed.fit.is_faint and any(each.entity != account.id for each in typed.fit.candidates)
        return not names_another and (account.resembles(name) or are_alike(job.clue.name, name))


def _says_anything(clue: Clue) -> bool:
    return bool(clue.name or clue.hosts or clue.named)


def _is_telling(job: _Job) -> bool:
    """Return whether it shows an employer. A domain that no account has may be the person's own."""
    return bool(job.clue.name or (job.fit.candidates and not job.fit.is_faint))


def _say_the_same(one: Clue, other: Clue) -> bool:
    if one.name and other.name:
        return are_alike(one.name, other.name)
    return not set(map(domain_of, one.hosts)).isdisjoint(map(domain_of, other.hosts))
