"""A genome that keeps a creature's plan, and changes only its proportions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.random import Generator

from creatures.creature import Creature
from creatures.geometry import Vector
from creatures.limbs import Tree, body_plan
from creatures.parts import SMALLEST, Actuator, LinearActuator, Link
from numerics.records import Floats

_STRETCH_STEP, _SLIDE_STEP = 0.07, 0.03  # standard deviations of a typical mutation
_DECIMALS = 4


@dataclass(frozen=True)
class Proportions:
    """There is a stretch and a slide for each link, but the links of a pair share theirs."""

    stretches: tuple[float, ...]  # its length over its drawn length
    slides: tuple[float, ...]  # how far its hinge has moved along its parent, in parent lengths
    genes: dict[str, float] = field(default_factory=dict)  # of the controller, by name


def having_learnt(body: Proportions, names: Sequence[str], values: Sequence[float]) -> Proportions:
    return replace(body, genes=dict(zip(names, values, strict=True)))


class Skeleton:
    """A creature, as something to stretch. All its lengths together stay the same."""

    def __init__(self, creature: Creature, most_stretch: float, most_slide: float) -> None:
        plan = body_plan(creature)
        self._creature, self._tree = creature, Tree(creature, plan.trunk)
        self._most_stretch = most_stretch
        twins = (zip(n.links[::-1], f.links[::-1], strict=False) for f, n in plan.pairs)
        far_of = {near: far for pairs in twins for near, far in pairs}
        own = [name for name in self._tree.order if name not in far_of]
        self._index = {name: own.index(far_of.get(name, name)) for name in self._tree.order}
        self._lengths = np.zeros(len(own))
        for link in creature.links:
            self._lengths[self._index[link.name]] += link.length
        self._is_tip = np.array([not self._tree.outer[name] for name in own])
        self._slides = np.array([self._room_to_slide(name) for name in own]).T
        self._slides = self._slides.clip(-most_slide, most_slide)

    def _room_to_slide(self, name: str) -> tuple[float, float]:
        """A hinge stays on its parent. One that joins two links of a limb end to end stays put."""
        tree = self._tree
        inner = tree.inner.get(name)
        if inner is None or (inner != tree.trunk and len(tree.outer[inner]) == 1):
            return 0.0, 0.0
        place = _along(self._creature.link(inner), tree.hinge(name))
        return min(-place, 0.0), max(1 - place, 0.0)

    def as_drawn(self) -> Proportions:
        return Proportions((1.0,) * len(self._lengths), (0.0,) * len(self._lengths))

    def mutant(self, body: Proportions, rng: Generator) -> Proportions:
        stretches, slides = rng.exponential() * rng.standard_normal((2, len(self._lengths)))
        stretched = body.stretches * np.exp(_STRETCH_STEP * stretches)
        return self._bounded(body, stretched, body.slides + _SLIDE_STEP * slides)

    def blend(self, body: Proportions, mate: Proportions, rng: Generator) -> Proportions:
        """A body on the line through both, which keeps the first one's controller."""
        ours, theirs = (np.array([each.stretches, each.slides]) for each in (body, mate))
        return self._bounded(body, *(ours + rng.uniform(-0.5, 0.5) * (theirs - ours)))

    def _bounded(self, body: Proportions, stretches: Floats, slides: Floats) -> Proportions:
        """Scaled, by halving the doubt, until the bounded links have the drawn length in all."""
        least, most, lengths = 1 / self._most_stretch, self._most_stretch, self._lengths
        stretches, low, high = stretches.clip(least, most), least * least, most * most
        for _ in range(32):
            scaled = (stretches * (factor := (low + high) / 2)).clip(least, most)
            too_long = math.fsum(scaled * lengths) > math.fsum(lengths)
            low, high = (low, factor) if too_long else (factor, high)
        tidy = np.round([scaled, slides.clip(*self._slides)], _DECIMALS).tolist()
        return Proportions(tuple(tidy[0]), tuple(tidy[1]), body.genes)

    def build_of(self, body: Proportions) -> tuple[float, float]:
        """The logarithms of the trunk's stretch, and of the mean stretch of the outermost links."""
        tips = np.array(body.stretches)[self._is_tip]
        return math.log(body.stretches[0]), math.log(math.fsum(tips) / len(tips))

    def creature(self, body: Proportions) -> Creature:
        """Each link is stretched along itself, and takes its shapes and attachments with it."""
        drawn, tree, shifts = self._creature, self._tree, {self._tree.trunk: 0j}
        hinges: dict[str, Vector] = {}

        def stretched(name: str, point: Vector, slide: float = 0.0) -> complex:
            link, stretch = drawn.link(name), body.stretches[self._index[name]]
            gain = (stretch - 1) * _along(link, point) + stretch * slide
            return complex(*point) + gain * (complex(*link.to) - complex(*link.from_))

        def moved(name: str, point: Vector, slide: float = 0.0) -> Vector:
            place = stretched(name, point, slide) + shifts[name]
            return round(place.real, 6), round(place.imag, 6)

        def reshaped(link: Link) -> Link:
            def ends(part: Link) -> dict[str, Vector]:
                return {"from_": moved(link.name, part.from_), "to": moved(link.name, part.to)}

            stretch = body.stretches[self._index[link.name]] if link.length >= SMALLEST else 1
            return link.replace(
                **ends(link),
                shapes=tuple(shape.replace(**ends(shape)) for shape in link.shapes),  # type: ignore[arg-type]
                centre=link.centre and moved(link.name, link.centre),
                inertia=link.inertia and link.inertia * stretch * stretch,
            )

        def refitted(actuator: Actuator) -> Actuator:
            """A piston keeps its stroke, about its new length."""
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
        return drawn.replace(
            links=tuple(map(reshaped, drawn.links)),
            joints=tuple(joint.replace(at=hinges[joint.label]) for joint in drawn.joints),
            actuators=tuple(map(refitted, drawn.actuators or ())),
        )


def _along(link: Link, point: Vector) -> float:
    """How far along a link a point lies: 0 beside its start, and 1 beside its end."""
    if link.length < SMALLEST:
        return 0.0
    start = complex(*link.from_)
    return ((complex(*point) - start) / (complex(*link.to) - start)).real
