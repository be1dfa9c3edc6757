"""How two records compare on one point, in the words of resources/findings.toml."""

from collections.abc import Sequence
from typing import Any

from steward.matching.spec import Comparison, Level
from steward.model.explanations import Agreement, Finding
from steward.support.data_files import resource_toml

_PLAIN: dict[str, dict[str, Any]] = {"same": {"agrees": True}, "differs": {"agrees": False, "verdict": "Differs"}}
_AGREEMENTS = {True: Agreement.SAME, False: Agreement.DIFFERENT, None: Agreement.ALIKE}


def finding_of(
    comparison: Comparison, level: Level, cells: Sequence[str], rarity: str, is_indirect: bool = False
) -> Finding:
    """Return what a level means for two records. `cells` are their values.

    `is_indirect` says that one record lacks the comparison's own field, so that another stood in for it.
    """
    words = resource_toml("findings")[comparison.type]
    entry = (words.get("by_email", words) if is_indirect else words)[level.name]
    entry = _PLAIN[entry] if isinstance(entry, str) else entry
    agreement = _AGREEMENTS[entry.get("agrees", True if "noun" in entry else None)]
    return Finding(
        field=entry.get("field", comparison.fields[0]),
        agreement=Agreement.UNTELLING if level.neutral and not level.reason else agreement,
        verdict=entry.get("verdict", f"Same, {rarity}" if rarity else "Same"),
        noun=entry.get("noun") or words.get("noun") or f"“{comparison.label}”",
        clause=entry.get("clause", "").format(a=cells[0], b=cells[1]),
        rarity=rarity,
        objection=level.reason,
    )
