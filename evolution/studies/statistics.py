"""Which differences between conditions are beyond chance."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from numerics.records import Floats

LEVEL = 0.05  # the most chance of any false finding in a whole study
TEST = "two-sided Mann-Whitney U test"


class Comparison(NamedTuple):
    """A test of two conditions' champions against each other."""

    first: int
    second: int
    difference: float  # the first's median less the second's
    superiority: float  # the share of pairs of runs in which the first wins; a tie counts half
    u: float
    p: float
    p_holm: float  # adjusted for the number of comparisons
    significant: bool


def compare(
    samples: Mapping[int, Sequence[float]], pairs: Sequence[tuple[int, int]]
) -> list[Comparison]:
    """Test each pair of samples. The test uses only ranks, since runs end on several peaks."""
    tests = [_u_test(samples[first], samples[second]) for first, second in pairs]
    adjusted = holm(np.array([test.pvalue for test in tests])).tolist()
    return [
        Comparison(
            first,
            second,
            difference=float(np.median(samples[first]) - np.median(samples[second])),
            superiority=float(test.statistic) / (len(samples[first]) * len(samples[second])),
            u=float(test.statistic),
            p=float(test.pvalue),
            p_holm=p_holm,
            significant=p_holm <= LEVEL,
        )
        for (first, second), test, p_holm in zip(pairs, tests, adjusted, strict=True)
    ]


def holm(p_values: Floats) -> Floats:
    """Holm's step-down adjustment, which holds however the tests depend on each other."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1.0)


def fewest_seeds(comparisons: int) -> int:
    """The fewest seeds with which any of this many comparisons could be significant.

    With fewer, not even conditions whose runs never overlap would differ beyond chance.
    """
    return next(
        seeds
        for seeds in itertools.count(1)
        if _u_test(range(seeds), range(seeds, 2 * seeds)).pvalue * comparisons <= LEVEL
    )


def _u_test(first: Sequence[float], second: Sequence[float]) -> Any:
    from scipy.stats import mannwhitneyu  # slow to import, and the runs' processes never need it

    return mannwhitneyu(first, second, alternative="two-sided")
