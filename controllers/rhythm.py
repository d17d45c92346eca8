"""One clock, servo targets around the drawn pose, and reflexes for balance and speed.

The two limbs of a pair share their genes. Genes have no units but radians: times are in
√(hip height / g) and speeds in √(g × hip height), so one range suits any size of body.
"""

import math
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from controllers import observations as kinds
from controllers.base import Controller, ControllerSettings, Decoded
from controllers.first_gait import FirstGait, Values
from controllers.genes import SketchedGenes, Value
from controllers.motors import Motor, motors
from controllers.tuning import Tuning
from creatures.creature import Creature
from creatures.geometry import GRAVITY
from creatures.limbs import body_plan, gait_length
from numerics.branching import in_lane, least
from numerics.compiled import Entry
from numerics.maths import floor, sin_cos
from numerics.records import Floats
from storage.schema import AnyCase, Number

# Stored genomes rest on these ranges and on their order.
_CLOCK = {
    "rate": (0.15, 0.8),  # strides in a unit of time
    "speed": (0.0, 2.0),  # that the reflexes hold
    "run-up": (0.5, 6.5),  # strides in which the waves and that speed grow to their full size
    "opening": (0.0, 1.0),  # the share of that size at which the waves begin
    "phase": (0.0, 1.0),  # of the clock at the start
}
_WAVE = {"rest": 1.0, "cos": 0.9, "sin": 0.9, "cos 2": 0.5, "sin 2": 0.5}  # rad, each way
_SWING = {"swing lean": 3.0, "swing spin": 1.0, "swing speed": 1.5}
_STANCE = {"stance lean": 4.0, "stance spin": 1.0, "stance speed": 1.5, "stance rest": 0.7}
_TOUCH = {"touch cos": 0.6, "touch sin": 0.6}  # how a foot on the ground hurries the clock
_GAINS = {"stiffness": 1.0, "damping": 1.0}
_PHASES = {"phase": (-0.25, 1.25), "offset": (0.0, 1.0)}  # of a stride
_CARRIED = 0.25  # of the waves' ranges, for the neck, tail and spine of a body with legs
_ARMS = 0.6  # likewise, for paired limbs that have no foot

_HEAD = 1 + len(_CLOCK)  # parameters before the motors': the number of feet, then the clock's
_COLUMNS = ("drawn", "phase", *_WAVE, *_SWING, *_STANCE, *_TOUCH)  # then a weight for each foot
_OWN = len(_COLUMNS)
_TRUNK = (("lean", kinds.ANGLE), ("spin", kinds.SPIN), ("speed", kinds.VX))
_FADE_IN = 0.2  # of a stride, in which the targets leave the drawn pose
_TOUCH_LAG = 0.04  # of a stride: a bouncing foot must not rattle the reflexes


class RhythmSettings(ControllerSettings):
    """A clock with reflexes, which sets the servos' targets. The limbs of a pair move alike."""

    reads_anatomy = True

    type: Literal["rhythm"] = "rhythm"
    """Selects this kind."""
    gait: Annotated[Literal["walk", "run"], AnyCase] = "run"
    """The first guess, about which the first generation scatters."""
    spread: Annotated[Number, Field(ge=0, le=1)] = 0.06
    """How far it scatters, as a share of each range."""
    alternate: bool = True
    """Keeps a pair's limbs half a stride apart. False lets it find hops, bounds and gallops."""

    def build(self, creature: Creature) -> "Rhythm":
        return Rhythm(self, creature)


def act(
    parameters: Floats, memory: Floats, inputs: Floats, commands: Floats, time: float, dt: float
) -> bool:
    """`memory` holds the clock's phase, and then how firmly each foot is down."""
    feet = int(in_lane(parameters[0], 0))
    rate, wanted, run_up, opening = parameters[1], parameters[2], parameters[3], parameters[4]
    seen, down = inputs[len(inputs) - feet - len(_TRUNK) :], memory[1:]
    for foot in range(feet):
        down[foot] += (seen[len(_TRUNK) + foot] - down[foot]) * least(dt * rate / _TOUCH_LAG, 1.0)
    grown, faded_in = least(time * rate / run_up, 1.0), least(time * rate / _FADE_IN, 1.0)
    lean, spin, haste = seen[0], seen[1], seen[2] - grown * wanted
    size, clock, hurry = opening + (1 - opening) * grown, memory[0] + parameters[5], 1.0
    for motor in range(len(commands)):
        own = parameters[_HEAD + (_OWN + feet) * motor :]
        stance = 0.0
        for foot in range(feet):
            stance += own[_OWN + foot] * down[foot]
        stance = least(stance, 1.0)
        sine, cosine = sin_cos(2 * math.pi * (clock + own[1]))
        wave = own[3] * cosine + own[4] * sine
        wave += own[5] * (cosine * cosine - sine * sine) + own[6] * 2 * sine * cosine
        in_swing = own[7] * lean + own[8] * spin + own[9] * haste
        in_stance = own[10] * lean + own[11] * spin + own[12] * haste + own[13]
        reflex = in_swing + stance * (in_stance - in_swing)
        commands[motor] = own[0] + faded_in * (own[2] + size * wave + reflex)
        hurry += stance * (own[14] * cosine + own[15] * sine)
    phase = memory[0] + hurry * rate * dt
    memory[0] = phase - floor(phase)
    return True


def gain_factor(gene: Floats) -> Floats:
    """From a quarter at −1, through 1 at 0, to 4 at 1."""
    square = (1 + np.abs(gene)) * (1 + np.abs(gene))
    return np.where(gene < 0, 1 / square, square)


class Rhythm(Controller):
    """A gene is the clock, a limb's timing, or all that drives one joint of a limb or a pair."""

    act = Entry(act, "the rhythm controller")
    drive = "position"

    def __init__(self, settings: RhythmSettings, creature: Creature) -> None:
        self._settings, self._tuning = settings, Tuning(creature, self.drive)
        self.plan = plan = body_plan(creature)
        self.motors, self.memory_size = motors(creature, plan), 1 + len(plan.feet)
        self._time = math.sqrt(gait_length(creature) / GRAVITY)  # s
        trunk = creature.link_index(plan.trunk)
        self.observations = [
            *(kinds.Observation(f"trunk {name}", kind, trunk) for name, kind in _TRUNK),
            *(
                kinds.Observation(f"{foot} touch", kinds.TOUCH, creature.link_index(foot))
                for foot in plan.feet
            ),
        ]
        self._lead = {limb: far for far, near in plan.pairs for limb in (far, near)}
        self._values: dict[tuple[str, str], Value] = {}
        self._sketch: list[float] = []
        self._lay_out_genes(FirstGait(creature, plan, settings.gait))
        values = list(self._values.values())
        self.genes = SketchedGenes(values, np.array(self._sketch), settings.spread)
        self._places = {key: place for place, key in enumerate(self._values)}
        self._lay_out_parameters()

    def _add(self, gene: str, ranges: dict[str, tuple[float, float]], starts: Values) -> None:
        for name, (low, high) in ranges.items():
            if (gene, name) not in self._values:
                self._values[gene, name] = Value(gene, name, low, high)
                self._sketch.append(min(max((starts.get(name, 0.0) - low) / (high - low), 0), 1))

    def _lay_out_genes(self, first: FirstGait) -> None:
        self._add("clock", _CLOCK, first.clock())
        for limb in self.plan.limbs:
            lead = self._lead.get(limb, limb)
            names = ["phase"] * (limb in self._lead or bool(limb.feet))
            names += ["offset"] * (limb in self._lead and not self._settings.alternate)
            self._add(f"limb {lead.name}", {n: _PHASES[n] for n in names}, first.limb(lead))
        for motor in self.motors:
            ranges = {name: (-most, most) for name, most in self._ranges(motor).items()}
            self._add(f"actuator {motor.role}", ranges, first.motor(motor))

    def _ranges(self, motor: Motor) -> dict[str, float]:
        limb = motor.limb
        if limb and limb.feet:
            return _WAVE | _SWING | _STANCE | (_TOUCH if motor.link == limb.name else {}) | _GAINS
        if not self.plan.legs:
            return _WAVE | _SWING | _GAINS
        share = _ARMS if limb in self._lead else _CARRIED
        names = ("rest", "cos", "sin") if limb in self._lead else tuple(_WAVE)
        return {name: share * _WAVE[name] for name in names} | _GAINS

    def _lay_out_parameters(self) -> None:
        """Each parameter is a constant plus a multiple of one value. Offsets are added after."""
        time, feet, absent = self._time, self.plan.feet, self.genes.size
        speed = GRAVITY * time
        rows: list[tuple[float, float, int]] = [(len(feet), 0.0, absent)]
        units = {"rate": 1 / time, "speed": speed}
        rows += [(0.0, units.get(name, 1.0), self._places["clock", name]) for name in _CLOCK]
        offsets, gains = [], []
        for motor in self.motors:
            limb, gene = motor.limb, f"actuator {motor.role}"
            timing = f"limb {self._lead.get(limb, limb).name}" if limb else ""
            half = 0.5 * (motor.near and self._settings.alternate)
            rows += [(motor.drawn, 0.0, absent), (half, 1.0, self._find(timing, "phase"))]
            offsets.append(self._find(timing, "offset") if motor.near else absent)
            for name in _COLUMNS[2:]:
                unit = {"spin": time, "speed": 1 / speed}.get(name.split()[-1], 1.0)
                unit *= 1.0 if name in _TOUCH else motor.per_radian
                rows.append((unit * motor.evened * (name == "rest"), unit, self._find(gene, name)))
            rows += [(float(limb is not None and foot in limb.feet), 0.0, absent) for foot in feet]
            gains.append([self._places[gene, name] for name in _GAINS])
        self._constants, self._factors, self._sources = map(np.array, zip(*rows, strict=True))
        self._offsets, self._gains = np.array(offsets), np.array(gains)

    def _find(self, gene: str, name: str) -> int:
        """A value's place in a genome, or else that of a column of zeros after it."""
        return self._places.get((gene, name), self.genes.size)

    def decode(self, genomes: Floats) -> Decoded:
        count = len(genomes)
        scaled = np.hstack([self.genes.scale(genomes), np.zeros((count, 1))])
        parameters = self._constants + self._factors * scaled[:, self._sources]
        parameters[:, _HEAD + 1 :: _OWN + len(self.plan.feet)] += scaled[:, self._offsets]
        servos, factors = self._tuning.servos(count), gain_factor(scaled[:, self._gains])
        servos["ks"] *= factors[..., 0]
        servos["kd"] *= factors[..., 0] * factors[..., 1]
        return Decoded(parameters, servos, self._tuning.bands(count))

    def stride_rate(self, genome: Floats) -> float:
        """Of the clock, Hz, before the feet hurry or delay it."""
        return float(self.decode(genome[None]).parameters[0, 1])
