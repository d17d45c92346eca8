"""MuJoCo's geoms, as the capsules that they show in the plane."""

import math
from typing import NamedTuple

import mujoco
import numpy as np

from creatures.mjcf.plane import PlanarModel
from creatures.parts import SMALLEST
from numerics.records import Floats

_KINDS = mujoco.mjtGeom
_EXACT = (_KINDS.mjGEOM_CAPSULE, _KINDS.mjGEOM_SPHERE)


class Outline(NamedTuple):
    """The capsule that a geom shows in the plane. `exact` is false if that only approximates it."""

    a: Floats
    b: Floats
    radius: float
    width: float  # into the screen
    exact: bool

    @property
    def span(self) -> float:
        """Its whole length, with both round ends, m."""
        return float(np.linalg.norm(self.b - self.a)) + 2 * self.radius

    def reach(self, point: Floats) -> float:
        """How far its farthest part is from the point."""
        return max(math.dist(point, self.a), math.dist(point, self.b)) + self.radius


def kind_name(source: PlanarModel, geom: int) -> str:
    """A geom's type as MJCF writes it, such as `box`."""
    return _KINDS(source.model.geom_type[geom]).name.removeprefix("mjGEOM_").lower()


def outline(source: PlanarModel, geom: int) -> Outline:
    """The capsule that this geom shows in the model's plane.

    Any other geom than a capsule, a sphere or a wheel becomes the capsule that fills its box.
    """
    model, plane = source.model, source.plane
    kind, size = int(model.geom_type[geom]), model.geom_size[geom]
    frame = source.data.geom_xmat[geom].reshape(3, 3)
    edges, depths = (plane.axes @ frame).T, np.abs(plane.normal @ frame)  # of its own three axes
    centre = source.point(source.data.geom_xpos[geom])
    if kind in map(int, _EXACT):
        half = size[1] if kind == int(_KINDS.mjGEOM_CAPSULE) else 0.0
        reach, width = edges[2] * half, 2 * (size[0] + depths[2] * half)
        return Outline(centre - reach, centre + reach, max(size[0], SMALLEST), width, exact=True)
    if kind == int(_KINDS.mjGEOM_CYLINDER) and depths[2] > 1 - 1e-8:
        return Outline(centre, centre, max(size[0], SMALLEST), width=2 * size[1], exact=True)
    middle, halves = model.geom_aabb[geom].reshape(2, 3)
    centre, shown = centre + middle @ edges, edges * halves[:, None]
    longest = shown[np.argmax(np.linalg.norm(shown, axis=1))]
    along = longest / np.linalg.norm(longest)
    length, radius = (np.abs(shown @ way).sum() for way in (along, (-along[1], along[0])))
    reach = along * max(length - radius, 0)
    width = 2 * depths @ halves
    return Outline(centre - reach, centre + reach, max(min(radius, length), SMALLEST), width, False)
