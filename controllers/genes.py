"""Names, ranges and groups for the entries of a genome, which is a flat array in [0, 1]."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from numerics.records import Floats


class Value(NamedTuple):
    """One entry of a genome."""

    gene: str  # crossover keeps the values of one gene together
    name: str
    low: float  # what 0 stands for
    high: float  # what 1 stands for
    tunable: bool = True  # gradient ascent and annealing may move it
    start: float = math.nan  # its entry in a random genome, if that is not random


class Genes:
    """The layout of a genome: each entry's name and range, and the gene that it belongs to."""

    def __init__(self, values: list[Value]) -> None:
        self.values = values
        self.size = len(values)
        self.low = np.array([value.low for value in values], float)
        self.high = np.array([value.high for value in values], float)
        self.tunable: NDArray[np.intp] = np.flatnonzero([value.tunable for value in values])
        self._start = np.array([value.start for value in values], float)

    @cached_property
    def groups(self) -> list[NDArray[np.intp]]:
        """The places of each gene's entries."""
        members: dict[str, list[int]] = {}
        for index, value in enumerate(self.values):
            members.setdefault(value.gene, []).append(index)
        return [np.array(group) for group in members.values()]

    @property
    def names(self) -> list[str]:
        return [f"{value.gene}: {value.name}" for value in self.values]

    def scale(self, genomes: Floats) -> Floats:
        """The values that these genomes stand for, with each entry mapped onto its range."""
        return self.low + genomes * (self.high - self.low)

    def unscale(self, values: Floats) -> Floats:
        """The entries that stand for these values. They may lie outside 0 to 1."""
        return (values - self.low) / np.where(self.high > self.low, self.high - self.low, 1)

    @property
    def guess(self) -> Floats:
        """The genome in the middle of the random ones."""
        return np.nan_to_num(self._start, nan=0.5)

    def random(self, rng: np.random.Generator, count: int) -> Floats:
        """Draw `count` genomes. Entries are uniform from 0 to 1, unless they have a `start`."""
        return np.where(np.isnan(self._start), rng.random((count, self.size)), self._start)

    def scattered(self, rng: np.random.Generator, count: int) -> Floats:
        """As `random`, but each entry with a `start` is 0 or 1, by one toss for all the genomes."""
        extremes = rng.integers(2, size=self.size)
        return np.where(np.isnan(self._start), rng.random((count, self.size)), extremes)


class SketchedGenes(Genes):
    """Genes whose random genomes scatter about a sketch. The first of several is the sketch."""

    def __init__(self, values: list[Value], sketch: Floats, spread: float) -> None:
        super().__init__(values)
        self.sketch, self._spread = sketch, spread

    @property
    def guess(self) -> Floats:
        return self.sketch

    def random(self, rng: np.random.Generator, count: int) -> Floats:
        """Draw `count` genomes as the sketch plus normal noise. The first of several has none."""
        noise = rng.normal(0, self._spread, (count, self.size))
        if count > 1:
            noise[0] = 0
        return np.clip(self.sketch + noise, 0, 1)
