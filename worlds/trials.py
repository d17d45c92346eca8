"""Drawing trials from seeds."""

import math
from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from numerics.records import Floats
from worlds.experiment import Experiment
from worlds.loop.tables import Trial
from worlds.settings import TrialSettings


class Purpose(IntEnum):
    """Keeps the random numbers of different jobs apart, even under one seed."""

    SEARCH = 1
    SCREEN = 2
    TRAINING = 3
    FINALS = 4
    REPORT = 5
    AUDIT = 6


class TrialSet(NamedTuple):
    table: Any  # of Trial
    paths: Floats  # of the target, for each trial
    duration: float  # s, in whole ticks

    @property
    def size(self) -> int:
        return len(self.table)

    def only(self, index: int) -> "TrialSet":
        return self._replace(
            table=self.table[index : index + 1], paths=self.paths[index : index + 1]
        )


def draw_trials(
    experiment: Experiment,
    size: float,
    key: Sequence[int],
    settings: TrialSettings,
    duration: float,
) -> TrialSet:
    """`settings.count` trials for a body of this length. Each depends on `key` and its number."""
    rate, rates = experiment.controller.rate, settings.rates or ()
    ticks = max(round(duration * rate), 1)
    table = Trial.zeros(settings.count if settings.varied else 1)
    table["ticks"], table["iterations"] = ticks, settings.iterations
    paths = []
    for index, trial in enumerate(table):
        rng = np.random.default_rng([len(key), *key, index] if settings.varied else 0)
        trial.substeps = rates[index % len(rates)] // rate
        if settings.varied and experiment.world.medium == "water":
            trial.tilt = math.radians(rng.normal(0, settings.heading))
            trial.bend, trial.bend_seed = math.radians(settings.bend), rng.random()
        elif settings.varied:
            trial.tilt = math.radians(rng.normal(0, settings.tilt))
            trial.drop = rng.uniform(0, settings.drop)
            trial.ground_shift = rng.integers(2**30)
        paths.append(experiment.task.path(rng, ticks / rate, size, experiment.world))
    return TrialSet(table, np.array(paths), ticks / rate)
