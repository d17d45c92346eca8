"""A steered champion whose figures can be worked out: its wheels turn at the speed asked for."""

import math

import numpy as np

import evogait
from evolution.champion import Selection, crown
from evolution.evaluation import report_trials
from worlds.simulator import Simulator

TOP_SPEED = math.radians(2400) * 0.12  # m/s, from its motors' range and its wheels' radius


def obedient_car(gain=1.0, creep=0.0, **task):
    """It rolls at `gain` × the speed asked for + `creep`, m/s."""
    settings = {
        "controller": {"type": "mlp", "hidden": [], "scales": 4, "rate": 30},
        "task": {"type": "steer", "duration": 2, **(task or {"speeds": [-0.5, 1.5]})},
        "trials.report": 2,
        "world": {},
    }
    body = evogait.load_creature("car").plain()
    for suspension in body["joints"][:2]:  # so that it flies as one piece
        suspension |= {"limits": [0, 0], "spring": None}
    simulator = Simulator(evogait.load_config("car", creature=body, overrides=settings))
    network = simulator.controller
    (layer,) = network.layers(np.full(network.genes.size, 0.5))
    asked = [each.name for each in network.observations].index("asked speed")
    layer[asked], layer[-1] = -gain * network.spread[asked] / TOP_SPEED, -creep / TOP_SPEED
    genome = network.genome([layer])
    report = simulator.run(genome[None], report_trials(simulator, 0))
    return crown(genome, 0, report, Selection.of(report))
