"""A genome that keeps a creature's plan, and changes only its proportions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from creatures import loops
from creatures.body_plans import body_plan
from creatures.creature import CompleteCreature
from creatures.geometry import Vector
from creatures.link_tree import LinkTree
from creatures.parts import SMALLEST, Actuator, LinearActuator, Link
from creatures.skins import bound
from evolution.bodies.budget import Budget
from numerics.records import Floats

_REACH = 1.25  # of a bound, at the ends of a number's range, so that samples may rest against it
_DECIMALS = 4


@dataclass(frozen=True)
class Proportions:
    """How one creature's links are resized, with the controller values that go with that shape.

    Each link has a stretch, a slide and a load, but the links of a pair share theirs.
    """

    stretches: tuple[float, ...]  # its length over its drawn length
    slides: tuple[float, ...]  # how far its hinge has moved along its parent, in parent lengths
    loads: tuple[float, ...]  # its mass over its drawn mass, before the total is restored
    genes: dict[str, float] = field(default_factory=dict)  # of the controller, by name


def having_learnt(body: Proportions, names: Sequence[str], values: Sequence[float]) -> Proportions:
    """The body with these named controller values, in the place of those that it had."""
    return replace(body, genes=dict(zip(names, values, strict=True)))


class BodyResizer:
    """Builds a creature anew with other proportions.

    Its total mass stays the same, and no length outgrows the budget. The links and hinges of a
    closed loop keep their places, so that it still closes.
    """

    def __init__(self, creature: CompleteCreature, budget: Budget) -> None:
        """Work out how far each link may stretch and slide. The links of a pair share one entry."""
        plan = body_plan(creature)
        self._tree = LinkTree(creature, plan.trunk)
        self._creature = bound(creature, self._tree.order)
        twins = (zip(n.links[::-1], f.links[::-1], strict=False) for f, n in plan.pairs)
        far_of = {near: far for pairs in twins for near, far in pairs}
        own = [name for name in self._tree.order if name not in far_of]
        self._index = {name: own.index(far_of.get(name, name)) for name in self._tree.order}
        self._lengths = np.zeros(len(own))
        for link in creature.links:
            self._lengths[self._index[link.name]] += link.length
        room = [max(budget.longest / max(creature.link(name).length, SMALLEST), 1) for name in own]
        in_loops = loops.looped_joints(creature)
        looped = (joint for joint in creature.joints if joint.label in in_loops)
        fixed = [self._index[name] for joint in looped for name in (joint.parent, joint.child)]
        least, most = np.full(len(own), 1 / budget.stretch), np.minimum(room, budget.stretch)
        least[fixed] = most[fixed] = 1
        self._stretches = least, most
        self._most_length = max(budget.length, math.fsum(self._lengths))
        self._budget = budget
        self.as_drawn = np.full(3 * len(own), 0.5)
        """The numbers for `proportions` that change nothing."""
        self._is_tip = np.array([not self._tree.outer[name] for name in own])
        self._slides = np.array([self._room_to_slide(name) for name in own]).T
        self._slides = self._slides.clip(-budget.slide, budget.slide)
        hinged = (name for name, joint in self._tree.joint.items() if joint.label in in_loops)
        self._slides[:, [self._index[name] for name in hinged]] = 0

    def _room_to_slide(self, name: str) -> tuple[float, float]:
        """How far a link's hinge may move back and forth along its parent, in parent lengths.

        A hinge stays on its parent. One that joins two links of a limb end to end stays put.
        """
        tree = self._tree
        inner = tree.inner.get(name)
        if inner is None or (inner != tree.trunk and len(tree.outer[inner]) == 1):
            return 0.0, 0.0
        place = _along(self._creature.link(inner), tree.hinge(name))
        return min(-place, 0.0), max(1 - place, 0.0)

    def proportions(self, numbers: Floats) -> Proportions:
        """Decode numbers from 0 to 1: all the stretches, then the slides, then the loads."""
        stretches, slides, loads = _REACH * (2 * numbers.reshape(3, -1) - 1)
        most, slide = self._budget.stretch, self._budget.slide
        parts = (
            self._within_length(_powers(most, stretches)),
            (slide * slides).clip(*self._slides),
            _powers(most, loads.clip(-1, 1)),
        )
        tidy = (np.round(parts, _DECIMALS) + 0.0).tolist()  # with no −0
        return Proportions(tuple(tidy[0]), tuple(tidy[1]), tuple(tidy[2]))

    def _within_length(self, stretches: Floats) -> Floats:
        """The stretches, brought within the budget for each link and for all together.

        If the links are too long in all, each gives up a like share of its spare length.
        """
        least, lengths = self._stretches[0], self._lengths
        stretches = stretches.clip(*self._stretches)
        if (total := math.fsum(stretches * lengths)) <= self._most_length:
            return stretches
        floor = math.fsum(least * lengths)
        return least + (stretches - least) * (self._most_length - floor) / (total - floor)

    def build_of(self, body: Proportions) -> tuple[float, float]:
        """The logarithms of the trunk's stretch, and of the mean stretch of the outermost links."""
        tips = np.array(body.stretches)[self._is_tip]
        return math.log(body.stretches[0]), math.log(math.fsum(tips) / len(tips))  # 0: the trunk

    def creature(self, body: Proportions) -> CompleteCreature:
        """The creature with these proportions.

        Each link is stretched along itself, and takes its shapes and attachments with it.
        """
        drawn, tree, shifts = self._creature, self._tree, {self._tree.trunk: 0j}
        hinges: dict[str, Vector] = {}
        masses = {k.name: k.mass or 0.0 for k in drawn.links}
        loads = {name: body.loads[self._index[name]] for name in masses}
        to_total = math.fsum(masses.values()) / math.fsum(masses[n] * loads[n] for n in masses)

        def stretched(name: str, point: Vector, slide: float = 0.0) -> complex:
            """Where a point of a link goes when the link is stretched about its start."""
            link, stretch = drawn.link(name), body.stretches[self._index[name]]
            gain = (stretch - 1) * _along(link, point) + stretch * slide
            return complex(*point) + gain * (complex(*link.to) - complex(*link.from_))

        def moved(name: str, point: Vector, slide: float = 0.0) -> Vector:
            place = stretched(name, point, slide) + shifts[name]
            return round(place.real, 6), round(place.imag, 6)

        def reweighed(link: Link) -> Link:
            """The link with the mass and the inertia that go with its load and its stretch."""
            is_disc = drawn.link(link.name).length < SMALLEST
            stretch = 1 if is_disc else body.stretches[self._index[link.name]]
            load = loads[link.name] * to_total
            return link.replace(
                mass=round(masses[link.name] * load, 9),
                inertia=link.inertia and link.inertia * load * stretch * stretch,
            )

        def refitted(actuator: Actuator) -> Actuator:
            """Move a piston's ends with its links, and shift its range by its change in length."""
            if not isinstance(actuator, LinearActuator) or not actuator.range:
                return actuator
            before = drawn.piston_ends(actuator)
            ends = moved(actuator.parent, before[0]), moved(actuator.child, before[1])
            gain = max(math.dist(*ends) - math.dist(*before), -actuator.range[0] / 2)
            stroke = tuple(round(each + gain, 6) for each in actuator.range)
            return actuator.replace(from_=ends[0], to=ends[1], range=stroke)

        for name in tree.order[1:]:
            hinge = moved(tree.inner[name], tree.hinge(name), body.slides[self._index[name]])
            hinges[tree.joint[name].label] = hinge
            shifts[name] = complex(*hinge) - stretched(name, tree.hinge(name))
        hinges |= {j.label: moved(j.parent, drawn.anchor(j)) for j in drawn.closing_joints}
        return drawn.replace(
            links=tuple(map(reweighed, drawn.redrawn(moved).links)),
            joints=tuple(joint.replace(at=hinges[joint.label]) for joint in drawn.joints),
            actuators=tuple(map(refitted, drawn.actuators)),
        )


def _powers(base: float, exponents: Floats) -> Floats:
    """`base` to each of these powers, one by one, since numpy may round by position in an array."""
    return np.array([base**exponent for exponent in exponents.tolist()])


def _along(link: Link, point: Vector) -> float:
    """How far along a link a point lies: 0 beside its start, and 1 beside its end."""
    if link.length < SMALLEST:
        return 0.0
    start = complex(*link.from_)
    return ((complex(*point) - start) / (complex(*link.to) - start)).real
