"""Reading who works where, which company is whose child, and what is still to be asked about either."""

from collections import defaultdict
from collections.abc import Collection

from steward.model.entity_links import (
    CHILD_OF,
    WORKS_AT,
    Link,
    LinkCounts,
    LinkQuestion,
    UnknownEmployer,
    ancestors_of,
)
from steward.store import Store


class LinkReader:
    """Reads the links between entities of every kind. An entity is given as its number, `Entity.id`."""

    def __init__(self, store: Store) -> None:
        self._links, self._reading = store.links, store.connection.reading

    def is_in_use(self) -> bool:
        """Return whether the workspace has people and accounts, or companies with parents."""
        return self._links.is_in_use()

    def accounts(self, people: Collection[int] | None = None) -> dict[int, int]:
        """Return the account of each of some people who has one, or of everyone."""
        return self._links.targets(WORKS_AT, people)

    def parents(self, companies: Collection[int] | None = None) -> dict[int, int]:
        """Return the parent of each of some companies that has one, or of all."""
        return self._links.targets(CHILD_OF, companies)

    def ultimate_parents(self, companies: Collection[int] | None = None) -> dict[int, int]:
        """Return the top of the family of each of some companies that has a parent, or of all."""
        with self._reading():
            parents = self.parents() if companies is None else self._links.lines(companies)
        wanted = parents.keys() if companies is None else parents.keys() & companies
        return {each: [each, *ancestors_of(each, parents)][-1] for each in wanted}

    def link_of(self, entity: int) -> Link | None:
        """Return a person's link to their account, or a company's to its parent, or None."""
        return next((each for each in self._links.links_from([entity]) if not each.is_past), None)

    def past_accounts(self, person: int) -> list[Link]:
        """Return the links to the accounts that a person has left, the latest first."""
        return [each for each in self._links.links_from([person]) if each.is_past]

    def people_at(self, accounts: Collection[int]) -> list[int]:
        """Return those who work at any of some accounts."""
        return [person for person, _ in self._links.linked_to(WORKS_AT, accounts)]

    def links_to(self, company: int) -> list[Link]:
        """Return the links of a company's people and children, and then of those who have left it."""
        return self._links.links_to(company)

    def children(self, company: int) -> list[int]:
        """Return the companies whose parent it is."""
        return [child for child, _ in self._links.linked_to(CHILD_OF, [company])]

    def ancestors(self, company: int) -> list[int]:
        """Return a company's parent, then that one's, and so on."""
        with self._reading():
            return list(ancestors_of(company, self._links.lines([company])))

    def ultimate_parent(self, company: int) -> int:
        """Return the top of a company's family, which is itself if it has no parent."""
        return [company, *self.ancestors(company)][-1]

    def family(self, company: int) -> list[int]:
        """Return a company's ultimate parent, and then each child followed by its own descendants."""
        children: dict[int, list[int]] = defaultdict(list)
        with self._reading():
            waiting = [self.ultimate_parent(company)]
            generation = set(waiting)
            while found := self._links.linked_to(CHILD_OF, generation):
                for child, parent in found:
                    children[parent].append(child)
                generation = {child for child, _ in found} - children.keys()
        family = []
        while waiting:
            family.append(waiting.pop())
            waiting += reversed(children.pop(family[-1], []))
        return family

    def every_link(self, with_past: bool = False) -> list[Link]:
        """Return all the links, in order of the person or child."""
        return [each for each in self._links.links_from(None) if with_past or not each.is_past]

    def changed_after(self, action: int) -> set[int] | None:
        """Return the entities, present or gone, whose own link or question has changed since an action.

        Return None if any may have.
        """
        return self._links.changed_after(action)

    def unknown_employers(self) -> list[UnknownEmployer]:
        """Return each person who names an employer that no account has, with that employer."""
        return self._links.unknown_employers()

    def counts(self) -> LinkCounts:
        """Return the numbers of links, of questions, and of people whose employer has no account."""
        with self._reading():
            return self._links.counts()

    def question_ids(self, limit: int | None = None, holder: str | None = None) -> list[int]:
        """Return the entities to ask about: companies, then people with the fewest candidates, by account.

        `holder` is as in `QueueFilter`.
        """
        return self._links.question_ids(limit, holder)

    def held_questions(self) -> int:
        """Return how many of the open questions are in someone's hand-out."""
        return self._links.held_questions()

    def question_count(self) -> int:
        """Return the number of open questions."""
        return self._links.question_count()

    def question(self, entity: int) -> LinkQuestion | None:
        """Return the question about an entity's account or parent, or None."""
        return next(iter(self._links.questions([entity])), None)

    def questions(self, entities: Collection[int] | None = None) -> list[LinkQuestion]:
        """Return the questions about some entities, or all, in the order of `question_ids`."""
        return self._links.questions(entities)
