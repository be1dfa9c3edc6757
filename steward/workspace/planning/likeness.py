"""How much a file resembles a known source."""

from dataclasses import dataclass

from steward.support.wording import counted

# Fewer rows can agree by design, as when two short lists both number their people from 1.
ENOUGH_TO_BE_SURE = 10


@dataclass(frozen=True)
class Likeness:
    """The evidence that a file belongs to a known source: of the rows checked, how many agree with its records."""

    source: str
    agreeing: int
    checked: int
    by_id: bool

    @property
    def is_sure(self) -> bool:
        """Return whether the evidence is strong enough to stop an import under a new source name."""
        # Without ids, two lists with many people in common look much like one list.
        return self.agreeing >= ENOUGH_TO_BE_SURE and (self.by_id or self.agreeing >= 0.8 * self.checked)

    @property
    def evidence(self) -> str:
        """Return the evidence as a clause for a message."""
        same = "the same id and the same name or email" if self.by_id else "the very same cells"
        return f"“{self.source}” has {same} for {self.agreeing:,} of {counted(self.checked, 'row')} checked"
