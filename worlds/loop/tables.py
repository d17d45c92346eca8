"""What the step loop reads and writes, in SI units with angles in radians.

A link's frame has its origin at its centre of mass, and is not turned in the rest pose.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from controllers.tuning import Band, Servo
from numerics.records import Floats, Record, Table

TOUCH, ANGLE, LENGTH, EYE = range(4)


class Scene(Record):
    control_rate: int  # Hz
    torque_drive: bool  # commands are torques, not servo targets
    gravity: float
    density: float  # kg/m³ of the fluid
    viscosity: float  # Pa·s
    wind: float  # m/s along x
    mass: float  # of the whole creature
    size: float  # its body length
    root: int  # the link that is no joint's child
    touch_gap: float  # closer to the ground than this is touching


class Ground(Record):
    """Everything within `radius` of a polyline that has a vertex every `spacing` metres."""

    present: bool
    friction: float
    sin: float  # of the slope
    cos: float
    spacing: float
    radius: float


class Link(Record):
    mass: float
    inertia: float
    x: float  # of its centre of mass in the rest pose, from the creature's
    y: float
    fragile: bool


class Shape(Record):
    link: int
    main: bool  # the link's own capsule, from `from` to `to`
    ax: float
    ay: float
    bx: float
    by: float
    radius: float
    width: float  # into the screen
    friction: float


class Attachment(Record):
    """A point on each of two links."""

    parent: int
    child: int
    parent_x: float
    parent_y: float
    child_x: float
    child_y: float


class Joint(Attachment):
    """Angles here count from the rest pose."""

    low: float  # infinite for a free joint
    high: float
    ks: float  # of its passive spring
    kd: float
    rest: float


class Actuator(Attachment):
    linear: bool
    drawn: float  # what its joint reads in the rest pose
    strength: float  # N·m or N


class Sensor(Record):
    kind: int
    index: int  # of its link, joint or actuator
    at_to: bool  # touch: which end
    x: float  # eye: where it sits on its link
    y: float
    drawn: float  # angle: what the joint reads in the rest pose; eye: where it looks


class Observed(Record):
    kind: int  # as `controllers.observations` numbers them
    part: int  # a link or a joint


class Model(NamedTuple):
    """A creature in a world. Never written to, so all workers share one."""

    scene: Table[Scene]  # one row
    ground: Table[Ground]  # one row
    profile: Floats  # heights of the ground's vertices, repeating; empty for even ground
    links: Table[Link]
    shapes: Table[Shape]
    colliders: Table[Shape]  # what the space holds in their place
    joints: Table[Joint]  # each after the joint that carries its parent
    actuators: Table[Actuator]
    sensors: Table[Sensor]
    observed: Table[Observed]


class Trial(Record):
    """How one trial starts and is stepped."""

    ticks: int  # of the controller
    substeps: int  # physics steps in a tick
    iterations: int  # of the solver
    tilt: float
    drop: float
    bend: float  # the most that a joint starts away from its rest pose
    bend_seed: float
    ground_shift: int  # vertices


class Tally(Record):
    """How a trial has gone so far. Sums are over time, so they are in their unit × s."""

    ticks: int
    steps: int
    time: float
    x: float  # displacement of the centre of mass
    y: float
    halfway_x: float  # x in the middle of the trial's full duration
    fell: bool
    rested: bool
    blew_up: bool
    height_sum: float  # of the centre of mass over the ground
    effort_sum: float  # of the mean squared share of the actuators' strength
    jump_sum: float  # m: the best leap of each jump window, added up
    closeness_sum: float  # to the target, less that of a creature that stays put
    target_distance_sum: float
    farthest: float  # from the start
    deepest: float  # m into the ground, at the end of any tick
    furthest_past: float  # a joint's limit, likewise
    strain: float  # the worse of those two, as a share of what the audit would allow
    tempo: float  # how fast the actuated joints swing, in units of √(g / body length) Hz
    target_x: float
    target_y: float
    # The gait's signature.
    supports: int  # a bit for each link end that has a share of the time on the ground
    footfalls: int  # of the end that has most
    air_time: float
    turn: float  # of the root link
    # Measured only while recording.
    energy: float  # J: kinetic, gravitational and in passive springs
    work: float  # J, signed: by actuators and wind
    spent: float  # J: by actuators, counting only positive work
    joint_gap: float  # the worst so far
    sink: float
    overshoot: float


class Run(Record):
    """The rest of a running trial's state."""

    space: int
    constraints: int  # how many are in use
    dt: float  # of a physics step
    start_x: float  # of the centre of mass
    start_y: float
    height: float
    effort: float
    body_vx: float  # of the root link when it was last observed
    body_vy: float
    still_ticks: int
    landed: bool
    window_leap: float
    first_segment: int  # of those that the space holds
    target_held: bool  # moved from outside, not along the path
    endless: bool  # go on after a fall, limp, and after coming to rest


class LinkState(Record):
    body: int
    x: float
    y: float
    angle: float
    cos: float
    sin: float
    vx: float
    vy: float
    spin: float
    down: bool  # any part is on the ground
    from_down: bool
    to_down: bool
    force_x: float  # from the fluid, in the last step
    force_y: float
    torque: float


class EndState(Record):
    """A link end's history on the ground."""

    down_ticks: int
    last_down: int  # tick
    footfalls: int


class ActuatorState(Record):
    spring: int
    target: float  # rad or m: a servo's rest value
    leading: bool  # its spring aims past the target, for one step
    force: float  # N·m or N, in the last step
    speed: float  # rad/s or m/s; kept only while recording
    angle_sum: float  # over ticks, of the angle between its links
    angle_squares: float
    spin_squares: float


class Brain(NamedTuple):
    """One decoded genome."""

    parameters: Floats
    servos: Table[Servo]
    bands: Table[Band]


class State(NamedTuple):
    """One running trial. Handles are addresses in pymunk's engine."""

    run: Table[Run]  # one row
    trial: Table[Trial]  # one row
    tally: Table[Tally]  # one row
    links: Table[LinkState]
    ends: Table[EndState]  # two for each link
    actuators: Table[ActuatorState]
    inputs: Floats
    memory: Floats
    commands: Floats
    shapes: NDArray[np.int64]
    segments: NDArray[np.int64]  # the stretch of ground around the creature
    constraints: NDArray[np.int64]


class Recording(NamedTuple):
    """A row for the start, and one for the end of each tick. With no rows, nothing is recorded.

    A trial that outlasts the rows starts again from the first.
    """

    tallies: Table[Tally]
    links: Table[Table[LinkState]]
    signals: Floats  # inputs, memory, commands and actuator forces, side by side
