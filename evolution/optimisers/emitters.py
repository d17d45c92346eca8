"""A map's emitters: an evolution strategy for each cell. The cells take turns.

A genome has a hundred values, and few single children beat their parent. The mean of a batch's
best does so nearly every time, which lets a poor cell catch up with a new way of moving.
"""

import numpy as np

from evolution.optimisers.archive import Rows, best_first
from evolution.optimisers.findings import NamedArrays
from evolution.optimisers.gaussians import mirrored_noise, recombined
from evolution.optimisers.zoo_stage import ZooAxis
from numerics.lanes import WIDTH
from numerics.records import Floats

BATCH = WIDTH  # genomes: an emitter's centre, and those scattered about it
_TOLERANCE = 0.35  # cell widths from a cell's middle, within which a genome keeps its rank
_PULL = 2.0  # batches' worth of ranks that it loses for each cell width beyond that
_OUTDONE = 0.15  # of an elite's fitness: a batch that falls short by more begins again from it


class Emitters:
    """Makes batches for some cells of a map, each around that cell's own moving centre.

    `state` is a map's population, with `turn` and a row of `centres` for each cell, NaN at first.
    """

    def __init__(
        self, state: NamedArrays, axes: tuple[ZooAxis, ...], cells: Rows, batches: int
    ) -> None:
        """Choose the `batches` cells whose turn it is. `cells` has each member's cell."""
        self._state, self._axes, self._cells = state, axes, cells
        self._shape = [len(axis.edges) - 1 for axis in axes]
        count, self._turn = int(np.prod(self._shape)), int(state.get("turn", 0))
        self._targets = (self._turn + np.arange(batches)) % count
        unbegun = np.full((count, state["genomes"].shape[1]), np.nan)
        self._centres = state.get("centres", unbegun).copy()
        for cell in self._targets[np.isnan(self._centres[self._targets, 0])]:
            nearest = np.argmin(self._distances(state["values"], cell))
            self._centres[cell] = state["genomes"][nearest]

    def _distances(self, values: Floats, cell: int) -> Floats:
        """How far each row of gait measures is from a cell, in cell widths summed over the axes.

        On each axis, only the part beyond `_TOLERANCE` from the cell's middle counts.
        """
        places = np.unravel_index(cell, self._shape)
        gaps = np.zeros(len(values))
        for axis, place, column in zip(self._axes, places, values.T, strict=True):
            low, high = axis.edges[place : place + 2]
            # 0 at the cell's low edge, and 1 at its high edge.
            along = (np.clip(column, axis.edges[0], axis.edges[-1]) - low) / (high - low)
            first, last = place == 0, place == len(axis.edges) - 2
            # An end cell has no outer bound, so all on that side of its middle counts as 0.5.
            along = np.clip(along, 0.5 if first else -np.inf, 0.5 if last else np.inf)
            gaps += np.maximum(np.abs(along - 0.5) - _TOLERANCE, 0)
        return gaps

    def batches(self, sigma: float, rng: np.random.Generator) -> Floats:
        """The genomes of each batch: its cell's centre, and random moves away from that."""
        size = self._centres.shape[1]
        moves = sigma * np.array([mirrored_noise(rng, BATCH, size) for _ in self._targets])
        moves[:, 0] = 0
        return np.clip(self._centres[self._targets, None] + moves, 0, 1).reshape(-1, size)

    def after(self, genomes: Floats, fitness: Floats, values: Floats) -> NamedArrays:
        """The `centres` and `turn` of the next state, given a generation that ends in the batches.

        Each centre moves to a weighted mean of its batch's best quarter, by fitness and nearness to
        the cell; or back to the cell's elite, if the batch's fitness fell far short of the elite's.
        """
        state, centres = self._state, self._centres.copy()
        rows = np.arange(len(genomes) - BATCH * len(self._targets), len(genomes))
        for cell, batch in zip(self._targets, rows.reshape(-1, BATCH), strict=True):
            ranks = np.argsort(best_first(fitness[batch]))
            places = ranks + _PULL * BATCH * self._distances(values[batch], int(cell))
            best = batch[np.argsort(places, kind="stable")[: BATCH // 4]]  # NaN comes last
            centres[cell] = recombined(genomes[best])
            for elite in np.flatnonzero(self._cells == cell)[:1]:  # none if the cell is empty
                bar = state["fitness"][elite]
                if fitness[batch].max() < bar - _OUTDONE * abs(bar):
                    centres[cell] = state["genomes"][elite]
        return {"centres": centres, "turn": np.array(self._turn + len(self._targets))}
