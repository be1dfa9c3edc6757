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
            f"{purpose} needs Steward's “{extra}” add-on. In Steward's folder, run: pip install '.[{extra}]' "
            "(or pipx install --force, if you installed Steward with pipx)"
        ) from error
