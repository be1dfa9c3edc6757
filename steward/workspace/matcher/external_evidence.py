"""The breakdown of a score that another engine gave."""

from steward.model.explanations import AT_THE_OUTSET, Evidence, Explanation
from steward.model.pairs import FieldWeight, probability
from steward.store.loaded import LoadedScore

_MISSING = -1
_WORTH_A_MENTION = 0.05


def explain_loaded(score: LoadedScore) -> Explanation:
    """Return the breakdown of a loaded score. What the fields leave unexplained is shown as the engine's prior."""
    rest = score.weight - sum(each.weight for each in score.fields)
    if score.fields:
        evidence = [Evidence(AT_THE_OUTSET, "Any two records", rest)]
    else:
        evidence = [Evidence("Score", "The file has no weight for each field", rest)]
    lines = [_line(each) for each in score.fields]
    evidence += sorted(lines, key=lambda line: (line.weight is None, -(line.weight or 0)))
    return Explanation(evidence, score.weight, probability(score.weight))


def _line(field: FieldWeight) -> Evidence:
    """Describe one field's weight. Splink numbers levels from 0, the least alike, and its file does not name them."""
    label = field.name.replace("_", " ")
    label = label[:1].upper() + label[1:]
    if field.level == _MISSING and not field.weight:
        return Evidence(label, "Missing: no evidence", None)
    if field.level is None or field.level < 0:
        says = "For a match" if field.weight > 0 else "Against a match" if field.weight else "No evidence"
    else:
        says = f"Alike, at level {field.level}" if field.level else "Different"
    if abs(field.rarity) >= _WORTH_A_MENTION:
        says += f", with {field.rarity:+.1f} for a {'rare' if field.rarity > 0 else 'common'} value".replace("-", "−")
    return Evidence(label, says, field.weight)
