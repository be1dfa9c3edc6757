"""What a file of rules replaces, in a workspace that holds several kinds."""

from steward.rules import Rules


def loaded_over(present: Rules, loaded: Rules, is_main_kind: bool = True) -> Rules:
    """Return a file's rules for one kind, with the present ones of the kinds that it does not mention.

    The rules for sending serve every kind, so only the main kind's file resets them by leaving them out.
    """
    sending = loaded.sending if is_main_kind or "sending" in loaded.model_fields_set else present.sending
    return loaded.model_copy(update={"kinds": present.kinds | loaded.kinds, "sending": sending})
