"""Turns evolved gaits into the guides of an `agile` genome."""

import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from controllers.agile import Agile, Guide
from controllers.agile_act import CURVE, HARMONICS
from controllers.base import Speeds
from controllers.tuning import GAINS
from numerics.records import Floats
from worlds.simulator import Simulator
from worlds.trace import Trace

_TRIAL = 8.0  # s: a gallop takes half of that to gather speed
_LOPSIDED = 0.25  # of a stride's swing, squared: a greater difference between its sides is kept
REVERSE, _SLOWEST = -0.2, 0.15  # × √(g × hip height)
_OF_SPRINT = 0.9  # the rest is kept in hand, for balance and jumps
_ORDERS = np.repeat(np.arange(HARMONICS + 1), 2)[1:]  # the harmonic of each term of a curve


class _Cycle(NamedTuple):
    """An evolved gait's usual stride, as curves."""

    speed: float
    rate: float
    symmetric: bool
    angles: Floats  # of each motor, and the trunk's lean
    forces: Floats  # of each motor, in its actuator's own units and direction


def guided_genome(agile: Agile, gaits: Sequence[tuple[Simulator, Floats]]) -> Floats:
    """The genome whose guides are these gaits, from the slowest to the fastest.

    A gait is a rhythm's simulator and its best few genomes.
    The servos get the gains of the fastest, which needs them most.
    """
    # Each is a simulator, its steadiest genome, and that genome's trace.
    trials = [(simulator, *_steadiest(simulator, genomes)) for simulator, genomes in gaits]
    strides = sorted((_stride(agile, each[0], each[2]) for each in trials), key=lambda s: s.speed)
    gains = _gains(agile, *trials[-1][:2])
    servos: Any = agile.decode(agile.guided(Speeds(0, 0, 0), gains, [])[None]).servos[0]
    walk, standing = strides[0], np.zeros_like(strides[0].angles)
    standing[:-1, 0] = [-motor.evened for motor in agile.motors]
    stand = _Cycle(0.0, walk.rate, symmetric=True, angles=standing, forces=standing[:-1] * 0)
    # Mechanics run as well backwards in time, so a walk played backwards needs the same forces.
    backwards = np.where(np.arange(CURVE) % 2, 1, -1) * (_ORDERS > 0) + (_ORDERS == 0)
    back = walk._replace(
        speed=-walk.speed, angles=walk.angles * backwards, forces=walk.forces * backwards
    )
    guides = [_guide(agile, stride, servos) for stride in (back, stand, *strides)]
    speeds = Speeds(REVERSE * agile.unit, walk.speed, _OF_SPRINT * strides[-1].speed)
    return agile.guided(speeds, gains, guides)


def _steadiest(simulator: Simulator, genomes: Floats) -> tuple[Floats, Trace]:
    """The first genome to stay up in one of three trials, or else the longest up, and its trace."""
    trials, tried = simulator.trials([0], _TRIAL, count=3), []
    for genome, number in itertools.product(genomes, reversed(range(trials.size))):
        tried.append((genome, trace := simulator.record(genome, trials.only(number))[0]))
        if not trace.fell:
            break
    return max(tried, key=lambda each: len(each[1].time))


def _gains(agile: Agile, simulator: Simulator, genome: Floats) -> Floats:
    """A rhythm's genes for each motor's servo."""
    genes = simulator.controller.genes
    values = dict(zip(genes.names, genes.scale(genome), strict=True))
    return np.array([[values[f"actuator {m.role}: {n}"] for n in GAINS] for m in agile.motors])


def _guide(agile: Agile, stride: _Cycle, servos: Any) -> Guide:
    """The guide whose targets make these servos give the stride's forces at its angles."""
    angles = stride.angles[:-1]
    speeds = np.zeros_like(angles)  # the Fourier terms of the angles' rates of change
    speeds[:, 1::2], speeds[:, 2::2] = angles[:, 2::2], -angles[:, 1::2]
    speeds *= 2 * math.pi * stride.rate * _ORDERS
    # A servo gives ks × (target − angle) − kd × speed, which is solved here for the target.
    lead = stride.forces * agile.per_unit[:, None] + servos["kd"][:, None] * speeds
    targets = angles + lead / np.maximum(servos["ks"], 1e-9)[:, None]
    return Guide(stride.speed, stride.rate, stride.symmetric, targets, stride.angles)


def _stride(agile: Agile, simulator: Simulator, trace: Trace) -> _Cycle:
    """Fit a stride's Fourier series to the angles, lean and forces in a trial's second half."""
    rows = math.ceil(len(trace.time) * (0.7 if trace.fell else 1))  # without the way down to a fall
    late = slice(rows // 2, rows)
    time, seconds = trace.time[late], max(np.ptp(trace.time[late]), 1e-9)
    strides = np.unwrap(trace.nodes[late, 0], period=1)  # a rhythm's first node is its clock
    stride_rate = max(np.ptp(strides) / seconds, 0.05 / agile.time)
    speed = max(
        (trace.centre[late, 0][-1] - trace.centre[late, 0][0]) / seconds, _SLOWEST * agile.unit
    )
    foot = trace.positions[late, trace.links.index(agile.plan.feet[0]), 0] - trace.centre[late, 0]
    turns = 2 * math.pi * stride_rate * time
    turns -= np.angle((foot - foot.mean()) @ np.exp(1j * turns))  # 0 with that foot farthest ahead
    phases = np.outer(turns, _ORDERS)
    waves = np.where((np.arange(CURVE) % 2 == 0) & (_ORDERS > 0), np.sin(phases), np.cos(phases))
    lean = np.radians(trace.angles[:, trace.links.index(agile.plan.trunk)])
    measured = np.column_stack([_angles(agile, simulator, trace), lean, trace.torques])[late]
    # The ridge keeps the curves small if it fell before a whole stride.
    ridge = 1e-3 * len(time) * np.eye(CURVE)
    curves = np.linalg.solve(waves.T @ waves + ridge, waves.T @ np.nan_to_num(measured)).T
    angles, forces = np.split(curves, [len(agile.motors) + 1])
    cycle = _Cycle(float(speed), float(stride_rate), symmetric=False, angles=angles, forces=forces)
    return _evened(agile, cycle)


def _angles(agile: Agile, simulator: Simulator, trace: Trace) -> Floats:
    """Each motor's angle in each row of a trace, rad. A piston's length is scaled to an angle."""
    spec, turns = np.asarray(simulator.model.actuators), np.radians(trace.angles)
    places = trace.positions @ [1, 1j]  # x + iy

    def anchors(end: str) -> Any:
        arm = spec[f"{end}_x"] + 1j * spec[f"{end}_y"]
        return places[:, spec[end]] + arm * np.exp(1j * turns[:, spec[end]])

    bends = turns[:, spec["child"]] - turns[:, spec["parent"]]
    positions = np.where(spec["linear"], np.abs(anchors("child") - anchors("parent")), bends)
    return (positions - agile.origins) * agile.per_unit - [motor.evened for motor in agile.motors]


def _evened(agile: Agile, stride: _Cycle) -> _Cycle:
    """Average each motor's curves with its twin's half a stride later, if they nearly agree."""
    half_later, twins = (-1.0) ** _ORDERS, agile.twins  # that shift negates the odd harmonics
    angles = stride.angles[[*twins, -1]] * half_later
    swing, difference = (np.square(each[:, 1:]).sum() for each in (angles, angles - stride.angles))
    if difference >= _LOPSIDED * swing:
        return stride
    turn = np.sign(agile.per_unit * agile.per_unit[twins])[:, None]
    forces = turn * stride.forces[twins] * half_later
    return stride._replace(
        symmetric=True, angles=(angles + stride.angles) / 2, forces=(forces + stride.forces) / 2
    )
