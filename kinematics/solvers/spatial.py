"""Computes with vectors, unit quaternions (scalar first) and poses.

All are plain tuples, which stay in registers.
"""

import math
from typing import Any

from numerics.compiled import compiled

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]
Pose = tuple[Vector, Quaternion]

ORIGIN: Vector = (0.0, 0.0, 0.0)
UNTURNED: Quaternion = (1.0, 0.0, 0.0, 0.0)
IDENTITY: Pose = (ORIGIN, UNTURNED)
TURN = 2 * math.pi


@compiled
def plus(a: Vector, scale: float, b: Vector) -> Vector:
    """Return a + scale·b."""
    return a[0] + scale * b[0], a[1] + scale * b[1], a[2] + scale * b[2]


@compiled
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@compiled
def norm(a: Vector) -> float:
    return math.sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2])


@compiled
def multiply(a: Quaternion, b: Quaternion) -> Quaternion:
    """Return the rotation that turns by b, and then by a."""
    return (
        a[0] * b[0] - a[1] * b[1] - a[2] * b[2] - a[3] * b[3],
        a[0] * b[1] + a[1] * b[0] + a[2] * b[3] - a[3] * b[2],
        a[0] * b[2] - a[1] * b[3] + a[2] * b[0] + a[3] * b[1],
        a[0] * b[3] + a[1] * b[2] - a[2] * b[1] + a[3] * b[0],
    )


@compiled
def rotate(q: Quaternion, v: Vector) -> Vector:
    """Turn the vector v by the rotation q."""
    imaginary = (q[1], q[2], q[3])
    once = cross(imaginary, v)
    return plus(plus(v, 2 * q[0], once), 2.0, cross(imaginary, once))


@compiled
def about(axis: Vector, angle: float) -> Quaternion:
    """Return the rotation by `angle`, in rad, about a unit axis."""
    sine = math.sin(0.5 * angle)
    return math.cos(0.5 * angle), sine * axis[0], sine * axis[1], sine * axis[2]


@compiled
def turn_between(a: Quaternion, b: Quaternion) -> tuple[Vector, float]:
    """Return the axis and angle of the shortest turn from a to b.

    The angle equals 2·acos|a·b|, which in that form loses half its digits near zero.
    """
    w, x, y, z = multiply(b, (a[0], -a[1], -a[2], -a[3]))
    sine = norm((x, y, z))
    if sine == 0:
        return ORIGIN, 0.0
    scale = math.copysign(1.0, w) / sine
    return (scale * x, scale * y, scale * z), 2 * math.atan2(sine, abs(w))


@compiled
def compose(outer: Pose, inner: Pose) -> Pose:
    """Return the pose `inner`, which is given in the frame of `outer`, as seen from outside."""
    return plus(outer[0], 1.0, rotate(outer[1], inner[0])), multiply(outer[1], inner[1])


def invert(pose: Pose) -> Pose:
    """Return the pose that undoes this one."""
    position, (w, x, y, z) = pose
    return plus(ORIGIN, -1.0, rotate((w, -x, -y, -z), position)), (w, -x, -y, -z)


@compiled
def pose_of(row: Any) -> Pose:
    """Read the pose in a row's columns x, y, z, qw, qx, qy and qz."""
    return (row.x, row.y, row.z), (row.qw, row.qx, row.qy, row.qz)


@compiled
def set_pose(row: Any, pose: Pose) -> None:
    """Write a pose into a row's columns x, y, z, qw, qx, qy and qz."""
    row.x, row.y, row.z = pose[0]
    row.qw, row.qx, row.qy, row.qz = pose[1]
