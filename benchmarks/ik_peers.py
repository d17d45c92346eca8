"""The default solver beside ik_LM and OptIK: one core, pose by pose, from mid-range.

Needs the `bench` extra. Each solver's targets are converted before the clock starts, and the
solvers take turns, so that a busy machine slows all alike.
"""

import tempfile
import warnings
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import optik
import roboticstoolbox
from ik_robots import ARMS, arguments, random_poses, row, solver_for, successes, timed
from scipy.spatial.transform import Rotation

TURNS = 10
# The loosest settings that guarantee 1 mm: one bounds half the squared error, one all of it.
LM_TOLERANCE, OPTIK_TOLERANCE = 5e-7, 1e-6


def bare_chain(source: Path, ik, base: str, tip: str, folder: str) -> str:
    """The URDF cut down to the chain, with no meshes: the peers fail on some originals."""
    skeleton = ik._chain.skeleton
    joints = skeleton.lineage(tip)[len(skeleton.lineage(base)) :]
    elements = {e.get("name"): e for e in ElementTree.parse(source).getroot().findall("joint")}
    robot = ElementTree.Element("robot", name=source.stem)
    for link in (base, *(joint.child for joint in joints)):
        ElementTree.SubElement(robot, "link", name=link)
    robot.extend(elements[joint.name] for joint in joints)
    path = str(Path(folder) / source.name)
    ElementTree.ElementTree(robot).write(path)
    return path


def contenders(ik, urdf: str, base: str, tip: str, poses: np.ndarray) -> dict:
    middle = ik.limits.mean(axis=1)
    matrices = np.tile(np.eye(4), (len(poses), 1, 1))
    matrices[:, :3, :3] = Rotation.from_quat(poses[:, 3:], scalar_first=True).as_matrix()
    matrices[:, :3, 3] = poses[:, :3]
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        ets = roboticstoolbox.Robot.URDF(urdf).ets(start=base, end=tip)
    robot = optik.Robot.from_urdf_file(urdf, base, tip)
    robot.set_parallelism(1)
    config, start = optik.SolverConfig(tol_f=OPTIK_TOLERANCE), middle.tolist()
    return {
        "hybrid": (lambda pose: ik.solve(pose).values, poses),
        "ik_LM": (lambda pose: ets.ik_LM(pose, q0=middle, tol=LM_TOLERANCE)[0], matrices),
        "ik_LM, k=0.1": (
            lambda pose: ets.ik_LM(pose, q0=middle, tol=LM_TOLERANCE, k=0.1)[0],
            matrices,
        ),
        "OptIK": (lambda pose: (robot.ik(config, pose, start) or [start])[0], matrices.tolist()),
    }


def compare(name: str, robots: Path, count: int, seed: int) -> None:
    ik = solver_for(name, robots)
    poses = random_poses(ik, count, seed)
    with tempfile.TemporaryDirectory() as folder:
        urdf = bare_chain(robots / f"{name}.urdf", ik, *ARMS[name], folder)
        solvers = contenders(ik, urdf, *ARMS[name], poses)
    solved, means = dict.fromkeys(solvers, 0), dict.fromkeys(solvers, 0.0)
    for turn in range(TURNS):
        for solver, (solve, targets) in solvers.items():
            values, mean = timed(solve, targets[turn::TURNS])
            solved[solver] += successes(ik, poses[turn::TURNS], values)
            means[solver] += 1e3 * mean / TURNS
    ratio = means["hybrid"] / min(mean for solver, mean in means.items() if solver != "hybrid")
    row(name, *(f"{solved[s]:,} in {means[s]:.1f} µs" for s in solvers), f"{ratio:.2f}")


if __name__ == "__main__":
    options = arguments(__doc__.splitlines()[0], 10_000)
    row("Robot", "hybrid", "ik_LM", "ik_LM, k=0.1", "OptIK", "hybrid ÷ fastest peer")
    for arm in ("ur5", "iiwa", "panda"):
        if arm in options.only:
            compare(arm, options.robots, options.count, options.seed)
