"""Whether a body can stand, judged from its shape and masses alone."""

import math

import numpy as np
from numpy.typing import NDArray

from creatures import geometry, loops
from creatures.body import Body
from creatures.parts import AngularActuator

Points = NDArray[np.complex128]  # x + iy, so that turning is a product
_POSES = 500
_TILTS = np.exp(1j * np.radians(np.arange(-30, 30.5, 0.5)))
_MOST_LEAN = math.radians(10)  # of the centre of mass beyond the limbs, as drawn
_CLEAR = 0.1  # body lengths under the root


def can_stand(creature: Body) -> bool:
    """Whether some pose within the servos' ranges rests with the root well clear of the ground.

    A pose rests at a tilt where its centre of mass is lower than at the tilts on either side.
    The limbs must also be under that centre as drawn, or the body topples before it gets there.
    """
    capsules = [geometry.capsules(creature, link) for link in creature.links]
    owners = np.repeat(np.arange(len(capsules)), [2 * len(each) for each in capsules])
    ends = np.array([complex(*end) for each in capsules for shape in each for end in shape[:2]])
    radii = np.repeat([shape.radius for each in capsules for shape in each], 2)
    bodies = [geometry.mass_properties(creature, link) for link in creature.links]
    centres = np.array([complex(*body.centre) for body in bodies])
    shares = np.array([body.mass for body in bodies]) / geometry.total_mass(creature)
    of_root = owners == creature.link_index(creature.root.name)
    clear = _CLEAR * geometry.body_length(creature)
    drawn = ends[~of_root] - shares @ centres
    bearings = np.angle(1j * drawn[drawn.imag < radii[~of_root]])  # 0 is straight down
    if not (bearings < _MOST_LEAN).any() or not (bearings > -_MOST_LEAN).any():
        return False
    for turns, shifts in zip(*_poses(creature), strict=True):
        centre = shares @ (turns * centres + shifts)
        depths = radii - np.outer(_TILTS, turns[owners] * ends + shifts[owners] - centre).imag
        height = depths.max(axis=1)  # of the centre of mass over the lowest point, at each tilt
        rests = (height[1:-1] < height[:-2]) & (height[1:-1] < height[2:])
        if (rests & (height - depths[:, of_root].max(axis=1) > clear)[1:-1]).any():
            return True
    return False


def _poses(creature: Body) -> tuple[Points, Points]:
    """The drawn pose and seeded random ones. A link's point p goes to turn × p + shift."""
    servos = [each for each in creature.actuators or () if isinstance(each, AngularActuator)]
    looped = loops.looped_joints(creature)
    ranges = {servo.joint: servo.range for servo in servos if servo.joint not in looped}
    turns = np.ones((_POSES, len(creature.links)), complex)
    shifts, rng = np.zeros_like(turns), np.random.default_rng(0)
    for joint in creature.joints_from_root():
        angles = rng.uniform(*ranges.get(joint.label) or (joint.angle, joint.angle), _POSES)
        bends = np.clip(angles, *joint.limits or (-np.inf, np.inf)) - joint.angle
        bends[0] = 0
        parent, child = creature.link_index(joint.parent), creature.link_index(joint.child)
        hinge = complex(*creature.anchor(joint))
        turns[:, child] = turns[:, parent] * np.exp(1j * np.radians(bends))
        shifts[:, child] = shifts[:, parent] + (turns[:, parent] - turns[:, child]) * hinge
    return turns, shifts
