"""The refusals that any service may give."""

from steward.support.errors import StewardError


class StaleError(StewardError):
    """A decision was refused, because its records have changed since a person saw them."""

    def __init__(self) -> None:
        super().__init__(
            "These records were decided, changed or regrouped since they were shown, so nothing was saved. "
            "Look at them again."
        )


class HandOutError(StewardError):
    """A hand-out was asked to do what only the main workspace can."""

    def __init__(self, doing: str) -> None:
        super().__init__(
            f"A hand-out cannot {doing}, since it holds only a few of the records and opt-outs. "
            "Hand it in, and do that in the main workspace."
        )
