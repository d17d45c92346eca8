"""One clock, servo targets around the drawn pose, and reflexes for balance and speed.

The two limbs of a pair share their genes.
"""

import math
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from controllers import observations as kinds
from controllers.base import ControllerSettings, Decoded, FittedController, places
from controllers.first_gait import FirstGait, Values
from controllers.genes import SketchedGenes, Value
from controllers.motors import motors
from controllers.rhythm_ranges import (
    CLOCK,
    CLOCK_VIEW,
    MOTOR_VIEW,
    STANCE,
    SWING,
    TOUCH,
    WAVE,
    Ranges,
    clock_ranges,
    crawling_ranges,
    crawls_by_a_wave,
    held_timing_ranges,
    motor_ranges,
    of_views,
    timing_ranges,
)
from controllers.tuning import GAINS, Tuning
from creatures.body_plans import body_plan, gait_length, gait_time
from creatures.creature import CompleteCreature, Creature
from creatures.footfalls import Pattern, fastest_gait, gaits_of, pattern_of
from creatures.geometry import GRAVITY
from numerics.branching import in_lane, maximum, minimum
from numerics.compiled import Entry, compiled
from numerics.elementary import clamp, floor, sin_cos
from numerics.records import Floats
from storage.schema import AnyCase, Invalid, Number

_TRUNK = (("lean", kinds.ANGLE), ("spin", kinds.ANGULAR_VELOCITY), ("speed", kinds.VX))
_MOTOR_VALUES = (*WAVE, *SWING, *STANCE, *TOUCH)
_OF_TRUNK = places(*(name for name, _ in _TRUNK))
_HEADER = places("feet", *CLOCK, "per rise")  # the last is 1 / a full rise
_MOTOR = places("drawn", "phase", *_MOTOR_VALUES)
_CLOCK_VIEW, _MOTOR_VIEW = places(*CLOCK_VIEW), places(*MOTOR_VIEW)
_PHASE = 0  # the clock's place in the memory
_FADE_IN = 0.2  # of a stride, in which the targets leave the drawn pose
_TOUCH_LAG = 0.04  # of a stride: a bouncing foot must not rattle the reflexes
_VIEW_LAG = 0.1  # of a stride: a step that comes into view must not jerk the legs
_FULL_RISE = 0.3  # hip heights, at which a ground sensor has its full effect


GaitName = Literal[
    "auto",
    "walk",
    "run",
    "trot",
    "pace",
    "canter",
    "gallop",
    "bound",
    "hop",
    "crawl",
    "tripod",
    "wave",
]
_FOR_ANY_BODY = ("auto", "walk", "run")
Phase = Annotated[Number, Field(ge=-1, le=1)]


def check_gait(creature: Creature, gait: str) -> None:
    """Raise `Invalid`, with a list of those that it can have, unless this body can have a gait."""
    if not (gaits := gaits_of(creature)):
        raise Invalid(f"a body that swims, rolls or flies cannot {gait}; leave that out", "gait")
    if gait not in gaits:
        legs = sum(leg.kind == "leg" for leg in body_plan(creature).legs)
        others = f"it can {', '.join(gaits)}"
        problem = f"a body with {legs or 'no'} leg{'s' * (legs != 1)} cannot {gait}; {others}"
        raise Invalid(f"{problem}. `evogait check` shows its legs and pairs", "gait")


class RhythmSettings(ControllerSettings):
    """A clock with reflexes, which sets the servos' targets. The limbs of a pair move alike."""

    reads_anatomy = True

    type: Literal["rhythm"] = "rhythm"
    """Selects this kind."""
    gait: Annotated[GaitName, AnyCase] = "run"
    """The order of footfalls. `auto` is the fastest gait of an animal of this build.

    It also sets the first guess, the clock's range, and how the arms and the back may move.
    """
    phases: Annotated[tuple[Phase, ...], Field(max_length=1000)] | None = None
    """When each leg lands, in strides, in the place of the gait's own order.

    The legs count from the back to the front, as `evaluate` lists their feet.
    """
    spread: Annotated[Number, Field(ge=0, le=1)] = 0.06
    """How far the first generation scatters about the first guess, as a share of each range."""
    alternate: bool = True
    """In a `walk` or a `run`, keeps a pair's limbs half a stride apart. False frees them."""

    def complete(self, creature: CompleteCreature) -> "RhythmSettings":
        """Check that this body can have the gait, and that any phases are one for each leg."""
        if self.gait not in _FOR_ANY_BODY:
            check_gait(creature, self.gait)
        feet = [leg.feet[0] for leg in body_plan(creature).legs] if self.phases is not None else []
        if self.phases is not None and (not feet or len(self.phases) != len(feet)):
            legs = f"one for each of {', '.join(feet)}" if feet else "legs, and this body has none"
            raise Invalid(f"has {len(self.phases)} values; it needs {legs}", "phases")
        return self

    @property
    def asks_for_a_gait(self) -> bool:
        """Whether footfalls are prescribed: by `phases`, or by any gait but `walk` and `run`."""
        return self.gait not in ("walk", "run") or self.phases is not None

    @property
    def suits_any_body(self) -> bool:
        """Whether its gait can be kept while a body gains and loses legs."""
        return self.gait in _FOR_ANY_BODY and self.phases is None

    def gait_for(self, creature: CompleteCreature) -> str:
        """The name of its gait on this body."""
        return fastest_gait(creature) if self.gait == "auto" else self.gait

    def footfall_pattern(self, creature: CompleteCreature) -> Pattern:
        """The gait's order of footfalls on this body, with any `phases` in place of its own."""
        named = pattern_of(creature, self.gait_for(creature))
        if self.phases is None:
            return named
        return named._replace(phases=dict(zip(body_plan(creature).legs, self.phases, strict=True)))

    def build(self, creature: CompleteCreature) -> "Rhythm":
        return Rhythm(self, creature)


def act(
    parameters: Floats, memory: Floats, inputs: Floats, commands: Floats, time: float, dt: float
) -> bool:
    """Command each motor from its wave and its reflexes, and advance the clock.

    `memory` holds the clock's phase, how firmly each foot is down, and each ground sensor's view.
    `parameters` has the `_HEADER`, then a `_CLOCK_VIEW` for each view, and then for each motor its
    `_MOTOR`, a weight for each foot, and a `_MOTOR_VIEW` for each view.
    """
    feet, rate = int(in_lane(parameters[_HEADER.feet], 0)), parameters[_HEADER.rate]
    down, views = memory[_PHASE + 1 :], memory[_PHASE + 1 + feet :]
    trunk = inputs[len(inputs) - len(views) - feet - len(_OF_TRUNK) :]
    touches, rises = trunk[len(_OF_TRUNK) :], trunk[len(_OF_TRUNK) + feet :]
    for foot in range(feet):
        down[foot] += (touches[foot] - down[foot]) * minimum(dt * rate / _TOUCH_LAG, 1.0)
    grown = minimum(time * rate / parameters[_HEADER.run_up], 1.0)
    faded_in = minimum(time * rate / _FADE_IN, 1.0)
    excess_speed = trunk[_OF_TRUNK.speed] - grown * parameters[_HEADER.speed]
    size = parameters[_HEADER.opening] + (1 - parameters[_HEADER.opening]) * grown
    clock, hurry = memory[_PHASE] + parameters[_HEADER.phase], 1.0
    if len(views):
        sine, cosine = sin_cos(2 * math.pi * clock)
        for view in range(len(views)):
            rise = clamp(rises[view] * parameters[_HEADER.per_rise], -1.0, 1.0)
            views[view] += (rise - views[view]) * minimum(dt * rate / _VIEW_LAG, 1.0)
            weights = parameters[len(_HEADER) + len(_CLOCK_VIEW) * view :]
            steady = weights[_CLOCK_VIEW.hurry] + weights[_CLOCK_VIEW.hurry_cos] * cosine
            hurry += views[view] * (steady + weights[_CLOCK_VIEW.hurry_sin] * sine)
            size += views[view] * weights[_CLOCK_VIEW.size]
    for motor in range(len(commands)):
        own = parameters[_first_column(motor, feet, len(views)) :]
        stance = 0.0
        for foot in range(feet):
            stance += own[len(_MOTOR) + foot] * down[foot]
        stance = minimum(stance, 1.0)
        sine, cosine = sin_cos(2 * math.pi * (clock + own[_MOTOR.phase]))
        reflex = _reflex(own, trunk, excess_speed, stance)
        for view in range(len(views)):
            weights = own[len(_MOTOR) + feet + len(_MOTOR_VIEW) * view :]
            lift = weights[_MOTOR_VIEW.lift] * maximum(-sine, 0.0)  # while the leg swings
            reflex += views[view] * (weights[_MOTOR_VIEW.rest] + lift)
        motion = own[_MOTOR.rest] + size * _wave(own, sine, cosine) + reflex
        commands[motor] = clamp(own[_MOTOR.drawn] + faded_in * motion, -1.0, 1.0)
        hurry += stance * (own[_MOTOR.touch_cos] * cosine + own[_MOTOR.touch_sin] * sine)
    phase = memory[_PHASE] + hurry * rate * dt
    memory[_PHASE] = phase - floor(phase)
    return True  # as an `Act`: the commands may change even if the inputs do not


@compiled
def _wave(own: Floats, sine: float, cosine: float) -> float:
    """A motor's wave of two harmonics, at the phase that has this sine and cosine."""
    first = own[_MOTOR.cos] * cosine + own[_MOTOR.sin] * sine
    second = own[_MOTOR.cos_2] * (cosine * cosine - sine * sine)
    return first + (second + own[_MOTOR.sin_2] * 2 * sine * cosine)


@compiled
def _reflex(own: Floats, trunk: Floats, excess_speed: float, stance: float) -> float:
    """A motor's answer to the trunk's lean, spin and speed, from swing (0) to stance (1)."""
    lean, spin = trunk[_OF_TRUNK.lean], trunk[_OF_TRUNK.spin]
    in_swing = own[_MOTOR.swing_lean] * lean + own[_MOTOR.swing_spin] * spin
    in_swing += own[_MOTOR.swing_speed] * excess_speed
    in_stance = own[_MOTOR.stance_lean] * lean + own[_MOTOR.stance_spin] * spin
    in_stance = in_stance + own[_MOTOR.stance_speed] * excess_speed + own[_MOTOR.stance_rest]
    return in_swing + stance * (in_stance - in_swing)


@compiled
def _first_column(motor: int, feet: int, views: int) -> int:
    """Where a motor's own parameters begin."""
    each_motor = len(_MOTOR) + feet + len(_MOTOR_VIEW) * views
    return len(_HEADER) + len(_CLOCK_VIEW) * views + each_motor * motor


class Rhythm(FittedController):
    """The `rhythm` controller on one body.

    A gene is the clock, a limb's timing, or all that drives one joint of a limb or a pair.
    """

    act = Entry(act, "the rhythm controller")
    drive = "position"

    def __init__(self, settings: RhythmSettings, creature: CompleteCreature) -> None:
        """Lay out what the controller observes, its genes and their guesses, and its parameters."""
        self._settings, self._tuning = settings, Tuning(creature, self.drive)
        self.plan = plan = body_plan(creature)
        self.motors, self._time = motors(creature, plan), gait_time(creature)
        self._full_rise, rises = _FULL_RISE * gait_length(creature), kinds.ground_rises(creature)
        self._views, self.memory_size = len(rises), 1 + len(plan.feet) + len(rises)
        self.observations = [*kinds.trunk_and_feet(creature, plan, _TRUNK), *rises]
        self._lead = {limb: far for far, near in plan.pairs for limb in (far, near)}
        self._values: dict[tuple[str, str], Value] = {}
        self._fixed: dict[tuple[str, str], float] = {}
        self._sketch: list[float] = []
        self._lay_out_genes(creature)
        values = list(self._values.values())
        self.genes = SketchedGenes(values, np.array(self._sketch), settings.spread)
        self._places = {key: place for place, key in enumerate(self._values)}
        self._lay_out_parameters()

    def _add(self, gene: str, ranges: Ranges, starts: Values) -> None:
        """Add a gene's values, and their starts to the sketch. Equal ends make a fixed value.

        A value that has no start begins in the middle of its range.
        """
        for name, (low, high) in ranges.items():
            if low == high:
                self._fixed[gene, name] = low
            elif (gene, name) not in self._values:
                self._values[gene, name] = Value(gene, name, low, high)
                start = starts.get(name, (low + high) / 2)
                self._sketch.append(min(max((start - low) / (high - low), 0), 1))

    def _lay_out_genes(self, creature: CompleteCreature) -> None:
        """Add the genes of the clock, of each limb's timing and of each motor."""
        settings, plan, gait = self._settings, self.plan, self._settings.gait_for(creature)
        first = FirstGait(creature, plan, self.motors, gait)
        winged = any(motor.wing_area for motor in self.motors)
        self._add("clock", clock_ranges(plan, gait, winged), first.clock())
        self._add("clock", of_views(CLOCK_VIEW, self._views), {})
        phases = settings.footfall_pattern(creature).phases if settings.asks_for_a_gait else {}
        for limb in plan.limbs:
            lead = self._lead.get(limb, limb)
            if phases:
                ranges = held_timing_ranges(plan, lead, gait, phases)
            else:
                ranges = timing_ranges(plan, lead, gait, settings.alternate)
            self._add(f"limb {lead.name}", ranges, {})
        for motor in self.motors:
            ranges = motor_ranges(plan, motor, gait)
            if crawls_by_a_wave(plan, self.motors, gait):
                ranges = crawling_ranges(motor, len(self.motors))
            if SWING.keys() <= ranges.keys():
                ranges |= of_views(MOTOR_VIEW, self._views)
            self._add(f"actuator {motor.role}", ranges, first.motor(motor))

    def _lay_out_parameters(self) -> None:
        """Work out how `decode` makes each of `act`'s parameters from a genome.

        A row is (constant, factor, place), for constant + factor × the genome's value at that
        place; `absent` reads as 0. `decode` then adds each near limb's offset to its phase.
        """
        time, feet, absent = self._time, self.plan.feet, self.genes.size
        speed = GRAVITY * time
        rows: list[tuple[float, float, int]] = [(len(feet), 0.0, absent)]
        units = {"rate": 1 / time, "speed": speed}
        rows += [(0.0, units.get(name, 1.0), self._places["clock", name]) for name in CLOCK]
        rows.append((1 / self._full_rise, 0.0, absent))
        rows += [(0.0, 1.0, self._places["clock", n]) for n in of_views(CLOCK_VIEW, self._views)]
        offsets, gains = [], []
        for motor in self.motors:
            limb, gene = motor.limb, f"actuator {motor.role}"
            timing = f"limb {self._lead.get(limb, limb).name}" if limb else ""
            names = ("phase", "offset") if motor.near else ("phase",)
            fixed = sum(self._fixed.get((timing, name), 0.0) for name in names)
            rows += [(motor.drawn, 0.0, absent), (fixed, 1.0, self._find(timing, "phase"))]
            offsets.append(self._find(timing, "offset") if motor.near else absent)
            for name in _MOTOR_VALUES:
                unit = {"spin": time, "speed": 1 / speed}.get(name.split()[-1], 1.0)
                unit *= 1.0 if name in TOUCH else motor.per_radian
                rows.append((unit * motor.evened * (name == "rest"), unit, self._find(gene, name)))
            stands_on = limb.feet if limb and motor.actuator.type != "speed" else ()
            rows += [(float(foot in stands_on), 0.0, absent) for foot in feet]
            for name in of_views(MOTOR_VIEW, self._views):
                rows.append((0.0, motor.per_radian, self._find(gene, name)))
            gains.append([self._places[gene, name] for name in GAINS])
        self._constants, self._factors, self._sources = map(np.array, zip(*rows, strict=True))
        self._offsets, self._gains = np.array(offsets), np.array(gains)
        self._phases = [
            _first_column(motor, len(feet), self._views) + _MOTOR.phase
            for motor in range(len(gains))
        ]

    def _find(self, gene: str, name: str) -> int:
        """A value's place in a genome, or else that of a column of zeros after it."""
        return self._places.get((gene, name), self.genes.size)

    def decode(self, genomes: Floats) -> Decoded:
        """Make each parameter from its constant and its gene, as `_lay_out_parameters` planned."""
        count = len(genomes)
        scaled = np.hstack([self.genes.scale(genomes), np.zeros((count, 1))])
        parameters = self._constants + self._factors * scaled[:, self._sources]
        parameters[:, self._phases] += scaled[:, self._offsets]
        servos = self._tuning.scaled_servos(scaled[:, self._gains])
        return Decoded(parameters, servos, self._tuning.bands(count))

    def bounds(self, hertz: float) -> tuple[Floats, Floats]:
        """Gene bounds that keep the clock under `hertz`, and the servos no stiffer than drawn."""
        # Reflexes that hurry the clock would beat that limit, so they are held at 0.
        hurries = [each.name in TOUCH or "hurry" in each.name for each in self.genes.values]
        low, high = np.where(hurries, 0.0, [self.genes.low, self.genes.high])
        high[self._gains[:, 0]] = 0.0  # the stiffness genes
        rate = self._places["clock", "rate"]
        high[rate] = np.clip(hertz * self._time, low[rate], high[rate])
        return low, high
