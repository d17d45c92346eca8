"""From tallies to speeds, scores and fitness."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from creatures.geometry import GRAVITY, body_length
from numerics.records import Floats
from storage.errors import InputError
from storage.registry import plugin_of
from worlds.experiment import Experiment
from worlds.plugin_tallies import readable
from worlds.standards import WORST_FITNESS
from worlds.terms import TERMS

_FROUDE_OF_MOVING = 0.05  # speed over √(g × body length), from which `upright` is paid in full
_HASTE = 2.0  # m/s lost for each m/s over a set speed


@dataclass(frozen=True)
class Results:
    """The speeds, scores and fitness that follow from the tallies of some trials.

    Arrays have a row for each genome and a column for each trial, unless they say otherwise.
    """

    experiment: Experiment
    tallies: Any  # of Tally
    duration: float  # s: the full one, however early a trial ended
    custom_fitness: Floats | None = None  # takes the place of the weighted terms
    strictness: float = 1.0  # the share of the manners' weights that `merit` applies
    all_tallies: Any = None  # where `tallies` are only those that one plug-in may read

    def _per_second(self, total: Floats) -> Floats:
        """A total over the trial's full duration, or 0 for a trial that blew up."""
        return np.where(self.tallies["blew_up"], 0.0, total / self.duration)

    @cached_property
    def speed(self) -> Floats:
        """Displacement along x over the trial's full duration, m/s. It is 0 after a blow-up."""
        return self._per_second(self.tallies["x"])

    @cached_property
    def score(self) -> Floats:
        """The task's own measure of each trial, such as its speed. It is 0 after a blow-up."""
        task, tallies = self.experiment.task, self.tallies
        progress = self._worked_out(type(task), lambda results: task.progress(results.tallies))
        return np.where(tallies["blew_up"], 0.0, progress / task.span(self.duration))

    @cached_property
    def terms(self) -> dict[str, Floats]:
        """Each term of the fitness, before its weight. The manners count only if one has weight."""
        weights = self.experiment.task.fitness
        uncounted = {} if any(weights.manners.values()) else weights.manners
        return {name: self.term(name) for name in weights.weights if name not in uncounted}

    def term(self, name: str) -> Floats:
        """Any registered term, before its weight. It is 0 for a trial that blew up."""
        with np.errstate(all="ignore"):  # the tallies of such a trial may hold anything
            values = self._worked_out(TERMS[name], TERMS[name]().measure)
        return np.where(self.tallies["blew_up"], 0.0, values)

    def _worked_out(self, maker: type, measure: Callable[["Results"], Floats]) -> Floats:
        """Call `measure`. If its class, `maker`, is a plug-in, limit what it reads and check it."""
        if not (plugin := plugin_of(maker)):
            return measure(self)
        whole = self.tallies if self.all_tallies is None else self.all_tallies
        with readable(whole, plugin) as tallies:
            values = np.asarray(measure(replace(self, tallies=tallies, all_tallies=whole)))
        if values.shape != tallies.shape or values.dtype.kind not in "biuf":
            raise InputError(
                f"the {plugin.label} must give a number for each genome and trial, in the shape"
                f" {tallies.shape}; it gave {values.dtype.name} in the shape {values.shape}"
            )
        if not (np.isfinite(values) | tallies["blew_up"]).all():
            raise InputError(f"the {plugin.label} gave NaN or infinity; is it dividing by 0?")
        return values

    @cached_property
    def earned(self) -> Floats:
        """The score, capped at any speed that the task sets, and less a charge for going faster."""
        wanted = self.experiment.held_speed
        if wanted is None:
            return self.score
        way = self.experiment.task.direction or 1
        excess = np.maximum(self.late_speed - wanted, 0)
        return way * (np.minimum(way * self.score, wanted) - _HASTE * excess)

    @cached_property
    def late_speed(self) -> Floats:
        """The speed in each trial's second half, the way that the task asks for, m/s.

        The first half is left out, since it includes getting up to speed.
        """
        gain = self.tallies["x"] - self.tallies["halfway_x"]
        return (self.experiment.task.direction or 1) * 2 * self._per_second(gain)

    @cached_property
    def trial_fitness(self) -> Floats:
        """The fitness of each trial, from the weighted terms or else a fitness function."""
        return self._trial_fitness(strictness=1.0)

    def _trial_fitness(self, strictness: float) -> Floats:
        """Each trial's fitness, with the manners' weights scaled by `strictness`.

        It is never below `WORST_FITNESS`, which is what a blow-up gets.
        """
        fitness = self.custom_fitness
        if fitness is None:
            fitness = self._rewards_less_costs - self._charge_for_manners(strictness)
        return np.where(self.tallies["blew_up"], WORST_FITNESS, np.maximum(fitness, WORST_FITNESS))

    @cached_property
    def _rewards_less_costs(self) -> Floats:
        total = np.zeros(self.tallies.shape)
        for name, weight in self.experiment.task.fitness.weights.items():
            if (role := TERMS[name].role) != "manner":
                total += (weight if role == "reward" else -weight) * self.terms[name]
        return total

    def _charge_for_manners(self, strictness: float) -> Floats | float:
        """What manners cost: x − x / (1 + their weighted sum), for a net score x above 0."""
        weights, terms = self.experiment.task.fitness, self.terms
        if not any(weights.manners.values()):
            return 0.0
        faults = strictness * sum(weight * terms[name] for name, weight in weights.manners.items())
        lost = sum(getattr(weights, name) * terms[name] for name in ("strain", "jitter", "fade"))
        return np.maximum(weights.distance * terms["distance"] - lost, 0) * faults / (1 + faults)

    @cached_property
    def fitness(self) -> Floats:
        """Each genome's fitness: a blend of its mean and its worst trial."""
        return self._blend(self.trial_fitness)

    @cached_property
    def merit(self) -> Floats:
        """What the search ranks by: the fitness, but with `upright` paid only for moving.

        Standing still would earn more than a tall body's first steps, which end in a fall.
        """
        task, tallies = self.experiment.task, self.tallies
        each = self._trial_fitness(self.strictness)
        may_idle = task.can_stand_still and task.direction and task.fitness.upright > 0
        if self.custom_fitness is not None or not may_idle:
            return self._blend(each)
        enough = _FROUDE_OF_MOVING * math.sqrt(GRAVITY * body_length(self.experiment.creature))
        pace = self._per_second(task.direction * task.travel(tallies))
        unearned = task.fitness.upright * self.terms["upright"] * (1 - np.clip(pace / enough, 0, 1))
        return self._blend(each - unearned)

    def _blend(self, each: Floats) -> Floats:
        """Mix the mean and the least of each genome's trials, by the share `trials.worst`."""
        worst = self.experiment.trials.worst
        return (1 - worst) * each.mean(axis=1) + worst * each.min(axis=1)

    @property
    def steps(self) -> int:
        """How many physics steps were run, in all."""
        return int(self.tallies["steps"].sum())
