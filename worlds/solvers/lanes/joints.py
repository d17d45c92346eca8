"""Hinges, limits, springs, motors and pistons in the lanes. Each pushes its two links equally."""

import math

from numerics.branching import any_lane, negated, where
from numerics.compiled import compiled, expanded
from numerics.elementary import clamp
from numerics.records import Table
from worlds.frames import inverse_effective_mass, piston_frame, rotated
from worlds.solvers.lanes.solver_tables import Hinge, SolverBody, SpringConstraint
from worlds.tables.model import Attachment, JointSpec, LinkSpec
from worlds.tables.state import LinkState, State

Pair = tuple[LinkState, LinkState, SolverBody, SolverBody]
"""The motions of a parent and its child, and then their bodies."""


@expanded
def pair_of(part: Attachment, state: State) -> Pair:
    links, bodies = state.links, state.solver.bodies
    return links[part.parent], links[part.child], bodies[part.parent], bodies[part.child]


@compiled
def _angle(pair: Pair) -> float:
    """How far the child has turned on the parent."""
    parent, child, _, _ = pair
    return child.angle - parent.angle


@compiled
def _speed(pair: Pair) -> float:
    """How fast the child turns on the parent."""
    parent, child, _, _ = pair
    return child.angular_velocity - parent.angular_velocity


@compiled
def _apply_angular_impulse(pair: Pair, impulse: float) -> None:
    """Give the child an angular impulse, and the parent its opposite."""
    parent, child, parent_body, child_body = pair
    parent.angular_velocity -= impulse * parent_body.inverse_inertia
    child.angular_velocity += impulse * child_body.inverse_inertia


@compiled
def _apply_impulse(
    pair: Pair, x: float, y: float, parent_torque: float, child_torque: float
) -> None:
    """Give the child an impulse and the parent its opposite, each with its own moment."""
    parent, child, parent_body, child_body = pair
    parent_share, child_share = parent_body.inverse_mass, child_body.inverse_mass
    parent.vx -= x * parent_share
    parent.vy -= y * parent_share
    parent.angular_velocity -= parent_torque * parent_body.inverse_inertia
    child.vx += x * child_share
    child.vy += y * child_share
    child.angular_velocity += child_torque * child_body.inverse_inertia


@compiled
def _apply_at_pivot(hinge: Hinge, pair: Pair, x: float, y: float) -> None:
    """Give the child the impulse (x, y) at the hinge, and the parent its opposite."""
    parent_torque = hinge.parent_x * y - hinge.parent_y * x
    _apply_impulse(pair, x, y, parent_torque, hinge.child_x * y - hinge.child_y * x)


@compiled
def prepare_pivot(hinge: Hinge, joint: JointSpec, pair: Pair, stiffness: float) -> None:
    """Ready a pivot for this step, and start from the last step's impulse."""
    parent, child, parent_body, child_body = pair
    px, py = hinge.parent_x, hinge.parent_y = rotated(parent, joint.parent_x, joint.parent_y)
    cx, cy = hinge.child_x, hinge.child_y = rotated(child, joint.child_x, joint.child_y)
    linear = parent_body.inverse_mass + child_body.inverse_mass
    p, c = parent_body.inverse_inertia, child_body.inverse_inertia
    # The matrix from impulse to relative velocity is [[xx, −xy], [−xy, yy]]. Store its inverse.
    xx = linear + p * py * py + c * cy * cy
    xy = p * px * py + c * cx * cy
    yy = linear + p * px * px + c * cx * cx
    scale = 1 / (xx * yy - xy * xy)
    hinge.mass_xx, hinge.mass_xy, hinge.mass_yy = yy * scale, xy * scale, xx * scale
    hinge.closing_x = (parent.x - child.x + (px - cx)) * stiffness
    hinge.closing_y = (parent.y - child.y + (py - cy)) * stiffness
    _apply_at_pivot(hinge, pair, hinge.impulse_x, hinge.impulse_y)


@compiled
def solve_pivot(hinge: Hinge, pair: Pair) -> None:
    """Apply the impulse that cancels (ex, ey), the error in the pivot's relative velocity."""
    parent, child, _, _ = pair
    ex = (hinge.closing_x + (parent.vx - child.vx)) + (
        child.angular_velocity * hinge.child_y - parent.angular_velocity * hinge.parent_y
    )
    ey = (hinge.closing_y + (parent.vy - child.vy)) + (
        parent.angular_velocity * hinge.parent_x - child.angular_velocity * hinge.child_x
    )
    x, y = hinge.mass_xx * ex + hinge.mass_xy * ey, hinge.mass_xy * ex + hinge.mass_yy * ey
    _apply_at_pivot(hinge, pair, x, y)
    hinge.impulse_x += x
    hinge.impulse_y += y


@compiled
def prepare_limit(hinge: Hinge, joint: JointSpec, pair: Pair, stiffness: float, idle: bool) -> None:
    """Ready a joint's limit, which acts only once it is crossed. A rigid joint always acts."""
    angle = _angle(pair)
    below, above = (angle < joint.low) | joint.rigid, (angle > joint.high) | joint.rigid
    hinge.at_limit = any_lane((below | above) & negated(idle))
    hinge.limit_impulse = where(below | above, hinge.limit_impulse, 0.0)
    if hinge.at_limit:
        hinge.return_speed = (clamp(angle, joint.low, joint.high) - angle) * stiffness
        hinge.least_impulse = where(above, -math.inf, 0.0)
        hinge.most_impulse = where(below, math.inf, 0.0)
        _apply_angular_impulse(pair, hinge.limit_impulse)


@compiled
def solve_limit(hinge: Hinge, pair: Pair) -> None:
    """Turn a joint that has crossed a limit back towards it."""
    parent, child, _, _ = pair
    old = hinge.limit_impulse
    error = hinge.return_speed + parent.angular_velocity - child.angular_velocity
    wanted = old + error * hinge.inertia
    hinge.limit_impulse = new = clamp(wanted, hinge.least_impulse, hinge.most_impulse)
    _apply_angular_impulse(pair, new - old)


@compiled
def fit_damper(spring: SpringConstraint, inverse_mass: float, dt: float) -> None:
    """Set what a spring's damper takes in each step. It is implicit, so stable at any `kd`."""
    loss = spring.kd * dt * inverse_mass
    spring.mass, spring.damping = 1 / inverse_mass, loss / (1 + loss)


@compiled
def _pull(spring: SpringConstraint, place: float, dt: float) -> float:
    """Store and return a step's undamped spring impulse. `place` is its angle or length."""
    impulse = (spring.rest - place) * spring.ks * dt
    impulse = clamp(impulse, -spring.most_impulse, spring.most_impulse)
    spring.impulse, spring.wanted_speed = impulse, 0.0
    return impulse


@compiled
def _damp(spring: SpringConstraint, speed: float) -> float:
    """Return the damper's further impulse, as far as the spring's strength allows."""
    old, change = spring.impulse, (spring.wanted_speed - speed) * spring.damping
    new = clamp(old + change * spring.mass, -spring.most_impulse, spring.most_impulse)
    spring.impulse, spring.wanted_speed = new, speed + change
    return new - old


@compiled
def prepare_rotary(spring: SpringConstraint, pair: Pair, dt: float) -> None:
    """Begin a step by applying a rotary spring's impulse to its two links."""
    _apply_angular_impulse(pair, _pull(spring, _angle(pair), dt))


@compiled
def solve_rotary(spring: SpringConstraint, pair: Pair) -> None:
    """Apply a rotary spring's damping to its two links."""
    _apply_angular_impulse(pair, _damp(spring, _speed(pair)))


@compiled
def prepare_motor(motor: SpringConstraint, pair: Pair) -> None:
    """Begin a step by giving again the impulse that held a motor's speed in the last one."""
    _apply_angular_impulse(pair, motor.impulse)


@compiled
def solve_motor(motor: SpringConstraint, pair: Pair) -> None:
    """Bring a joint to its motor's speed, as far as the motor's strength allows."""
    old = motor.impulse
    wanted = old + (motor.rest - _speed(pair)) * motor.mass
    motor.impulse = new = clamp(wanted, -motor.most_impulse, motor.most_impulse)
    _apply_angular_impulse(pair, new - old)


@compiled
def _extend(spring: SpringConstraint, pair: Pair, impulse: float) -> None:
    """Push a piston's two ends apart with this impulse."""
    x, y = impulse * spring.axis_x, impulse * spring.axis_y
    _apply_impulse(pair, x, y, impulse * spring.parent_arm, impulse * spring.child_arm)


@compiled
def prepare_piston(
    spring: SpringConstraint, piston: Attachment, specs: Table[LinkSpec], state: State
) -> None:
    """Find a piston's axis and lever arms for this step, and apply its spring's impulse."""
    length, (dx, dy), arms = piston_frame(piston, state.links)
    spring.axis_x, spring.axis_y = dx / length, dy / length
    spring.parent_arm, spring.child_arm = arms
    fit_damper(spring, inverse_effective_mass(piston, specs, arms), state.run[0].dt)
    _extend(spring, pair_of(piston, state), _pull(spring, length, state.run[0].dt))


@compiled
def solve_piston(spring: SpringConstraint, pair: Pair) -> None:
    """Apply a piston's damping to its two links."""
    parent, child, _, _ = pair
    speed = (child.vx - parent.vx) * spring.axis_x + (child.vy - parent.vy) * spring.axis_y
    speed += child.angular_velocity * spring.child_arm - parent.angular_velocity * spring.parent_arm
    _extend(spring, pair, _damp(spring, speed))
