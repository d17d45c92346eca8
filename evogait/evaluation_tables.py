"""The CSV files that `evaluate` writes."""

import contextlib
import csv
import io
import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from evolution.champion import Champion
from evolution.evaluation import Evaluation, TraceSink
from storage.writing import atomic_file, csv_text
from worlds.trace import Trace

_LEAST_ROW_RATE = 60  # Hz
_SCORES = ("fitness", "speed", "score", "falls", "steps", "cost_of_transport")


@contextlib.contextmanager
def _table(path: Path, columns: Sequence[str]) -> Iterator[Any]:
    """Open a CSV file that is written whole or not at all, and yield its writer."""
    with atomic_file(path) as file:
        text = io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="")
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(columns)
        yield writer
        text.detach()


@contextlib.contextmanager
def trace_table(path: Path) -> Iterator[TraceSink]:
    """Open a CSV file, and yield a function that adds each link's poses in a trial's trace."""
    with _table(path, ("trial", "t", "link", "x", "y", "angle")) as writer:

        def add(trial: int, trace: Trace) -> None:
            names = [csv_text(name) for name in trace.links]
            times, poses = _often_enough(trace.time, np.dstack([trace.positions, trace.angles]))
            for time, links in zip(times.tolist(), poses.tolist(), strict=True):
                writer.writerows(
                    [trial, time, name, *pose] for name, pose in zip(names, links, strict=True)
                )

        yield add


def _often_enough(times: np.ndarray, poses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Interpolate evenly timed poses, which start at 0 s, to at least `_LEAST_ROW_RATE`."""
    parts = math.ceil(_LEAST_ROW_RATE * times[1] - 1e-9) if len(times) > 1 else 1
    if parts == 1:
        return times, poses
    finer = np.linspace(0, times[-1], (len(times) - 1) * parts + 1)
    return finer, np.apply_along_axis(lambda values: np.interp(finer, times, values), 0, poses)


@contextlib.contextmanager
def score_table(path: Path, audit: bool) -> Iterator[Callable[[str, Champion, Evaluation], None]]:
    """Open a CSV file, and yield a function that adds a row of a champion's figures."""
    columns = _SCORES + ("retention", "passed") * audit
    with _table(path, ("champion", "creature", "trials", *columns)) as writer:

        def add(name: str, champion: Champion, result: Evaluation) -> None:
            values = result.as_json()
            names = csv_text(name), csv_text(champion.creature.name)
            writer.writerow([*names, len(result.trials), *(values[column] for column in columns)])

        yield add
