"""Who descends from whom, in the generations of an optimiser that names its genomes' parents."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from numerics.records import Floats

MOST_INDIVIDUALS = 1_000_000  # about 45 MB of lineage.csv


class Individual(NamedTuple):
    """A row of lineage.csv."""

    id: int  # from 1
    parents: tuple[int, ...]
    generation: int
    operator: str
    fitness: float  # that the search ranked it by


class Origin(NamedTuple):
    """How a genome came about."""

    operator: str
    parents: tuple[int, ...] = ()  # their places in the last generation, from 0 for its fittest


@dataclass
class BirthRegister:
    """Gives each individual of a run its id."""

    born: int = 0  # how many there have been, which is also the id of the last
    latest: list[int] = field(default_factory=list)  # the last generation's ids, fittest first

    def add(
        self, parents: tuple[int, ...], generation: int, operator: str, fitness: float
    ) -> Individual:
        """Number one individual. `parents` are ids."""
        self.born += 1
        return Individual(self.born, parents, generation, operator, fitness)

    def add_generation(
        self, origins: Sequence[Origin], generation: int, fitness: Floats
    ) -> list[Individual]:
        """Give ids to a generation's genomes, and keep those in `latest` as the next one's parents.

        Returns their rows: none without `origins`, or once `MOST_INDIVIDUALS` have been born.
        """
        births = []
        if origins and self.born < MOST_INDIVIDUALS:
            for (operator, places), value in zip(origins, fitness.tolist(), strict=True):
                parents = tuple(self.latest[place] for place in places if self.latest)
                births.append(self.add(parents, generation, operator, value))
        self.latest = [each.id for each in sorted(births, key=_fitness, reverse=True)]
        return births


class Pedigree:
    """Looks up the family ties among the rows of a lineage.csv, which may have gaps."""

    def __init__(self, individuals: Sequence[Individual]) -> None:
        self._by_id = {each.id: each for each in individuals}

    def parents(self, child: Individual) -> list[Individual]:
        """The child's parents, as far as they have rows.

        A parent is born before its child, so no edit of the file can make a loop.
        """
        return [self._by_id[p] for p in child.parents if p < child.id and p in self._by_id]

    def heirs(self) -> list[Individual]:
        """The fittest of each generation that left no children: the last of a try or a stage."""
        everyone = self._by_id.values()
        fertile = {parent.generation for each in everyone for parent in self.parents(each)}
        best: dict[int, Individual] = {}
        for each in everyone:
            if each.generation not in fertile:
                best[each.generation] = max(best.get(each.generation, each), each, key=_fitness)
        return list(best.values())

    def ancestors(self, heirs: Sequence[Individual]) -> list[Individual]:
        """These, and all that they descend from, in order of birth."""
        found, waiting = set(heirs), list(heirs)
        while waiting:
            new = set(self.parents(waiting.pop())) - found
            found |= new
            waiting += new
        return sorted(found)

    def main_line(self, heir: Individual) -> list[Individual]:
        """The individuals from a founder down to this heir, through each one's fitter parent."""
        line = [heir]
        while parents := self.parents(line[-1]):
            line.append(max(parents, key=_fitness))
        return line[::-1]


def _fitness(individual: Individual) -> float:
    return individual.fitness
