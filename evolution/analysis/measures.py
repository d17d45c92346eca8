"""Takes the gait measures that need no trace.

They come from a trial's tally, so the lanes give them too.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from creatures.body_plans import body_plan, gait_length
from creatures.geometry import GRAVITY
from numerics.records import Floats
from worlds.experiment import Experiment
from worlds.results import Results


class Measure(NamedTuple):
    """Says how to take one measure, and the range that most gaits fall in."""

    label: str  # for an axis
    take: Callable[[Results], Floats]
    low: float
    high: float
    lengths: int = 0  # the powers of hip height and of √(hip height / g) that scale that range
    times: int = 0
    legs: int = 0  # that a body needs for it
    pairs: int = 0  # of legs, likewise

    def usual_range(self, experiment: Experiment) -> tuple[float, float]:
        """Return the range that most gaits fall in, scaled to this experiment's body."""
        length = gait_length(experiment.creature)
        unit = length**self.lengths * math.sqrt(length / GRAVITY) ** self.times
        low, high = (float(f"{end * unit:.2g}") for end in (self.low, self.high))
        return low, high


def _ratio(part: str, whole: str) -> Callable[[Results], Floats]:
    """Make the measure that divides the tallies' `part` by their `whole`, or is 0 if that is."""

    def take(results: Results) -> Floats:
        tallies: Any = results.tallies
        return tallies[part] / np.where(tallies[whole] > 0, tallies[whole], np.inf)

    return take


def _stride_rate(results: Results) -> Floats:
    """Measure each trial's strides a second. `rate` is the controller's ticks a second."""
    return _ratio("strides", "stride_ticks")(results) * results.experiment.controller.rate


_duty = _ratio("least_stance_ticks", "timed_ticks")
_pair_lag, _side_lag = _ratio("pair_lag_sum", "pair_ticks"), _ratio("side_lag_sum", "side_ticks")


def _alternation(results: Results) -> Floats:
    """Measure how much more a pair's legs lag each other than diagonal legs do, in strides.

    It is 0.5 where diagonal legs move together, as in a trot, and −0.5 where a pair's legs do.
    """
    return _pair_lag(results) - _ratio("diagonal_lag_sum", "side_ticks")(results)


MEASURES = {
    "speed": Measure("speed, m/s", lambda results: results.speed, 0, 3.5, lengths=1, times=-1),
    "flight": Measure("share of the time in the air", _ratio("air_time", "time"), 0, 0.8),
    "cadence": Measure("footfalls a second", _ratio("footfalls", "time"), 0, 1.2, times=-1),
    "tempo": Measure("tempo of the joints", lambda results: results.tallies["tempo"], 0, 2),
    "duty": Measure("duty of the least used foot", _duty, 0.1, 0.7, legs=1),
    "stride_rate": Measure("strides a second", _stride_rate, 0.15, 0.9, times=-1, legs=1),
    "pair_lag": Measure("lag within a pair, strides", _pair_lag, 0, 0.5, pairs=1),
    "side_lag": Measure("lag from hind to fore, strides", _side_lag, 0, 0.5, pairs=2),
    "alternation": Measure("alternation of the legs", _alternation, -0.5, 0.5, pairs=1),
}


def why_unmeasured(name: str, experiment: Experiment) -> str | None:
    """Say why this experiment's trials do not give a measure, or return None if they do."""
    measure = MEASURES[name]
    if not measure.legs and not measure.pairs:
        return None
    if experiment.world.medium == "water":
        return "nothing lands in water"
    plan = body_plan(experiment.creature)
    if len(plan.legs) < measure.legs:
        return "this body has no legs"
    if sum(near in plan.legs for _, near in plan.pairs) < measure.pairs:
        return f"this body lacks {'a pair' if measure.pairs == 1 else 'two pairs'} of legs"
    if not any(experiment.task.fitness.manners.values()):
        return "legs are timed only where a manner, such as task.fitness.slip, has a weight"
    return None


def measures_of(experiment: Experiment) -> tuple[str, ...]:
    """List the names of the measures that this experiment's trials give."""
    return tuple(name for name in MEASURES if not why_unmeasured(name, experiment))
