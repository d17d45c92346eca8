"""A compiled MuJoCo model, and the plane in which it moves."""

import math
from pathlib import Path
from typing import NamedTuple

import mujoco
import numpy as np

from creatures.mjcf.compiling import compile_model
from numerics.records import Floats
from storage import limits
from storage.errors import InputError, is_control, quoted

HINGE, SLIDE = mujoco.mjtJoint.mjJNT_HINGE, mujoco.mjtJoint.mjJNT_SLIDE
_ASKEW = 1e-4  # rad: an axis this close to the plane's counts as on it


class Plane(NamedTuple):
    name: str
    axes: Floats  # the model's directions that become x and y
    normal: Floats  # towards the viewer


UPRIGHT = Plane("x–z", np.array([[1.0, 0, 0], [0, 0, 1]]), np.array([0.0, -1, 0]))
SIDEWAYS = Plane("y–z", np.array([[0.0, 1, 0], [0, 0, 1]]), np.array([1.0, 0, 0]))
LEVEL = Plane("x–y", np.array([[1.0, 0, 0], [0, 1, 0]]), np.array([0.0, 0, 1]))


class PlanarModel:
    """A compiled MuJoCo model, with the plane that it moves in and its root body.

    `model` and `data` are MuJoCo's, in the reference pose. A joint on `root` holds it up.
    """

    def __init__(self, path: Path) -> None:
        """Compile the file, and find its plane and root. Raises `InputError` if not planar."""
        self.path = path
        model, self.notes = compile_model(path)
        self.model = model
        self.data = mujoco.MjData(model)
        mujoco.mj_kinematics(model, self.data)
        if not model.njnt:
            raise self.error("the model has no joint, so nothing in it can move")
        self.plane = self._find_plane()
        self.root = self._find_root()

    def error(self, problem: str) -> InputError:
        return InputError(problem, file=self.path)

    def name(self, kind: str, index: int | np.integer) -> str:
        """The name of a body, joint, geom or actuator. One with no name gets its number."""
        return tidy_name(getattr(self.model, kind)(index).name) or f"{kind}-{index}"

    def point(self, place: Floats) -> Floats:
        """A point or a vector of the model, as x and y in its plane."""
        return self.plane.axes @ place

    def sense(self, joint: int) -> float:
        """1 if the hinge's angle grows counter-clockwise in the plane, and −1 otherwise."""
        return math.copysign(1, self.data.xaxis[joint] @ self.plane.normal)

    def joints(self, body: int) -> list[int]:
        """The numbers of the joints by which this body moves on its parent."""
        return np.flatnonzero(self.model.jnt_bodyid == body).tolist()

    def _find_plane(self) -> Plane:
        """The plane that all joints move in. Else raises, naming the best plane's first misfit."""
        joints = range(self.model.njnt)
        misfits = [
            (plane, [(joint, why) for joint in joints if (why := self._misfit(joint, plane))])
            for plane in (UPRIGHT, LEVEL, SIDEWAYS)
        ]
        plane, faults = min(misfits, key=lambda pair: len(pair[1]))
        if faults:
            joint, why = faults[0]
            raise self.error(f"not planar: the joint {quoted(self.name('joint', joint))} {why}")
        return plane

    def _misfit(self, joint: int, plane: Plane) -> str | None:
        """How a joint moves out of this plane, in words. None if it keeps to it."""
        kind, axis = self.model.jnt_type[joint], self.data.xaxis[joint]
        along = "(" + ", ".join(f"{round(value, 3) + 0:g}" for value in axis) + ")"
        if kind == HINGE:
            askew = np.linalg.norm(plane.axes @ axis) > _ASKEW
            return f"turns about {along}, out of the {plane.name} plane" if askew else None
        if kind == SLIDE:
            askew = abs(axis @ plane.normal) > _ASKEW
            return f"slides along {along}, out of the {plane.name} plane" if askew else None
        what = "free" if kind == mujoco.mjtJoint.mjJNT_FREE else "ball"
        return f"is a {what} joint, which moves in three dimensions"

    def _find_root(self) -> int:
        """The top body of the tree with the most joints, past shapeless ones that only slide."""
        model = self.model
        trees = model.dof_treeid[model.jnt_dofadr]
        chosen = np.flatnonzero(trees == np.bincount(trees).argmax())
        root = int(model.jnt_bodyid[chosen[0]])
        # Some files spread the root's slides over a chain of bodies with no shape.
        while not (model.body_weldid[model.geom_bodyid] == root).any():
            children = [
                body
                for body in np.unique(model.jnt_bodyid).tolist()
                if model.body_weldid[model.body_parentid[body]] == root
            ]
            if len(children) != 1 or (model.jnt_type[self.joints(root)] == HINGE).any():
                break
            root = children[0]
        return root


def tidy_name(name: str) -> str:
    """A model's name for a part, without control characters, and short enough for a creature."""
    return "".join(c for c in name if not is_control(c)).strip()[: limits.NAME_LENGTH - 10]
