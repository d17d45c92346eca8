"""A running trial, as the tables that the step loop changes."""

from typing import Any, NamedTuple

from controllers.tuning import Band, Servo
from numerics.records import Count, Flag, Floats, Real, Record, Table
from numerics.references import by_reference
from worlds.tables.tally import Tally


class Trial(Record):
    """How one trial starts and is stepped."""

    ticks: Count  # of the controller
    substeps: int  # physics steps in a tick
    iterations: int  # of the solver
    tilt: Real
    drop: Real
    start_x: Real  # where along the ground it is set down
    start_angle_spread: Real  # the most that a joint starts away from its rest pose
    start_angle_seed: Real
    start_speed: Real  # along x
    starts_aloft: Flag  # it starts in flight, so that any touch of the ground is a fall
    ground_shift: Count  # vertices; or on a course, the number of its layout
    path: Count  # which of the target's paths is this trial's
    seed: Real  # of its random commands and pushes: a whole number
    command_ticks: Real  # between random commands, on average
    push_speed: Real  # by which each push changes the whole body's speed; 0 for none
    push_ticks: Real  # between pushes, on average
    recovery_time: Real  # s in which it may get up from a stumble. With 0, any stumble is a fall.


class Surroundings(Record):
    """Where a trial's origin lies, and which columns of a course are near the creature."""

    origin_x: Real  # how far the lanes have moved their origin
    origin_y: Real
    first_column: Count  # the number of the first in `State.columns`
    column_count: int  # how many of those are in use, in the lane that needs most
    ceiling: Real  # their greatest `altitude`, with a margin for rounding


class CommandProgress(Record):
    """Where a trial has got to in its commands and pushes."""

    commands_from_outside: bool  # and not from the task
    commands_drawn: Count
    next_command_tick: Real
    pushes_given: Count
    next_push_tick: Real
    smoothed_speed: Real  # of the centre of mass, smoothed over part of a stride
    jumps_handled: Count
    jump_countdown: Real  # falls from 1 to 0 in the time that a jump is given
    jump_peak: Real  # of this jump so far, as a share of a full one


class TrialState(CommandProgress, Surroundings):
    """The rest of a running trial's state."""

    dt: float  # of a physics step
    lateness: float  # of this tick, in steps: 0 but in a host, whose steps need not divide a tick
    start_x: Real  # of the centre of mass
    start_y: Real
    height: Real
    least_gap: Real  # between any link and the ground
    effort: Real
    last_root_vx: Real  # when it was last observed
    last_root_vy: Real
    still_ticks: Count
    landed: Flag
    stumble_time: Real  # s since a fragile link came down; 0 once it is on its feet again
    fragile_clear_time: Real  # s for which no fragile link has touched the ground
    best_leap_in_window: Real
    stride_ticks: Count  # of the first leg's last stride
    target_from_outside: bool  # and not along the path
    endless: bool  # go on after a fall, limp, and after coming to rest
    idle: Flag  # a lane with no trial in it


class Column(Record):
    """A solid piece of a course, between two upright walls and under a straight top."""

    left: Real
    right: Real
    left_y: Real
    right_y: Real
    gradient: Real


class LinkState(Record):
    """A link's present pose, velocity and contact with the ground, and the drag on it."""

    x: Real
    y: Real
    angle: Real
    cos: Real
    sin: Real
    vx: Real
    vy: Real
    angular_velocity: Real
    down: Flag  # any part is on the ground
    from_down: Flag
    to_down: Flag
    force_x: Real  # from the fluid, in the last step
    force_y: Real
    torque: Real


class EndState(Record):
    """A link end's history on the ground."""

    down_ticks: Count
    last_down: Count  # tick
    footfalls: Count


class LegState(Record):
    """A leg's lowest point in this tick, and its history."""

    ground_gap: Real  # over the ground
    slip_speed: Real  # along the ground, of the material that is at that point
    foot_x: Real  # of its last foot's centre of mass
    down_ticks: Count
    ahead_ticks: Count  # of its twin
    stance_ticks: Count  # as `down_ticks`, but begun afresh in the middle of the trial
    stance_sin: Real  # of the stride's phase, summed over those ticks
    stance_cos: Real
    beat_count: Count  # in the same time
    mean_foot_offset: Real  # from the trunk's centre of mass
    swung_back: Flag  # since its last beat
    last_beat_tick: Count
    ended_stride_ticks: Count  # between its last two beats, if the last was in this tick; or 0


class ActuatorState(Record):
    target: Real  # rad or m: a servo's rest value; or a speed to hold
    force: Real  # N·m or N, in the last step
    speed: Real  # rad/s or m/s; kept only while work is counted
    angle_sum: Real  # over ticks, of the angle between its links
    angle_squares: Real
    speed_squares: Real


class Phenotype(NamedTuple):
    """One decoded genome: its controller's parameters, and its servos' and sensors' tuning."""

    parameters: Floats
    servos: Table[Servo]
    bands: Table[Band]


@by_reference
class State(NamedTuple):
    """One running trial, or one in each lane."""

    run: Table[TrialState]  # one row
    trial: Table[Trial]  # one row
    start_angles: Floats  # how far each joint starts from its rest pose, before its limits
    tally: Table[Tally]  # one row
    links: Table[LinkState]
    ends: Table[EndState]  # two for each link
    legs: Table[LegState]
    actuators: Table[ActuatorState]
    columns: Table[Column]  # of a course, around the creature
    ground_rises: Floats  # the rise that each sensor sees, if any is a ground sensor
    inputs: Floats
    memory: Floats
    commands: Floats
    solver: Any  # the solver's own tables


@by_reference
class Recording(NamedTuple):
    """The history of a trial: a row for the start, and one for the end of each tick.

    With no rows, nothing is recorded. A trial that outlasts the rows starts again from the first.
    """

    tallies: Table[Tally]
    links: Table[Table[LinkState]]
    signals: Floats  # inputs, memory, commands and actuator forces, side by side
