"""Rounds and differences a page's numbers, so that they deflate well."""

from typing import Any

import numpy as np

Data = dict[str, Any]

_COARSEST = 4e-4  # m: the grid that places are rounded to; for a small body it is finer
_GRID_IN_A_BODY = 2500


def series(values: Any, unit: float, order: int) -> Data:
    """Round values to whole `unit`s, and difference them `order` times.

    Smooth motion then leaves small numbers.
    """
    steps = np.rint(np.nan_to_num(values / unit).clip(-1e14, 1e14)).astype(np.int64)
    for _ in range(order):
        steps = np.diff(steps, prepend=0)
    return {"unit": unit, "order": order, "steps": steps.tolist()}


def columns(table: Any, unit: float, order: int) -> list[Data]:
    """Make a `series` of each column of a table."""
    return [series(column, unit, order) for column in table.T]


def grid_step(size: float) -> float:
    """Return the unit that the places of a body of this size are rounded to, m."""
    return min(_COARSEST, size / _GRID_IN_A_BODY)
