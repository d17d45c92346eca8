"""What the `agile` controller does in each tick: it plays its guides, and a network corrects them.

A guide is one stride at one speed. Angles are a motor's, in radians from its pair's mean pose.
Stored genomes rest on every number in this file.
"""

import math

from controllers.base import places
from controllers.network import feed_forward
from numerics.branching import in_lane, least, most, some, where
from numerics.compiled import compiled, compiled_apart
from numerics.elementary import clamp, floor, sin_cos
from numerics.records import Floats

HARMONICS = 5
CURVE = 1 + 2 * HARMONICS  # numbers: the mean, and then a cosine's and a sine's for each harmonic

MOMENTS = tuple(f"jump {moment}" for moment in range(9))  # evenly spread over a jump's time

# The parameters are the HEAD, a MOTOR for each motor, a FOOT for each foot, and for each guide its
# GUIDE and its curves: each motor's target, each motor's angle, and the trunk's lean. Then come
# the network's widths and weights, and those of any network for rising.
HEAD = places(
    *("slowest", "fastest", "motors", "feet", "views", "guides", "layers", "ticks"),
    *("hip", "time", "trunk height", "rising start", "rising layers", "rising nodes"),
)
MOTOR = places("twin", "origin", "per unit", "evened", "drawn", "per radian", *MOMENTS)
FOOT = places("twin", "height", "ahead")
GUIDE = places("slowest", "fastest", "per speed", "rate", "symmetric")

# The inputs end with a SEEN_OF_MOTOR for each motor, a SEEN_OF_FOOT for each foot, what each
# ground sensor sees, and the SEEN.
SEEN_OF_MOTOR, SEEN_OF_FOOT = places("position", "speed"), places("touch", "height", "ahead")
SEEN = places("lean", "spin", "height", "vx", "vy", "asked speed", "jump", "stumble")

# The memory is the KEPT, the CURVE's waves at this phase, each guide's weight, each motor's
# correction as decided and as applied, the nodes of any network for rising, and the network's.
KEPT = places(
    *("phase", "wanted", "wait", "hurry", "spring", "swapped", "speed", "trim", "stirring"),
    *("paced", "geared", "crept", "rising"),
)
_WEIGHTS = len(KEPT) + CURVE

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
_TRIMMING = 3.0  # × the body's `time`, in which an error in speed is taken out
_BLEND = 1.2  # × the body's `time`, in which one guide gives way to another
_CREEP = 0.05  # hip heights, beyond which it stands in a new place
_CLIP = 6.0
_SLUMPED, _TIPPED = 0.2, 0.4  # hip heights and rad: with less of both, a stumble needs no rising
_SETTLING = 1.0  # × the body's `time`, for which the network for rising goes on after it is up


@compiled
def _count(parameters: Floats, place: int) -> int:
    return int(in_lane(parameters[place], 0))


@compiled
def _guide(parameters: Floats, number: int) -> int:
    """Where guide `number` begins in `parameters`. One past the last gives the network's start."""
    motors, feet = _count(parameters, HEAD.motors), _count(parameters, HEAD.feet)
    first = len(HEAD) + len(MOTOR) * motors + len(FOOT) * feet
    return first + number * (len(GUIDE) + CURVE * (2 * motors + 1))


@compiled
def _corrections(parameters: Floats) -> int:
    """Where the motors' corrections begin in the memory."""
    return _WEIGHTS + _count(parameters, HEAD.guides)


@compiled
def _nodes(parameters: Floats) -> int:
    """Where the network's nodes begin in the memory."""
    before = 2 * _count(parameters, HEAD.motors) + _count(parameters, HEAD.rising_nodes)
    return _corrections(parameters) + before


@compiled
def _commands(parameters: Floats, memory: Floats, seen: Floats) -> tuple[float, float]:
    """The speed to go for, and the share of a jump that is left. Rising puts both off."""
    asked = clamp(seen[SEEN.asked_speed], parameters[HEAD.slowest], parameters[HEAD.fastest])
    rising = memory[KEPT.rising] > 0
    return where(rising, 0.0, asked), where(rising, 0.0, seen[SEEN.jump])


@compiled
def _pace(guide: Floats, wanted: float) -> tuple[float, float]:
    """A guide's stride rate and stride length at the `wanted` speed, as shares of its own."""
    share = clamp(wanted * guide[GUIDE.per_speed], 0.0, 1.5)  # of the guide's own speed
    rate = 0.6 + 0.4 * share  # the length makes up the rest, as speed = rate × length
    return rate, share / rate


@compiled
def _nearness(jump_left: float, moment: int) -> float:
    """The weight of one of a jump's `MOMENTS`: 1 at it, 0 at its neighbours or with no jump."""
    off = abs((1 - jump_left) * len(MOMENTS) - moment)
    return where(jump_left > 0, most(1 - off, 0.0), 0.0)


@compiled
def _add_jump(parameters: Floats, jump_left: float, size: float, angles: Floats) -> None:
    """Add to each motor's angle what a jump asks of it now."""
    for moment in range(len(MOMENTS)):
        nearness = _nearness(jump_left, moment)
        for motor in range(len(angles) if some(nearness > 0) else 0):
            own = parameters[len(HEAD) + len(MOTOR) * motor :]
            angles[motor] += size * nearness * own[MOTOR.jump_0 + moment]


@compiled
def _blend_curves(parameters: Floats, memory: Floats, first: int, sums: Floats) -> None:
    """Overwrite `sums` with the values of curves `first`, `first` + 1, … at the clock's phase.

    Each is a weighted sum over the guides, with its swing about its mean scaled by stride length.
    """
    waves, weights = memory[len(KEPT) :], memory[_WEIGHTS:]
    for index in range(len(sums)):
        sums[index] = 0.0
    for number in range(_count(parameters, HEAD.guides)):
        if not some(weights[number] > 0):
            continue
        guide = parameters[_guide(parameters, number) :]
        length = _pace(guide, memory[KEPT.paced] * (1 + memory[KEPT.trim]))[1]
        for index in range(len(sums)):
            curve = guide[len(GUIDE) + CURVE * (first + index) :]
            swing = curve[1] * waves[1]
            for term in range(2, CURVE):
                swing += curve[term] * waves[term]
            sums[index] += weights[number] * (curve[0] + length * swing)


@compiled
def _advance_clock(parameters: Floats, memory: Floats, dt: float) -> None:
    """Fade in the guide for the speed `geared`, advance the phase, and store its harmonics."""
    weights, paced = memory[_WEIGHTS:], memory[KEPT.paced]
    guides, geared = _count(parameters, HEAD.guides), memory[KEPT.geared]
    total, rate = 0 * paced, 0 * paced
    for number in range(guides):
        guide = parameters[_guide(parameters, number) :]
        chosen = (guide[GUIDE.slowest] <= geared) & (geared < guide[GUIDE.fastest])
        change = where(chosen, dt, -dt) / (_BLEND * parameters[HEAD.time])
        weights[number] = most(weights[number] + change, 0.0)
        total += weights[number]
    for number in range(guides):
        guide = parameters[_guide(parameters, number) :]
        weights[number] /= total
        rate += (
            weights[number] * guide[GUIDE.rate] * _pace(guide, paced * (1 + memory[KEPT.trim]))[0]
        )
    phase = memory[KEPT.phase] + rate * memory[KEPT.stirring] * (1 + memory[KEPT.hurry]) * dt
    memory[KEPT.phase] = phase - floor(phase)
    waves = memory[len(KEPT) :]
    sine, cosine = sin_cos(2 * math.pi * memory[KEPT.phase])
    waves[1], waves[2] = cosine, sine
    for term in range(3, CURVE, 2):  # each harmonic from the last, by the angle-sum formulas
        waves[term] = waves[term - 2] * cosine - waves[term - 1] * sine
        waves[term + 1] = waves[term - 1] * cosine + waves[term - 2] * sine


@compiled
def _follow_speed(parameters: Floats, memory: Floats, seen: Floats, dt: float) -> None:
    """Ease `wanted` towards the speed asked for, and smooth the measured `speed`.

    It also stores the speeds that the guides play at (`paced`) and are chosen by (`geared`), a
    correction (`trim`), how freely the clock runs (`stirring`) and drift in standing (`crept`).
    """
    hip, time = parameters[HEAD.hip], parameters[HEAD.time]
    asked, jump_left = _commands(parameters, memory, seen)
    step = _ACCELERATION * dt
    memory[KEPT.wanted] += clamp(asked - memory[KEPT.wanted], -step, step)
    memory[KEPT.speed] += (seen[SEEN.vx] - memory[KEPT.speed]) * least(2 * dt / time, 1.0)
    wanted, speed = memory[KEPT.wanted], memory[KEPT.speed]
    # The guides keep near the true speed, so that a shove sets the legs going.
    lead = 0.1 * hip / time + 0.3 * abs(wanted)
    memory[KEPT.paced] = clamp(wanted, speed - lead, speed + lead)
    # A fast gait cannot be begun at a crawl, so the choice of guide keeps nearer still.
    lead = 0.1 * hip / time + 0.3 * abs(speed)
    memory[KEPT.geared] = clamp(wanted, speed - lead, speed + lead)
    # Asking the network for a little more or less takes out whatever error it leaves.
    short = clamp(
        (wanted - speed) * wanted / (wanted * wanted + 0.01 * hip * hip / (time * time)),
        -0.15,
        0.15,
    )
    steady = (abs(asked - wanted) < step) & (jump_left <= 0)
    change = where(steady, short, -memory[KEPT.trim]) * dt / (_TRIMMING * time)
    memory[KEPT.trim] = clamp(memory[KEPT.trim] + change, -0.25, 0.25)
    # The clock stops for a body that stands, so that it stands quite still.
    moving = most(4 * abs(memory[KEPT.wanted]), abs(memory[KEPT.speed])) * time / hip
    memory[KEPT.stirring] = clamp((moving - 0.06) / 0.06, 0.0, 1.0)
    # The network sees drift from where it stood as speed, and so leans back against it.
    crept = clamp(memory[KEPT.crept] + seen[SEEN.vx] * dt / hip, -_CREEP, _CREEP)
    memory[KEPT.crept] = crept * (1 - memory[KEPT.stirring])


@compiled
def _look_at_limbs(parameters: Floats, memory: Floats, seen: Floats, features: Floats) -> None:
    """Write the network's scaled inputs for each motor and foot. If `swapped`, exchange twins'."""
    motors, feet = _count(parameters, HEAD.motors), _count(parameters, HEAD.feet)
    hip, corrections = parameters[HEAD.hip], memory[_corrections(parameters) :]
    poses = features[len(OF_MOTOR) * motors + len(OF_FOOT) * feet :]  # the guides', from `look`
    for motor in range(motors):
        own, read = parameters[len(HEAD) + len(MOTOR) * motor :], seen[len(SEEN_OF_MOTOR) * motor :]
        angle = (read[SEEN_OF_MOTOR.position] - own[MOTOR.origin]) * own[MOTOR.per_unit]
        row, speed = features[len(OF_MOTOR) * motor :], read[SEEN_OF_MOTOR.speed]
        row[OF_MOTOR.angle] = PER_RADIAN * (angle - own[MOTOR.evened])
        row[OF_MOTOR.speed] = speed * own[MOTOR.per_unit] * parameters[HEAD.time] / 2
        row[OF_MOTOR.correction] = corrections[motor]
        row[OF_MOTOR.guide] = PER_RADIAN * poses[motor]
    of_feet, seen_of_feet = parameters[len(HEAD) + len(MOTOR) * motors :], seen[2 * motors :]
    for foot in range(feet):
        own, read = of_feet[len(FOOT) * foot :], seen_of_feet[len(SEEN_OF_FOOT) * foot :]
        row = features[len(OF_MOTOR) * motors + len(OF_FOOT) * foot :]
        row[OF_FOOT.touch] = read[SEEN_OF_FOOT.touch] - 0.5
        row[OF_FOOT.height] = 5 * least((read[SEEN_OF_FOOT.height] - own[FOOT.height]) / hip, 1.0)
        row[OF_FOOT.ahead] = 3 * (read[SEEN_OF_FOOT.ahead] - own[FOOT.ahead]) / hip
    swapped = memory[KEPT.swapped] > 0
    for motor in range(motors):
        twin = _count(parameters, len(HEAD) + len(MOTOR) * motor + MOTOR.twin)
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
    hip, time = parameters[HEAD.hip], parameters[HEAD.time]
    wanted = memory[KEPT.wanted] * (1 + memory[KEPT.trim])
    unit, waves, stirring = hip / time, memory[len(KEPT) :], memory[KEPT.stirring]
    features[FEATURES.lean] = PER_LEAN * sin_cos(seen[SEEN.lean])[0]
    features[FEATURES.spin] = 2 * seen[SEEN.spin] * time
    raised = seen[SEEN.height] - parameters[HEAD.trunk_height]
    features[FEATURES.height] = PER_HEIGHT * raised / hip
    features[FEATURES.excess_speed] = PER_SPEED * (
        (seen[SEEN.vx] - wanted) / unit + memory[KEPT.crept]
    )
    features[FEATURES.vy] = PER_SPEED * seen[SEEN.vy] / unit
    features[FEATURES.wanted] = wanted / unit
    asked, jump_left = _commands(parameters, memory, seen)
    features[FEATURES.gaining] = clamp(PER_SPEED * (asked - memory[KEPT.wanted]) / unit, -1.0, 1.0)
    features[FEATURES.paced] = PER_SPEED * (memory[KEPT.paced] - memory[KEPT.wanted]) / unit
    side = where(memory[KEPT.swapped] > 0, -stirring, stirring)
    features[FEATURES.cos], features[FEATURES.sin] = side * waves[1], side * waves[2]
    features[FEATURES.cos_2], features[FEATURES.sin_2] = stirring * waves[3], stirring * waves[4]
    features[FEATURES.jumping] = where(jump_left > 0, 1.0, 0.0)
    for moment in range(len(MOMENTS)):
        features[FEATURES.jump_0 + moment] = 2 * _nearness(jump_left, moment)


@compiled
def look(
    parameters: Floats, memory: Floats, inputs: Floats, commands: Floats, time: float, dt: float
) -> bool:
    """Write the network's inputs, each scaled to the body's size.

    In the second half of a symmetric stride the two sides swap, so one network serves both.
    """
    motors, feet = _count(parameters, HEAD.motors), _count(parameters, HEAD.feet)
    guides, views = _count(parameters, HEAD.guides), _count(parameters, HEAD.views)
    whole, weights = inputs[len(inputs) - len(SEEN) :], memory[_WEIGHTS:]
    rises = inputs[len(inputs) - len(SEEN) - views :]
    limbs = inputs[len(inputs) - len(rises) - 2 * motors - len(SEEN_OF_FOOT) * feet :]
    symmetric = 0 * time
    for number in range(guides):
        symmetric += weights[number] * parameters[_guide(parameters, number) + GUIDE.symmetric]
    memory[KEPT.swapped] = where((symmetric > 0.5) & (memory[KEPT.phase] >= 0.5), 1.0, 0.0)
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
        rest[guides + view] = clamp(6 * rises[view] / parameters[HEAD.hip], -1.0, 1.0)
    for index in range(len(features) - len(rest) + guides + views):
        features[index] = clamp(features[index], -_CLIP, _CLIP)
    return True


@compiled
def obey(
    parameters: Floats, memory: Floats, inputs: Floats, commands: Floats, time: float, dt: float
) -> bool:
    """Advance the speeds and the clock, and command the guides' targets plus jump and corrections.

    Every `ticks` ticks it first stores the network's outputs, bounded: each motor's correction,
    the share by which the clock runs faster (`hurry`), and the factor on a jump's size (`spring`).
    """
    motors, corrections = len(commands), memory[_corrections(parameters) :]
    outputs, due = memory[len(memory) - motors - len(OUTPUTS) :], memory[KEPT.wait] <= 0
    for motor in range(motors):
        twin = _count(parameters, len(HEAD) + len(MOTOR) * motor + MOTOR.twin)
        output = clamp(where(memory[KEPT.swapped] > 0, outputs[twin], outputs[motor]), -4.0, 4.0)
        corrections[motor] = where(due, output, corrections[motor])
    hurry = clamp(outputs[motors + OUTPUTS.hurry] / 2, -0.75, 1.0)
    spring = clamp(1 + outputs[motors + OUTPUTS.spring] / 2, 0.5, 1.5)
    memory[KEPT.hurry] = where(due, hurry, memory[KEPT.hurry])
    memory[KEPT.spring] = where(due, spring, memory[KEPT.spring])
    memory[KEPT.wait] = where(due, parameters[HEAD.ticks], memory[KEPT.wait]) - 1
    seen = inputs[len(inputs) - len(SEEN) :]
    _follow_speed(parameters, memory, seen, dt)
    _advance_clock(parameters, memory, dt)
    _blend_curves(parameters, memory, 0, commands)
    _add_jump(parameters, _commands(parameters, memory, seen)[1], memory[KEPT.spring], commands)
    applied, easing = corrections[motors:], least(2 / parameters[HEAD.ticks], 1.0)
    for motor in range(motors):
        own = parameters[len(HEAD) + len(MOTOR) * motor :]
        applied[motor] += (corrections[motor] - applied[motor]) * easing
        angle = commands[motor] + CORRECTION * applied[motor] + own[MOTOR.evened]
        commands[motor] = clamp(own[MOTOR.drawn] + own[MOTOR.per_radian] * angle, -1.0, 1.0)
    return True


@compiled
def _notice_stumble(parameters: Floats, memory: Floats, seen: Floats, dt: float) -> None:
    """While a stumble has it down, set `rising` to 1 and `wanted` to 0. Else fade `rising` out."""
    sunk = (parameters[HEAD.trunk_height] - seen[SEEN.height]) / parameters[HEAD.hip]
    down = (seen[SEEN.stumble] > 0) & ((sunk > _SLUMPED) | (abs(seen[SEEN.lean]) > _TIPPED))
    settled = most(memory[KEPT.rising] - dt / (_SETTLING * parameters[HEAD.time]), 0.0)
    memory[KEPT.rising] = where(down, 1.0, settled)
    memory[KEPT.wanted] = where(down, 0.0, memory[KEPT.wanted])


@compiled_apart
def _run_network(widths: Floats, layers: int, nodes: Floats) -> None:
    """Work out a network's nodes from its inputs. Its weights follow its layers' widths."""
    feed_forward(widths[: layers + 1], widths[layers + 1 :], nodes, True)  # ReLU, not tanh


@compiled
def _rise(parameters: Floats, memory: Floats, motors: int) -> None:
    """Run the get-up network on the main one's inputs. While `rising`, its outputs take over."""
    widths, first = parameters[_count(parameters, HEAD.rising_start) :], _nodes(parameters)
    nodes = memory[first - _count(parameters, HEAD.rising_nodes) : first]
    for index in range(_count(widths, 0)):
        nodes[index] = memory[first + index]
    _run_network(widths, _count(parameters, HEAD.rising_layers), nodes)
    for back in range(1, motors + len(OUTPUTS) + 1):
        usual, rising = memory[len(memory) - back], nodes[len(nodes) - back]
        memory[len(memory) - back] = where(memory[KEPT.rising] > 0, rising, usual)


def act(
    parameters: Floats, memory: Floats, inputs: Floats, commands: Floats, time: float, dt: float
) -> bool:
    """Run the network every few ticks, and in every tick command the motors."""
    if _count(parameters, HEAD.rising_layers):
        _notice_stumble(parameters, memory, inputs[len(inputs) - len(SEEN) :], dt)
    if some(memory[KEPT.wait] <= 0):
        look(parameters, memory, inputs, commands, time, dt)
        widths = parameters[_guide(parameters, _count(parameters, HEAD.guides)) :]
        _run_network(widths, _count(parameters, HEAD.layers), memory[_nodes(parameters) :])
        if some(memory[KEPT.rising] > 0):
            _rise(parameters, memory, len(commands))
    return obey(parameters, memory, inputs, commands, time, dt)
