"""What the `agile` controller does in each tick: it plays its guides, and a network corrects them.

A guide is one stride at one speed. Angles are a motor's, in radians from its pair's mean pose.
Stored genomes rest on every number in this file.
"""

import math

from controllers.base import places
from controllers.network import feed_forward
from numerics.branching import any_lane, in_lane, maximum, minimum, where
from numerics.compiled import compiled, compiled_apart
from numerics.elementary import clamp, floor, sin_cos
from numerics.records import Floats

HARMONICS = 5
CURVE = 1 + 2 * HARMONICS  # numbers: the mean, and then a cosine's and a sine's for each harmonic

MOMENTS = tuple(f"jump {moment}" for moment in range(9))  # evenly spread over a jump's time

# The parameters are the HEADER, a MOTOR for each motor, a FOOT for each foot, and for each guide
# its GUIDE and its curves: each motor's target, each motor's angle, and the trunk's lean. Then come
# the network's widths and weights, and those of any network for rising.
HEADER = places(
    *("slowest", "fastest", "motors", "feet", "ground sensors", "guides", "layers"),
    *("decision ticks", "hip height", "time scale", "trunk height"),
    *("rising start", "rising layers", "rising nodes"),
)
MOTOR = places("twin", "origin", "per unit", "evened", "drawn", "per radian", *MOMENTS)
FOOT = places("twin", "height", "ahead")
GUIDE = places("slowest", "fastest", "per speed", "rate", "symmetric")

# The inputs end with a MOTOR_INPUT for each motor, a FOOT_INPUT for each foot, what each
# ground sensor sees, and the INPUT.
MOTOR_INPUT, FOOT_INPUT = places("position", "speed"), places("touch", "height", "ahead")
INPUT = places("lean", "spin", "height", "vx", "vy", "asked speed", "jump", "stumble")

# The memory is the STATE, the CURVE's waves at this phase, each guide's weight, each motor's
# correction as decided and as applied, the nodes of any network for rising, and the network's.
STATE = places(
    "phase",  # of the stride, from 0 to 1
    "target speed",  # the speed asked for, taken up gradually
    "ticks to decision",  # until the network runs again
    "clock boost",  # the share by which the network has the clock run faster
    "jump gain",  # the network's factor on a jump's size
    "swapped",  # 1 while the two sides have changed places
    "smoothed speed",  # as measured
    "speed trim",  # the share that is added to the target, to take out a lasting error
    "clock gate",  # 0 stops the clock, and 1 lets it run freely
    "playback speed",  # at which the guides are played
    "selection speed",  # by which a guide is chosen
    "standing drift",  # hip heights
    "rising",  # above 0 while the network for rising is in charge
)
_WEIGHTS = len(STATE) + CURVE

# The network's inputs are the FEATURES, and then those of each motor, foot, guide and view.
FEATURES = places(
    *("lean", "guide lean", "spin", "height", "excess speed", "vy", "wanted", "gaining", "paced"),
    *("sin", "cos", "sin 2", "cos 2", "jumping", *MOMENTS),
)
OF_MOTOR = places("angle", "speed", "correction", "guide")
OF_FOOT = places("touch", "height", "ahead")
PER_RADIAN, PER_LEAN = 2.0, 4.0  # of the features that are angles
PER_HEIGHT = 5.0  # of the trunk's height, in hip heights
PER_SPEED = 4.0  # of those that are speeds, in √(g × hip height)
# Its outputs are a correction for each motor, and then these: for the clock, and for a jump's size.
OUTPUTS = places("hurry", "spring")
CORRECTION = 0.5  # rad, for an output of 1

_ACCELERATION = 3.0  # m/s², with which it takes up a new speed
_TRIMMING = 3.0  # × the body's time scale, in which an error in speed is taken out
_BLEND = 1.2  # × the body's time scale, in which one guide gives way to another
_CREEP = 0.05  # hip heights, beyond which it stands in a new place
_CLIP = 6.0
_SLUMPED, _TIPPED = 0.2, 0.4  # hip heights and rad: with less of both, a stumble needs no rising
_SETTLING = 1.0  # × the body's time scale, for which the network for rising goes on after it is up


@compiled
def _count(parameters: Floats, place: int) -> int:
    """The parameter at `place` as a count or an index. It is read from the first lane."""
    return int(in_lane(parameters[place], 0))


@compiled
def _guide(parameters: Floats, number: int) -> int:
    """Where guide `number` begins in `parameters`. One past the last gives the network's start."""
    motors, feet = _count(parameters, HEADER.motors), _count(parameters, HEADER.feet)
    first = len(HEADER) + len(MOTOR) * motors + len(FOOT) * feet
    return first + number * (len(GUIDE) + CURVE * (2 * motors + 1))


@compiled
def _corrections(parameters: Floats) -> int:
    """Where the motors' corrections begin in the memory."""
    return _WEIGHTS + _count(parameters, HEADER.guides)


@compiled
def _nodes(parameters: Floats) -> int:
    """Where the network's nodes begin in the memory."""
    before = 2 * _count(parameters, HEADER.motors) + _count(parameters, HEADER.rising_nodes)
    return _corrections(parameters) + before


@compiled
def _commands(parameters: Floats, memory: Floats, seen: Floats) -> tuple[float, float]:
    """The speed to go for, and the share of a jump that is left. Rising puts both off."""
    asked = clamp(seen[INPUT.asked_speed], parameters[HEADER.slowest], parameters[HEADER.fastest])
    rising = memory[STATE.rising] > 0
    return where(rising, 0.0, asked), where(rising, 0.0, seen[INPUT.jump])


@compiled
def _pace(guide: Floats, wanted: float) -> tuple[float, float]:
    """A guide's stride rate and stride length at the `wanted` speed, as shares of its own."""
    share = clamp(wanted * guide[GUIDE.per_speed], 0.0, 1.5)  # of the guide's own speed
    rate = 0.6 + 0.4 * share  # the length makes up the rest, as speed = rate × length
    return rate, share / rate


@compiled
def _nearness(jump_countdown: float, moment: int) -> float:
    """The weight of one of a jump's `MOMENTS`: 1 at it, 0 at its neighbours or with no jump."""
    off = abs((1 - jump_countdown) * len(MOMENTS) - moment)
    return where(jump_countdown > 0, maximum(1 - off, 0.0), 0.0)


@compiled
def _add_jump(parameters: Floats, jump_countdown: float, size: float, angles: Floats) -> None:
    """Add to each motor's angle what a jump asks of it now."""
    for moment in range(len(MOMENTS)):
        nearness = _nearness(jump_countdown, moment)
        for motor in range(len(angles) if any_lane(nearness > 0) else 0):
            own = parameters[len(HEADER) + len(MOTOR) * motor :]
            angles[motor] += size * nearness * own[MOTOR.jump_0 + moment]


@compiled
def _blend_curves(parameters: Floats, memory: Floats, first: int, sums: Floats) -> None:
    """Overwrite `sums` with the values of curves `first`, `first` + 1, … at the clock's phase.

    Each is a weighted sum over the guides, with its swing about its mean scaled by stride length.
    """
    waves, weights = memory[len(STATE) :], memory[_WEIGHTS:]
    for index in range(len(sums)):
        sums[index] = 0.0
    for number in range(_count(parameters, HEADER.guides)):
        if not any_lane(weights[number] > 0):
            continue
        guide = parameters[_guide(parameters, number) :]
        length = _pace(guide, memory[STATE.playback_speed] * (1 + memory[STATE.speed_trim]))[1]
        for index in range(len(sums)):
            curve = guide[len(GUIDE) + CURVE * (first + index) :]
            swing = curve[1] * waves[1]
            for term in range(2, CURVE):
                swing += curve[term] * waves[term]
            sums[index] += weights[number] * (curve[0] + length * swing)


@compiled
def _advance_clock(parameters: Floats, memory: Floats, dt: float) -> None:
    """Fade in the guide for the `selection_speed`, advance the phase, and store its harmonics."""
    weights, guides = memory[_WEIGHTS:], _count(parameters, HEADER.guides)
    speed = memory[STATE.playback_speed] * (1 + memory[STATE.speed_trim])
    selecting = memory[STATE.selection_speed]
    total, rate = 0 * speed, 0 * speed
    for number in range(guides):
        guide = parameters[_guide(parameters, number) :]
        chosen = (guide[GUIDE.slowest] <= selecting) & (selecting < guide[GUIDE.fastest])
        change = where(chosen, dt, -dt) / (_BLEND * parameters[HEADER.time_scale])
        weights[number] = maximum(weights[number] + change, 0.0)
        total += weights[number]
    for number in range(guides):
        guide = parameters[_guide(parameters, number) :]
        weights[number] /= total
        rate += weights[number] * guide[GUIDE.rate] * _pace(guide, speed)[0]
    turns = rate * memory[STATE.clock_gate] * (1 + memory[STATE.clock_boost]) * dt
    phase = memory[STATE.phase] + turns
    memory[STATE.phase] = phase - floor(phase)
    waves = memory[len(STATE) :]
    sine, cosine = sin_cos(2 * math.pi * memory[STATE.phase])
    waves[1], waves[2] = cosine, sine
    for term in range(3, CURVE, 2):  # each harmonic from the last, by the angle-sum formulas
        waves[term] = waves[term - 2] * cosine - waves[term - 1] * sine
        waves[term + 1] = waves[term - 1] * cosine + waves[term - 2] * sine


@compiled
def _follow_speed(parameters: Floats, memory: Floats, seen: Floats, dt: float) -> None:
    """Ease `target_speed` towards the speed asked for, and smooth the measured `smoothed_speed`.

    From those two it updates the speeds that the guides are played at and chosen by, the trim,
    the clock's gate and the drift in standing.
    """
    hip, time = parameters[HEADER.hip_height], parameters[HEADER.time_scale]
    asked, jump_countdown = _commands(parameters, memory, seen)
    step = _ACCELERATION * dt
    memory[STATE.target_speed] += clamp(asked - memory[STATE.target_speed], -step, step)
    smoothing = minimum(2 * dt / time, 1.0)
    memory[STATE.smoothed_speed] += (seen[INPUT.vx] - memory[STATE.smoothed_speed]) * smoothing
    wanted, speed = memory[STATE.target_speed], memory[STATE.smoothed_speed]
    # The guides keep near the true speed, so that a shove sets the legs going.
    lead = 0.1 * hip / time + 0.3 * abs(wanted)
    memory[STATE.playback_speed] = clamp(wanted, speed - lead, speed + lead)
    # A fast gait cannot be begun at a crawl, so the choice of guide keeps nearer still.
    lead = 0.1 * hip / time + 0.3 * abs(speed)
    memory[STATE.selection_speed] = clamp(wanted, speed - lead, speed + lead)
    # Asking the network for a little more or less takes out whatever error it leaves.
    softened_square = wanted * wanted + 0.01 * hip * hip / (time * time)  # never 0
    short = clamp((wanted - speed) * wanted / softened_square, -0.15, 0.15)
    steady = (abs(asked - wanted) < step) & (jump_countdown <= 0)
    change = where(steady, short, -memory[STATE.speed_trim]) * dt / (_TRIMMING * time)
    memory[STATE.speed_trim] = clamp(memory[STATE.speed_trim] + change, -0.25, 0.25)
    # The clock stops for a body that stands, so that it stands quite still.
    moving = maximum(4 * abs(wanted), abs(speed)) * time / hip
    memory[STATE.clock_gate] = clamp((moving - 0.06) / 0.06, 0.0, 1.0)
    # The network sees drift from where it stood as speed, and so leans back against it.
    crept = clamp(memory[STATE.standing_drift] + seen[INPUT.vx] * dt / hip, -_CREEP, _CREEP)
    memory[STATE.standing_drift] = crept * (1 - memory[STATE.clock_gate])


@compiled
def _look_at_limbs(parameters: Floats, memory: Floats, seen: Floats, features: Floats) -> None:
    """Write the network's scaled inputs for each motor and foot. If `swapped`, exchange twins'."""
    motors, feet = _count(parameters, HEADER.motors), _count(parameters, HEADER.feet)
    hip, corrections = parameters[HEADER.hip_height], memory[_corrections(parameters) :]
    poses = features[len(OF_MOTOR) * motors + len(OF_FOOT) * feet :]  # the guides', from `look`
    for motor in range(motors):
        own, read = parameters[len(HEADER) + len(MOTOR) * motor :], seen[len(MOTOR_INPUT) * motor :]
        angle = (read[MOTOR_INPUT.position] - own[MOTOR.origin]) * own[MOTOR.per_unit]
        row, speed = features[len(OF_MOTOR) * motor :], read[MOTOR_INPUT.speed]
        row[OF_MOTOR.angle] = PER_RADIAN * (angle - own[MOTOR.evened])
        row[OF_MOTOR.speed] = speed * own[MOTOR.per_unit] * parameters[HEADER.time_scale] / 2
        row[OF_MOTOR.correction] = corrections[motor]
        row[OF_MOTOR.guide] = PER_RADIAN * poses[motor]
    of_feet, seen_of_feet = parameters[len(HEADER) + len(MOTOR) * motors :], seen[2 * motors :]
    for foot in range(feet):
        own, read = of_feet[len(FOOT) * foot :], seen_of_feet[len(FOOT_INPUT) * foot :]
        row = features[len(OF_MOTOR) * motors + len(OF_FOOT) * foot :]
        row[OF_FOOT.touch] = read[FOOT_INPUT.touch] - 0.5
        row[OF_FOOT.height] = 5 * minimum((read[FOOT_INPUT.height] - own[FOOT.height]) / hip, 1.0)
        row[OF_FOOT.ahead] = 3 * (read[FOOT_INPUT.ahead] - own[FOOT.ahead]) / hip
    swapped = memory[STATE.swapped] > 0
    for motor in range(motors):
        twin = _count(parameters, len(HEADER) + len(MOTOR) * motor + MOTOR.twin)
        _swap(features, len(OF_MOTOR), motor, twin, swapped)
    for foot in range(feet):
        twin = _count(of_feet, len(FOOT) * foot + FOOT.twin)
        _swap(features[len(OF_MOTOR) * motors :], len(OF_FOOT), foot, twin, swapped)


@compiled
def _swap(rows: Floats, length: int, row: int, twin: int, swapped: bool) -> None:
    """Exchange two rows of this length, where `swapped`. Of a pair, only the first row does it."""
    for index in range(length if row < twin else 0):
        ours, theirs = rows[length * row + index], rows[length * twin + index]
        rows[length * row + index] = where(swapped, theirs, ours)
        rows[length * twin + index] = where(swapped, ours, theirs)


@compiled
def _look_at_whole(parameters: Floats, memory: Floats, seen: Floats, features: Floats) -> None:
    """Write the `FEATURES` of the trunk, the speed, the clock and any jump."""
    hip, time = parameters[HEADER.hip_height], parameters[HEADER.time_scale]
    target = memory[STATE.target_speed]
    wanted = target * (1 + memory[STATE.speed_trim])
    unit, waves, stirring = hip / time, memory[len(STATE) :], memory[STATE.clock_gate]
    features[FEATURES.lean] = PER_LEAN * sin_cos(seen[INPUT.lean])[0]
    features[FEATURES.spin] = 2 * seen[INPUT.spin] * time
    raised = seen[INPUT.height] - parameters[HEADER.trunk_height]
    features[FEATURES.height] = PER_HEIGHT * raised / hip
    excess = (seen[INPUT.vx] - wanted) / unit + memory[STATE.standing_drift]
    features[FEATURES.excess_speed] = PER_SPEED * excess
    features[FEATURES.vy] = PER_SPEED * seen[INPUT.vy] / unit
    features[FEATURES.wanted] = wanted / unit
    asked, jump_countdown = _commands(parameters, memory, seen)
    features[FEATURES.gaining] = clamp(PER_SPEED * (asked - target) / unit, -1.0, 1.0)
    features[FEATURES.paced] = PER_SPEED * (memory[STATE.playback_speed] - target) / unit
    side = where(memory[STATE.swapped] > 0, -stirring, stirring)
    features[FEATURES.cos], features[FEATURES.sin] = side * waves[1], side * waves[2]
    features[FEATURES.cos_2], features[FEATURES.sin_2] = stirring * waves[3], stirring * waves[4]
    features[FEATURES.jumping] = where(jump_countdown > 0, 1.0, 0.0)
    for moment in range(len(MOMENTS)):
        features[FEATURES.jump_0 + moment] = 2 * _nearness(jump_countdown, moment)


@compiled
def look(
    parameters: Floats, memory: Floats, inputs: Floats, commands: Floats, time: float, dt: float
) -> bool:
    """Write the network's inputs, each scaled to the body's size.

    In the second half of a symmetric stride the two sides swap, so one network serves both.
    """
    motors, feet = _count(parameters, HEADER.motors), _count(parameters, HEADER.feet)
    guides, views = _count(parameters, HEADER.guides), _count(parameters, HEADER.ground_sensors)
    whole, weights = inputs[len(inputs) - len(INPUT) :], memory[_WEIGHTS:]
    rises = inputs[len(inputs) - len(INPUT) - views :]
    limbs = inputs[len(inputs) - len(rises) - 2 * motors - len(FOOT_INPUT) * feet :]
    symmetric = 0 * time
    for number in range(guides):
        symmetric += weights[number] * parameters[_guide(parameters, number) + GUIDE.symmetric]
    memory[STATE.swapped] = where((symmetric > 0.5) & (memory[STATE.phase] >= 0.5), 1.0, 0.0)
    features = memory[_nodes(parameters) :]
    rest = features[len(FEATURES) + len(OF_MOTOR) * motors + len(OF_FOOT) * feet :]
    # The guides' angles and lean borrow `rest`, until the weights and views overwrite them below.
    _blend_curves(parameters, memory, motors, rest[: motors + 1])
    features[FEATURES.guide_lean] = PER_LEAN * rest[motors]
    _look_at_whole(parameters, memory, whole, features)
    _look_at_limbs(parameters, memory, limbs, features[len(FEATURES) :])
    for number in range(guides):
        rest[number] = weights[number]
    for view in range(views):
        # A wall or a cliff must look no stranger than the steps that it has practised on.
        rest[guides + view] = clamp(6 * rises[view] / parameters[HEADER.hip_height], -1.0, 1.0)
    for index in range(len(features) - len(rest) + guides + views):
        features[index] = clamp(features[index], -_CLIP, _CLIP)
    return True  # only to fit the `Act` signature; it does not report success


@compiled
def obey(
    parameters: Floats, memory: Floats, inputs: Floats, commands: Floats, time: float, dt: float
) -> bool:
    """Advance the speeds and the clock, and command the guides' targets plus jump and corrections.

    When a decision is due, it first stores the network's outputs, bounded: each motor's
    correction, the share by which the clock runs faster, and the factor on a jump's size.
    """
    motors, corrections = len(commands), memory[_corrections(parameters) :]
    outputs = memory[len(memory) - motors - len(OUTPUTS) :]
    due = memory[STATE.ticks_to_decision] <= 0
    for motor in range(motors):
        twin = _count(parameters, len(HEADER) + len(MOTOR) * motor + MOTOR.twin)
        output = clamp(where(memory[STATE.swapped] > 0, outputs[twin], outputs[motor]), -4.0, 4.0)
        corrections[motor] = where(due, output, corrections[motor])
    hurry = clamp(outputs[motors + OUTPUTS.hurry] / 2, -0.75, 1.0)
    spring = clamp(1 + outputs[motors + OUTPUTS.spring] / 2, 0.5, 1.5)
    memory[STATE.clock_boost] = where(due, hurry, memory[STATE.clock_boost])
    memory[STATE.jump_gain] = where(due, spring, memory[STATE.jump_gain])
    wait = where(due, parameters[HEADER.decision_ticks], memory[STATE.ticks_to_decision])
    memory[STATE.ticks_to_decision] = wait - 1
    seen = inputs[len(inputs) - len(INPUT) :]
    _follow_speed(parameters, memory, seen, dt)
    _advance_clock(parameters, memory, dt)
    _blend_curves(parameters, memory, 0, commands)
    _add_jump(parameters, _commands(parameters, memory, seen)[1], memory[STATE.jump_gain], commands)
    applied, easing = corrections[motors:], minimum(2 / parameters[HEADER.decision_ticks], 1.0)
    for motor in range(motors):
        own = parameters[len(HEADER) + len(MOTOR) * motor :]
        applied[motor] += (corrections[motor] - applied[motor]) * easing
        angle = commands[motor] + CORRECTION * applied[motor] + own[MOTOR.evened]
        commands[motor] = clamp(own[MOTOR.drawn] + own[MOTOR.per_radian] * angle, -1.0, 1.0)
    return True  # as an `Act`: the commands may change even if the inputs do not


@compiled
def _notice_stumble(parameters: Floats, memory: Floats, seen: Floats, dt: float) -> None:
    """While a stumble has it down, halt it and set `rising` to 1. Else fade `rising` out."""
    sunk = (parameters[HEADER.trunk_height] - seen[INPUT.height]) / parameters[HEADER.hip_height]
    down = (seen[INPUT.stumble] > 0) & ((sunk > _SLUMPED) | (abs(seen[INPUT.lean]) > _TIPPED))
    settled = maximum(memory[STATE.rising] - dt / (_SETTLING * parameters[HEADER.time_scale]), 0.0)
    memory[STATE.rising] = where(down, 1.0, settled)
    memory[STATE.target_speed] = where(down, 0.0, memory[STATE.target_speed])


@compiled_apart
def _run_network(widths: Floats, layers: int, nodes: Floats) -> None:
    """Work out a network's nodes from its inputs. Its weights follow its layers' widths."""
    feed_forward(widths[: layers + 1], widths[layers + 1 :], nodes, True)  # ReLU, not tanh


@compiled
def _rise(parameters: Floats, memory: Floats, motors: int) -> None:
    """Run the get-up network on the main one's inputs. While `rising`, its outputs take over."""
    widths, first = parameters[_count(parameters, HEADER.rising_start) :], _nodes(parameters)
    nodes = memory[first - _count(parameters, HEADER.rising_nodes) : first]
    for index in range(_count(widths, 0)):
        nodes[index] = memory[first + index]
    _run_network(widths, _count(parameters, HEADER.rising_layers), nodes)
    for back in range(1, motors + len(OUTPUTS) + 1):
        usual, rising = memory[len(memory) - back], nodes[len(nodes) - back]
        memory[len(memory) - back] = where(memory[STATE.rising] > 0, rising, usual)


def act(
    parameters: Floats, memory: Floats, inputs: Floats, commands: Floats, time: float, dt: float
) -> bool:
    """Run the network every few ticks, and in every tick command the motors."""
    if _count(parameters, HEADER.rising_layers):
        _notice_stumble(parameters, memory, inputs[len(inputs) - len(INPUT) :], dt)
    if any_lane(memory[STATE.ticks_to_decision] <= 0):
        look(parameters, memory, inputs, commands, time, dt)
        widths = parameters[_guide(parameters, _count(parameters, HEADER.guides)) :]
        _run_network(widths, _count(parameters, HEADER.layers), memory[_nodes(parameters) :])
        if any_lane(memory[STATE.rising] > 0):
            _rise(parameters, memory, len(commands))
    return obey(parameters, memory, inputs, commands, time, dt)
