"""What every part of the rules has in common."""

from pydantic import BaseModel, ConfigDict

Named = list[tuple[str, str]]
"""Names that a part of the rules uses, each with the key that holds it."""


class Model(BaseModel):
    """A frozen part of the rules, which refuses unknown keys and values of the wrong type."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)
