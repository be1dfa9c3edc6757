"""What a file of rules replaces, in a workspace that holds several kinds."""

from steward.rules import Rules


def loaded_over(present: Rules, loaded: Rules, resets_shared: bool = True) -> Rules:
    """Return a file's rules for one kind, with the present ones of the kinds that it does not mention.

    The rules for sending and for links serve every kind, and a file that lacks them resets them if `resets_shared`.
    """
    unsaid = set() if resets_shared else {"sending", "links"} - loaded.model_fields_set
    kept = {name: getattr(present, name) for name in unsaid}
    return loaded.model_copy(update=kept | {"kinds": present.kinds | loaded.kinds})
