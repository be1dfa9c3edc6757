"""Libraries that only some features need."""

from collections.abc import Iterator
from contextlib import contextmanager

from steward.support.errors import StewardError


@contextmanager
def importing_extra(extra: str, purpose: str) -> Iterator[None]:
    """Wrap the import of an extra's libraries. `purpose` starts a sentence, as "Reading Parquet" does."""
    try:
        yield
    except ImportError as error:
        raise StewardError(
            f"{purpose} needs Steward's “{extra}” extra. In a clone of Steward, run: pip install '.[{extra}]'"
        ) from error
