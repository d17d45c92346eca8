"""A model's floor: which geoms it stops, and with what friction."""

import math

import mujoco
import numpy as np

from creatures.mjcf.compiling import turned_off
from creatures.mjcf.plane import LEVEL, PlanarModel

_MIXES = (max, lambda values: math.prod(values) ** (1 / len(values)), min)  # by `fricmix`


class Floor:
    """A model's floor: which geoms it stops, and with what friction.

    `geom` is the plane that faces most nearly up, or None if no plane faces up at all.
    """

    def __init__(self, source: PlanarModel) -> None:
        """Pick the floor: the most level plane that faces up, and a solid one if there is any."""
        self._model = model = source.model
        self._swims = source.plane is LEVEL
        normals = source.data.geom_xmat.reshape(-1, 3, 3)[:, :, 2]
        planes = np.flatnonzero(model.geom_type == int(mujoco.mjtGeom.mjGEOM_PLANE)).tolist()
        facing_up = [plane for plane in planes if normals[plane, 2] > 1e-6]
        self.geom: int | None = max(
            facing_up, key=lambda plane: (self._collides(plane), normals[plane, 2]), default=None
        )
        self.normal = np.array([0.0, 0, 1]) if self.geom is None else normals[self.geom]

    def stops(self, geom: int) -> bool:
        """Whether the geom is solid to the ground. In water, where all shapes drag, each is."""
        model, floor = self._model, self.geom
        if self._swims:
            return True
        if turned_off(model, "contact", "constraint"):
            return False
        if floor is None:
            return self._collides(geom)
        types, affinities = model.geom_contype[[geom, floor]], model.geom_conaffinity[[floor, geom]]
        return bool((types & affinities).any()) or self._pair(geom) is not None

    def friction(self, geom: int) -> float:
        """The coefficient of friction between this geom and the floor.

        MuJoCo mixes the geom's and the floor's, unless a pair or a priority settles it.
        """
        model, pair = self._model, self._pair(geom)
        if pair is not None:
            dimensions, value = model.pair_dim[pair], model.pair_friction[pair, 0]
        else:
            both = [geom] if self.geom is None else [geom, self.geom]
            rank = max(model.geom_priority[both])
            ruling = [each for each in both if model.geom_priority[each] == rank]
            mix = _MIXES[int(getattr(model.opt, "fricmix", 0))]
            dimensions, value = max(model.geom_condim[ruling]), mix(model.geom_friction[ruling, 0])
        if model.opt.enableflags & int(mujoco.mjtEnableBit.mjENBL_OVERRIDE):
            value = model.opt.o_friction[0]
        return float(value) if dimensions > 1 else 0.0

    def _collides(self, geom: int) -> bool:
        """Whether a geom may collide at all: it has a contact type or affinity, or a `<pair>`."""
        model = self._model
        paired = geom in model.pair_geom1 or geom in model.pair_geom2
        return bool(model.geom_contype[geom] or model.geom_conaffinity[geom] or paired)

    def _pair(self, geom: int) -> int | None:
        """The `<pair>` that joins the geom to the floor."""
        pairs = enumerate(zip(self._model.pair_geom1, self._model.pair_geom2, strict=True))
        return next((index for index, ends in pairs if set(ends) == {geom, self.geom}), None)
