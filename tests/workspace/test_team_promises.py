"""One queue is dealt to three stewards, who decide at random. Every order of handing in must end the same."""

import itertools
import shutil
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from steward.model.actions import ActionType
from steward.support.errors import StewardError
from steward.workspace import Workspace
from steward.workspace.exchange import Choice
from steward.workspace.lists import EntryOptions
from tests.desk import Desk

HEADER = "id,first_name,last_name,date_of_birth,address,email,title"
ROWS = [
    "1,Mira,Okell,2001-04-09,4 Tern Row,mira@okell.example,",
    "2,Mina,Okell,2001-04-09,4 Tern Row,,",
    "3,Mika,Okell,2001-04-09,4 Tern Row,,",
    "4,Mira,Okell,2001-04-09,4 Tern Row,mira@okell.example,",
    "5,Jon,Varga,1988-02-11,19 Quay Lane,jon@varga.example,",
    "6,Jan,Varga,1988-02-11,19 Quay Lane,,",
]
MAIN = 3
records = st.integers(1, len(ROWS))
DECISIONS = ["merge", "merge", "reject", "reject", "split", "approve", "edit", "edit", "unlock", "survivor"]
steps = st.tuples(
    st.integers(0, MAIN), st.sampled_from([*DECISIONS, "suppress", "undo", "undo", "redo", "import"]), records, records
)


@pytest.fixture(scope="module")
def dealt(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dealt")
    with Desk(folder) as desk:
        desk.load("\n".join([HEADER, *ROWS]))
        exchange = desk.ws.exchange
        exchange.hand_out_all(exchange.plan("0").shares, folder)
        for to in "12":
            exchange.hand_out_all(exchange.plan(to, Choice(overlap=1)).shares, folder)
        assert [each.size for each in exchange.hand_outs()] == [2, 2, 2]
    return folder


def act(workspace, what, one, other):
    review, refs, value = workspace.review, [f"crm:{one}", f"crm:{other}"], "AB"[other % 2]
    is_an_import = (last := workspace.history.next_undo()) and last.type == ActionType.IMPORT
    {
        "merge": lambda: review.merge(refs, keep={"title": value}),
        "reject": lambda: review.reject(refs),
        "split": lambda: review.split([refs[:1]]),
        "approve": lambda: review.approve(refs[:1]),
        "edit": lambda: review.locks.edit(refs[0], "title", value),
        "unlock": lambda: review.locks.unlock(refs[0], "title"),
        "survivor": lambda: review.locks.choose_survivor(refs[0]),
        "suppress": lambda: workspace.lists.add_entities(refs[:1], EntryOptions("complaint")),
        "undo": lambda: is_an_import or workspace.history.undo(reason="No"),
        "redo": workspace.history.redo,
    }[what]()


def state(workspace):
    entities = workspace.entities.load_all()
    return (
        [
            (each.entity, each.values, each.changed_since_approval, sorted(lock.value for lock in each.choices))
            for each in entities
        ],
        sorted(
            (lock.record, lock.field, lock.value, lock.holds, lock.author) for each in entities for lock in each.locks
        ),
        [
            sorted((a.author, a.says) for a in each.answers)
            for each in workspace.exchange.clashes([e.entity.id for e in entities])
        ],
    )


def decided_pairs(workspace):
    """Whether each pair is the same, as far as a hand-out's own judgements say and still hold there."""
    entity_of = {record: each.entity.id for each in workspace.entities.load_all() for record in each.entity.members}
    said = dict(pair for each in workspace._core.store.log.judgements() for pair in each.pairs())
    return {pair: same for pair, same in said.items() if same == (entity_of[pair[0]] == entity_of[pair[1]])}


def assert_nothing_is_lost_unreported(main, stewards, opted_out):
    entity_of = {record: each for each in main.entities.load_all() for record in each.entity.members}
    asked = set(main.exchange.clashing_items())
    assert asked <= set(main.review.queue.ids())

    def is_reported(*named):
        return any(entity_of[each].entity.item in asked for each in named)

    for steward in stewards:
        for (one, other), same in decided_pairs(steward).items():
            assert same == (entity_of[one] is entity_of[other]) or is_reported(one, other)
        for entity in steward.entities.load_all():
            for lock in entity.locks[-1:]:
                assert entity_of[lock.record].values.get("title") == lock.value or is_reported(lock.record)
    for record in opted_out:
        members = entity_of[record].entity.members
        assert "complaint" in {each.reason for each in main.lists.checks.around([entity_of[record]]).on_people(members)}


def answer_every_clash(main, accept):
    for _ in range(4):
        for item in main.exchange.clashing_items()[:1]:
            view = main.browse.review_item(item)
            refs, keep = [each.entity.id for each in view.entities], {k: v[0].value for k, v in view.clashes.items()}
            main.review.merge(refs, keep) if accept or len(refs) == 1 else main.review.reject(refs)
    assert main.exchange.clashing_items() == [] and main.entities.check() == []


@settings(max_examples=15)
@example([(0, "merge", 5, 6), (1, "approve", 6, 6)])
@given(st.lists(steps, min_size=6, max_size=16))
def test_the_order_of_arrival_changes_nothing_and_nothing_is_lost(dealt, script):
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        folder, rows, opted_out = Path(shutil.copytree(dealt, Path(scratch) / "team")), list(ROWS), set()
        stewards = [stack.enter_context(Workspace.open(each)) for each in sorted(folder.glob("Hand-out*.steward"))]
        with Desk(folder, Workspace.open(folder / "test.steward", "owner")) as desk:
            for who, what, one, other in script:
                if what == "import":
                    rows[one - 1] += "x"
                    rows += [f"{len(rows) + 1},{ROWS[other - 1].partition(',')[2]}"] * (who == MAIN)
                    desk.load("\n".join([HEADER, *rows]))
                    continue
                with suppress(StewardError):
                    act([*stewards, desk.ws][who], what, one, other)
                    opted_out.update([one] if what == "suppress" and who != MAIN else [])
            before = state(desk.ws)
        ends = []
        for number, order in enumerate(itertools.permutations(stewards)):
            with Workspace.open(shutil.copy(folder / "test.steward", folder / f"{number}.steward"), "owner") as main:
                reports = [main.exchange.hand_in(each.path) for each in order]
                ends.append(state(main))
                assert ends[-1] == ends[0] and main.entities.check() == []
                if number == 0:
                    assert_nothing_is_lost_unreported(main, stewards, opted_out)
                    assert all(main.exchange.hand_in(each.path).is_empty for each in order)
                elif number < 3:
                    answer_every_clash(main, accept=number == 1)
                elif number == 3:
                    for each in filter(None, (each.action for each in reports)):
                        main.history.undo(each)
                    assert opted_out or state(main) == before
                    for each in reversed(order):
                        main.exchange.hand_in(each.path)
                    assert state(main) == ends[0]
