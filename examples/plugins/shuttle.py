"""A task: keep close to a target that goes out and comes back.

evogait evolve fish-chase --plugin shuttle.py --set task=shuttle
"""

import math

import numpy as np
from pydantic import Field

import evogait


@evogait.register
class Shuttle(evogait.Task):
    """Keep close to a target that goes out and comes back."""

    measure = "closeness"
    unit = ""
    goes_one_way = False

    type: str = "shuttle"
    reach: float = Field(3.0, gt=0)  # body lengths
    period: float = Field(20.0, gt=0)  # s, there and back

    def progress(self, tallies):
        return tallies["closeness_sum"]

    def travel(self, tallies):
        return tallies["farthest"]

    def path(self, rng, duration, size, world):
        time = np.arange(math.ceil(duration * self.path_rate) + 1) / self.path_rate
        reach = self.reach * rng.uniform(0.8, 1.2)  # so that no one path can be learnt by heart
        x = size * (1 + reach * (1 - np.cos(2 * np.pi * time / self.period)) / 2)
        return np.column_stack([x, np.zeros_like(x)])
