"""Which differences between conditions are beyond chance."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from numerics.records import Floats

LEVEL = 0.05  # the most chance of any false finding in a whole study
TEST = "two-sided Mann-Whitney U test"
_MOST_FOR_EXACT = 100  # runs of both conditions. With more, the normal approximation is close.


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
    adjusted = holm(np.array([p for _, p in tests])).tolist()
    return [
        Comparison(
            first,
            second,
            difference=float(np.median(samples[first]) - np.median(samples[second])),
            superiority=u / (len(samples[first]) * len(samples[second])),
            u=u,
            p=p,
            p_holm=p_holm,
            significant=p_holm <= LEVEL,
        )
        for (first, second), (u, p), p_holm in zip(pairs, tests, adjusted, strict=True)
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
        if 2 / math.comb(2 * seeds, seeds) * comparisons <= LEVEL  # the least p, after Holm
    )


def _u_test(first: Sequence[float], second: Sequence[float]) -> tuple[float, float]:
    """The first sample's U, and the two-sided p-value."""
    from scipy import stats  # slow to import, and the runs' processes never need it

    test = stats.mannwhitneyu(first, second, alternative="two-sided", method="asymptotic")
    if len(first) + len(second) > _MOST_FOR_EXACT:
        return float(test.statistic), float(test.pvalue)
    doubled_ranks = (2 * stats.rankdata([*first, *second])).astype(int)  # ties have halves
    return float(test.statistic), _exact_p(doubled_ranks.tolist(), len(first))


def _exact_p(ranks: list[int], count: int) -> float:
    """The exact two-sided p-value of the first sample's rank sum. Its `count` ranks come first.

    SciPy's own exact method does not allow for ties.
    """
    # ways[k, s] counts the ways to choose k of the ranks so far, with a sum of s.
    ways = np.zeros((count + 1, sum(ranks) + 1))
    ways[0, 0] = 1
    for rank in ranks:
        ways[1:, rank:] += ways[:-1, :-rank].copy()
    sums, observed = ways[count], sum(ranks[:count])
    rarer_tail = min(sums[: observed + 1].sum(), sums[observed:].sum())
    return min(float(2 * rarer_tail / sums.sum()), 1.0)
