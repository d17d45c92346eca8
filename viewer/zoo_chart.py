"""Lays out a zoo as a map or a front, for the panel and for `plot`. It needs no pygame."""

from collections.abc import Sequence

import numpy as np

from evolution.runs.zoo import ZooMember, axes_of
from numerics.records import Floats
from viewer import theme
from viewer.curves import is_measured

_USUAL_GAITS = ("gallop", "walk", "trot", "bound", "pace", "hop", "run", "skip")  # by their colours
_PALEST, _DEEPEST = 0.8, 0.3  # the share of white in the cell of the least fit and of the fittest


class ZooChart:
    """Holds the axes, places and colours with which a zoo's members are charted.

    `values` has a row for each member, and a column for each of `axes`.
    """

    def __init__(self, zoo: Sequence[ZooMember]) -> None:
        """Choose the axes, and find each member's value on them and each gait's colour."""
        self.zoo, self.axes = zoo, axes_of(zoo)
        self.values: Floats = np.array([[m.figures[a.column] for a in self.axes] for m in zoo])
        self.is_map = all(axis.edges for axis in self.axes)
        self.is_front = all(axis.sign for axis in self.axes)
        self.title = "Map of gaits" if self.is_map else "Front of gaits" if self.is_front else "Zoo"
        gaits = sorted({member.gait for member in zoo})
        order = list(dict.fromkeys([*_USUAL_GAITS, *gaits]))
        self.colours = {gait: theme.series(order.index(gait)) for gait in gaits}

    def cell(self, member: int) -> tuple[float, float, float, float]:
        """Return the left, bottom, right and top of a member's cell, on a map."""
        (left, right), (bottom, top) = (
            axis.edges[int(axis.cells(value)) :][:2]
            for axis, value in zip(self.axes, self.values[member], strict=True)
        )
        return left, bottom, right, top

    def tint(self, member: int) -> theme.Colour:
        """Return the colour of a member's gait, paler if the member is less fit."""
        fitness = [each.champion.fitness for each in self.zoo]
        least = min(filter(is_measured, fitness), default=max(fitness))
        share = np.interp(fitness[member], (least, max(fitness)), (_PALEST, _DEEPEST))
        return theme.mix(self.colours[self.zoo[member].gait], theme.PAPER, float(share))

    def limits(self, column: int) -> tuple[float, float]:
        """Return the lowest and the highest value that an axis must span."""
        if edges := self.axes[column].edges:
            return edges[0], edges[-1]
        low, high = float(self.values[:, column].min()), float(self.values[:, column].max())
        margin = 0.08 * (high - low) or 0.1 * abs(high) or 1.0
        return low - margin, high + margin
