"""A creature in its world, as tables that no trial changes."""

from typing import NamedTuple

from numerics.records import Floats, Index, Real, Record, Table
from numerics.references import by_reference

NO_GROUND, PLANE, HEIGHTFIELD, COURSE, HOSTED = range(5)  # the kinds of ground
TOUCH, ANGLE, LENGTH, EYE, GROUND = range(5)  # the kinds of sensor
NO_LEG = -1
NO_HEEL, FROM_END, TO_END = range(3)


class Scene(Record):
    """The constants of a trial: the controller's rate, the world, and the creature's size."""

    control_rate: int  # Hz
    torque_drive: bool  # commands are torques, not servo targets
    gravity: float
    density: float  # kg/m³ of the fluid
    viscosity: float  # Pa·s
    wind: float  # m/s along x
    mass: Real  # of the whole creature
    body_length: Real
    root: int  # the link that is no joint's child
    touch_gap: Real  # closer to the ground than this is touching
    counts_manners: bool  # only then are the legs set
    gives_commands: bool
    trunk: int  # set only for manners, commands or pushes
    gait_length: Real  # the hip height, or half a legless body's length; for manners or commands
    slowest_command: Real  # m/s
    fastest_command: Real
    speeds_in_parameters: bool  # the controller's first two parameters take the place of those two
    has_footfall_order: bool  # each leg has a phase at which it should land
    forbids_flight: bool  # its gait should have no flight
    drawn_height: Real  # of its centre of mass over the ground


class Ground(Record):
    """The ground. A plane or a heightfield is all within `radius` of a polyline.

    The polyline's vertices are evenly spaced. A course is a row of columns with upright walls.
    Hosted ground is whatever shapes a user's own space holds.
    """

    kind: int
    friction: float
    sin: float  # of the slope
    cos: float
    spacing: float
    radius: Real
    top: float  # the greatest height in the profile
    incline: float  # the mean angle of the way ahead, with any stairs
    incline_sin: float
    incline_cos: float
    # A course.
    period: float  # along x, after which it repeats; 0 if it does not
    rise: float  # from one repeat to the next
    start: Real  # the x of its first repeat
    most_shift: Real  # by which a trial moves a repeat along x
    pitted: bool  # a creature that sinks below its level has fallen


class LinkSpec(Record):
    mass: Real
    inertia: Real
    x: Real  # of its centre of mass in the rest pose, from the creature's
    y: Real
    reach: Real  # of its shapes, from its centre of mass
    fragile: bool
    heel: int  # which of its ends is part of a foot, or NO_HEEL
    leg: int  # of which it is a foot or has the heel, or NO_LEG


class LegSpec(Record):
    near_twin: int  # for the far leg of a pair, the near one; or NO_LEG
    phase: Real  # at which it should land, in strides
    may_lead: bool  # its gait does not have it and its twin take turns in front


class ShapeSpec(Record):
    """A capsule or a disc on a link, with its ends `a` and `b` in that link's frame."""

    link: Index
    main: bool  # the link's own capsule, from `from` to `to`
    disc: bool  # its two ends are one point
    wing: bool  # a flat plate to the fluid
    ax: Real
    ay: Real
    bx: Real
    by: Real
    radius: Real
    width: Real  # into the screen
    friction: Real


class Attachment(Record):
    """A point on each of two links."""

    parent: Index
    child: Index
    parent_x: Real
    parent_y: Real
    child_x: Real
    child_y: Real


class JointSpec(Attachment):
    """A hinge between two links. Its angles count from the rest pose."""

    limited: bool
    rigid: bool
    sprung: bool
    looped: bool  # part of a closed loop
    closing: bool  # the joint that closes one: its child hangs from another
    low: Real  # infinite for a free joint
    high: Real
    ks: Real  # of its passive spring
    kd: Real
    rest: Real


class ActuatorSpec(Attachment):
    linear: bool
    holds_speed: bool  # its commands are speeds of its joint, whatever the controller's drive
    rest_reading: Real  # what its joint reads in the rest pose
    strength: Real  # N·m or N


class SensorSpec(Record):
    kind: int
    index: int  # of its link, joint or actuator
    at_to: bool  # touch: which end
    x: Real  # eye: where it sits on its link; ground: the two ends of its stretch
    y: Real
    rest_reading: Real  # angle: what the joint reads in the rest pose; eye: where it looks


class ObservationSpec(Record):
    """One real-valued observation to measure: of what kind, and of which part."""

    kind: int  # as `controllers.observations` numbers them
    part: int  # a link, a joint or a sensor


class ScriptLine(Record):
    """One command of a task's script: a jump, or else a speed."""

    tick: int
    jump: bool
    flat_out: bool  # the fastest speed, in the place of `speed`
    speed: float


@by_reference
class Model(NamedTuple):
    """A creature in a world. Never written to, so all workers share one."""

    scene: Table[Scene]  # one row
    ground: Table[Ground]  # one row
    profile: Floats  # a heightfield's heights, which repeat
    course: Floats  # a course's edges: rows of x, and of the heights before and after it
    links: Table[LinkSpec]
    shapes: Table[ShapeSpec]
    colliders: Table[ShapeSpec]  # what the space holds in their place
    joints: Table[JointSpec]  # each after the one that carries its parent; last, loops' closers
    actuators: Table[ActuatorSpec]
    sensors: Table[SensorSpec]
    observed: Table[ObservationSpec]
    legs: Table[LegSpec]
    script: Table[ScriptLine]  # empty if each trial draws its own commands
