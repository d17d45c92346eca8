"""Collects what is known so far of a search that is running elsewhere."""

from collections.abc import Sequence
from pathlib import Path

from evolution.runs.outcomes import Progress
from evolution.search.staged import Generation
from worlds.experiment import Experiment


class Feed:
    """Keeps a search's history and latest news for a view to read, as its `progress` function.

    Attributes are replaced and never changed, so it needs no lock.
    """

    def __init__(
        self, experiment: Experiment, folder: Path, history: Sequence[Generation] = ()
    ) -> None:
        self.experiment, self.folder, self.history = experiment, folder, list(history)
        self.latest: Progress | None = None
        self.finished = False
        self.problem = ""  # why the search stopped, if it failed

    def __call__(self, progress: Progress) -> None:
        """Keep this as the latest news, and add its generation, if it has one, to the history."""
        if row := progress.generation:
            self.add([row])
        self.latest = progress

    def add(self, rows: Sequence[Generation]) -> None:
        """Add rows to the history, in the place of any from their first generation on.

        A resumed run may go back a few generations, and make them again.
        """
        if rows:
            earlier = [row for row in self.history if row.generation < rows[0].generation]
            self.history = [*earlier, *rows]
