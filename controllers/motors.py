"""Each actuator's place in a body: its limb, its side, and the actuator that it mirrors."""

import cmath
import math
from collections import Counter
from typing import NamedTuple

from creatures.creature import CompleteCreature
from creatures.geometry import body_length
from creatures.limbs import BodyPlan, Limb
from creatures.link_tree import LinkTree
from creatures.parts import Actuator, LinearActuator, SpeedActuator

_STROKE = 0.3  # of a piston's drawn length: what counts as much as a radian of a joint
_NO_RANGE = 1e-12  # ° or m. The inverse of a narrower range could overflow the lanes' float32.


class Motor(NamedTuple):
    """An actuator, with its place in the body.

    A motor's angles are its outer link's, seen from the trunk: anticlockwise, in radians.
    """

    actuator: Actuator
    link: str  # the outer of its two
    limb: Limb | None  # None in the spine
    near: bool  # on the second limb of a pair
    role: str  # the label of the first actuator that has this place, on either side
    drawn: float  # the command that holds the drawn pose
    per_radian: float  # of command
    evened: float  # the angle that brings it to the mean of its pair's drawn poses
    wing_area: float  # of the wings that it moves, m²
    along: float  # the x of its outer link's hinge, in body lengths
    points_forward: bool  # its outer link, as drawn


def motors(creature: CompleteCreature, plan: BodyPlan) -> list[Motor]:
    """A `Motor` for each actuator of a creature whose defaults are filled in."""
    tree, size = LinkTree(creature, plan.trunk), body_length(creature)
    limb_of = {name: limb for limb in plan.limbs for name in limb.links}
    near_limbs = {near for _, near in plan.pairs}
    far_of, turns = {}, dict.fromkeys(tree.order, 0.0)
    for far_limb, near_limb in plan.pairs:  # `turns` brings twin links to their mean direction
        for far, near in zip(far_limb.links[::-1], near_limb.links[::-1], strict=False):
            half = cmath.phase(tree.bone(near) * tree.bone(far).conjugate()) / 2
            far_of[near], turns[far], turns[near] = far, half, -half
    found, roles, seen = [], dict[object, str](), Counter[object]()
    for actuator in creature.actuators:
        assert actuator.range is not None
        middle, half = sum(actuator.range) / 2, (actuator.range[1] - actuator.range[0]) / 2
        if not isinstance(actuator, LinearActuator):
            joint = creature.joint(actuator.joint)
            inner, outer = sorted((joint.parent, joint.child), key=tree.order.index)
            drawn, unit = joint.angle, math.degrees(1 if outer == joint.child else -1)
            ends, evened = [outer], turns[outer] - turns[inner]
        else:
            ends = sorted((actuator.parent, actuator.child), key=tree.order.index)
            drawn = math.dist(*creature.piston_ends(actuator))
            outer, unit, evened = ends[1], _STROKE * drawn, 0.0
        seen[tuple(ends)] += 1  # two links may have several pistons
        place = *(far_of.get(name, name) for name in ends), seen[tuple(ends)]
        role, limb = roles.setdefault(place, actuator.label), limb_of.get(outer)
        scale = 1 / half if half > _NO_RANGE else 0.0
        commands = (drawn - middle) * scale, unit * scale
        if isinstance(actuator, SpeedActuator):  # it has no pose, and a radian is half its range
            commands, evened = (0.0, math.copysign(1, unit)), 0.0
        is_near, area = limb in near_limbs, tree.wing_area(outer)
        along, forward = tree.hinge(outer)[0] / size, math.copysign(1, tree.bone(outer).real) > 0
        found.append(
            Motor(actuator, outer, limb, is_near, role, *commands, evened, area, along, forward)
        )
    return found
