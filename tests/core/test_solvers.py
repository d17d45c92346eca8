"""The contract of the two solvers: every controller, part, world and task means the same on both.

Contacts make motion chaotic, so the first moments are compared closely, and whole trials by rank.
"""

import numpy as np
import pytest

import evogait
from controllers import CONTROLLERS
from creatures.parts import SENSORS
from tests.core.lane_rig import record_in_lanes
from tests.core.rigs import link
from worlds.experiment import Experiment
from worlds.lane_simulator import LaneSimulator
from worlds.simulator import Simulator
from worlds.tasks import TASKS

EVERY_PART = {
    "links": [
        link("trunk", [-0.15, 0.2], [0.15, 0.2], 1.0, fragile=True),
        link("back", [-0.15, 0.2], [-0.2, 0.01]),
        link("front", [0.15, 0.2], [0.2, 0.01]),
        link("tail", [-0.15, 0.2], [-0.3, 0.25], 0.1),
        link("head", [0.15, 0.2], [0.25, 0.3], 0.1),
    ],
    "joints": [
        {"parent": "trunk", "child": "back", "limits": [-12, 12]},
        {"parent": "trunk", "child": "front"},
        {"parent": "trunk", "child": "tail", "spring": {"ks": 0.004, "kd": 0.0001, "rest": 10}},
        {"parent": "trunk", "child": "head", "limits": [0, 0]},
    ],
    "actuators": [
        {"joint": "back", "max_torque": 1},
        {"type": "linear", "name": "ram", "parent": "trunk", "child": "front", "max_force": 15},
    ],
    "sensors": [
        {"type": "touch", "link": "back"},
        {"type": "angle", "joint": "tail", "range": [2, 60]},
        {"type": "length", "actuator": "ram", "range": [0, 0.16]},
        {"type": "eye", "link": "head", "range": [-180, -45]},
        {"type": "ground", "link": "trunk", "ahead": [0.1, 0.5], "range": [0.01, 1]},
    ],
}
WINGED = EVERY_PART | {"links": [each | {"wing": True} for each in EVERY_PART["links"]]}
WORLDS = {
    "flat": {},
    "slope": {"terrain": {"slope": 8}},
    "hills": {"terrain": {"hill_height": 0.1}},
    "rough": {"terrain": {"roughness": 0.01}},
    "stairs": {"terrain": {"stairs": {"rise": 0.02, "run": 0.1, "start": 0.3}}},
    "gaps": {"terrain": {"gaps": {"width": 0.05, "spacing": 0.2, "start": 0.3}}},
    "drawn": {"terrain": {"points": [[-0.5, 0.1], [-0.1, 0], [0.1, 0], [0.1, 0.02], [1, 0.1]]}},
    "wind": {"wind": -15},
    "ice on the moon": {"gravity": 1.6, "friction": 0.1},
    "water": {"medium": "water"},
}
WORLD_OF_TASK = {"swim": "water", "climb": "slope"}
CASES = [
    *((controller, world, "run") for controller in CONTROLLERS for world in WORLDS),
    *(("san", WORLD_OF_TASK.get(task, "flat"), task) for task in TASKS if task != "run"),
    ("san", "water", "follow"),
]


def simulator(controller, world, task):
    sections = {"controller": controller, "world": WORLDS[world], "task": {"type": task}}
    body = WINGED if task == "fly" else EVERY_PART
    return Simulator(Experiment.model_validate({"creature": body, **sections}))


def genomes_of(sim, count):
    return sim.controller.genes.random(np.random.default_rng(0), count)


def rank_agreement(first, second):
    return np.corrcoef(first.argsort().argsort(), second.argsort().argsort())[0, 1]


def test_the_body_has_every_kind_of_sensor():
    assert {sensor["type"] for sensor in EVERY_PART["sensors"]} == set(SENSORS)


@pytest.mark.parametrize(("controller", "world", "task"), CASES)
def test_the_first_moments_are_the_same(controller, world, task):
    sim = simulator(controller, world, task)
    trial = sim.trials([1], 0.3, count=1, rates=(960,), iterations=30)
    gaps, turns, signals = [], [], []
    for genome in genomes_of(sim, 7):
        (ours, _), (theirs, _) = record_in_lanes(sim, genome, trial), sim.record(genome, trial)
        rows = min(len(ours.time), len(theirs.time))
        gaps.append(np.abs(ours.positions[:rows] - theirs.positions[:rows]).max())
        turns.append(np.ptp(theirs.angles, axis=0).max())
        signals.append(np.mean(ours.sensors[:rows] != theirs.sensors[:rows]))
    assert np.median(turns) > 3
    assert np.median(gaps) < (0.002 if world in ("hills", "rough") else 0.0005)
    assert np.median(signals) < 0.02


@pytest.mark.parametrize(("controller", "world", "task"), CASES)
def test_whole_trials_rank_genomes_alike(controller, world, task):
    sim = simulator(controller, world, task)
    genomes, trials = genomes_of(sim, 64), sim.trials([1], 2.0, count=1)
    ours, theirs = LaneSimulator(sim).run(genomes, trials), sim.run(genomes, trials)
    assert np.ptp(theirs.score) > 0
    assert rank_agreement(ours.fitness, theirs.fitness) > 0.85
    assert np.mean(ours.tallies["fell"] == theirs.tallies["fell"]) > 0.9
    assert np.mean(ours.tallies["supports"] == theirs.tallies["supports"]) > 0.7
    for name, values in theirs.terms.items():
        assert np.median(np.abs(ours.terms[name] - values)) <= 0.1 * np.ptp(values) + 1e-4, name


@pytest.mark.parametrize(
    "name", ["bounder", "luxo", "fish", "biped", "dog-stairs", "jansen", "bird"]
)
def test_a_shipped_champion_keeps_its_speed_far_from_its_start(name):
    champion = evogait.load_champion(name)
    sim = Simulator(champion)
    speeds = LaneSimulator(sim).run(champion.values[None], sim.trials([1], 120.0, count=9)).speed
    assert np.median(speeds) == pytest.approx(champion.speed, rel=0.15)
