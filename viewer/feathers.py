"""Lays out the feathers that make a flat plate look like a wing. They change no physics."""

import cmath
import math

import numpy as np

from creatures.creature import Creature
from creatures.geometry import Capsule
from creatures.parts import Link

# Each row is a feather: its root along the link and its length, in chords, and its angle, °.
# `_INNER` suits a plate that carries another plate, and `_OUTER` the last plate of a wing.
_Rows = list[tuple[float, float, float]]
_INNER: _Rows = [(0.86 - 0.16 * step, 0.5 - 0.025 * step, 42 + 3 * step) for step in range(6)]
_OUTER: _Rows = [(0.5 - 0.1 * step, 0.62 - 0.04 * step, 4 + 7.5 * step) for step in range(6)]
_FAN: _Rows = [(0.05, 0.95, angle) for angle in (16, -16, 8, -8, 0)]
_WIDTH = 0.075  # a feather's radius, in chords
_PALLOR = 0.3, 0.7  # the share of white in the first feather, and in the last


def feathers(creature: Creature, link: Link) -> list[tuple[Capsule, float]]:
    """Lay out a wing's feathers from the back to the front, each with its share of white.

    Plates that are hinged together make one wing, whose feathers trail beneath it. A plate by
    itself is a fan, as a tail is.
    """
    root, tip = complex(*link.from_), complex(*link.to)
    rows, wings = _FAN, {each.name for each in creature.links if each.wing}
    for joint in creature.tree_joints:
        if joint.child == link.name:
            hinge = complex(*creature.anchor(joint))
            root, tip = sorted((root, tip), key=lambda end: abs(end - hinge))
            rows = _OUTER if joint.parent in wings and rows is _FAN else rows
        elif joint.parent == link.name and joint.child in wings:
            rows = _INNER
    chord = tip - root
    beneath = 1 if chord.real < 0 else -1  # the sign of a turn from the chord towards the ground
    found = []
    for (along, length, angle), pallor in zip(rows, np.linspace(*_PALLOR, len(rows)), strict=True):
        a = root + chord * (along + 0.5j * beneath * _WIDTH * (rows is not _FAN))
        b = a + chord * cmath.rect(length, beneath * math.radians(angle))
        feather = Capsule((a.real, a.imag), (b.real, b.imag), _WIDTH * abs(chord))
        found.append((feather, float(pallor)))
    return found
