from unittest.mock import patch

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from steward.model.entities import RecordState
from steward.model.memberships import Memberships, PairArrays
from steward.model.pairs import Pair
from steward.resolution.plain import plain_entities
from steward.resolution.resolver import Neighbourhood, resolve
from steward.rules import LearnedStep, Matching

IDS = [2, 3, 5, 8, 9, 12, 20]
ENDS = st.lists(st.sampled_from(IDS), min_size=2, max_size=2, unique=True).map(lambda two: tuple(sorted(two)))
SCORES = st.tuples(
    st.sampled_from([-6, -5, -4.248, -2, 0, 0.5, 3.17, 8, 12, 20]),
    st.sampled_from([0, 0, 0, 0, 1, 2, 3]),
    st.sampled_from([False] * 9 + [True]),
)


def resolved(records, pairs, rules):
    among = [pair for pair in pairs if pair.left in records and pair.right in records]
    return resolve(Neighbourhood([RecordState(each, "crm") for each in records], among, [], []), rules)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.dictionaries(ENDS, SCORES, max_size=8), st.sampled_from([(0.9, 0.05), (0.5, 0.5), (1, 0.01), (1, 1)]))
def test_the_short_cut_gives_what_the_graph_gives(scores, thresholds):
    rules = Matching(steps=[LearnedStep(merge_at=thresholds[0], review_at=thresholds[1])])
    pairs = [
        Pair(*ends, weight, caution, direct=direct, doubts=int(caution == 2))
        for ends, (weight, caution, direct) in scores.items()
    ]
    rows = [(pair.left, pair.right, round(pair.weight * 1000), pair.caution, pair.direct) for pair in pairs]
    links = PairArrays(*np.array(rows, np.int64).reshape(-1, 5).T)
    with patch("steward.resolution.plain._BATCH", 1):
        plain, rest = plain_entities(np.array(IDS), np.ones(len(IDS)), links, [], rules)
    parts, whole = [resolved(batch.tolist(), pairs, rules) for batch in rest], resolved(IDS, pairs, rules)
    together = Memberships.joined([plain, *(Memberships.of(part.entities) for part in parts)])
    expected = Memberships.of(whole.entities)
    assert together.members().tolist() == expected.members().tolist()
    assert together.entities().tolist() == expected.entities().tolist()
    assert sorted((item for part in parts for item in part.items), key=lambda item: item.id) == whole.items


def test_a_sure_pair_needs_no_graph():
    links = PairArrays(*np.array([(2, 3, 9000, 0, 0), (5, 8, 1000, 0, 0), (3, 5, -6000, 0, 0)]).T)
    plain, rest = plain_entities(np.array(IDS), np.ones(len(IDS)), links, [(20, 20)], Matching())
    assert plain.members().tolist() == [[2, 2], [3, 2], [9, 9], [12, 12]] and rest[0].tolist() == [5, 8, 20]
