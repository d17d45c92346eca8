"""Who descends from whom, in the generations of an optimiser that names its genomes' parents."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evolution.optimisers.base import Origin, State, best_first
from numerics.records import Floats

MOST_INDIVIDUALS = 1_000_000  # about 45 MB of lineage.csv


class Individual(NamedTuple):
    """A row of lineage.csv."""

    id: int  # from 1
    parents: tuple[int, ...]
    generation: int
    operator: str
    fitness: float  # that the search ranked it by


def register_births(
    memory: State, origins: Sequence[Origin], generation: int, fitness: Floats
) -> list[Individual]:
    """Number a generation's genomes, while the run has room for them all.

    `memory` keeps the count so far as `born`, and the last generation's numbers, best first.
    """
    born, earlier = int(memory.get("born", 0)), memory.pop("ids", np.zeros(0, int)).tolist()
    if not origins or born >= MOST_INDIVIDUALS:
        return []
    ids = born + 1 + np.arange(len(origins))
    memory |= {"born": np.array(ids[-1]), "ids": ids[best_first(fitness)]}
    return [
        Individual(
            number, tuple(earlier[p] for p in parents if earlier), generation, operator, value
        )
        for number, (operator, parents), value in zip(
            ids.tolist(), origins, fitness.tolist(), strict=True
        )
    ]
