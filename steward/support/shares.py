"""How sure a share is that was measured on a sample."""

import math

_Z_FOR_95_PERCENT = 1.96


def likely_range(hits: int, size: int) -> tuple[float, float]:
    """Return Wilson's 95% interval for a share, which has a width even if the whole sample was hits."""
    if not size:
        return 0, 1
    share, z = hits / size, _Z_FOR_95_PERCENT
    centre = share + z**2 / (2 * size)
    spread = z * math.sqrt(share * (1 - share) / size + z**2 / (4 * size**2))
    return max((centre - spread) / (1 + z**2 / size), 0), min((centre + spread) / (1 + z**2 / size), 1)


def range_in_words(low: float, high: float) -> str:
    """Return a range of shares as percentages, rounded outwards."""
    return f"{math.floor(100 * low)}% to {math.ceil(100 * high)}%"
