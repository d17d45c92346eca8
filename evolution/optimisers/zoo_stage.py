"""What a stage offers if its result is a set of champions, and not only the best one."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolution.analysis.assessment import Assessment, why_unassessed
from evolution.analysis.measures import MEASURES
from evolution.optimisers.genome_stage import GenomeStage
from evolution.optimisers.stages import Stage
from numerics.records import Floats
from storage.schema import AnyCase, Invalid, Name
from worlds.experiment import Experiment
from worlds.standards import SAFE_FADE

Trait = Annotated[Name, AnyCase]  # the name of a term or of a gait measure

COST = "cost_of_transport"
_MOST_STRAIN = 0.2  # of the score; it is 0.4 at what the audit allows
_LEAST_SCORE = 0.05  # of the best one's: standing still is cheap, and is no gait


def column_of(trait: str) -> str:
    """The column of zoo.csv that holds a trait."""
    return COST if trait == "transport" else trait


class ZooAxis(NamedTuple):
    """A column of a zoo along which its members differ."""

    column: str
    edges: tuple[float, ...] = ()  # of a map's cells. The outer cells reach on beyond the ends.
    sign: int = 0  # on a front: 1 if more is better, and −1 if less is

    @property
    def label(self) -> str:
        measure = MEASURES.get(self.column)
        return measure.label if measure else self.column.replace("_", " ")

    def cells(self, values: Floats) -> NDArray[np.intp]:
        """The number of the cell along this axis that each value falls in."""
        return np.searchsorted(self.edges[1:-1], values, "right")


class ZooStage(GenomeStage):
    """A stage whose leaders are the candidates for the run's zoo."""

    @property
    @abstractmethod
    def traits(self) -> tuple[str, ...]:
        """The terms and measures by which it tells genomes apart."""

    @property
    @abstractmethod
    def most_members(self) -> int:
        """The most members that its zoo can have."""

    @property
    def zoo_candidates(self) -> int:
        return 2 * self.most_members  # so that a fluke has a stand-in

    @abstractmethod
    def axes(self, experiment: Experiment) -> tuple[ZooAxis, ...]:
        """The axes of its zoo: one for each trait."""

    @abstractmethod
    def members(self, experiment: Experiment, values: Floats, fitness: Floats) -> NDArray[np.intp]:
        """Which candidates belong in the zoo, in its order. `values` has a column for each axis."""

    def faults(self, assessment: Assessment) -> Floats:
        """For each genome, the share of its trials that fell; or 1 if it would fail the audit.

        It is taken to fail if its `fade` or `strain` term is too large a share of its distance,
        or if that distance is next to nothing beside the greatest.
        """
        score = assessment.terms["distance"]
        score = score * np.sign(score[np.argmax(assessment.fitness)])  # the fittest's way is +
        fades, strains = assessment.terms["fade"], assessment.terms["strain"]
        risky = (fades > SAFE_FADE * score) | (strains > _MOST_STRAIN * score)
        return np.maximum(assessment.falls, risky | (score <= _LEAST_SCORE * np.nanmax(score)))

    def check(self, experiment: Experiment) -> None:
        """Refuse a trait that is named twice, or that this experiment does not measure."""
        for index, name in enumerate(self.traits):
            problem = why_unassessed(name, experiment)
            if name in self.traits[:index]:
                problem = f"'{name}' is named twice"
            if problem:
                raise Invalid(f"{self.method}: {problem}", "search", "stages")


def zoo_stage(stages: Sequence[Stage]) -> ZooStage | None:
    """The stage that fills the zoo: the last of its kind that has any generations."""
    found = [stage for stage in stages if isinstance(stage, ZooStage) and stage.generations != 0]
    return found[-1] if found else None
