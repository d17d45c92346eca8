"""The leap controller: the order of its poses, its reflexes, and its first guess."""

import math

import numpy as np
import pytest

import evogait
from controllers.leap import act
from controllers.motors import motors
from creatures.body_plans import body_plan, gait_length
from creatures.geometry import GRAVITY
from tests.core.test_rhythm import TICK, genome_with

POSES = {"crouch": -0.2, "push": 0.3, "tuck": -0.1, "reach": 0.1}
FIRST_PUSH = 0.4  # s


def leap(creature="bounder"):
    config = evogait.load_config("san", creature=creature, overrides=["controller=leap"])
    return config.controller.build(config.creature), config.creature


def angles(moments, creature="bounder", **values):
    """Each motor's angle from the drawn pose, rad, at each of these moments in turn.

    A moment is a time, and any of the trunk's lean, spin and rise and the first foot's touch.
    """
    controller, body = leap(creature)
    genome = genome_with(controller, **POSES | {"delay": 0} | values)
    is_timing = [value.gene == "timing" for value in controller.genes.values]
    genome[is_timing] = controller.genes.guess[is_timing]
    parameters, own = controller.decode(genome[None]).parameters[0], motors(body, body_plan(body))
    memory, commands, rows = np.zeros(1), np.zeros(len(own)), []
    for time, *senses in moments:
        inputs = np.zeros(len(controller.observations))
        inputs[: len(senses)] = senses
        act(parameters, memory, inputs, commands, time, TICK)
        rows.append([(c - m.drawn) / m.per_radian for c, m in zip(commands, own, strict=True)])
    return np.array(rows)


def test_it_crouches_pushes_tucks_reaches_and_crouches_again():
    aloft = [(0.1,), (FIRST_PUSH + 0.01,), (0.8, 0, 0, 2.0), (1.2, 0, 0, -5.0)]
    landed = [(1.3 + tick * TICK, 0, 0, 0, 1) for tick in range(60)]
    hip = angles([*aloft, *landed, (2 + FIRST_PUSH + 0.01,)])[:, 0]
    assert hip[:4] == pytest.approx(list(POSES.values()))
    assert POSES["crouch"] < hip[4] < POSES["reach"] and np.all(np.diff(hip[4:-1]) <= 0)
    assert hip[-2:] == pytest.approx([POSES["crouch"], POSES["push"]])


def test_a_delayed_joint_pushes_later():
    delay = 0.5 * math.sqrt(gait_length(leap()[1]) / GRAVITY)
    moments = [(FIRST_PUSH + share * delay,) for share in (0.9, 1.1)]
    assert angles(moments, delay=0.5)[:, 0] == pytest.approx([POSES["crouch"], POSES["push"]])


def test_it_has_one_reflex_on_the_ground_and_another_in_the_air():
    moments = [(0.1, 0.1), (FIRST_PUSH + 0.01,), (0.8, 0.1, 0, 2.0)]
    crouched, _, tucked = angles(moments, ground_lean=0.5, air_lean=-1.5)[:, 0]
    assert (crouched, tucked) == pytest.approx((POSES["crouch"] + 0.05, POSES["tuck"] - 0.15))


def test_the_limbs_of_a_pair_share_their_genes():
    controller, dog = leap("dog")
    near = sum(motor.near for motor in motors(dog, body_plan(dog)))
    assert near and len(controller.genes.groups) == 1 + len(dog.actuators) - near


def test_the_first_guess_leaves_the_ground():
    overrides = ["controller=leap", "task={type: jump, duration: 2, fitness: {distance: 1}}"]
    with evogait.Scorer("san", creature="bounder", overrides=overrides, workers=1) as scorer:
        assert scorer.score(leap()[0].genes.guess[None])[0] > 0.05
