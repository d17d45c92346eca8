"""From tallies to speeds, scores and fitness."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from creatures.geometry import GRAVITY, body_length, centre_height, total_mass
from creatures.limbs import body_plan
from numerics.records import Floats
from worlds.experiment import Experiment

WORST_FITNESS = -1e12  # of a trial that blew up; below any sound trial's
_SAFE_STRAIN = 0.6  # the audit takes the worst of far more blows than one trial sees
_NATURAL_TEMPO = 1.0
_FROUDE_OF_MOVING = 0.05  # speed over √(g × body length), from which `upright` is paid in full
_HASTE = 2.0  # m/s lost for each m/s over a set speed
_CREEP = 0.05  # body lengths a second: manners are measured against at least this much distance


@dataclass(frozen=True)
class Results:
    """Arrays have a row for each genome and a column for each trial, unless they say otherwise."""

    experiment: Experiment
    tallies: Any  # of Tally
    duration: float  # s: the full one, however early a trial ended
    custom_fitness: Floats | None = None  # takes the place of the weighted terms
    strictness: float = 1.0  # the share of the manners' weights that `merit` applies

    def _per_second(self, total: Floats) -> Floats:
        return np.where(self.tallies["blew_up"], 0.0, total / self.duration)

    @cached_property
    def speed(self) -> Floats:
        return self._per_second(self.tallies["x"])

    @cached_property
    def score(self) -> Floats:
        task, tallies = self.experiment.task, self.tallies
        return np.where(tallies["blew_up"], 0.0, task.progress(tallies) / task.span(self.duration))

    @cached_property
    def terms(self) -> dict[str, Floats]:
        """Each term of the fitness, before its weight."""
        tallies, earned = self.tallies, self._earned()
        size_of_score = np.abs(earned)
        return {
            "distance": earned,
            "height": self._per_second(tallies["height_sum"]),
            "upright": self._per_second(
                np.where(tallies["fell"], tallies["time"] / 2, self.duration)
            ),
            "effort": self._per_second(tallies["effort_sum"]),
            "strain": size_of_score * _excess(tallies["strain"], _SAFE_STRAIN),
            "jitter": size_of_score * _excess(tallies["tempo"], _NATURAL_TEMPO),
            "fade": size_of_score * _fade(tallies, self.experiment.task.direction or 1),
            **self._manners(),
        }

    def _earned(self) -> Floats:
        """The score, as far as it keeps to a speed that the task sets."""
        wanted = self.experiment.held_speed
        if wanted is None:
            return self.score
        way = self.experiment.task.direction or 1
        excess = np.maximum(self._late_speed() - wanted, 0)
        return way * (np.minimum(way * self.score, wanted) - _HASTE * excess)

    def _late_speed(self) -> Floats:
        """Over the second half, since the first includes getting up to speed, m/s."""
        gain = self.tallies["x"] - self.tallies["halfway_x"]
        return (self.experiment.task.direction or 1) * 2 * self._per_second(gain)

    def _manners(self) -> dict[str, Floats]:
        task, tallies, creature = self.experiment.task, self.tallies, self.experiment.creature
        if not any(task.fitness.manners.values()):
            return {}
        time, wanted = np.maximum(tallies["time"], 1e-9), self.experiment.held_speed
        distance = np.maximum(np.abs(tallies["x"]), _CREEP * body_length(creature) * time)
        manners = {
            "transport": tallies["work_sum"] / (total_mass(creature) * GRAVITY * distance),
            "slip": tallies["slip_sum"] / distance,
            "lift": tallies["scuff_sum"] / distance,
            "lean": tallies["lean_sum"] / time,
            "crouch": _crouch(self.experiment, tallies["height_sum"] / time),
            "symmetry": tallies["asymmetry"],
            "duty": np.maximum(1 - tallies["least_duty"] / task.duty, 0),
            "flight": tallies["air_time"] / time,
            "dawdle": np.clip(1 - self._late_speed() / wanted, 0, 1) if wanted else 0 * time,
        }
        return {name: np.where(tallies["blew_up"], 0.0, each) for name, each in manners.items()}

    @cached_property
    def trial_fitness(self) -> Floats:
        return self._trial_fitness(strictness=1.0)

    def _trial_fitness(self, strictness: float) -> Floats:
        weights, terms = self.experiment.task.fitness, self.terms
        fitness = self.custom_fitness
        if fitness is None:
            fitness = (
                weights.distance * terms["distance"]
                + weights.height * terms["height"]
                + weights.upright * terms["upright"]
                - weights.effort * terms["effort"]
                - weights.strain * terms["strain"]
                - weights.jitter * terms["jitter"]
                - weights.fade * terms["fade"]
            ) - self._charge_for_manners(strictness)
        return np.where(self.tallies["blew_up"], WORST_FITNESS, np.maximum(fitness, WORST_FITNESS))

    def _charge_for_manners(self, strictness: float) -> Floats | float:
        """What is lost in dividing the score, less its other charges, by 1 + the manners."""
        weights, terms = self.experiment.task.fitness, self.terms
        if not any(weights.manners.values()):
            return 0.0
        faults = strictness * sum(weight * terms[name] for name, weight in weights.manners.items())
        shares = sum(getattr(weights, name) * terms[name] for name in ("strain", "jitter", "fade"))
        return np.maximum(weights.distance * terms["distance"] - shares, 0) * faults / (1 + faults)

    @cached_property
    def fitness(self) -> Floats:
        """One for each genome: a blend of its mean and its worst trial."""
        return self._blend(self.trial_fitness)

    @cached_property
    def merit(self) -> Floats:
        """What the search ranks by: the fitness, but with `upright` paid only for moving.

        Standing still would earn more than a tall body's first steps, which end in a fall.
        """
        task, tallies = self.experiment.task, self.tallies
        each = self._trial_fitness(self.strictness)
        if self.custom_fitness is not None or not task.direction or task.fitness.upright <= 0:
            return self._blend(each)
        enough = _FROUDE_OF_MOVING * math.sqrt(GRAVITY * body_length(self.experiment.creature))
        pace = self._per_second(task.direction * task.travel(tallies))
        unearned = task.fitness.upright * self.terms["upright"] * (1 - np.clip(pace / enough, 0, 1))
        return self._blend(each - unearned)

    def _blend(self, each: Floats) -> Floats:
        worst = self.experiment.trials.worst
        return (1 - worst) * each.mean(axis=1) + worst * each.min(axis=1)

    @property
    def steps(self) -> int:
        """Physics steps run, in all."""
        return int(self.tallies["steps"].sum())


def _crouch(experiment: Experiment, height: Floats) -> Floats:
    """How far a mean height is below the drawn one, in hip heights. 0 if it stands on no legs."""
    creature = experiment.creature
    hip = body_plan(creature).hip_height
    if hip is None or experiment.world.medium == "water":
        return 0 * height
    return np.maximum(centre_height(creature) - height, 0) / hip


def _excess(values: Floats, allowed: float) -> Floats:
    """0 up to what is allowed, a half at twice that, and never 1."""
    return 1 - allowed / np.fmax(values, allowed)


def _fade(tallies: Any, way: int) -> Floats:
    """0 for an even pace, and 1 for a lunge and a stop. A fall is left to `upright`."""
    first, second = way * tallies["halfway_x"], way * (tallies["x"] - tallies["halfway_x"])
    slowed = (first > np.fmax(second, 0)) & ~tallies["fell"]
    return 1 - np.divide(np.fmax(second, 0), first, np.ones_like(first), where=slowed)
