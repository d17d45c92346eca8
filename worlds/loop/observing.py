"""Measuring the observations that `controllers.observations` lists."""

from controllers import observations as kinds
from numerics.branching import where
from numerics.compiled import compiled, compiled_apart
from numerics.elementary import atan2, sin_cos
from worlds.frames import centre_of_mass, centre_velocity, joint_angle, wrapped
from worlds.ground.queries import clearance
from worlds.loop.actuation import actuator_position, actuator_speed
from worlds.tables.model import NO_GROUND, Model
from worlds.tables.state import LinkState, State


@compiled
def _of_joint(model: Model, state: State, kind: int, index: int) -> float:
    """A joint's speed, or its angle from the rest pose."""
    joint = model.joints[index]
    if kind == kinds.JOINT_SPEED:
        return (
            state.links[joint.child].angular_velocity - state.links[joint.parent].angular_velocity
        )
    angle = joint_angle(joint, state.links)
    return angle if joint.limited else wrapped(angle)


@compiled
def _from_body(kind: int, link: LinkState, body: LinkState) -> float:
    """A link's place, or its rotation as a quaternion's part, in the root link's frame."""
    dx, dy = link.x - body.x, link.y - body.y
    if kind == kinds.LOCAL_X:
        return body.cos * dx + body.sin * dy
    if kind == kinds.LOCAL_Y:
        return body.cos * dy - body.sin * dx
    sine, cosine = sin_cos(wrapped(link.angle - body.angle) / 2)
    return sine if kind == kinds.HALF_SIN else cosine


@compiled
def _of_link(model: Model, state: State, kind: int, link: LinkState) -> float:
    """One kind of observation of a link, in the world's frame."""
    run, scene = state.run[0], model.scene[0]
    if kind == kinds.COS:
        return link.cos
    if kind == kinds.SIN:
        return link.sin
    if kind == kinds.ANGLE:
        return wrapped(link.angle)
    if kind == kinds.VX:
        return link.vx
    if kind == kinds.VY:
        return link.vy
    if kind == kinds.ANGULAR_VELOCITY:
        return link.angular_velocity
    if kind == kinds.TOUCH:
        return where(link.down, 1.0, 0.0)
    if kind == kinds.AX:
        return (link.vx - run.last_root_vx) * scene.control_rate
    if kind == kinds.AY:
        return (link.vy - run.last_root_vy) * scene.control_rate
    if kind == kinds.HEIGHT and model.ground[0].kind != NO_GROUND:
        return clearance(model, state, (link.x, link.y), 0.0)
    return 0.0


@compiled
def _of_whole(model: Model, state: State, kind: int, link: LinkState) -> float:
    """The centre of mass's velocity, or how far a link is ahead of it."""
    mass = model.scene[0].mass
    if kind == kinds.AHEAD:
        return link.x - centre_of_mass(model.links, state.links, mass)[0]
    vx, vy = centre_velocity(model.links, state.links, mass)
    return vx if kind == kinds.CENTRE_VX else vy


@compiled_apart
def observe(model: Model, state: State) -> None:
    """Write the real-valued observations into `state.inputs`, after the binary sensors."""
    run, tally, body = state.run[0], state.tally[0], state.links[model.scene[0].root]
    for index in range(len(model.observed)):
        kind, part = model.observed[index].kind, model.observed[index].part
        if kind in kinds.OF_A_JOINT:
            value = _of_joint(model, state, kind, part)
        elif kind in kinds.OF_THE_TARGET:
            bearing = atan2(tally.target_y - body.y, tally.target_x - body.x) - body.angle
            sine, cosine = sin_cos(bearing)
            value = cosine if kind == kinds.TARGET_COS else sine
        elif kind == kinds.GROUND_RISE:
            value = state.ground_rises[part]
        elif kind == kinds.ACTUATOR_POSITION:
            value = actuator_position(model.actuators[part], state.links)
        elif kind == kinds.ACTUATOR_SPEED:
            value = actuator_speed(model.actuators[part], state.links)
        elif kind in kinds.OF_THE_WHOLE:
            value = _of_whole(model, state, kind, state.links[part])
        elif kind in kinds.OF_THE_COMMANDS:
            value = tally.asked_speed if kind == kinds.ASKED_SPEED else run.jump_countdown
        elif kind == kinds.STUMBLE:
            value = run.stumble_time
        elif kind in kinds.IN_BODY_FRAME:
            value = _from_body(kind, state.links[part], body)
        else:
            value = _of_link(model, state, kind, state.links[part])
        state.inputs[len(model.sensors) + index] = value
    run.last_root_vx, run.last_root_vy = body.vx, body.vy
