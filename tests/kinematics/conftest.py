import functools
import os
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from kinematics.ik import InverseKinematics
from kinematics.loading import load_skeleton

OWN = Path(__file__).parent / "skeletons"
# Makers' URDF files are not ours to ship, so the tests that need them skip without this folder.
MAKERS = Path(os.environ.get("EVOGAIT_ROBOTS", OWN))
ROBOTS = {
    "crane": (OWN / "crane.urdf", "yard", "hook"),
    "snake": (OWN / "snake.yaml", "mount", "nose"),
    "ur5": (MAKERS / "ur5.urdf", "base_link", "tool0"),
    "iiwa": (MAKERS / "iiwa.urdf", "base_link", "tool0"),
    "panda": (MAKERS / "panda.urdf", "panda_link0", "panda_link8"),
    "pr2": (MAKERS / "pr2.urdf", "torso_lift_link", "r_wrist_roll_link"),
    "baxter": (MAKERS / "baxter.urdf", "right_arm_mount", "right_hand_link"),
    "stretch": (MAKERS / "stretch.urdf", "base_link", "link_grasp_center"),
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


@pytest.fixture(params=ROBOTS)
def robot(request) -> Robot:
    chosen = Robot(*ROBOTS[request.param])
    if not chosen.file.exists():
        pytest.skip("set EVOGAIT_ROBOTS to a folder of URDF files; see docs/kinematics.md")
    return chosen


@pytest.fixture
def crane() -> Robot:
    return Robot(*ROBOTS["crane"])


@pytest.fixture
def snake() -> Robot:
    return Robot(*ROBOTS["snake"])


@pytest.fixture
def saved(tmp_path):
    def save(name: str, text: str, encoding: str = "utf-8") -> Path:
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save
