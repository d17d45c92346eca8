"""A search's progress on standard error: a live bar on a terminal, and plain lines elsewhere."""

import sys
import time
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, TextColumn
from rich.progress import Progress as Bar

from evolution.runs.outcomes import Progress
from storage.errors import counted
from worlds.tasks.task import Task

_LINE_SECONDS = 5.0
_AFTER_THE_STAGES = {
    "finals": "picking the champion from the best of all stages",
    "audit": "trying the champion on unseen starts",
}
_AFTER_BODIES = {
    "finals": "picking the zoo's creatures, and the champion among them",
    "audit": "trying each creature of the zoo on unseen starts",
}


class ProgressBar:
    """A `progress` function that shows a search on standard error, as a bar or as lines."""

    def __init__(self, task: Task) -> None:
        self._task = task
        console = Console(stderr=True)
        self._live = console.is_terminal and not console.is_dumb_terminal
        columns = (
            TextColumn("{task.description:<7}"),
            BarColumn(16),
            TextColumn("{task.fields[status]}"),
        )
        self._bar = Bar(*columns, console=console, transient=True, refresh_per_second=4)
        self._row = self._bar.add_task("", total=1.0, status="")
        self._first: tuple[float, float] | None = None  # time and fraction
        self._printed_at, self._activity = 0.0, ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar.live.is_started:
            self._bar.stop()

    def __call__(self, progress: Progress) -> None:
        """Update the bar. Without a terminal, print a line every few seconds and for each stage."""
        now, closing = time.monotonic(), _AFTER_BODIES if progress.elites else _AFTER_THE_STAGES
        status = closing.get(progress.activity, "")
        if row := progress.generation:
            best = self._task.show(row.best_score)
            news = f"its best {best}  {progress.trials_per_second:,.0f} trials/s"
            if progress.elites:
                news = f"{counted(len(progress.elites), 'creature')}, the best {best}"
            left = self._time_left(now, progress.fraction)
            status = f"gen {row.generation}  {news}  {left}".rstrip()
        if self._live:
            self._bar.update(
                self._row, description=progress.activity, completed=progress.fraction, status=status
            )
            self._bar.start()
        elif progress.activity != self._activity or now - self._printed_at > _LINE_SECONDS:
            print(
                f"{progress.fraction:4.0%} {progress.activity:<6} {status}",
                file=sys.stderr,
                flush=True,
            )
            self._printed_at, self._activity = now, progress.activity

    def _time_left(self, now: float, fraction: float) -> str:
        """Estimate the time left from the pace so far, as "1:05 left". Empty if it is too soon."""
        self._first = self._first or (now, fraction)
        began, done_before = self._first
        if fraction <= done_before:
            return ""
        minutes, seconds = divmod(
            round((now - began) * (1 - fraction) / (fraction - done_before)), 60
        )
        return f"{minutes}:{seconds:02} left"
