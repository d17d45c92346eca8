"""Gives Python the compiled functions that place or measure poses, and solve nothing."""

import numpy as np
from numpy.typing import NDArray

from kinematics.solvers.jacobian import Descent, measure
from kinematics.solvers.methods import SOURCES, aim
from kinematics.solvers.problem import Frame, Node, Problem, copy, place
from kinematics.solvers.spatial import pose_of
from numerics.compiled import Entry
from numerics.records import Floats, Table


def _place_rows(
    nodes: Table[Node], frames: Table[Frame], tips: NDArray[np.int64], rows: Floats, poses: Floats
) -> None:
    """Fill in the tips' poses for each row of joint values."""
    for row in range(len(rows)):
        place(nodes, frames, rows[row])
        for tip in range(len(tips)):
            position, rotation = pose_of(frames[tips[tip]])
            for column, number in enumerate(position + rotation):
                poses[row, tip, column] = number


def _measure_rows(problem: Problem, descent: Descent, targets: Floats, rows: Floats) -> None:
    """Fill in the distance and the angle that follow each row's joint values."""
    count = len(descent.values)
    for index in range(len(targets)):
        aim(problem, targets[index])
        copy(rows[index, :count], descent.values)
        _, _, rows[index, count], rows[index, count + 1] = measure(problem, descent)


place_rows = Entry(_place_rows, "inverse kinematics", SOURCES)
measure_rows = Entry(_measure_rows, "inverse kinematics", SOURCES)
