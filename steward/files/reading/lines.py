"""A text file's lines, read a batch at a time so that the whole text is never held beside its rows."""

from functools import partial
from itertools import islice
from typing import TextIO

from steward.files.reading import limits

_LINES_AT_ONCE = 50


class Lines:
    """The unread lines of a text, which can be looked at before they are skipped."""

    def __init__(self, text: TextIO) -> None:
        self.number = 1
        """Of the next line."""
        self._unread = iter(partial(text.readline, limits.MOST_CHARACTERS_IN_ROW + 1), "")
        self._ahead: list[str] = []
        if self.ahead(1):
            self._ahead[0] = self._ahead[0].lstrip("\ufeff")

    def ahead(self, count: int) -> list[str]:
        """Return the next lines, with their ends, without skipping them. Raise `UnreadableError` for too long a one."""
        while len(self._ahead) < count and (more := list(islice(self._unread, _LINES_AT_ONCE))):
            if max(map(len, more)) > limits.MOST_CHARACTERS_IN_ROW:
                for number, line in enumerate(more, self.number + len(self._ahead)):
                    limits.check_row_length(len(line), number)
            # Old Windows programs end a file with Ctrl-Z.
            more[-1] = more[-1].rstrip("\x1a\x00")
            self._ahead += more
        return self._ahead[:count]

    def skip(self, count: int) -> None:
        """Move past lines that `ahead` has returned."""
        del self._ahead[:count]
        self.number += count
