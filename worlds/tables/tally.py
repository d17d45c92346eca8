"""What is counted in a trial: a record for each concern, and the `Tally` that joins them.

A field that ends in `_sum` is a sum over time, so it is in its unit × s unless it says otherwise.
"""

from numerics.records import Count, Flag, Real, Record

PATH_RATE = 20  # points a second in a target's path
JUMP_WINDOW = 2.0  # s: the best leap in each counts
SUPPORT_BITS = 62


class Headway(Record):
    """How long a trial has run, how far the creature has got, and whether the trial has ended."""

    ticks: Count
    steps: Count
    time: Real
    x: Real  # displacement of the centre of mass
    y: Real
    halfway_x: Real  # x in the middle of the trial's full duration
    height_sum: Real  # of the centre of mass over the ground
    jump_sum: Real  # m: the best leap of each jump window, added up
    fell: Flag
    rested: Flag
    blew_up: Flag


class Exertion(Record):
    """How hard the creature works, and how hard it strikes the ground and its joints' limits."""

    effort_sum: Real  # of the mean squared share of the actuators' strength
    tempo: Real  # how fast the actuated joints swing, in units of √(g / body length) Hz
    tick_sink: Real  # m into the ground, at the end of any tick
    tick_overshoot: Real  # rad past a joint's limit, at the end of any tick
    strain: Real  # the worse of those two, as a share of what the audit would allow
    # These two are counted only with the manners, and while recording.
    work: Real  # J, signed: by actuators and shoves, and while recording by wind
    work_sum: Real  # J: by actuators, counting only positive work


class Following(Record):
    """Where the target is, and how near to it the creature has kept."""

    target_x: Real
    target_y: Real
    target_distance_sum: Real
    closeness_sum: Real  # to the target, less that of a creature that stays put
    farthest: Real  # from the start


class Steering(Record):
    """What the creature is being asked for, how well it has obeyed, and how it has been pushed."""

    asked_speed: Real
    jumps_asked: Count  # add 1 to ask for a jump
    obedience_sum: Real
    pushed: Real  # m/s: the trial's own pushes so far, added up with their signs


class Signature(Record):
    """What tells one gait from another."""

    supports: int  # a bit for each link end that has a share of the time on the ground
    footfalls: Count  # of the end that has most
    air_time: Real
    turn: Real  # of the root link


class Manners(Record):
    """What makes a gait look natural. It is counted only if the fitness weighs a manner."""

    slip_sum: Real  # m that a foot slid, as the mean of the legs
    scuff_sum: Real  # m that a foot skimmed the ground, likewise
    lean_sum: Real  # of the trunk's angle from its drawn pose
    stretch_sum: Real  # of the joints' mean squared share of the way to their limits
    knock_time: Real  # in which any link touched a wall of the course
    least_duty: Real  # of any leg
    asymmetry: Real  # the mean of the pairs
    stray: Real  # strides by which a foot misses its gait's order, as the mean of the legs


class LegTiming(Record):
    """The legs' strides and lags. They are counted with the manners, afresh from mid-trial."""

    timed_ticks: Count
    least_stance_ticks: Count  # of any leg
    strides: Count  # of all legs
    stride_ticks: Count  # that those strides took
    pair_lag_sum: Count  # ticks between the beats of a pair's two legs
    pair_ticks: Count  # of the strides behind that
    side_lag_sum: Count  # the same for a leg and the one behind it, on its own side
    diagonal_lag_sum: Count  # and on the other side
    side_ticks: Count


class Gauges(Record):
    """What the audit checks of the physics. It is measured only while recording."""

    energy: Real  # J: kinetic, gravitational and in passive springs
    joint_gap: Real  # the worst so far
    sink: Real
    overshoot: Real


class Tally(Gauges, LegTiming, Manners, Signature, Steering, Following, Exertion, Headway):
    """How a trial has gone so far: the fields of all those records, in one row."""
