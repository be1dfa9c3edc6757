"""Grouping review items by pattern, checking a random few, and answering the rest."""

import pytest

from steward.matching.spec import comparisons_of
from steward.support.data_files import resource_toml
from steward.support.errors import StewardError
from steward.workspace.lists import EntryOptions
from steward.workspace.matcher import read_predictions
from steward.workspace.review import Answer
from tests.alike import HEADER, RULES, SURNAMES, WORDS, pairs
from tests.desk import Desk


class Checking:
    """A workspace of 60 alike items, with a sample drawn from them."""

    def __init__(self, desk):
        self.desk = desk
        desk.load(pairs(60), match=False)
        desk.use(RULES)
        self.id = self.patterns.draw(self.patterns.groups()[0], seed=1).action

    review = property(lambda self: self.desk.ws.review)
    patterns = property(lambda self: self.review.patterns)
    check = property(lambda self: self.patterns.check(self.id))

    def answer(self, accept, items=None):
        for item in self.check.open if items is None else items:
            refs = [each.entity.id for each in self.desk.ws.browse.review_item(item).entities]
            outcome = (self.review.merge if accept else self.review.reject)(refs)
        return outcome

    def accept_enough(self):
        self.answer(True)
        self.patterns.draw_more(self.id, self.check.more_needed(True))
        return self.answer(True)

    def answer_rest(self, accept):
        return self.patterns.answer_rest(self.id, self.patterns.preview(self.id, accept))


def pair_of(desk, item):
    return SURNAMES.index(desk.golden(item)["last_name"])


@pytest.fixture
def group(desk):
    return Checking(desk)


def test_the_patterns_name_only_levels_that_exist():
    kinds = (comparisons_of(kind, {"Badge": "identifier"}) for kind in ("person", "company", "place"))
    levels = {each.type: set(each.index) for comparisons in kinds for each in comparisons}
    for name, entry in resource_toml("patterns").items():
        listed = [*entry.get("same", ()), *(level for each in entry.get("others", {}).values() for level in each)]
        assert (
            len(listed) == len(set(listed)) and {each.removesuffix(" by email") for each in listed} <= levels[name]
        ), name


def test_the_sample_data_has_a_group_in_plain_words(sample):
    (first, *_) = sample.ws.review.patterns.groups()
    assert (first.words, first.likelihood) == ("Same name, another employer", "Likely")
    assert len(first.items) > first.first_sample


@pytest.mark.parametrize("kind", ["company", "place"])
def test_businesses_are_grouped_too(tmp_path, kind):
    rows = (
        f"{n}{side},{SURNAMES[n * 7]} Bakery,+44 20 7946 0{n + 100},{n + 1}{side and 0} {side or 'Mill'} Road\n"
        for n in range(12)
        for side in ("", "Quarry")
    )
    with Desk(tmp_path, kind=kind) as desk:
        desk.load("id,Company,Phone,Address\n" + "".join(rows), match=False)
        desk.use(RULES.replace("last_name", "company").replace("Same surname", "Same name"))
        (found,) = desk.ws.review.patterns.groups()
        assert (found.words, len(found.items)) == ("Same name and phone, another address (your step “Same name”)", 12)


def test_pairs_that_were_scored_elsewhere_are_grouped_before_any_match(desk):
    desk.load(pairs(10), match=False)
    scores = "unique_id_l,unique_id_r,match_probability\n" + "".join(f"{n}a,{n}b,0.5\n" for n in range(10))
    desk.ws.matcher.external.load(read_predictions(desk.write(scores, "scores.csv")))
    (found,) = desk.ws.review.patterns.groups()
    assert found.key == ("Same name, another employer (scored elsewhere)", "Maybe")


def test_large_clashing_and_postponed_items_are_in_no_group(desk):
    third = f"0c,Ida,{SURNAMES[0]},c@fen.example,Fen\n"
    many = "".join(f"1a{n},Ida,{SURNAMES[1]},a1@tarn.example,Tarn\n" for n in range(5))
    desk.load(pairs(14) + third + many, match=False)
    desk.use(RULES)
    review = desk.ws.review
    review.locks.edit("crm:2a", "company", "One")
    review.locks.edit("crm:2b", "company", "Other")
    review.postpone("crm:3a")
    (found,) = review.patterns.groups()
    assert (found.words, review.queue.length()) == (WORDS, 14)
    assert found.items == sorted(desk.entity(f"crm:{n}a").entity.item for n in range(4, 14))
    review.postpone("crm:4a")
    assert review.patterns.groups() == []


def test_rejecting_the_rest_takes_a_smaller_sample_than_accepting_it(group):
    assert len(group.check.sample) == 9
    group.answer(True)
    with pytest.raises(StewardError, match="Check 11 more first"):
        group.patterns.preview(group.id, True)
    for _ in range(9):
        group.desk.ws.history.undo(group.desk.ws.history.next_undo().id)
    group.answer(False)
    assert "Up to 15 of the other 51 could be duplicates that stay apart" in group.answer_rest(False).message
    assert (group.review.queue.length(), group.desk.ws.browse.count()) == (0, 120)


def test_rejecting_the_rest_never_frees_someone_who_may_have_opted_out(group):
    group.answer(False)
    held = next(iter(group.check.rest))
    group.desk.ws.lists.add_entities([held], EntryOptions("unsubscribe"))
    assert "may have opted out can then be mailed" in group.review.bulk.preview([held], accept=False).warning
    assert "one of them opted out: 1" in group.answer_rest(False).message
    assert group.review.queue.ids() == [held]


def test_the_rest_is_one_action_that_teaches_nothing_and_is_undone_whole(group):
    group.accept_enough()
    outcome = group.answer_rest(True)
    assert outcome.message == (
        f"Accepted 40 items in bulk. {WORDS}. 20 of 20 checked: all the same. "
        "Up to 6 of the other 40 could be wrong merges (95% confidence)."
    )
    assert group.desk.ws.browse.count() == 60
    assert len(group.desk.export("labels")) == 20
    assert group.review.spot_checks.latest().drawn == 0
    group.desk.ws.history.undo(outcome.action)
    assert (len(group.check.rest), group.check.allows(True)) == (40, True)
    assert group.desk.ws.entities.check() == []


def test_draws_differ_and_none_can_be_thrown_away(group, tmp_path):
    with pytest.raises(StewardError, match="already been drawn"):
        group.patterns.draw(group.patterns.groups()[0])
    (tmp_path / "other").mkdir()
    with Desk(tmp_path / "other") as other:
        other.load(pairs(60), match=False)
        other.use(RULES)
        patterns = other.ws.review.patterns
        assert patterns.check(patterns.draw(patterns.groups()[0]).action).open != group.check.open


def test_answering_easy_items_outside_the_sample_counts_for_nothing(group):
    group.answer(False, [*list(group.check.rest)[-30:], *group.check.open[1:]])
    with pytest.raises(StewardError, match="whole sample first: 1 to go"):
        group.patterns.preview(group.id, False)


def test_it_survives_a_restart_and_follows_an_undo(group):
    last = group.accept_enough()
    before, preview = group.check, group.patterns.preview(group.id, True)
    group.desk.reopen()
    assert group.patterns.groups()[0].check == before
    group.desk.ws.history.undo(last.action)
    assert group.check.open == [before.sample[-1][0]]
    with pytest.raises(StewardError, match="whole sample first"):
        group.patterns.answer_rest(group.id, preview)


@pytest.mark.parametrize("dissent", ["reject", "later", "bulk reject"])
def test_one_dissent_stops_an_accept_however_many_more_agree(group, dissent):
    odd = group.check.open[0]
    if dissent == "later":
        group.review.postpone(odd)
    elif dissent == "reject":
        group.answer(False, [odd])
    else:
        group.review.bulk.decide(group.review.bulk.preview([odd], False))
    group.patterns.draw_more(group.id, 35)
    group.answer(True, [item for item, answer in group.check.sample if answer == Answer.OPEN])
    with pytest.raises(StewardError, match="cannot be accepted at once"):
        group.patterns.preview(group.id, True)


def test_a_split_counts_against_both_answers(desk):
    twins = "".join(f"{n}c,Ida,{SURNAMES[n]},a{n}@tarn.example,Tarn\n" for n in range(20))
    desk.load(pairs(20) + twins, match=False)
    desk.use(RULES)
    patterns = desk.ws.review.patterns
    check = patterns.draw(patterns.groups()[0]).action
    number = pair_of(desk, patterns.check(check).open[0])
    desk.ws.review.split([[f"crm:{number}a", f"crm:{number}b"], [f"crm:{number}c"]])
    assert patterns.check(check).tally == "1 of 7 checked: 1 split."
    assert (patterns.check(check).against(True), patterns.check(check).against(False)) == (1, 1)


def test_one_dissent_only_makes_a_reject_need_more(group):
    first, *others = group.check.open
    group.answer(True, [first])
    group.answer(False, others)
    group.patterns.draw_more(group.id, group.check.more_needed(False))
    group.answer(False)
    assert "15 of 15 checked: 1 the same, 14 different." in group.answer_rest(False).message


def test_what_came_or_changed_after_the_draw_is_not_covered(group):
    group.accept_enough()
    renamed, clashing, later, *_ = group.check.rest
    number = pair_of(group.desk, renamed)
    group.desk.load(pairs(60).replace(f"{number}b,Ida,{SURNAMES[number]},", f"{number}b,Tom,{SURNAMES[number]},"))
    group.desk.load(pairs(11, start=60), "fair")
    group.review.locks.edit(clashing, "company", "One")
    group.review.locks.edit(f"crm:{pair_of(group.desk, clashing)}b", "company", "Other")
    group.review.postpone(later)
    assert "Accepted 37 items" in group.answer_rest(True).message
    assert group.review.queue.length() == 14
    (fresh,) = group.patterns.groups()
    assert (len(fresh.items), fresh.check) == (11, None)


def test_an_item_that_an_import_regroups_gives_its_place_to_the_next(group):
    before = group.check
    number = pair_of(group.desk, before.open[0])
    group.desk.load(HEADER + f"x,Ida,{SURNAMES[number]},a{number}@tarn.example,Tarn", "fair")
    assert group.check.open == [*before.open[1:], next(iter(before.rest))]


def test_an_erased_item_gives_its_place_to_the_next(group):
    before = group.check
    group.desk.ws.privacy.erase(before.open[0])
    assert group.check.open == [*before.open[1:], next(iter(before.rest))]
    assert group.check.items == 59
