"""Drawing trials from seeds."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from creatures.body_plans import gait_time
from numerics.records import Floats
from storage.errors import InputError
from worlds.experiment import Experiment
from worlds.loop.chance import SEEDS
from worlds.settings import CompleteTrialSettings
from worlds.tables.state import Trial

_MOST_PATH_BYTES = 400_000_000
_BETWEEN_COMMANDS = 2.4  # s, on average, where a trial draws its own
_RECOVERY_TIME = 8.0  # × √(hip height / g)


class Purpose(IntEnum):
    """Keeps the random numbers of different jobs apart, even under one seed."""

    SEARCH = 1
    SCREEN = 2
    TRAINING = 3
    FINALS = 4
    REPORT = 5
    AUDIT = 6


def recovery_time_in_play(experiment: Experiment) -> float:
    """How long a creature that is played with gets to rise from a stumble, s.

    No audit and no score gives it any time, and nor does a controller that cannot get up.
    """
    return _RECOVERY_TIME * gait_time(experiment.creature) * experiment.controller.gets_up


class TrialSet(NamedTuple):
    """Trials that have been drawn: how each starts and is stepped, and its target's path."""

    table: Any  # of Trial
    paths: Floats  # of the target, for each trial
    duration: float  # s, in whole ticks

    @property
    def size(self) -> int:
        return len(self.table)

    def only(self, index: int) -> "TrialSet":
        """A set of just the trial with this number."""
        return self._replace(
            table=self.table[index : index + 1], paths=self.paths[index : index + 1]
        )


@dataclass(frozen=True)
class TrialPlan:
    """Trials that are drawn when they are asked for. Each depends on `key` and its number."""

    experiment: Experiment
    body_length: float
    key: Sequence[int]
    settings: CompleteTrialSettings
    seconds: float  # as asked for

    @property
    def size(self) -> int:
        """How many trials it has: just one if they are not varied."""
        return self.settings.count if self.settings.varied else 1

    @property
    def ticks(self) -> int:
        return max(round(self.seconds * self.experiment.controller.rate), 1)

    @property
    def duration(self) -> float:
        """How long each trial lasts, s, rounded to whole ticks."""
        return self.ticks / self.experiment.controller.rate

    def __iter__(self) -> Iterator[TrialSet]:
        return map(self.only, range(self.size))

    def first(self, count: int) -> "TrialPlan":
        """The plan of just the first `count` trials."""
        return replace(self, settings=self.settings.replace(count=min(count, self.size)))

    def cut(self, seconds: float) -> "TrialPlan":
        """The same trials, lasting this many seconds."""
        return replace(self, seconds=seconds)

    def only(self, index: int) -> TrialSet:
        """Draw the trial with this number, as a set of one."""
        table = Trial.zeros(1)
        return TrialSet(table, paths=self._draw(index, table[0])[None], duration=self.duration)

    def all(self) -> TrialSet:
        """Draw all the trials."""
        table = Trial.zeros(self.size)
        path = self._draw(0, table[0])
        if self.size * path.nbytes > _MOST_PATH_BYTES:
            raise InputError(
                f"the target's paths for {self.size:,} trials of {self.duration:g} s would take"
                f" {self.size * path.nbytes / 1e9:.1f} GB; ask for fewer trials, or shorter ones"
            )
        paths = np.empty((self.size, *path.shape))
        paths[0] = path
        for index in range(1, self.size):
            if len(path := self._draw(index, table[index])) != paths.shape[1]:
                kind = self.experiment.task.type
                raise InputError(f"the task {kind}: `path` must give every trial as many rows")
            paths[index] = path
        return TrialSet(table, paths, self.duration)

    def _draw(self, index: int, trial: Trial) -> Floats:
        """Fill in a trial, and return its target's path."""
        experiment, settings, key = self.experiment, self.settings, self.key
        rates = settings.rates
        rng = np.random.default_rng([len(key), *key, index] if settings.varied else 0)
        trial.ticks, trial.iterations = self.ticks, settings.iterations
        trial.substeps = rates[index % len(rates)] // experiment.controller.rate
        if settings.varied and experiment.world.medium == "water":
            trial.tilt = math.radians(rng.normal(0, settings.heading))
            trial.start_angle_spread = math.radians(settings.bend)
            trial.start_angle_seed = rng.random()
        elif settings.varied:
            trial.tilt = math.radians(rng.normal(0, settings.tilt))
            trial.drop = rng.uniform(0, settings.drop)
            trial.ground_shift = int(rng.integers(2**30))
        task = experiment.task
        height, trial.start_speed = task.release(self.body_length)
        trial.drop, trial.starts_aloft = trial.drop + height, height > 0
        path = np.asarray(task.path(rng, self.duration, self.body_length, experiment.world), float)
        if path.shape[1:] != (2,) or len(path) == 1 or not np.isfinite(path).all():
            raise InputError(  # the compiled loop would read past its end
                f"the task {task.type}: `path` must return two or more rows of x and y, all"
                f" finite; it gave the shape {path.shape}"
            )
        trial.seed = int(rng.integers(SEEDS))
        trial.command_ticks = _BETWEEN_COMMANDS * experiment.controller.rate
        if pushes := settings.pushes:
            trial.push_speed = pushes.speed
            trial.push_ticks = pushes.every * experiment.controller.rate
        return np.ascontiguousarray(path)
