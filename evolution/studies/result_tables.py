"""A study's results as tidy tables: a row for each observation, and a column for each variable."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from evolution.runs.folder import read_history, read_report
from evolution.runs.input_files import read_champion
from evolution.studies.plan import Plan, Replicate
from evolution.studies.statistics import compare
from evolution.studies.study_folder import run_folder
from storage.run_layout import CHAMPION
from storage.writing import atomic_file, csv_text

Row = dict[str, Any]
_TOTALS = ("generations", "trials", "steps", "blew_up", "seconds")
_QUANTILES = {"min": 0, "q1": 25, "median": 50, "q3": 75, "max": 100}


def _heading(plan: Plan, condition: int) -> Row:
    return {"condition": condition, **plan.settings_of(condition)}


def result_row(study: Path, plan: Plan, replicate: Replicate) -> Row:
    """What a finished run found, and what that cost."""
    folder = run_folder(study, replicate)
    champion, report = read_champion(folder / CHAMPION), read_report(folder)
    return _heading(plan, replicate.condition) | {
        "seed": replicate.seed,
        "fitness": champion.fitness,
        "score": champion.score,
        "speed": champion.speed,
        "audit_passed": report.get("audit", {}).get("passed"),
        **{name: report.get(name) for name in _TOTALS},
        "folder": folder.relative_to(study).as_posix(),
    }


def curve_rows(study: Path, plan: Plan, replicates: Iterable[Replicate]) -> Iterator[Row]:
    """Every generation of these runs."""
    for replicate in replicates:
        heading = _heading(plan, replicate.condition) | {"seed": replicate.seed}
        for generation in read_history(run_folder(study, replicate)):
            yield heading | generation._asdict()


def _samples(plan: Plan, results: Sequence[Row]) -> dict[int, list[float]]:
    samples: dict[int, list[float]] = {}
    for row in results:
        samples.setdefault(row["condition"], []).append(row[plan.measure])
    return samples


def summary_rows(plan: Plan, results: Sequence[Row]) -> list[Row]:
    """The spread of the measure in each condition."""
    rows = []
    for condition, sample in _samples(plan, results).items():
        verdicts = [row["audit_passed"] for row in results if row["condition"] == condition]
        rows.append(
            _heading(plan, condition)
            | {"runs": len(sample), "measure": plan.measure}
            | {name: float(np.percentile(sample, rank)) for name, rank in _QUANTILES.items()}
            | {
                "mean": float(np.mean(sample)),
                "sd": float(np.std(sample, ddof=1)) if len(sample) > 1 else None,
                "audits_passed": None if None in verdicts else sum(verdicts),
            }
        )
    return rows


def comparison_rows(plan: Plan, results: Sequence[Row]) -> list[Row]:
    """A test of each pair of conditions that differ in one setting."""
    tests = compare(_samples(plan, results), plan.pairs())
    return [test._asdict() | {"measure": plan.measure} for test in tests]


def write_table(path: Path, rows: Iterable[Row]) -> None:
    """Write rows that share their keys as CSV."""
    with atomic_file(path) as file:
        text = io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="")
        writer = csv.writer(text, lineterminator="\n")
        for index, row in enumerate(rows):
            if not index:
                writer.writerow(map(_cell, row))
            writer.writerow(map(_cell, row.values()))
        text.detach()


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
