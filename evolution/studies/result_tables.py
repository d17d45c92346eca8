"""A study's results as tidy tables: a row for each observation, and a column for each variable."""

from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import Any

import numpy as np

from evolution.runs.reading import read_history, read_report
from evolution.studies.figures import STORED, TOTALS, champion_figures
from evolution.studies.plan import Plan, Replicate
from evolution.studies.statistics import compare
from evolution.studies.study_folder import run_folder, stored_champion
from storage.errors import InputError, first_line, some_of
from storage.registry import naming_faults
from storage.tables import table_text
from storage.writing import csv_text

Row = dict[str, Any]
_QUANTILES = {"min": 0, "q1": 25, "median": 50, "q3": 75, "max": 100}


class ResultTables:
    """Takes in a study's runs as they end, and makes the rows of its tables."""

    def __init__(self, study: Path, plan: Plan, engine: str) -> None:
        self._study, self._plan, self._engine = study, plan, engine
        self.finished: dict[Replicate, Row] = {}
        self.failures: dict[Replicate, BaseException] = {}

    def add(self, replicate: Replicate, error: BaseException | None = None) -> Row | None:
        """Take in a run that has ended, and return its row. None if it or its measuring failed."""
        if error is None:
            try:
                self.finished[replicate] = self._result_row(replicate)
                return self.finished[replicate]
            except Exception as failure:  # a plug-in's term may fail only now
                error = failure
        self.failures[replicate] = error
        return None

    def _result_row(self, replicate: Replicate) -> Row:
        """What a finished run found, and what that cost."""
        folder = run_folder(self._study, replicate)
        champion, report = stored_champion(folder), read_report(folder)
        assert champion
        with naming_faults():
            figures = champion_figures(champion, self._plan.measure, self._engine)
        return self._heading(replicate.condition) | {
            "seed": replicate.seed,
            **{name: figures.pop(name) for name in STORED},
            "audit_passed": report.get("audit", {}).get("passed"),
            **{name: report.get(name) for name in TOTALS},
            "folder": folder.relative_to(self._study).as_posix(),
            **figures,
        }

    def _heading(self, condition: int) -> Row:
        """The first columns of a condition's rows: its number, and its varied settings."""
        return {"condition": condition, **self._plan.settings_of(condition)}

    def results(self) -> list[Row]:
        """A row for each finished run. A figure that only other runs have is None."""
        rows = [self.finished[replicate] for replicate in sorted(self.finished)]
        blank = dict.fromkeys(column for row in rows for column in row)
        return [blank | row for row in rows]

    def curves(self) -> Iterator[Row]:
        """A row for each generation of each finished run."""
        for replicate in sorted(self.finished):
            heading = self._heading(replicate.condition) | {"seed": replicate.seed}
            for generation in read_history(run_folder(self._study, replicate)):
                yield heading | generation._asdict()

    def compared(self) -> dict[Replicate, float]:
        """The measure of each run that has it, unless its condition has a run that failed.

        The runs that survive are no fair sample of such a condition.
        """
        failed, measure = {each.condition for each in self.failures}, self._plan.measure
        return {
            replicate: row[measure]
            for replicate, row in sorted(self.finished.items())
            if replicate.condition not in failed and measure in row
        }

    def _samples(self) -> dict[int, list[float]]:
        """The values of `compared`, by condition."""
        samples: dict[int, list[float]] = {}
        for replicate, value in self.compared().items():
            samples.setdefault(replicate.condition, []).append(value)
        return samples

    def summary(self) -> list[Row]:
        """A row for each condition, with the spread of its measure."""
        rows = []
        for condition, sample in self._samples().items():
            runs = (row for row in self.finished.values() if row["condition"] == condition)
            verdicts = [row["audit_passed"] for row in runs]
            rows.append(
                self._heading(condition)
                | {"runs": len(sample), "measure": self._plan.measure}
                | {name: float(np.percentile(sample, rank)) for name, rank in _QUANTILES.items()}
                | {
                    "mean": float(np.mean(sample)),
                    "sd": float(np.std(sample, ddof=1)) if len(sample) > 1 else None,
                    "audits_passed": None if None in verdicts else sum(verdicts),
                }
            )
        return rows

    def comparisons(self) -> list[Row]:
        """A row for each pair of conditions that differ in one setting, with their test."""
        samples = self._samples()
        pairs = [pair for pair in self._plan.pairs() if samples.keys() >= set(pair)]
        return [
            test._asdict() | {"measure": self._plan.measure} for test in compare(samples, pairs)
        ]

    def failure_report(self) -> str:
        """Name each condition that has failed runs, with their seeds and the first one's error."""
        by_condition: dict[int, list[Replicate]] = {}
        for replicate in sorted(self.failures):
            by_condition.setdefault(replicate.condition, []).append(replicate)
        names = self._plan.names()
        return " ".join(
            f"Condition {number} ({names[number]}) failed with seed{'s' * (len(runs) > 1)}"
            f" {some_of([str(each.seed) for each in runs])}: {_cause(self.failures[runs[0]])}"
            for number, runs in by_condition.items()
        )


def _cause(error: BaseException) -> str:
    """Why a run failed, as the end of a sentence."""
    if isinstance(error, BrokenExecutor | MemoryError):
        return "its process died or ran out of memory; if the latter, lower --workers."
    said = str(error) if isinstance(error, InputError) else first_line(error)
    return said if said.endswith((".", "?")) else f"{said}."


def csv_bytes(rows: Iterable[Row]) -> bytes:
    """Rows that share their keys, as the contents of a CSV file. Empty if there are none."""

    def lines() -> Iterator[Iterable[Any]]:
        for index, row in enumerate(rows):
            if not index:
                yield map(_cell, row)
            yield map(_cell, row.values())

    return table_text(lines()).encode(errors="backslashreplace")


def _cell(value: Any) -> Any:
    """A value as a cell of a CSV file.

    Text is kept from running in a spreadsheet. A setting such as -5 stays a number.
    """
    if not isinstance(value, str):
        return value
    try:
        float(value)
    except ValueError:
        return csv_text(value)
    return value
