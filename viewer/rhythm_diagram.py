"""Lays out the diagram of the rhythm controller: a dial with a ring for each limb, and gauges.

The rings are measured from a recorded trial, so they show what the reflexes make of the genes.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from controllers import observations as kinds
from controllers.base import FittedController
from controllers.motors import Motor
from controllers.rhythm import Rhythm
from creatures.creature import CompleteCreature
from creatures.limbs import Limb
from creatures.parts import GroundSensor
from numerics.records import Floats
from viewer import theme
from viewer.theme import Colour
from worlds.trace import Trace

GROUND_TITLE = "rise of the ground, by distance ahead"
_MOST_RINGS = 8
_MOST_ROWS = 1200  # of the trace, that the rings are measured over
_SECTORS, _SHARPNESS = 96, 300  # round the dial, and how little a tick blurs into its neighbours
_UNITS = {kinds.ANGLE: (np.degrees(1), "°", 0), kinds.ANGULAR_VELOCITY: (np.degrees(1), "°/s", 0)}
_SPEED = 1.0, " m/s", 2


class Ring(NamedTuple):
    """Shows one limb's timing on the dial, or a motor's where no limb is driven.

    Places on the dial are shares of a turn, clockwise from the top.
    """

    name: str
    colour: Colour
    phase: float  # where the limb is told to swing farthest anticlockwise: forwards, if it hangs
    stance: list[tuple[float, float]]  # from and to, where a foot is down. The end may pass 1.
    touches: list[int]  # its feet's columns in the observations


class Gauge(NamedTuple):
    """Shows one of the controller's observations, as a number and a bar."""

    name: str
    column: int  # in the observations
    factor: float  # to its unit
    unit: str
    digits: int
    reach: float  # the reading that fills it


class CommandPlot(NamedTuple):
    """Names the actuators whose commands share one plot."""

    name: str
    actuators: list[int]  # one, or a pair with the far one first


class RhythmDiagram(NamedTuple):
    """Holds all the parts of a rhythm's diagram."""

    rate: float  # turns of the clock in a second
    top: float  # the clock's phase at the top of the dial, where the first ring has its mark
    rings: list[Ring]  # from the rim inwards
    gauges: list[Gauge]
    plots: list[CommandPlot]
    ground_gauges: list[Gauge]  # of the ground sensors, each named by how far ahead it looks

    def hand(self, nodes: Floats) -> Floats:
        """Return the hand's place on the dial, for one row of a trace's nodes or for many."""
        return np.nan_to_num(nodes[..., 0] - self.top) % 1


def rhythm_diagram(
    creature: CompleteCreature, controller: FittedController, trace: Trace, last_row: int
) -> RhythmDiagram | None:
    """Measure the diagram from the trace up to this row, less its run-up.

    Returns None unless the controller is a rhythm.
    """
    if not isinstance(controller, Rhythm) or trace.observations is None:
        return None
    rows = slice(max(last_row // 3, last_row - _MOST_ROWS), last_row + 1)
    clock, commands, seen = (
        np.nan_to_num(each[rows])
        for each in (trace.nodes[:, 0], trace.commands, trace.observations)
    )
    phases = {
        limb: _phase(controller, limb, clock, commands) for limb in _limbs_with_rings(controller)
    }
    top = next(iter(phases.values()), 0.0)
    touches = [at for at, each in enumerate(controller.observations) if each.kind == kinds.TOUCH]
    column_of = dict(zip(controller.plan.feet, touches, strict=True))
    far_of = {near: far for far, near in controller.plan.pairs}
    leads = list(dict.fromkeys(far_of.get(limb, limb) for limb in phases))  # one for each colour
    rings = []
    for limb, phase in phases.items():
        colour = theme.series(leads.index(far_of.get(limb, limb)))
        colour = theme.mix(colour, theme.INK, 0.4) if limb in far_of.values() else colour
        own = [column_of[foot] for foot in limb.feet]
        stance = _stance(clock - top, seen[:, own].sum(axis=1) > 0)
        rings.append(Ring(limb.name, colour, (phase - top) % 1, stance, touches=own))
    plots = command_plots(controller.motors)
    if not rings:  # such as a linkage, whose legs all hang on one crank
        crests = [_crest(clock, commands[:, plot.actuators[0]]) for plot in plots[:_MOST_RINGS]]
        top = next(iter(crests), 0.0)
        rings = [
            Ring(plots[at].name, theme.series(at), (crest - top) % 1, stance=[], touches=[])
            for at, crest in enumerate(crests)
        ]
    gauges = [
        _gauge(each, column, seen[:, column])
        for column, each in enumerate(controller.observations)
        if each.kind not in (kinds.TOUCH, kinds.GROUND_RISE)
    ]
    turns = ((np.diff(clock) + 0.5) % 1 - 0.5).sum()  # unwrapped: the phase goes from 1 back to 0
    rate = float(turns / (np.ptp(trace.time[rows]) or 1))
    return RhythmDiagram(
        rate, top, rings, gauges, plots, _ground_gauges(creature, controller, seen)
    )


def _limbs_with_rings(rhythm: Rhythm) -> list[Limb]:
    """Pick the limbs that get rings: the legs and then the arms, each pair together.

    A neck or a tail gets one only if there is no leg.
    """
    plan, driven = rhythm.plan, {motor.limb for motor in rhythm.motors}
    paired = list(plan.paired)
    limbs = paired + [k for k in plan.limbs if k not in paired and (k.feet or not plan.legs)]
    return sorted((k for k in limbs if k in driven), key=lambda k: not k.feet)[:_MOST_RINGS]


def _phase(rhythm: Rhythm, limb: Limb, clock: Floats, commands: Floats) -> float:
    """Find the clock's phase at which the limb's innermost motor is at its crest."""
    own = [(at, motor) for at, motor in enumerate(rhythm.motors) if motor.limb == limb]
    column, motor = min(own, key=lambda each: limb.links.index(each[1].link))
    return _crest(clock, commands[:, column] * np.sign(motor.per_radian))


def _crest(clock: Floats, values: Floats) -> float:
    """Find the clock's phase, in turns, at the crest of these values' first Fourier harmonic."""
    return float(np.angle((values - values.mean()) @ np.exp(2j * np.pi * clock)) / (2 * np.pi))


def _stance(places: Floats, down: np.ndarray) -> list[tuple[float, float]]:
    """Find the arcs of the dial in which a foot is down more often than not, as from and to.

    Each tick has its place on the dial, in turns, and votes in the sectors near that place.
    """
    middles = (np.arange(_SECTORS) + 0.5) / _SECTORS
    nearness = np.exp(_SHARPNESS * (np.cos(2 * np.pi * (middles[:, None] - places)) - 1))
    mostly = nearness @ (down - 0.5) > 1e-3
    if mostly.all():
        return [(0.0, 1.0)]
    starts = np.flatnonzero(mostly & ~np.roll(mostly, 1)).tolist()
    return [(at / _SECTORS, (at + int(np.roll(mostly, -at).argmin())) / _SECTORS) for at in starts]


def _gauge(observation: kinds.Observation, column: int, readings: Floats) -> Gauge:
    """Make an observation's gauge, which its largest reading fills."""
    factor, unit, digits = _UNITS.get(observation.kind, _SPEED)
    reach = max(float(np.abs(readings).max() * factor), 10.0**-digits)
    return Gauge(observation.name, column, float(factor), unit, digits, reach)


def _ground_gauges(creature: CompleteCreature, rhythm: Rhythm, seen: Floats) -> list[Gauge]:
    """Make a gauge for each ground sensor, in cm. All have one reach, so that they compare."""
    columns = [at for at, each in enumerate(rhythm.observations) if each.kind == kinds.GROUND_RISE]
    sensors = [each for each in creature.sensors if isinstance(each, GroundSensor)]
    reach = max(100 * float(np.abs(seen[:, columns]).max(initial=0)), 1.0)
    names = (f"{sum(sensor.ahead) / 2:z.2f} m".replace("-", "−") for sensor in sensors)
    return [
        Gauge(name, column, factor=100.0, unit=" cm", digits=0, reach=reach)
        for name, column in zip(names, columns, strict=True)
    ]


def command_plots(motors: Sequence[Motor]) -> list[CommandPlot]:
    """Group the motors into plots. A pair shares one, under the words that their names share."""
    roles: dict[str, list[int]] = {}
    for at, motor in sorted(enumerate(motors), key=lambda each: each[1].near):
        roles.setdefault(motor.role, []).append(at)
    groups = sorted(roles.values(), key=min)
    labels = [[motors[at].actuator.label for at in group] for group in groups]
    short = list(map(_shared_words, labels))
    return [
        CommandPlot(name if name and short.count(name) == 1 else ", ".join(whole), group)
        for name, whole, group in zip(short, labels, groups, strict=True)
    ]


def _shared_words(names: list[str]) -> str:
    """Keep the words that all these names have: "left-hip" and "right-hip" give "hip"."""
    first, *others = (re.split(r"[-_ ]|(?<!\d)\.|\.(?!\d)", name) for name in names)
    shared = [word for word in first if all(word in other for other in others)]
    return " ".join(shared) if others else names[0]
