"""Measures a gait from a trace."""

import functools
import math

import numpy as np

from creatures.body_plans import body_plan, gait_length
from creatures.creature import Creature
from creatures.fragility import heels
from creatures.geometry import GRAVITY, body_length, link_radius, wing_area
from creatures.limbs import BodyPlan, Limb
from creatures.link_tree import LinkTree
from evolution.analysis import footsteps
from evolution.analysis.footsteps import any_down
from evolution.analysis.gait import Foot, Gait
from evolution.analysis.naming import AIRBORNE, LEAPS, name_on_legs
from evolution.analysis.period import wrapped
from evolution.analysis.soles import Sole
from evolution.analysis.strides import find_strides
from evolution.analysis.way import way_height
from numerics.records import Floats
from worlds.experiment import Experiment
from worlds.trace import Trace

_NOWHERE = 0.005  # × √(9.81 m/s² × gait length): a lower speed is none
_CHORDS = 8  # straight pieces that the path is measured along, so that it may turn back
_KNEELS = 0.3  # the sine of its slope, under which a shank lies along the ground
_LIMP = 1.0  # °: if no joint swings by more, the body is not moving itself
_STRIDES_BEFORE_A_FALL = 3  # for it to have had a gait
_STEPS = 0.4  # footfalls in a stride, under which a foot is dragged or carried
_OFF_ITS_FEET = 0.3  # of its time on the ground, with another link there
_FLIES = 0.99  # of the time in flight
_BORNE = 0.5  # of its weight, which the air must bear for a body to be on the wing
_FLAPS = 10.0  # °: the least swing of the wings on the trunk, in a stroke
_BEATING = 0.25  # of the wings' area, which must move for them to flap
_DISC = 0.2  # of its radius: a shorter link is round
_ROLLED = 90.0  # °: a round link that turns so far is a wheel


def measure_gait(experiment: Experiment, trace: Trace) -> Gait:
    """Measure the gait in a trace of this experiment, without its start-up or a closing fall."""
    return Analysis(experiment, trace).gait()


def _without_heels(creature: Creature, plan: BodyPlan, trace: Trace) -> footsteps.Flags:
    """Return the contacts, with each heel's touch given to its foot.

    A shank's touch is by its heel if it is not lying flat and its foot is down too, or if it is
    by the end that the link marks as its `heel`.
    """
    tree, contacts = LinkTree(creature, plan.trunk), trace.contacts.copy()
    for foot, shank in heels(creature, plan).items():
        column = creature.link_index(shank)
        slope = np.angle(tree.bone(shank)) + np.radians(trace.angles[:, column])
        heel = trace.contacts[:, creature.link_index(foot)] & (np.abs(np.sin(slope)) > _KNEELS)
        if end := creature.link(shank).heel:
            heel |= trace.end_contacts[:, column, int(end == "to")]
            contacts[:, creature.link_index(foot)] |= heel
        contacts[:, column] &= ~heel
    return contacts


class Analysis:
    """Measures and names the gait in the steady part of one trace.

    Its arrays have a row for each of `strides.rows`.
    """

    def __init__(self, experiment: Experiment, trace: Trace) -> None:
        """Find the trace's strides, and cut its contacts, angles and soles down to those."""
        self._creature, self._world, self._trace = experiment.creature, experiment.world, trace
        self._plan, self._length = body_plan(self._creature), gait_length(self._creature)
        self._in_water = self._world.medium == "water"
        self.strides = find_strides(self._creature, self._plan, trace)
        rows = self.strides.rows
        self._time = trace.time[rows]
        self._contacts = _without_heels(self._creature, self._plan, trace)[rows]
        self._link_angles, self._joint_angles = trace.angles[rows], trace.joint_angles[rows]
        self._flight = self._mean(~any_down(self._contacts))
        self._on_the_wing = self._is_borne_by_wings()
        legs = () if self._in_water or self._on_the_wing else self._plan.legs
        self._soles = {leg: Sole(self._creature, leg.feet, trace, rows) for leg in legs}
        self._not_feet = ~np.isin(trace.links, self._plan.feet)
        self._speed, self._way = self._travel()
        self._moves = self._speed > _NOWHERE * math.sqrt(GRAVITY * self._length)

    def gait(self) -> Gait:
        """Name the gait, and take all its measures."""
        period = self.strides.period
        seconds = period * float(self._time[1] - self._time[0]) if period else None
        feet = {leg.feet[0]: self._foot(leg, sole.down) for leg, sole in self._soles.items()}
        swings = zip(self._trace.joints, self._swings(self._joint_angles).tolist(), strict=True)
        flight, turns = self._flight, self._turning_joints()
        lean = np.abs(wrapped(self._link_angles[:, self._creature.link_index(self._plan.trunk)]))
        return Gait(
            name=self._name(list(feet.values()), flight),
            speed=self._speed,
            stride_length=self._speed * seconds if seconds else None,
            stride_rate=1 / seconds if seconds else None,
            regularity=self.strides.regularity,
            froude=self._froude(),
            flight=None if self._in_water else flight,
            lean=self._mean(lean),
            greatest_lean=float(lean.max()),
            feet=feet,
            swings={joint: swing for joint, swing in swings if joint not in turns},
            other_contacts={
                name: self._mean(down)
                for name, down in zip(self._trace.links, self._contacts.T, strict=True)
                if name not in self._plan.feet and down[self.strides.whole].any()
            },
            turns=turns,
        )

    def _froude(self) -> float | None:
        """Return the Froude number, or None if the body has no weight for the ground to bear."""
        gravity = self._world.gravity
        weighs = gravity > 1e-6 and not self._in_water and not self._on_the_wing
        return self._speed**2 / (gravity * self._length) if weighs else None

    def _swings(self, angles: Floats) -> Floats:
        """Measure the range that each column of angles covers in the median stride."""
        return np.asarray(np.median([np.ptp(a, axis=0) for a in self.strides.each(angles)], 0))

    def _turning_joints(self) -> dict[str, float]:
        """Count the turns in a second of each joint that goes round at least once."""
        turns = (self._joint_angles[-1] - self._joint_angles[0]) / 360
        seconds = float(np.ptp(self._time))
        named = zip(self._trace.joints, turns.tolist(), strict=True)
        return {joint: count / seconds for joint, count in named if abs(count) >= 1}

    def _is_borne_by_wings(self) -> bool:
        """Tell whether it has wings, keeps off the ground, and is not simply falling."""
        half = (len(self._time) - 1) // 2
        if not self._creature.has_wings or self._in_water or self._flight < _FLIES or not half:
            return False
        first, middle, last = self._trace.centre[self.strides.rows][[0, half, 2 * half], 1]
        # Its downward acceleration, m/s², as the second difference of three heights.
        sinking = (2 * middle - first - last) / (self._time[half] - self._time[0]) ** 2
        return bool(sinking < (1 - _BORNE) * self._world.gravity)

    def _flaps(self) -> bool:
        """Tell whether the wings beat. Each counts by its area, so a tail may trim a glide."""
        areas = [wing_area(link) for link in self._creature.links]
        trunk = self._link_angles[:, [self._creature.link_index(self._plan.trunk)]]
        swings = self._swings(self._link_angles - trunk)
        moving = np.multiply(areas, swings > _LIMP)  # a fixed wing does not hide one that beats
        beat = np.average(swings, weights=moving) if moving.sum() > _BEATING * sum(areas) else 0
        return bool(beat >= _FLAPS)

    def _glides(self) -> bool:
        """Tell whether it holds its wings still, and goes farther along than down."""
        along, up = np.subtract(*self._trace.centre[self.strides.rows][[-1, 0]])
        return bool(self._moves and abs(along) > -up and not self._flaps())

    def _mean(self, values: Floats | footsteps.Flags) -> float:
        """Average these values over whole strides."""
        return float(values[self.strides.whole].mean())

    def _travel(self) -> tuple[float, Floats]:
        """Return the speed, and for each row whether it is heading for +x (1) or −x (−1).

        The path is taken as straight between marks whole strides apart, so sway adds no distance.
        """
        count, period = len(self._time) - 1, self.strides.period
        if not count:
            return 0.0, np.ones(1)
        stride = min(period, count) if period else count / 2
        strides = int(count / stride)
        marks = stride * np.unique(np.linspace(0, strides, _CHORDS + 1).round())
        rows, centre = np.arange(count + 1), self._trace.centre[self.strides.rows]
        time, x, y = (np.interp(marks, rows, values) for values in (self._time, *centre.T))
        if self._in_water:
            x -= self._world.wind * time  # the wind is the water's current
        elif self._contacts.any():  # a leap's height is no headway
            surface = self._trace._surface
            y = way_height(surface, x, body_length(self._creature)) if surface else 0 * y
        speed = np.hypot(np.diff(x), np.diff(y)).sum() / (time[-1] - time[0])
        return float(speed), np.where(np.diff(x) < 0, -1.0, 1.0)[np.searchsorted(marks[1:-1], rows)]

    def _foot(self, leg: Limb, down: footsteps.Flags) -> Foot:
        """Measure a leg's foot, which counts as on the ground in the rows that are `down`."""
        sole, period = self._soles[leg], self.strides.period
        slip = phase = ahead = landings = None
        if self._moves:
            slip = self._mean(sole.slides) / float(self._time[1] - self._time[0]) / self._speed
        if period and not self._rolling[list(map(self._creature.link_index, leg.feet))].all():
            landings = len(footsteps.touchdowns(down, period)) * period / len(self._time)
            if landings >= _STEPS:
                main = footsteps.main_touchdowns(down, period)
                phase = footsteps.phase(main, self.strides.starts)
        if (twin := self._plan.twin(leg)) and twin in self._soles:
            lead = np.round((sole.x - self._soles[twin].x) / self._length, 6) * self._way
            ahead = self._mean((np.sign(lead) + 1) / 2)  # level, within rounding, counts half
        lift = float(np.median([each.max() for each in self.strides.each(sole.height)]))
        return Foot(self._mean(down), slip, lift, phase, ahead, footfalls=landings)

    def _name(self, feet: list[Foot], flight: float) -> str:
        """Name the gait: one that needs no legs, such as fly or roll, or else by footfalls."""
        period = self.strides.period
        if self._on_the_wing and self._glides():
            return "glide"
        if self.strides.fell and (not period or len(self._time) < _STRIDES_BEFORE_A_FALL * period):
            return "fall"
        if self._on_the_wing:
            return "fly" if self._flaps() else "drift"
        driven = bool((np.ptp(self._joint_angles, axis=0) > _LIMP).any())
        if self._in_water:
            return "swim" if driven and self._moves else "drift"
        if flight >= _FLIES:
            return "fly" if driven and self._moves else "drift"
        if not self._moves:
            return "hop" if flight >= LEAPS and period else "stand"
        if self._rolls():
            return "roll"
        if not driven:
            return "drift"
        if self._leans_on(self._not_feet):
            legs = [np.isin(self._trace.links, leg.links) for leg in self._soles]
            if flight < AIRBORNE or not legs or self._leans_on(~np.any(legs, axis=0)):
                return "hop" if flight >= LEAPS else "crawl"
            # It springs off its knees or shanks, so a touch by any part of a leg is a footfall.
            feet = list(map(self._foot, self._soles, (any_down(self._contacts, k) for k in legs)))
        paths, froude = [sole.x for sole in self._soles.values()], self._froude()
        return name_on_legs(self._plan, feet, paths, flight, math.inf if froude is None else froude)

    def _leans_on(self, links: footsteps.Flags) -> bool:
        """Tell whether any of these links is down for much of the body's time on the ground."""
        return self._mean(any_down(self._contacts, links)) > _OFF_ITS_FEET * (1 - self._flight)

    def _rolls(self) -> bool:
        """Tell whether most of what touches the ground goes round: wheels, or the whole body."""
        on_wheels = self._contacts[:, self._rolling].any(axis=1).sum()
        return bool(on_wheels > 0.5 * self._contacts.any(axis=1).sum())

    @functools.cached_property
    def _rolling(self) -> footsteps.Flags:
        """Tell for each link whether it goes round. A slow wheel need not make a whole turn."""
        creature = self._creature
        discs = [link.length < _DISC * link_radius(creature, link) for link in creature.links]
        turned = np.abs(self._link_angles[-1] - self._link_angles[0])
        return np.asarray((np.ptp(self._link_angles, axis=0) > 360) | (discs & (turned > _ROLLED)))
