"""Gives each genome more than one number: its fitness, its terms and its gait measures."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from evolution.analysis.measures import MEASURES, measures_of, why_unmeasured
from numerics.records import Floats
from storage.errors import quoted, suggest
from worlds.experiment import Experiment
from worlds.results import Results
from worlds.terms import TERMS


@dataclass(frozen=True, eq=False)
class Assessment:
    """Holds the fitness, terms and gait measures of a batch of genomes.

    Each array has a value for each genome. Terms and measures are means over its trials.
    """

    fitness: Floats
    terms: dict[str, Floats]
    """Each term of the fitness, before its weight. The manners are here if any has a weight."""
    measures: dict[str, Floats]
    """Each gait measure that this body and task give."""
    falls: Floats
    """The share of its trials in which it fell, or the simulation blew up."""
    tested: NDArray[np.bool_] = field(repr=False)
    """False for a genome that a search's screening trial weeded out. Its other values are NaN."""

    def __repr__(self) -> str:
        return f"<Assessment of {len(self.fitness):,} genomes: {', '.join(self.measures)}>"

    def columns(self, names: Sequence[str]) -> Floats:
        """Make a table with a row for each genome, and a column for each of these names."""
        known = self.terms | self.measures
        return np.column_stack([known[name] for name in names])

    def spread_over(self, rows: NDArray[np.intp], fitness: Floats) -> "Assessment":
        """Place this assessment at `rows` of a larger generation that has this `fitness`.

        The other genomes count as untested, and their terms and measures are NaN.
        """

        def spread(values: Floats) -> Floats:
            whole = np.full(len(fitness), np.nan)
            whole[rows] = values
            return whole

        return Assessment(
            fitness,
            {name: spread(values) for name, values in self.terms.items()},
            {name: spread(values) for name, values in self.measures.items()},
            falls=spread(self.falls),
            tested=np.isin(np.arange(len(fitness)), rows),
        )


def assess(results: Results, measures: Sequence[str] | None = None) -> Assessment:
    """Average each genome's terms and gait measures over its trials. A blow-up counts as 0.

    `measures` are those of the experiment, for a caller that has already looked them up.
    """
    blew_up = results.tallies["blew_up"]

    def mean(values: Floats) -> Floats:
        return np.asarray(np.where(blew_up, 0.0, values).mean(axis=1))

    names = measures_of(results.experiment) if measures is None else measures
    return Assessment(
        results.fitness,
        {name: mean(values) for name, values in results.terms.items()},
        {name: mean(MEASURES[name].take(results)) for name in names},
        falls=(results.tallies["fell"] | blew_up).mean(axis=1),
        tested=np.ones(len(blew_up), bool),
    )


def why_unassessed(name: str, experiment: Experiment) -> str | None:
    """Say why this experiment has no term or measure of that name, or return None if it has."""
    if name in MEASURES:
        reason = why_unmeasured(name, experiment)
        others = ", ".join(measures_of(experiment))
        return reason and f"there is no {quoted(name)}, since {reason}; the measures are {others}"
    fitness = experiment.task.fitness
    if name in fitness.manners and not any(fitness.manners.values()):
        return f"{quoted(name)} is counted only where a manner has a weight in task.fitness"
    if name in fitness.weights:
        return None
    if name in TERMS:
        return f"{quoted(name)} is counted only where task.fitness names it"
    return f"unknown term or measure {quoted(name)}; {suggest(name, [*MEASURES, *TERMS])}"
