"""Results that a checkpoint keeps, so that a resumed run does not work them out again."""

from collections.abc import Callable
from typing import NamedTuple


class Journal(NamedTuple):
    """Finished pieces of work, by name."""

    notes: dict[str, bytes]
    after_each: Callable[[], None]  # called once a new piece is noted, which is a time to save

    def recall(self, name: str, work: Callable[[], bytes]) -> bytes:
        """The piece of this name. If it is not noted yet, `work` makes it."""
        if name not in self.notes:
            self.notes[name] = work()
            self.after_each()
        return self.notes[name]
