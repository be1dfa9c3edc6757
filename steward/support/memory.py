"""Telling that memory ran out, which shows as one of several errors."""

import errno

NOT_ENOUGH_MEMORY = (
    "There was not enough memory to finish, and the unfinished step changed nothing. Close other programs and try "
    "again, or use a computer with more memory."
)
_WORDS_OF_A_THREAD = ("can't start new thread", "can't allocate")
_WORDS_OF_A_LOADER = ("failed to map segment", "cannot map zero-fill", "cannot allocate", "paging file is too small")


def is_out_of_memory(error: BaseException | None) -> bool:
    """Return whether an error, or one that led to it, came of a lack of memory."""
    while error is not None:
        if _says_so(error):
            return True
        error = error.__cause__ if error.__suppress_context__ else error.__context__
    return False


def _says_so(error: BaseException) -> bool:
    if isinstance(error, RuntimeError):
        return str(error).startswith(_WORDS_OF_A_THREAD)
    if isinstance(error, ImportError):
        return any(words in str(error).lower() for words in _WORDS_OF_A_LOADER)
    return isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM)
