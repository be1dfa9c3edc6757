"""The types of action that the history holds, each declared once, and an action as it is logged."""

from dataclasses import dataclass
from enum import Flag, StrEnum, auto


class Trait(Flag):
    """What sets a type of action apart when it is undone, counted or restored."""

    NONE = 0
    UNDOABLE = auto()
    MANY_ITEMS = auto()
    """It bears on many review items or entities at once."""
    KEEPS_OPT_OUTS = auto()
    """The opt-outs that it brought still hold when it is undone."""
    SURVIVES_RESTORE = auto()
    """Its effect lies outside the workspace or is for good, so restoring an older backup does not take it back."""
    EXCHANGED = auto()
    """It can be made in a hand-out, and a hand-in brings it back."""
    IN_HAND_OUT = auto()
    """It can be made in a hand-out, and stays there. A hand-out refuses a type that has neither trait."""


class ActionType(StrEnum):
    """A type of action. Its value is stored in workspaces, so it never changes.

    `slow_label` says what an undo takes back, for the types whose undo is slow enough to show progress.
    """

    traits: Trait
    slow_label: str

    def __new__(cls, stored: str, traits: Trait = Trait.NONE, slow_label: str = "") -> "ActionType":
        member = str.__new__(cls, stored)
        member._value_, member.traits, member.slow_label = stored, traits, slow_label
        return member

    MERGE = "merge", Trait.UNDOABLE | Trait.EXCHANGED
    REJECT = "reject", Trait.UNDOABLE | Trait.EXCHANGED
    SPLIT = "split", Trait.UNDOABLE | Trait.EXCHANGED
    APPROVE = "approve", Trait.UNDOABLE | Trait.EXCHANGED
    LATER = "later", Trait.UNDOABLE | Trait.EXCHANGED
    SHEET = "sheet", Trait.UNDOABLE | Trait.EXCHANGED
    BULK = "bulk", Trait.UNDOABLE | Trait.EXCHANGED | Trait.MANY_ITEMS, "the bulk answer"
    """It answers items that nobody examined one by one, so the matcher learns nothing from it."""
    BULK_APPROVAL = "bulk approval", Trait.UNDOABLE | Trait.EXCHANGED | Trait.MANY_ITEMS, "the bulk approval"
    """Like `BULK`, but it answers no review item."""
    LOAD = "load", Trait.UNDOABLE | Trait.MANY_ITEMS, "the loaded pairs"
    EDIT = "edit", Trait.UNDOABLE | Trait.EXCHANGED
    BULK_EDIT = "bulk edit", Trait.UNDOABLE | Trait.EXCHANGED | Trait.MANY_ITEMS, "the bulk edit"
    """It sets or releases the locks of many rows."""
    UNLOCK = "unlock", Trait.UNDOABLE | Trait.EXCHANGED
    LINK = "link", Trait.UNDOABLE | Trait.EXCHANGED
    """It links a person to an account, or a company to its parent."""
    UNLINK = "unlink", Trait.UNDOABLE | Trait.EXCHANGED
    FLAG = "flag", Trait.UNDOABLE | Trait.EXCHANGED
    """It puts a question to another steward. Its note is the question."""
    ANSWER = "answer", Trait.UNDOABLE | Trait.EXCHANGED
    AGREE = "agree", Trait.UNDOABLE | Trait.EXCHANGED
    """It gives another steward's decision its second approval."""
    RULES = "rules", Trait.UNDOABLE, "the change of rules"
    IMPORT = "import", Trait.UNDOABLE | Trait.KEEPS_OPT_OUTS, "the import"
    CONNECT = "connect", Trait.UNDOABLE
    LINK_PATTERN = "link pattern", Trait.UNDOABLE
    """It says where a source's records are on the web."""
    RENAME = "rename", Trait.UNDOABLE, "the new name"
    """It gives a source another name."""
    STOP_TAKING = "stop taking", Trait.UNDOABLE
    """It leaves a file out of the weekly run."""
    SNAPSHOT = "snapshot", Trait.UNDOABLE
    SUPPRESS = "suppress", Trait.UNDOABLE | Trait.EXCHANGED, "the suppression"
    LIFT = "lift", Trait.UNDOABLE | Trait.IN_HAND_OUT
    MEANING = "meaning", Trait.UNDOABLE, "the answers"
    """It says what the values of a consent column mean."""
    KEEP = "keep", Trait.UNDOABLE
    """It keeps the opt-outs that a misread column made."""
    HAND_OUT = "hand out", Trait.SURVIVES_RESTORE
    TAKE_BACK = "take back", Trait.UNDOABLE
    """It frees items that were handed out."""
    HAND_IN = "hand in", Trait.UNDOABLE | Trait.MANY_ITEMS, "the hand-in"
    """It brings a hand-out's actions, which follow it in the history under their own authors."""
    ERASURE_REQUEST = "erasure request", Trait.UNDOABLE
    """Someone was erased in a hand-out. Undoing it declines to erase them here."""
    EARLIER = "earlier"
    """In a hand-out, one of the main workspace's actions that its records or decisions came from."""
    MATCH = "match"
    SPOT_CHECK = "spot check", Trait.IN_HAND_OUT
    SCREEN = "screen"
    UPGRADE = "upgrade", Trait.IN_HAND_OUT
    UNDO = "undo", Trait.IN_HAND_OUT
    REDO = "redo", Trait.IN_HAND_OUT
    EXPORT = "export", Trait.SURVIVES_RESTORE | Trait.IN_HAND_OUT
    PUSH = "push", Trait.SURVIVES_RESTORE
    """It sends changes to a CRM, or goes on sending them."""
    ERASE = "erase", Trait.SURVIVES_RESTORE | Trait.IN_HAND_OUT
    RESTORE = "restore", Trait.SURVIVES_RESTORE | Trait.IN_HAND_OUT
    ERASED = "erased"
    """It was a decision, and an erasure removed all that it was about."""
    TAKEN_BACK = "taken back", Trait.SURVIVES_RESTORE
    """A restore reversed it. It keeps its number, so that no number is used twice."""

    @property
    def is_undoable(self) -> bool:
        """Return whether an action of this type can be undone."""
        return Trait.UNDOABLE in self.traits


def types_with(trait: Trait) -> list[ActionType]:
    """Return the types of action that have a trait."""
    return [each for each in ActionType if trait in each.traits]


@dataclass(frozen=True)
class Action:
    """One entry in the history: who did what, when and why."""

    id: int
    at: str
    """UTC, in ISO form."""
    author: str
    type: ActionType
    summary: str
    note: str
    undone: bool

    @property
    def can_be_undone(self) -> bool:
        """Return whether its type can be undone, and it has not been."""
        return self.type.is_undoable and not self.undone
