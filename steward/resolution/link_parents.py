"""Each company's parent, from its records' parent ids and a steward's decisions. None becomes its own ancestor."""

from collections.abc import Iterable, Iterator, Mapping

from steward.model.entity_links import CHILD_OF, Candidate, How, Link, Linking, LinkQuestion
from steward.model.link_clues import Party
from steward.resolution.link_decisions import BY_A_STEWARD, decided

_BY_ID = "Its record has this company's id as its parent's."
_BY_NAME = "Its record gives this company's name as its parent's."
_A_CYCLE = "This would make it its own parent, through other companies."


def parent_links(companies: Iterable[Party], entity_of: Mapping[int, int]) -> Linking:
    """Return the links and questions of whole families. `entity_of` has the records that they name as parents."""
    links: dict[int, Link] = {}
    questions: dict[int, LinkQuestion] = {}
    for company in companies:
        said = decided(company, entity_of.get)
        if said.yes:
            links[company.id] = Link(
                company.id, CHILD_OF, said.target, How.STEWARD, BY_A_STEWARD, action=said.yes.action
            )
            possible, why = [said.target, *said.rivals], BY_A_STEWARD
        else:
            now = [versions[-1] for versions in company.clues]
            in_use = [each for each in now if not each.retired] or now
            named = {entity_of[record] for each in in_use for record in each.named if record in entity_of}
            possible, why = sorted(named.difference(said.rejected, [company.id])), _BY_ID
            if len(possible) == 1:
                links[company.id] = Link(company.id, CHILD_OF, possible[0], How.PARENT_ID, why)
            called = {entity_of[record] for each in in_use for record in each.parents_by_name if record in entity_of}
            if not named and (namesakes := sorted(called.difference(said.rejected, [company.id]))):
                candidates = tuple(Candidate(each, _BY_NAME) for each in namesakes)
                doubt = "Its parent is given only by a name, which another company may have too."
                questions[company.id] = LinkQuestion(company.id, CHILD_OF, doubt, candidates)
        if len(possible) > 1:
            candidates = tuple(Candidate(each, why) for each in possible)
            questions[company.id] = LinkQuestion(
                company.id, CHILD_OF, "Its records have different parents.", candidates
            )
    for cycle in list(_cycles(links)):
        # Nothing shows which of a file's links is the wrong one. Among a steward's, the oldest yields.
        for link in [each for each in cycle if not each.is_by_steward] or [min(cycle, key=lambda each: each.action)]:
            del links[link.from_entity]
            candidates = (Candidate(link.to_entity, link.why),)
            questions[link.from_entity] = LinkQuestion(link.from_entity, CHILD_OF, _A_CYCLE, candidates)
    return Linking(list(links.values()), list(questions.values()), [])


def _cycles(links: Mapping[int, Link]) -> Iterator[list[Link]]:
    visited: set[int] = set()
    for start in links:
        company, path = start, []
        while company in links and company not in visited:
            visited.add(company)
            path.append(company)
            company = links[company].to_entity
        if company in path:
            yield [links[each] for each in path[path.index(company) :]]
