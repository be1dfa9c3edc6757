"""How tightly the grid is set, which depends on how many records must fit."""

from dataclasses import dataclass, replace

from steward.gui.theme import scaled


@dataclass(frozen=True)
class Density:
    """The widths of the grid's parts, in pixels at the usual font size."""

    names: int
    verdicts: int
    """0 leaves room only for each verdict's sign."""
    golden: int
    narrowest: int
    """Of a record's column."""
    font_scale: float = 1
    padding: int = 9

    def for_the_font(self) -> "Density":
        """Return it with the widths that the system's font needs."""
        names, verdicts, golden, narrowest = map(scaled, (self.names, self.verdicts, self.golden, self.narrowest))
        return replace(self, names=names, verdicts=verdicts, golden=golden, narrowest=narrowest)

    def fits(self, records: int, width: int) -> bool:
        return self.names + self.verdicts + self.golden + records * self.narrowest <= width


ROOMY = Density(names=128, verdicts=104, golden=226, narrowest=150)
TIGHT = Density(names=128, verdicts=0, golden=164, narrowest=122, padding=7)
PACKED = Density(names=116, verdicts=0, golden=0, narrowest=96, font_scale=0.9, padding=5)


def density_for(records: int, width: int, needs_golden: bool) -> Density:
    """Return the loosest setting in which all the records fit. If none does, they scroll beside the golden record."""
    roomy, tight, packed = (each.for_the_font() for each in (ROOMY, TIGHT, PACKED))
    return next((each for each in (roomy, tight, *[packed] * (not needs_golden)) if each.fits(records, width)), tight)
