"""The terms of a trial's fitness. `task.fitness` gives each its weight and its meaning."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, Literal, Protocol

import numpy as np

from creatures.body_plans import body_plan, gait_length
from creatures.geometry import GRAVITY, body_length, centre_height
from numerics.records import Floats
from storage.registry import Registry


class Outcomes(Protocol):
    """What a term reads of some trials. `worlds.results.Results` is the one that it gets."""

    @property
    def experiment(self) -> Any:
        """The `Experiment` that the trials are of."""

    @property
    def tallies(self) -> Any:
        """What the step loop counted, with a row for each genome and a column for each trial."""

    @property
    def duration(self) -> float:
        """A trial's full length, s."""

    @property
    def earned(self) -> Floats:
        """Each trial's score, capped at any speed that the task sets."""

    @property
    def late_speed(self) -> Floats:
        """The speed in each trial's second half, the way that the task asks for, m/s."""


Role = Literal["reward", "cost", "manner"]
Measure = Callable[[Outcomes], Floats]

_SAFE_STRAIN = 0.6  # the audit takes the worst of far more blows than one trial sees
_NATURAL_TEMPO = 1.0
_GALLOPING_TEMPO = 1.15  # animals take quicker strides in a gallop than in a trot
_LONG_STRIDE = 1.2  # × the usual length: from that to this costs nothing
_FULL_FLIGHT = 0.35  # the share of the time in the air from which `steady_hop` is paid in full
_FULL_HOP = 0.4  # likewise, the time in the air of one hop, in √(body length / g)
_CREEP = 0.05  # body lengths a second: manners are measured against at least this much distance


class FitnessTerm(ABC):
    """One number for each trial, which `task.fitness.NAME` gives a weight."""

    name: str
    role: ClassVar[Role] = "reward"
    """A reward is added, a cost is subtracted, and the score is divided by 1 + the manners."""
    reads_manners: ClassVar[bool] = False
    """Whether it needs the tallies behind the manners, which take time to count."""

    @abstractmethod
    def measure(self, results: Outcomes) -> Floats:
        """The term before its weight, with a row for each genome and a column for each trial."""


TERMS: Registry[FitnessTerm] = Registry("fitness term", FitnessTerm, "name")


def _term(role: Role) -> Callable[[Measure], Measure]:
    """Registers a function as the built-in term of its name."""

    def register(measure: Measure) -> Measure:
        members = {"name": measure.__name__, "role": role, "measure": staticmethod(measure)}
        TERMS.add(type(measure.__name__, (FitnessTerm,), members), built_in=True)
        return measure

    return register


@_term("reward")
def distance(results: Outcomes) -> Floats:
    """The task's score, as far as it keeps to any set speed."""
    return results.earned


@_term("reward")
def height(results: Outcomes) -> Floats:
    """The mean height of the centre of mass, m. Time after a fall counts as 0."""
    return results.tallies["height_sum"] / results.duration


@_term("reward")
def upright(results: Outcomes) -> Floats:
    """1 for a trial with no fall, and otherwise half the share of the trial before the fall."""
    tallies = results.tallies
    return np.where(tallies["fell"], tallies["time"] / 2, results.duration) / results.duration


@_term("reward")
def steady_hop(results: Outcomes) -> Floats:
    """How well it keeps hopping, from 0 to 1.

    It is the product of how much it is in the air, how long its hops are, and the square of the
    share of the trial before any fall. The square keeps a single dive from paying.
    """
    tallies, size = results.tallies, body_length(results.experiment.creature)
    airborne = np.minimum(tallies["air_time"] / _time(results) / _FULL_FLIGHT, 1)
    mean_hop = tallies["air_time"] / np.maximum(tallies["footfalls"], 1)
    long = np.minimum(mean_hop / (_FULL_HOP * math.sqrt(size / GRAVITY)), 1)
    length_credit = 0.2 + 0.8 * long  # the tiniest hops still earn a fifth
    return airborne * length_credit * (tallies["time"] / results.duration) ** 2


@_term("cost")
def effort(results: Outcomes) -> Floats:
    """The mean squared share of their strength that the actuators use."""
    return results.tallies["effort_sum"] / results.duration


@_term("cost")
def strain(results: Outcomes) -> Floats:
    """The part of the score that is lost for blows on the ground or on a joint's limit."""
    return np.abs(results.earned) * _excess(results.tallies["strain"], _SAFE_STRAIN)


@_term("cost")
def jitter(results: Outcomes) -> Floats:
    """The part of the score that is lost for joints that swing too fast to look natural."""
    pattern = results.experiment.controller.footfall_pattern(results.experiment.creature)
    natural = _GALLOPING_TEMPO if pattern and pattern.name == "gallop" else _NATURAL_TEMPO
    return np.abs(results.earned) * _excess(results.tallies["tempo"], natural)


@_term("cost")
def fade(results: Outcomes) -> Floats:
    """The part of the score that is lost for slowing down in the trial's second half.

    0 for an even pace, and the whole score for a lunge and a stop. A fall is for `upright`.
    """
    tallies, way = results.tallies, results.experiment.task.direction or 1
    first, second = way * tallies["halfway_x"], way * (tallies["x"] - tallies["halfway_x"])
    slowed = (first > np.fmax(second, 0)) & ~tallies["fell"]
    kept = np.divide(np.fmax(second, 0), first, np.ones_like(first), where=slowed)
    return np.abs(results.earned) * (1 - kept)


@_term("manner")
def transport(results: Outcomes) -> Floats:
    """The cost of transport: positive work over weight × distance."""
    return results.tallies["work_sum"] / (results.experiment.weight * _ground_covered(results))


@_term("manner")
def slip(results: Outcomes) -> Floats:
    """How far a foot slides on the ground, over how far the body goes."""
    return results.tallies["slip_sum"] / _ground_covered(results)


@_term("manner")
def lift(results: Outcomes) -> Floats:
    """How far a foot skims the ground, over how far the body goes."""
    return results.tallies["scuff_sum"] / _ground_covered(results)


@_term("manner")
def lean(results: Outcomes) -> Floats:
    """The trunk's mean angle from its drawn pose, rad."""
    return results.tallies["lean_sum"] / _time(results)


@_term("manner")
def crouch(results: Outcomes) -> Floats:
    """How far below its drawn height the centre of mass is carried, in hip heights.

    It is 0 for a body that stands on no legs.
    """
    creature, carried = results.experiment.creature, results.tallies["height_sum"] / _time(results)
    hip = body_plan(creature).hip_height
    if hip is None or results.experiment.world.medium == "water":
        return 0 * carried
    return np.maximum(centre_height(creature) - carried, 0) / hip


@_term("manner")
def symmetry(results: Outcomes) -> Floats:
    """How unevenly the legs of a pair share the ground and the lead, from 0 to 2."""
    return results.tallies["asymmetry"]


@_term("manner")
def duty(results: Outcomes) -> Floats:
    """How far the least used foot falls short of `task.duty`, from 0 to 1."""
    return np.maximum(1 - results.tallies["least_duty"] / results.experiment.task.duty, 0)


@_term("manner")
def flight(results: Outcomes) -> Floats:
    """The share of the time with nothing on the ground."""
    return results.tallies["air_time"] / _time(results)


@_term("manner")
def dawdle(results: Outcomes) -> Floats:
    """How far the trial's second half falls short of a set speed, from 0 to 1."""
    wanted = results.experiment.held_speed
    return np.clip(1 - results.late_speed / wanted, 0, 1) if wanted else 0 * _time(results)


@_term("manner")
def knock(results: Outcomes) -> Floats:
    """The share of the time in which a link touches a wall of the course, or its top edge."""
    return results.tallies["knock_time"] / _time(results)


@_term("manner")
def stretch(results: Outcomes) -> Floats:
    """The joints' mean squared share of the way from the drawn pose to their limits."""
    return results.tallies["stretch_sum"] / _time(results)


@_term("manner")
def exertion(results: Outcomes) -> Floats:
    """The mean squared share of their strength that the actuators use, until any fall."""
    return results.tallies["effort_sum"] / _time(results)


@_term("manner")
def stride_error(results: Outcomes) -> Floats:
    """How much shorter or longer its strides are than animals take at that speed, from 0 to 1.

    Theirs are 2.3 × Froude number^0.3 hip heights long (Alexander, Nature 261, 1976). A body
    that takes no strides is not charged.
    """
    tallies, experiment = results.tallies, results.experiment
    hip, speed = gait_length(experiment.creature), np.abs(results.late_speed)
    froude = speed * speed / ((experiment.world.gravity or GRAVITY) * hip)
    ticks = tallies["stride_ticks"] / np.maximum(tallies["strides"], 1)
    length = speed * ticks / experiment.controller.rate
    share = length / np.maximum(2.3 * hip * froude**0.3, 1e-9)
    return np.where(share > 0, np.maximum(1 - share, _excess(share, _LONG_STRIDE)), 0.0)


@_term("manner")
def stray(results: Outcomes) -> Floats:
    """How far the feet land from the gait's order, in strides, with any flight in a walk."""
    return results.tallies["stray"]


def _time(results: Outcomes) -> Floats:
    """How long each trial ran, s, kept above 0 so that it is safe to divide by."""
    return np.maximum(results.tallies["time"], 1e-9)


def _ground_covered(results: Outcomes) -> Floats:
    """The distance along x, m, but at least a creep's, so that it is safe to divide by."""
    least = _CREEP * body_length(results.experiment.creature) * _time(results)
    return np.maximum(np.abs(results.tallies["x"]), least)


def _excess(values: Floats, allowed: float) -> Floats:
    """How far values exceed what is allowed: 0 up to it, a half at twice that, and never 1."""
    return 1 - allowed / np.fmax(values, allowed)
