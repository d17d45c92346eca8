"""How many random reachable targets each solver meets, and its mean time on one core."""

import numpy as np
from ik_robots import arguments, random_poses, row, score, solver_for

from kinematics.inverse_kinematics import InverseKinematics

LIMBS = ["left_hand", "right_hand", "left_foot", "right_foot"]

if __name__ == "__main__":
    options = arguments(__doc__, 10_000)
    row("Robot", "hybrid", "positions", "to 1e-6", "hgsa", "positions", "jacobian")
    for name in options.only:
        hybrid, hgsa, jacobian = (
            solver_for(name, options.robots, solver=solver)
            for solver in ("hybrid", "hgsa", "jacobian")
        )
        exact = solver_for(name, options.robots, position_tolerance=1e-6, angle_tolerance=1e-6)
        poses = random_poses(hybrid, options.count, options.seed)
        positions = np.ascontiguousarray(poses[:, :3])
        cells = [score(hybrid, poses), score(hybrid, positions), score(exact, poses, 1e-6, 1e-6)]
        row(name, *cells, score(hgsa, poses), score(hgsa, positions), score(jacobian, poses))
    print("\nThe human's hands and feet together:")
    for solver in ("hybrid", "jacobian"):
        human = InverseKinematics("human", LIMBS, solver=solver)
        poses = random_poses(human, max(options.count // 10, 1), options.seed)
        row(solver, score(human, poses[..., :3]))
