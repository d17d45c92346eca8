"""Small bodies and hand-set controllers for testing the physics."""

import numpy as np
import pytest

from tests.core.lane_rig import record_in_lanes
from worlds.experiment import Experiment
from worlds.simulator import Simulator

WEIGHTLESS = {"medium": "water", "density": 0, "viscosity": 0}
BOTH_SOLVERS = pytest.mark.parametrize("solver", ["pymunk", "lanes"])
TOUCH = [{"type": "touch", "link": "a"}]


def link(name, start, end, mass=0.2, **more):
    return {"name": name, "from": start, "to": end, "mass": mass, "radius": 0.01, **more}


def simulator(links, joints, actuators=None, controller="sine", sensors=None, **sections):
    creature = {"links": links, "joints": joints, "actuators": actuators, "sensors": sensors}
    experiment = {"creature": creature, "controller": controller, **sections}
    return Simulator(Experiment.model_validate(experiment))


def steady(sim, command):
    """A sine genome whose wave is flat."""
    return np.tile([(command + 1) / 2] * 2 + [0.5, 0.5], sim.controller.genes.size // 4)


def record(sim, genome, duration, rate=960, iterations=30, solver="pymunk"):
    trial = sim.trials([0], duration, varied=False, rates=(rate,), iterations=iterations)
    if solver == "lanes":
        return record_in_lanes(sim, np.asarray(genome, float), trial)[0]
    return sim.record(np.asarray(genome, float), trial)[0]


def sled(friction=1.0, **sections):
    """A flat runner with a stub on top, which its damper holds still."""
    links = [
        link("a", [-0.2, 0], [0.2, 0], 1.0, friction=friction),
        link("b", [0, 0.03], [0, 0.05], 0.05),
    ]
    return simulator(links, [{"parent": "a", "child": "b"}], [{"joint": "b", "kd": 1}], **sections)


def upward_crossings(time, values):
    rows = np.flatnonzero((values[:-1] < 0) & (values[1:] >= 0))
    return time[rows] + (time[1] - time[0]) * values[rows] / (values[rows] - values[rows + 1])
