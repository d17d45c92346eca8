"""Holds what all solvers share: the chain, the goals, forward kinematics and the best answer."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kinematics.solvers.spatial import (
    TURN,
    about,
    compose,
    multiply,
    plus,
    pose_of,
    rotate,
    set_pose,
)
from numerics.compiled import compiled
from numerics.records import Floats, Record, Table


class PoseRecord(Record):
    """A position, m, and an orientation as a unit quaternion."""

    x: float
    y: float
    z: float
    qw: float
    qx: float
    qy: float
    qz: float


class Node(PoseRecord):
    """A moving joint or a tip, placed on its parent. Row 0 is the base; parents come first."""

    parent: int
    variable: int  # -1 for a tip
    slides: bool
    multiplier: float  # the joint's value is multiplier × variable + offset
    offset: float
    ax: float  # the axis, in the node's own frame
    ay: float
    az: float


class Frame(PoseRecord):
    """Where a node and its axis are, seen from the base."""

    ax: float
    ay: float
    az: float


class Variable(Record):
    """An independent joint."""

    lower: float  # the bounds of this search: the joint's limits, or narrower
    upper: float
    span: float  # the range that random values come from; finite, even without limits
    unit: float  # the movement that weighs as much as one radian of an ordinary hinge
    periodic: bool  # a whole turn changes nothing
    node: int  # the node that it moves, or -1 if it moves several


class Goal(PoseRecord):
    """The pose that one tip should take, seen from the base."""

    node: int
    length: float  # m: the chain from the base, stretched out
    position: bool  # whether that part is asked for
    orientation: bool


class SolverState(Record):
    """A search's settings, how far it has come, and how good its best answer is."""

    method: int
    parts: int  # the parts of HGSA that are on, as bits
    seed: int
    position_tolerance: float  # m
    angle_tolerance: float  # rad
    lever: float  # m: the distance that counts as much as one radian
    steps: int  # restarts or generations so far
    beyond_reach: bool  # a goal is farther away than its chain is long
    solved: bool  # this and the rest describe the best answer so far
    cost: float
    distance: float  # m, of the worst tip
    angle: float  # rad, of the worst tip


class Problem(NamedTuple):
    """The tables that a solver works on, with the joint values of its start and its best answer."""

    nodes: Table[Node]
    frames: Table[Frame]
    variables: Table[Variable]
    goals: Table[Goal]
    state: Table[SolverState]  # one row
    rng: NDArray[np.uint64]  # one number: the random generator
    start: Floats
    best: Floats


@compiled
def forward_kinematics(nodes: Table[Node], frames: Table[Frame], values: Floats) -> None:
    """Work out every node's frame from the joint values, which is forward kinematics."""
    for index in range(1, len(nodes)):
        node, frame = nodes[index], frames[index]
        position, rotation = compose(pose_of(frames[node.parent]), pose_of(node))
        if node.variable >= 0:
            value = node.multiplier * values[node.variable] + node.offset
            own_axis = (node.ax, node.ay, node.az)
            axis = rotate(rotation, own_axis)
            frame.ax, frame.ay, frame.az = axis
            if node.slides:
                position = plus(position, value, axis)
            else:
                rotation = multiply(rotation, about(own_axis, value))
        set_pose(frame, (position, rotation))


@compiled
def copy(source: Floats, destination: Floats) -> None:
    """Overwrite the start of `destination`, which may be longer, with `source`."""
    for index in range(len(source)):
        destination[index] = source[index]


@compiled
def within(state: SolverState, distance: float, angle: float) -> bool:
    """Tell whether a distance and an angle are both within tolerance."""
    return distance <= state.position_tolerance and angle <= state.angle_tolerance


@compiled
def keep_if_best(
    state: SolverState, best: Floats, values: Floats, cost: float, distance: float, angle: float
) -> None:
    """Keep `values` if they are the best answer so far. Any solved answer beats an unsolved one."""
    solved = within(state, distance, angle)
    if solved > state.solved or (solved == state.solved and cost < state.cost):
        state.solved, state.cost, state.distance, state.angle = solved, cost, distance, angle
        copy(values, best)


@compiled
def clip(variable: Variable, value: float) -> float:
    return min(max(value, variable.lower), variable.upper)


@compiled
def nearest_turn(variable: Variable, value: float, near: float) -> float:
    """Bring an angle closer to `near` by as many whole turns as the bounds allow."""
    if not variable.periodic or abs(value - near) <= math.pi:
        return value
    turned = value - TURN * np.rint((value - near) / TURN)
    if turned > variable.upper:
        turned -= TURN
    elif turned < variable.lower:
        turned += TURN
    return turned if variable.lower <= turned <= variable.upper else value


@compiled
def uniform(rng: NDArray[np.uint64]) -> float:
    """Draw a number from [0, 1), by SplitMix64.

    numba's own generator is shared, and slow to seed.
    """
    rng[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = (rng[0] ^ (rng[0] >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53


@compiled
def randomise(problem: Problem, values: Floats) -> None:
    """Fill `values` with random joint values within the bounds.

    A joint with no lower bound is drawn around its start.
    """
    for index in range(len(values)):
        variable = problem.variables[index]
        lowest = variable.lower
        if math.isinf(lowest):
            lowest = problem.start[index] - 0.5 * variable.span
        width = min(variable.span, variable.upper - lowest)
        values[index] = lowest + uniform(problem.rng) * width
