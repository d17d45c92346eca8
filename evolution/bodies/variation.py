"""Mutating and crossing trees of segments. Every result is within the budget."""

import math
from collections.abc import Callable
from dataclasses import replace

from numpy.random import Generator

from evolution.bodies.budget import SHORTEST_TRUNK, Budget
from evolution.bodies.segments import MOST_REPEATS, Path, Segment, fitted
from numerics.records import Floats

Mutation = Callable[[Segment, Budget, Generator], Segment]
_SPANS = 2.0, 100.0, 100.0, 1.2  # in `reshaped`: of a length's logarithm, two angles (°), a place
_TRIES = 20  # at a change that fits, before only the sizes change


def _any_path(body: Segment, rng: Generator) -> Path:
    """The path to a segment that is drawn at random from all but the trunk."""
    paths = [path for path, _, _ in body.walk() if path]
    return paths[rng.integers(len(paths))]


def _new_limb(budget: Budget, rng: Generator) -> Segment:
    """A link that hangs from the trunk, most often with a second one at its tip."""
    return Segment(
        length=budget.longest * rng.uniform(0.2, 0.6),
        place=rng.uniform(-0.3, 1.3),  # so that many sit at an end
        angle=rng.uniform(-160, -20),
        paired=bool(rng.random() < 0.4),
        branches=(_new_tip(budget, rng),) if rng.random() < 0.6 else (),
    )


def _new_tip(budget: Budget, rng: Generator) -> Segment:
    return Segment(budget.longest * rng.uniform(0.15, 0.6), angle=rng.uniform(-70, 70))


def _each(body: Segment, change: Callable[[Segment], Segment]) -> Segment:
    """A copy of the body with `change` applied to every segment, branches before their parent."""
    return change(replace(body, branches=tuple(_each(limb, change) for limb in body.branches)))


def resize(body: Segment, budget: Budget, rng: Generator) -> Segment:
    """Change every length and angle a little."""

    def change(segment: Segment) -> Segment:
        stretch, turn, curl = rng.normal(0, (0.1, 6, 6)).tolist()
        sized = replace(segment, length=segment.length * math.exp(stretch))
        return replace(sized, angle=segment.angle + turn, curl=segment.curl + curl)

    return replace(_each(body, change), angle=0.0, curl=0.0)


def move(body: Segment, budget: Budget, rng: Generator) -> Segment:
    """Slide one segment along its parent, and turn it."""
    segment = body.at(path := _any_path(body, rng))
    slides = len(path) == 1 or rng.random() < 0.2  # most joints stay at a tip
    place = segment.place + slides * rng.normal(0, 0.25)
    return body.spliced(path, replace(segment, place=place, angle=rng.normal(segment.angle, 20)))


def add(body: Segment, budget: Budget, rng: Generator) -> Segment:
    """Grow a new limb on the trunk, or a new link on a limb."""
    if rng.random() < 0.4:
        return body.with_branch((), _new_limb(budget, rng))
    return body.with_branch(_any_path(body, rng), _new_tip(budget, rng))


def copy(body: Segment, budget: Budget, rng: Generator) -> Segment:
    """Put a copy of a limb, which moves as the limb does, elsewhere on the trunk."""
    limb = body.branches[rng.integers(len(body.branches))]
    return body.with_branch((), replace(limb, place=rng.uniform(-0.3, 1.3)))


def pair(body: Segment, budget: Budget, rng: Generator) -> Segment:
    """Give a single limb a twin, or take a twin away."""
    limb = body.at(path := (int(rng.integers(len(body.branches))),))
    return body.spliced(path, replace(limb, paired=not limb.paired))


def repeat(body: Segment, budget: Budget, rng: Generator) -> Segment:
    """Cut a segment into one more link, or one less."""
    segment = body.at(path := _any_path(body, rng))
    more = segment.repeats == 1 or (segment.repeats < MOST_REPEATS and rng.random() < 0.5)
    repeats = segment.repeats + (1 if more else -1)
    length = segment.length * math.sqrt(segment.repeats / repeats)
    return body.spliced(path, replace(segment, repeats=repeats, length=length))


def remove(body: Segment, budget: Budget, rng: Generator) -> Segment:
    """Cut off a segment, and all beyond it."""
    return body.spliced(_any_path(body, rng))


MUTATIONS: dict[Mutation, float] = {  # and the chance of each
    resize: 0.4,
    move: 0.18,
    add: 0.13,
    copy: 0.05,
    pair: 0.08,
    repeat: 0.05,
    remove: 0.11,
}


def mutant(body: Segment, budget: Budget, rng: Generator) -> tuple[Segment, str]:
    """The body after one mutation, and that mutation's name."""
    for _ in range(_TRIES):
        mutation = [*MUTATIONS][rng.choice(len(MUTATIONS), p=[*MUTATIONS.values()])]
        if child := fitted(mutation(body, budget, rng), budget):
            return child, mutation.__name__
    return fitted(resize(body, budget, rng), budget) or body, resize.__name__


def grafted(body: Segment, donor: Segment, budget: Budget, rng: Generator) -> Segment | None:
    """The body with a part of the donor, in the place of one of its own or beside them."""
    for _ in range(_TRIES):
        scion = donor.at(source := _any_path(donor, rng))
        is_limb = len(source) == 1  # a whole limb takes only a limb's place, and a part a part's
        alike = [path for path, _, _ in body.walk() if path and (len(path) == 1) == is_limb]
        if alike and rng.random() < 0.7:
            path = alike[rng.integers(len(alike))]
            child = body.spliced(path, replace(scion, place=body.at(path).place))
        else:
            child = body.with_branch(() if is_limb else _any_path(body, rng), scion)
        if result := fitted(child, budget):
            return result
    return None


def shape_size(body: Segment) -> int:
    """How many numbers `reshaped` takes."""
    return len(_SPANS) * len(list(body.walk()))


def reshaped(body: Segment, budget: Budget, numbers: Floats) -> Segment:
    """The same tree with other lengths, angles and places. A number of 0.5 changes nothing."""
    changes = iter(((numbers.reshape(-1, len(_SPANS)) - 0.5) * _SPANS).tolist())

    def changed(segment: Segment, depth: int) -> Segment:
        """Apply the next four changes to a segment, and then go on to its branches."""
        stretch, turn, curl, slide = next(changes)
        slides = depth == 1 or segment.place < 1  # a joint at a limb's tip stays there
        return replace(
            segment,
            length=segment.length * math.exp(stretch),
            angle=segment.angle + turn * bool(depth),
            curl=segment.curl + curl * bool(depth),
            place=segment.place + slide * slides,
            branches=tuple(changed(branch, depth + 1) for branch in segment.branches),
        )

    return fitted(changed(body, 0), budget) or body


def random_body(budget: Budget, rng: Generator) -> Segment:
    """A trunk with a few random limbs."""
    body = Segment(SHORTEST_TRUNK * budget.shortest, branches=(Segment(budget.shortest),))
    for _ in range(_TRIES):
        limbs = tuple(_new_limb(budget, rng) for _ in range(rng.choice([1, 2, 2, 2, 3])))
        trunk = Segment(budget.longest * rng.uniform(0.3, 1), branches=limbs)
        if drawn := fitted(trunk, budget):
            body = drawn
            break
    for _ in range(rng.integers(1, 5)):
        body = mutant(body, budget, rng)[0]  # without the mutation's name
    return body
