"""What the IK benchmarks share: the robots, random poses and paths, and a judge."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from kinematics.inverse_kinematics import InverseKinematics
from kinematics.skeleton_file import skeleton_from
from storage.documents import Document

ARMS = {
    "ur5": ("base_link", "tool0"),
    "iiwa": ("base_link", "tool0"),
    "panda": ("panda_link0", "panda_link8"),
    "pr2": ("torso_lift_link", "r_wrist_roll_link"),
    "baxter": ("right_arm_mount", "right_hand_link"),
    "stretch": ("base_link", "link_grasp_center"),
}
OWN = {"crane": ("yard", "hook"), "snake": ("mount", "nose")}
_OWN_FOLDER = Path(__file__).parent.parent / "tests" / "kinematics" / "skeletons"


def arguments(description: str, count: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    files = ", ".join(f"{name}.urdf" for name in ARMS)
    parser.add_argument("robots", type=Path, help=f"a folder with {files}")
    parser.add_argument("--count", type=int, default=count, help="samples for each row")
    parser.add_argument("--seed", type=int, default=1, help="decides the poses or paths")
    names = list(ARMS | OWN)
    parser.add_argument("--only", nargs="+", choices=names, default=names, help="these robots")
    return parser.parse_args()


def solver_for(name: str, folder: Path, **options) -> InverseKinematics:
    base, tip = (ARMS | OWN)[name]
    file = folder / f"{name}.urdf" if name in ARMS else next(_OWN_FOLDER.glob(f"{name}.*"))
    return InverseKinematics(file, tip, base, **options)


def ball_chain(freedoms: int, **options) -> InverseKinematics:
    """Ball joints with no limits, 10 cm apart."""
    count = freedoms // 3
    joints = [
        {"type": "ball", "parent": f"l{i}", "child": f"l{i + 1}", "at": [0, 0.1 * bool(i), 0]}
        for i in range(count)
    ]
    joints.append({"type": "fixed", "parent": f"l{count}", "child": "tip", "at": [0, 0.1, 0]})
    return InverseKinematics(skeleton_from(Document({"joints": joints})), "tip", **options)


def finite_limits(ik: InverseKinematics) -> np.ndarray:
    return np.where(np.isfinite(ik.limits), ik.limits, [-np.pi, np.pi]).T


def random_poses(ik: InverseKinematics, count: int, seed: int) -> np.ndarray:
    values = np.random.default_rng(seed).uniform(*finite_limits(ik), (count, len(ik.joints)))
    return ik.forward(values)


def successes(ik, targets, values, metres: float = 1e-3, radians: float = 1e-2) -> int:
    """Judged from the joint values alone, whatever their solver claims."""
    reached = ik.forward(values)
    good = np.linalg.norm(reached[..., :3] - targets[..., :3], axis=-1) <= metres
    if targets.shape[-1] == 7:
        cosine = np.abs((reached[..., 3:] * targets[..., 3:]).sum(axis=-1))
        good &= 2 * np.arccos(np.minimum(cosine, 1)) <= radians
    inside = ((values >= ik.limits[:, 0]) & (values <= ik.limits[:, 1])).all(axis=1)
    return int((good.reshape(len(values), -1).all(axis=1) & inside).sum())


def timed(solve: Callable, targets) -> tuple[np.ndarray, float]:
    """Each target's joint values, and the mean CPU time of a call in ms."""
    solve(targets[0])
    began = time.process_time()
    answers = [solve(target) for target in targets]
    return np.array(answers), 1e3 * (time.process_time() - began) / len(targets)


def score(ik: InverseKinematics, targets: np.ndarray, *tolerances: float) -> str:
    values, mean = timed(lambda target: ik.solve(target).values, targets)
    return f"{successes(ik, targets, values, *tolerances):,} in {mean:.3g} ms"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
