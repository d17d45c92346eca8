"""MAP-Elites: the best genome in each cell of a grid over two gait measures."""

from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from controllers.genes import Genes
from evolution.analysis.measures import MEASURES
from evolution.optimisers.archive import Archive, Rows, best_first
from evolution.optimisers.emitters import BATCH, Emitters
from evolution.optimisers.findings import NamedArrays
from evolution.optimisers.retesting import (
    RetestingOptimiser,
    RetestingStage,
    is_sound,
    rows_of,
)
from evolution.optimisers.zoo_stage import Trait, ZooAxis, column_of
from numerics.records import Floats
from storage.schema import Integer, Invalid, Range, Section
from worlds.experiment import Experiment
from worlds.settings import Share

_DEPTH = 3  # members in a cell: its elite, and those that may yet take its place
_LUCK = 0.1  # the share of its fitness that one test may owe to luck


class MapAxis(Section):
    """One side of a map. A bare name is short for `{measure: NAME}`."""

    measure: Trait
    """A gait measure, or a term of the fitness."""
    range: Range | None = None
    """What the cells cover. Default: the measure's usual range, for a body of this size."""
    cells: Annotated[Integer, Field(ge=1, le=16)] = 6
    """How many equal parts that range has."""

    @model_validator(mode="before")
    @classmethod
    def _bare_name(cls, data: Any) -> Any:
        return {"measure": data} if isinstance(data, str) else data

    @model_validator(mode="after")
    def _has_a_width(self) -> Self:
        if self.range and self.range[0] == self.range[1]:
            raise Invalid("its two ends must differ", "range")
        return self


class MapElitesStage(RetestingStage):
    """Keeps the best genome for each way of moving, and fills the run's zoo with them."""

    method: Literal["map_elites"] = "map_elites"
    """Selects this optimiser."""
    x: MapAxis = MapAxis(measure="flight")
    """The measure across the map."""
    y: MapAxis = MapAxis(measure="cadence")
    """The measure up the map."""
    climb: Share = 0.9
    """The most of the new genomes that come in batches of 32, each bred for one cell."""

    @property
    def traits(self) -> tuple[str, ...]:
        return self.x.measure, self.y.measure

    @property
    def most_members(self) -> int:
        return self.x.cells * self.y.cells

    def check(self, experiment: Experiment) -> None:
        """Refuse unknown measures, and an axis that is a fitness term and has no range."""
        super().check(experiment)
        for side in (self.x, self.y):
            if not side.range and side.measure not in MEASURES:
                problem = f"a term has no usual range; write {{measure: {side.measure}, range:"
                raise Invalid(f"{self.method}: {problem} [LOW, HIGH]}}", "search", "stages")

    def axes(self, experiment: Experiment) -> tuple[ZooAxis, ...]:
        """The map's two axes, each with the edges of its cells."""

        def axis(side: MapAxis) -> ZooAxis:
            low, high = side.range or MEASURES[side.measure].usual_range(experiment)
            edges = np.linspace(low, high, side.cells + 1)
            return ZooAxis(column_of(side.measure), tuple(edges.tolist()))

        return axis(self.x), axis(self.y)

    def members(self, experiment: Experiment, values: Floats, fitness: Floats) -> Rows:
        """The row of the fittest candidate in each occupied cell, best first."""
        cells = cells_of(self.axes(experiment), values)
        return np.array(Archive(best_first(fitness), cells.item, fitness.item).elites())

    def build(self, genes: Genes, pool: Floats) -> "MapElites":
        return MapElites(self, genes, pool)


def cells_of(axes: tuple[ZooAxis, ...], values: Floats) -> Rows:
    """The number of each row's cell."""
    places = [axis.cells(column) for axis, column in zip(axes, values.T, strict=True)]
    return np.ravel_multi_index(places, [len(axis.edges) - 1 for axis in axes])


class MapElites(RetestingOptimiser[MapElitesStage]):
    """MAP-Elites: it keeps the best few genomes in each cell of the map, as parents.

    The population has the elites first, best first, and then each cell's runners-up. A member
    moves to another cell if its mean measures do. `depth` is its place in its cell.
    """

    def __init__(self, settings: MapElitesStage, genes: Genes, pool: Floats) -> None:
        super().__init__(settings, genes, pool)
        self._axes: tuple[ZooAxis, ...] = ()

    def _cells(self, values: Floats) -> Rows:
        """The cell of each row of measures."""
        if not values.any():  # it has been told no measures
            return np.zeros(len(values), np.intp)
        self._axes = self._axes or self.settings.axes(self.workers.simulator.experiment)
        return cells_of(self._axes, values)

    def _emitters(self) -> Emitters | None:
        """The emitters for this generation. None if it has no room for a batch, or no map yet."""
        settings = self.settings
        batches = int(settings.climb * (settings.population - settings.retests) / BATCH)
        if not batches or not self.state or not self.state["values"].any():
            return None
        cells = self._cells(self.state["values"])
        return Emitters(self.state, self._axes, cells, batches)

    def children(self, count: int, rng: np.random.Generator) -> Floats:
        """Make `count` new genomes: the emitters' batches last, and the rest from two parents."""
        if not (emitters := self._emitters()):
            return super().children(count, rng)
        batches = emitters.batches(self.settings.sigma, rng)
        return np.vstack([super().children(count - len(batches), rng), batches])

    def tell(self, genomes: Floats, fitness: Floats, rng: np.random.Generator) -> None:
        """Put the generation into the map, and move the centres of the emitters that had a turn."""
        emitters, seen = self._emitters(), self._assessment
        super().tell(genomes, fitness, rng)
        if emitters and seen:
            self.state |= emitters.after(genomes, fitness, seen.columns(self.settings.traits))

    def survivors(self, members: NamedArrays) -> NamedArrays:
        """The best few members of each cell, with the elites first.

        A newcomer must lead by more than luck could give it, or else wait for further tests.
        """
        luck = _LUCK * np.abs(members["fitness"]) / members["tests"]
        members = rows_of(members, np.lexsort((luck - members["fitness"], ~is_sound(members))))
        cells = self._cells(members["values"])
        archive = Archive(range(len(cells)), cells.item, rank=lambda row: -row, depth=_DEPTH)
        kept = [(row, depth) for depth in range(_DEPTH) for row in archive.layer(depth)]
        rows, depths = np.array(kept).T
        return rows_of(members, rows) | {"depth": depths.copy()}

    def parents(self, count: int, rng: np.random.Generator) -> tuple[Rows, Rows]:
        """The rows of two parents for each child, drawn evenly from the cells' elites."""
        elites = int((self.state["depth"] == 0).sum())
        return rng.integers(elites, size=count), rng.integers(elites, size=count)

    def retest_priority(self) -> Floats:
        """Highest for members with few tests, and for those near the top of their cell."""
        return 1 / (self.state["tests"] * (1 + self.state["depth"]))
