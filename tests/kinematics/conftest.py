import functools
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from kinematics.inverse_kinematics import InverseKinematics
from kinematics.skeleton_loading import load_skeleton

OWN = Path(__file__).parent / "skeletons"
# The package, the file's name in it, the base and the tip. Makers' files are not ours to ship.
ROBOTS = {
    "crane": (None, "crane.urdf", "yard", "hook"),
    "snake": (None, "snake.yaml", "mount", "nose"),
    "ur5": ("example-robot-data", "ur5_robot.urdf", "base_link", "tool0"),
    "iiwa": ("rtb-data", "lbr_iiwa_14_r820.urdf", "base_link", "tool0"),
    "panda": ("example-robot-data", "panda.urdf", "panda_link0", "panda_link8"),
    "pr2": ("example-robot-data", "pr2.urdf", "torso_lift_link", "r_wrist_roll_link"),
    "baxter": ("example-robot-data", "baxter.urdf", "right_arm_mount", "right_hand_link"),
    "stretch": (
        "hello-robot-stretch-urdf",
        "stretch_description_SE3_eoa_wrist_dw3_tool_sg3.urdf",
        "base_link",
        "link_grasp_center",
    ),
}
_load = functools.cache(load_skeleton)


class Robot(NamedTuple):
    file: Path
    base: str
    tip: str

    def solver(self, **options) -> InverseKinematics:
        return InverseKinematics(_load(self.file), self.tip, self.base, **options)

    def limits(self) -> np.ndarray:
        limits = self.solver().limits
        return np.where(np.isfinite(limits), limits, [-np.pi, np.pi]).T

    def values(self, count: int, seed: int = 0) -> np.ndarray:
        lower, upper = self.limits()
        return np.random.default_rng(seed).uniform(lower, upper, (count, len(lower)))

    def poses(self, count: int) -> np.ndarray:
        return self.solver().forward(self.values(count))


@functools.cache
def _robot(name: str) -> Robot:
    package, file_name, base, tip = ROBOTS[name]
    if package is None:
        return Robot(OWN / file_name, base, tip)
    try:
        (file,) = (each for each in metadata.files(package) if each.name == file_name)
    except metadata.PackageNotFoundError:
        pytest.skip(f"needs {package}, from the dev extra")
    return Robot(Path(file.locate()), base, tip)


@pytest.fixture(params=ROBOTS)
def robot(request) -> Robot:
    return _robot(request.param)


@pytest.fixture
def crane() -> Robot:
    return _robot("crane")


@pytest.fixture
def snake() -> Robot:
    return _robot("snake")


@pytest.fixture
def saved(tmp_path):
    def save(name: str, text: str, encoding: str = "utf-8") -> Path:
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save
