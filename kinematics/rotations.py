"""Converts between Euler angles and quaternions, and interpolates between keys.

Quaternions are (w, x, y, z). Euler angles are radians about the fixed x, y and z axes, in that
order: URDF's roll, pitch and yaw, and SciPy's extrinsic "xyz".
"""

import math
from collections.abc import Sequence
from typing import Any

from kinematics.solvers.spatial import TURN, Quaternion, Vector, about, multiply, turn_between
from numerics.compiled import compiled
from storage.errors import InputError

X: Vector = (1.0, 0.0, 0.0)
Y: Vector = (0.0, 1.0, 0.0)
Z: Vector = (0.0, 0.0, 1.0)
_LOCKED = 1e-12  # closer to gimbal lock than this, rounding alone would split roll from yaw


def unit_quaternion(quaternion: Sequence[float]) -> Quaternion:
    """Scale a quaternion to length 1. Raises `InputError` if it is zero or not finite."""
    size = math.hypot(*quaternion)
    if not 1e-9 < size < math.inf:
        raise InputError("a zero quaternion is no rotation; for none, write 1, 0, 0, 0")
    w, x, y, z = quaternion
    return w / size, x / size, y / size, z / size


def quaternion_from_euler(angles: Sequence[float]) -> Quaternion:
    """Convert roll, pitch and yaw, in rad, to a quaternion."""
    roll, pitch, yaw = angles
    return multiply(about(Z, yaw), multiply(about(Y, pitch), about(X, roll)))


def euler_from_quaternion(quaternion: Sequence[float]) -> Vector:
    """Convert a quaternion to roll, pitch and yaw, in rad.

    Pitch is within ±π/2. At gimbal lock, where only yaw ∓ roll matters, yaw is 0. It works from the
    half sum and half difference of yaw and roll. Each is ill-defined only where it no longer
    matters, so the rotation stays exact at the lock and next to it.
    """
    w, x, y, z = unit_quaternion(quaternion)
    rising, falling = math.hypot(w + y, z - x), math.hypot(w - y, z + x)
    half_difference, half_sum = math.atan2(z - x, w + y), math.atan2(z + x, w - y)
    if falling < _LOCKED:
        half_sum = -half_difference
    elif rising < _LOCKED:
        half_difference = -half_sum
    return (
        math.remainder(half_sum - half_difference, TURN),
        2 * math.atan2(rising, falling) - math.pi / 2,
        math.remainder(half_sum + half_difference, TURN),
    )


def slerp(a: Quaternion, b: Quaternion, share: float) -> Quaternion:
    """Return the rotation that is `share` of the way from a to b, along the shorter arc."""
    axis, angle = turn_between(a, b)
    return multiply(about(axis, share * angle), a)


@compiled
def hermite(a: Any, b: Any, share: float, leaving: Any = 0.0, arriving: Any = 0.0) -> Any:
    """Return the point `share` of the way along a cubic from a to b, numbers or arrays.

    `leaving` and `arriving` are its slopes at the ends, per whole interval.
    """
    rest = 1 - share
    eased = share * share * (3 - 2 * share)
    return a + eased * (b - a) + share * rest * (rest * leaving - share * arriving)
