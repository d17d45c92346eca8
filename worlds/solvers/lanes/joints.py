"""Hinges, limits, springs, motors and pistons in the lanes. Each pushes its two links equally."""

import math

from numerics.branching import negated, some, where
from numerics.compiled import compiled, expanded
from numerics.elementary import clamp
from numerics.records import Table
from worlds.loop.frames import piston_frame, sliding_mobility, turned
from worlds.loop.tables import Attachment, Joint, Link, LinkState, State
from worlds.solvers.lanes.solver_tables import Body, Hinge, Spring

Pair = tuple[LinkState, LinkState, Body, Body]
"""The motions of a parent and its child, and then their bodies."""


@expanded
def pair_of(part: Attachment, state: State) -> Pair:
    links, bodies = state.links, state.solver.bodies
    return links[part.parent], links[part.child], bodies[part.parent], bodies[part.child]


@compiled
def _twist(pair: Pair, impulse: float) -> None:
    parent, child, parent_body, child_body = pair
    parent.spin -= impulse * parent_body.inverse_inertia
    child.spin += impulse * child_body.inverse_inertia


@compiled
def _shove(pair: Pair, x: float, y: float, parent_torque: float, child_torque: float) -> None:
    """Give the child an impulse and the parent its opposite, each with its own moment."""
    parent, child, parent_body, child_body = pair
    parent_share, child_share = parent_body.inverse_mass, child_body.inverse_mass
    parent.vx -= x * parent_share
    parent.vy -= y * parent_share
    parent.spin -= parent_torque * parent_body.inverse_inertia
    child.vx += x * child_share
    child.vy += y * child_share
    child.spin += child_torque * child_body.inverse_inertia


@compiled
def _shove_at_pivot(hinge: Hinge, pair: Pair, x: float, y: float) -> None:
    parent_torque = hinge.parent_x * y - hinge.parent_y * x
    _shove(pair, x, y, parent_torque, hinge.child_x * y - hinge.child_y * x)


@compiled
def prepare_pivot(hinge: Hinge, joint: Joint, pair: Pair, stiffness: float) -> None:
    """Ready a pivot for this step, and start from the last step's impulse."""
    parent, child, parent_body, child_body = pair
    px, py = hinge.parent_x, hinge.parent_y = turned(parent, joint.parent_x, joint.parent_y)
    cx, cy = hinge.child_x, hinge.child_y = turned(child, joint.child_x, joint.child_y)
    linear = parent_body.inverse_mass + child_body.inverse_mass
    p, c = parent_body.inverse_inertia, child_body.inverse_inertia
    xx = linear + p * py * py + c * cy * cy
    xy = p * px * py + c * cx * cy
    yy = linear + p * px * px + c * cx * cx
    scale = 1 / (xx * yy - xy * xy)
    hinge.mass_xx, hinge.mass_xy, hinge.mass_yy = yy * scale, xy * scale, xx * scale
    hinge.closing_x = (parent.x - child.x + (px - cx)) * stiffness
    hinge.closing_y = (parent.y - child.y + (py - cy)) * stiffness
    _shove_at_pivot(hinge, pair, hinge.impulse_x, hinge.impulse_y)


@compiled
def solve_pivot(hinge: Hinge, pair: Pair) -> None:
    """Make the two links' ends move together."""
    parent, child = pair[0], pair[1]
    ex = (hinge.closing_x + (parent.vx - child.vx)) + (
        child.spin * hinge.child_y - parent.spin * hinge.parent_y
    )
    ey = (hinge.closing_y + (parent.vy - child.vy)) + (
        parent.spin * hinge.parent_x - child.spin * hinge.child_x
    )
    x, y = hinge.mass_xx * ex + hinge.mass_xy * ey, hinge.mass_xy * ex + hinge.mass_yy * ey
    _shove_at_pivot(hinge, pair, x, y)
    hinge.impulse_x += x
    hinge.impulse_y += y


@compiled
def prepare_stop(hinge: Hinge, joint: Joint, pair: Pair, stiffness: float, idle: bool) -> None:
    """Ready a joint's limit, which acts only once it is crossed. A rigid joint always acts."""
    bend = pair[1].angle - pair[0].angle
    below, above = (bend < joint.low) | joint.rigid, (bend > joint.high) | joint.rigid
    hinge.stopped = some((below | above) & negated(idle))
    hinge.stop_impulse = where(below | above, hinge.stop_impulse, 0.0)
    if hinge.stopped:
        hinge.returning_spin = (clamp(bend, joint.low, joint.high) - bend) * stiffness
        hinge.least_stop, hinge.most_stop = (
            where(above, -math.inf, 0.0),
            where(below, math.inf, 0.0),
        )
        _twist(pair, hinge.stop_impulse)


@compiled
def solve_stop(hinge: Hinge, pair: Pair) -> None:
    """Turn a joint that has crossed a limit back towards it."""
    old = hinge.stop_impulse
    wanted = old + (hinge.returning_spin + pair[0].spin - pair[1].spin) * hinge.inertia
    hinge.stop_impulse = new = clamp(wanted, hinge.least_stop, hinge.most_stop)
    _twist(pair, new - old)


@compiled
def fit_damper(spring: Spring, mobility: float, dt: float) -> None:
    """Set what a spring's damper takes in each step. It is implicit, so stable at any `kd`."""
    loss = spring.kd * dt * mobility
    spring.mass, spring.damping = 1 / mobility, loss / (1 + loss)


@compiled
def _pull(spring: Spring, place: float, dt: float) -> float:
    """Begin a step with the impulse of the spring alone, and return it."""
    impulse = (spring.rest - place) * spring.ks * dt
    impulse = clamp(impulse, -spring.most_impulse, spring.most_impulse)
    spring.impulse, spring.wanted_speed = impulse, 0.0
    return impulse


@compiled
def _damp(spring: Spring, speed: float) -> float:
    """Return the damper's further impulse, as far as the spring's strength allows."""
    old, change = spring.impulse, (spring.wanted_speed - speed) * spring.damping
    new = clamp(old + change * spring.mass, -spring.most_impulse, spring.most_impulse)
    spring.impulse, spring.wanted_speed = new, speed + change
    return new - old


@compiled
def prepare_rotary(spring: Spring, pair: Pair, dt: float) -> None:
    """Begin a step by applying a rotary spring's impulse to its two links."""
    _twist(pair, _pull(spring, pair[1].angle - pair[0].angle, dt))


@compiled
def solve_rotary(spring: Spring, pair: Pair) -> None:
    """Apply a rotary spring's damping to its two links."""
    _twist(pair, _damp(spring, pair[1].spin - pair[0].spin))


@compiled
def prepare_motor(motor: Spring, pair: Pair) -> None:
    """Begin a step by giving again the impulse that held a motor's speed in the last one."""
    _twist(pair, motor.impulse)


@compiled
def solve_motor(motor: Spring, pair: Pair) -> None:
    """Bring a joint to its motor's speed, as far as the motor's strength allows."""
    old = motor.impulse
    wanted = old + (motor.rest - (pair[1].spin - pair[0].spin)) * motor.mass
    motor.impulse = new = clamp(wanted, -motor.most_impulse, motor.most_impulse)
    _twist(pair, new - old)


@compiled
def _extend(spring: Spring, pair: Pair, impulse: float) -> None:
    x, y = impulse * spring.axis_x, impulse * spring.axis_y
    _shove(pair, x, y, impulse * spring.parent_arm, impulse * spring.child_arm)


@compiled
def prepare_piston(spring: Spring, piston: Attachment, specs: Table[Link], state: State) -> None:
    """Find a piston's axis and lever arms for this step, and apply its spring's impulse."""
    length, (dx, dy), arms = piston_frame(piston, state.links)
    spring.axis_x, spring.axis_y = dx / length, dy / length
    spring.parent_arm, spring.child_arm = arms
    fit_damper(spring, sliding_mobility(piston, specs, arms), state.run[0].dt)
    _extend(spring, pair_of(piston, state), _pull(spring, length, state.run[0].dt))


@compiled
def solve_piston(spring: Spring, pair: Pair) -> None:
    """Apply a piston's damping to its two links."""
    parent, child = pair[0], pair[1]
    speed = (child.vx - parent.vx) * spring.axis_x + (child.vy - parent.vy) * spring.axis_y
    speed += child.spin * spring.child_arm - parent.spin * spring.parent_arm
    _extend(spring, pair, _damp(spring, speed))
