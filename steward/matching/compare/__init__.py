"""Grading pairs of records into the levels of resources/comparisons.toml."""

from collections.abc import Callable, Sequence

import numpy as np

from steward.matching.columns import Ints
from steward.matching.compare import business, business_names, contact, names, plain, postal, whole_names
from steward.matching.compare.batch import Batch
from steward.matching.features import Features
from steward.matching.spec import Comparison

_GRADERS: dict[str, Callable[[Batch, Comparison], Ints]] = {
    "first_name": names.first_name,
    "middle_name": names.middle_name,
    "last_name": names.last_name,
    "generation": names.generation,
    "email": contact.email,
    "phone": contact.phone,
    "profile": plain.exact,
    "employer": business.employer,
    "name": business_names.name,
    "legal_form": business_names.legal_form,
    "domain": business.domain,
    "title": plain.text,
    "street": postal.street,
    "area": postal.area,
    "date_of_birth": plain.birth_date,
    "gender": plain.exact,
    "country": plain.exact,
    "group": names.group,
    "whole_name": whole_names.whole_name,
    "national_id": plain.national_id,
    "identifier": plain.exact,
    "text": plain.text,
}


def compare(features: Features, comparisons: Sequence[Comparison], left: Ints, right: Ints) -> dict[str, Ints]:
    """Return, by comparison, the level of each pair of rows. It is MISSING where there is nothing to compare."""
    batch = Batch(features, left.astype(np.intp), right.astype(np.intp))
    for comparison in comparisons:
        batch.graded[comparison.name] = (comparison, _GRADERS[comparison.type](batch, comparison))
    return {name: levels for name, (_, levels) in batch.graded.items()}
