"""DEAP's NSGA-II: the genomes that no other beats in all of two or three objectives."""

from typing import Annotated, Any, Literal, Self

import numpy as np
from deap import base, tools
from numpy.typing import NDArray
from pydantic import Field, model_validator

from controllers.genes import Genes
from evolution.optimisers.archive import Archive, Rows, best_first
from evolution.optimisers.findings import NamedArrays
from evolution.optimisers.retesting import (
    RetestingOptimiser,
    RetestingStage,
    is_sound,
    rows_of,
)
from evolution.optimisers.zoo_stage import Trait, ZooAxis, column_of
from numerics.records import Floats
from storage.schema import Integer, Invalid
from worlds.experiment import Experiment

_NEIGHBOURS = 4  # on either side along the first objective, among which a second parent is drawn
_BANDS, _BAND_DEPTH = 8, 3  # along the first objective, and the members that each keeps


class Nsga2Stage(RetestingStage):
    """Trades two or three terms or measures against each other, and fills the run's zoo."""

    method: Literal["nsga2"] = "nsga2"
    """Selects this optimiser."""
    maximise: tuple[Trait, ...] = ("speed",)
    """The terms and gait measures of which more is better."""
    minimise: tuple[Trait, ...] = ("transport",)
    """Those of which less is better. There must be two or three in all."""
    front: Annotated[Integer, Field(ge=2, le=128)] = 24
    """The most gaits in the zoo. Twice as many survive each generation."""

    @model_validator(mode="after")
    def _two_or_three(self) -> Self:
        if len(self.traits) not in (2, 3):
            problem = f"with `minimise`, must name two or three in all, not {len(self.traits)}"
            raise Invalid(problem, "maximise")
        return self

    @property
    def traits(self) -> tuple[str, ...]:
        return *self.maximise, *self.minimise

    @property
    def signs(self) -> tuple[int, ...]:
        """For each of `traits`, 1 if more is better and −1 if less is."""
        return (1,) * len(self.maximise) + (-1,) * len(self.minimise)

    @property
    def most_members(self) -> int:
        return self.front

    def axes(self, experiment: Experiment) -> tuple[ZooAxis, ...]:
        both = zip(self.traits, self.signs, strict=True)
        return tuple(ZooAxis(column_of(name), sign=sign) for name, sign in both)

    def members(self, experiment: Experiment, values: Floats, fitness: Floats) -> Rows:
        """The first front, thinned where it is most crowded, in the order of the first axis."""
        individuals = _individuals(values * self.signs)
        front = tools.sortNondominated(individuals, k=1, first_front_only=True)[0]
        while len(front) > self.front:
            front = tools.selNSGA2(front, len(front) - 1)
        rows = np.array([each.row for each in front])
        return rows[np.argsort(values[rows, 0], kind="stable")]

    def build(self, genes: Genes, pool: Floats) -> "Nsga2":
        return Nsga2(self, genes, pool)


class _Objectives(base.Fitness):
    weights = (1.0, 1.0)


class _ThreeObjectives(base.Fitness):
    weights = (1.0, 1.0, 1.0)


class _DeapIndividual:
    def __init__(self, row: int, gains: list[float]) -> None:
        """`row` is its place in the caller's table, and `gains` its objectives to maximise."""
        self.row = row
        self.fitness = (_Objectives if len(gains) == 2 else _ThreeObjectives)(gains)


def _individuals(gains: Floats) -> list[Any]:
    """An individual for DEAP from each row of objectives. More is better in each column."""
    return [_DeapIndividual(row, each) for row, each in enumerate(gains.tolist())]


def _leads_its_band(gains: Floats) -> NDArray[np.bool_]:
    """For each member, whether it is among the best few in its band along the first objective.

    They are judged by their ranks in the other objectives. The bands reach from 0 to the farthest
    member.
    """
    edges = np.histogram_bin_edges(np.append(gains[:, 0], 0.0), _BANDS)
    bands = np.searchsorted(edges[1:-1], gains[:, 0])
    places = np.argsort(np.argsort(-gains[:, 1:], axis=0, kind="stable"), axis=0).sum(axis=1)
    archive = Archive(range(len(gains)), bands.item, (-places).item, _BAND_DEPTH)
    leaders = [row for place in range(_BAND_DEPTH) for row in archive.layer(place)]
    return np.isin(np.arange(len(gains)), leaders)


class Nsga2(RetestingOptimiser[Nsga2Stage]):
    """NSGA-II: it keeps the genomes on the best fronts of the objectives, as parents.

    The population is in the order of its fronts, and within each the least crowded come first.

    A member that falls, or risks the audit, stands behind all that do not, by its fitness.
    A gait that comes first, such as a trot, soon beats a young walk in every objective, even if
    a mature walk would be on the front. So the best of each band along the first objective stay
    as parents too. `shielded` marks them.
    """

    def survivors(self, members: NamedArrays) -> NamedArrays:
        """Keep the sound members by front and crowding, then others, and all shielded ones."""
        members, room = rows_of(members, best_first(members["fitness"])), 2 * self.settings.front
        sound, unsound = np.flatnonzero(is_sound(members)), np.flatnonzero(~is_sound(members))
        members["shielded"] = np.zeros(len(members["fitness"]), bool)
        if len(sound) > 1:
            gains = members["values"][sound] * self.settings.signs
            members["shielded"][sound] = _leads_its_band(gains)
            chosen = tools.selNSGA2(_individuals(gains), room, nd="log")
            ranked = [
                each.row
                for front in tools.sortLogNondominated(chosen, len(chosen))
                for each in sorted(front, key=lambda each: -each.fitness.crowding_dist)
            ]
            sound = sound[ranked]
        kept = np.concatenate([sound, unsound])[:room]
        return rows_of(
            members, np.append(kept, np.setdiff1d(np.flatnonzero(members["shielded"]), kept))
        )

    def parents(self, count: int, rng: np.random.Generator) -> tuple[Rows, Rows]:
        """The rows of two parents for each child.

        The first wins a tournament, or is shielded. The second is near it, with a like gait.
        """
        members = len(self.state["genomes"])
        first = rng.integers(members, size=(2, count)).min(axis=0)
        if len(shielded := np.flatnonzero(self.state["shielded"])):
            first[::2] = rng.choice(shielded, len(first[::2]))
        along = np.argsort(self.state["values"][:, 0], kind="stable")
        places = np.argsort(along)[first] + rng.integers(-_NEIGHBOURS, _NEIGHBOURS + 1, count)
        return first, along[np.clip(places, 0, members - 1)]

    def retest_priority(self) -> Floats:
        """Highest for the members with the fewest tests."""
        return 1 / self.state["tests"]
