"""Showing champions, runs and a search's progress in a notebook.

IPython lets a package say how another's types are shown, so those types need not know the viewer.
Nothing here imports IPython unless it is already running.
"""

import contextlib
import html
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from evolution.champion import Champion
    from evolution.runs.crowning import Elites
    from evolution.runs.outcomes import Progress, Run
    from viewer.web.portraits import PortraitRow
    from worlds.tasks.task import Task

_PLAYED = {"Champion": "evolution.champion", "Run": "evolution.runs.outcomes"}
_CONSOLE_SHELLS = ("SpyderShell", "InProcessInteractiveShell")
_CONSOLE_PROGRAMS = ("jupyter-qtconsole", "qtconsole", "jupyter-console", "jupyter_console")
_FRAME_HEIGHT = 640  # pixels, until the page sets its own
_UPDATE_SECONDS = 0.3
_PORTRAITS_SHARE, _PORTRAITS_SECONDS = 0.03, 4.0  # of the time; and the longest wait for them
_SPARK = 240, 36  # pixels


def _notebook_shell() -> Any:
    """Return IPython's shell if a notebook is in front of it, and None for a console."""
    ipython = sys.modules.get("IPython")
    shell = ipython and ipython.get_ipython()
    return shell if hasattr(shell, "kernel") and not _is_console(shell) else None


def _is_console(shell: Any) -> bool:
    """Tell whether a kernel serves Spyder, qtconsole or the like, which run no page's script.

    A kernel is not told what is in front of it. So this goes by its shell, and what started it.
    """
    if type(shell).__name__ in _CONSOLE_SHELLS:
        return True
    return any(Path(word).stem in _CONSOLE_PROGRAMS for word in _parent_command()[:3])


def _parent_command() -> list[str]:
    """Return the command line of the program that started this one. Empty if it is not known."""
    try:
        import psutil  # type: ignore[import-untyped]  # ipykernel brings it
    except ImportError:
        return []
    with contextlib.suppress(psutil.Error):
        own = psutil.Process().cmdline()
        for parent in psutil.Process().parents():
            if (command := parent.cmdline())[1:] != own[1:]:  # past a venv's launcher, on Windows
                return list(command)
    return []


def in_notebook() -> bool:
    """Tell whether this runs in a notebook, which can show a page under a cell."""
    return _notebook_shell() is not None


def register_displays() -> None:
    """Have a notebook show a champion as the player, and a run as its report."""
    if shell := _notebook_shell():
        for name, module in _PLAYED.items():
            shell.display_formatter.formatters["text/html"].for_type_by_name(module, name, _played)


def _played(subject: "Champion | Run") -> str:
    """Return the HTML that a notebook shows for a champion or a run."""
    from evogait.lineup import Lineup

    lineup = Lineup([subject])
    return _framed(lineup.page(lineup.playlist()))


def show_page(page: str, summary: str) -> None:
    """Show an HTML page under the notebook's cell, or `summary` where HTML cannot be shown."""
    from IPython.display import display

    display({"text/html": _framed(page), "text/plain": summary}, raw=True)


def _framed(page: str) -> str:
    """The page within an iframe, which keeps its style and keys apart from the notebook's."""
    style = f"width: 100%; height: {_FRAME_HEIGHT}px; border: 0; border-radius: 8px"
    return f'<iframe title="evogait player" style="{style}" srcdoc="{html.escape(page)}"></iframe>'


class ProgressDisplay:
    """A `progress` function that keeps one output up to date: a bar, and the best score's curve.

    While bodies evolve, it has portraits of the best few too.
    """

    def __init__(self, task: "Task") -> None:
        self._task, self._handle = task, None
        self._scores: list[float] = []
        self._activity, self._shown_at = "", 0.0
        self._row: PortraitRow | None = None
        self._portraits, self._portraits_due = "", 0.0

    def __call__(self, progress: "Progress") -> None:
        """Note the best score, and redraw the output if the activity is new or it is time to."""
        now, activity, best = time.monotonic(), progress.activity, ""
        if row := progress.generation:
            self._scores.append(row.best_score)
            whose = f"best of {len(progress.elites)} creatures" if progress.elites else "its best"
            best = f"generation {row.generation}, {whose} {self._task.show(row.best_score)}, "
        if progress.elites and (now >= self._portraits_due or not row):
            self._draw_portraits(progress.elites)
        if activity != self._activity or now - self._shown_at > _UPDATE_SECONDS:
            self._activity, self._shown_at = activity, now
            pace = f"{progress.trials_per_second:,.0f} trials a second"
            self._show(progress.fraction, f"{activity}: {best}{pace}")

    def finish(self, run: "Run") -> None:
        """Show a full bar, with the run's totals and its champion's figures."""
        figures = self._task.figures(run.champion.speed, run.champion.fitness, run.champion.score)
        self._show(1.0, f"Done: {run.generations:,} generations in {run.seconds:.0f} s; {figures}")

    def _draw_portraits(self, elites: "Elites") -> None:
        """Draw the best bodies, and set the time at which to draw them again.

        They take time from the search, so the slower they are, the less often they come.
        """
        from viewer.web.portraits import PortraitRow

        began, self._row = time.monotonic(), self._row or PortraitRow()
        self._portraits = self._row.markup(elites)
        wait = (time.monotonic() - began) / _PORTRAITS_SHARE
        self._portraits_due = began + min(wait, _PORTRAITS_SECONDS)

    def _show(self, fraction: float, words: str) -> None:
        """Show the bar, the curve, these words and any portraits, in the place of the last ones."""
        from IPython.display import display

        markup = (
            '<div style="display: flex; flex-wrap: wrap; gap: 4px 16px; align-items: center">'
            f'<progress value="{fraction:.3f}" style="accent-color: #12889b"></progress>'
            f"{self._sparkline()}<span>{html.escape(words)}</span></div>{self._portraits}"
        )
        bundle = {"text/html": markup, "text/plain": f"{fraction:.0%} {words}"}
        if self._handle is None:
            self._handle = display(bundle, raw=True, display_id=True)
        else:
            self._handle.update(bundle, raw=True)

    def _sparkline(self) -> str:
        """A small SVG curve of the best score in each generation so far."""
        width, height = _SPARK
        scores = self._scores[:: 1 + len(self._scores) // width] or [0.0]
        low, span = min(0.0, *scores), max(0.0, *scores) - min(0.0, *scores) or 1.0
        points = " ".join(
            f"{width * index / max(len(scores) - 1, 1):.1f},"
            f"{height - 2 - (height - 4) * (score - low) / span:.1f}"
            for index, score in enumerate(scores)
        )
        line = f'<polyline points="{points}" fill="none" stroke="#e8714a" stroke-width="2"/>'
        return f'<svg width="{width}" height="{height}">{line}</svg>'
