"""Which fields a kind's records have in a workspace."""

from steward.model.kinds import REFERENCES, Field
from steward.model.sources import Source
from steward.rules import Rules
from steward.standardise.cleaner import derived_fields
from steward.store import Store

_TYPED_COLUMNS = ("date", "flag", "identifier")
_NAME_PARTS = ("name_prefix", "first_name", "middle_name", "last_name", "name_suffix")


def fields_in_use(store: Store, sources: list[Source], own_types: dict[str, str], rules: Rules) -> dict[str, Field]:
    """Return, by name, the kind's fields that a source, lock or entry gives, derived ones, then the sources' own."""
    used = {name for source in sources for name in source.field_names}
    used.update(store.locks.locked_fields(besides=used), store.lists.consent_fields(store.scope))
    used.update("date_of_birth" for source in sources if source.birth_parts)
    if "full_name" in used:
        used.update(_NAME_PARTS)
    types = own_types.items()
    references = {s.field_names[n] for s in sources for each in REFERENCES for n in s.reference_positions(each)}
    own = {
        name: Field(name, name, each if each in _TYPED_COLUMNS else "note", is_reference=name in references)
        for name, each in types
    }
    # A lock outlasts its column, should the column be mapped to something else.
    own |= {name: Field(name, name, "note") for name in sorted(used - own.keys() - store.kind.fields.keys() - {""})}
    derived = derived_fields(rules.cleaning, own)
    fields = {name: each for name, each in store.kind.fields.items() if name in used} | derived
    return fields | {name: each for name, each in own.items() if name not in derived}
