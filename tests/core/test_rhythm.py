"""The rhythm controller: its clock, its reflexes, and how a body's limbs share its genes."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evogait
from controllers.rhythm import act
from creatures.body_plans import gait_length
from creatures.defaults import complete
from creatures.geometry import GRAVITY
from tests.support import QUICK

TICK = 1 / 120


def rhythm(creature="person", config="sprint", **controller):
    overrides = {f"controller.{key}": value for key, value in controller.items()}
    loaded = evogait.load_config(config, creature=creature, overrides=overrides)
    return loaded.controller.build(loaded.creature)


def genome_with(controller, **values):
    """The middle of every range, but for these: by the value's name, in every gene that has it."""
    wanted = {name.replace("_", " "): value for name, value in values.items()}
    return np.array(
        [
            (wanted[each.name] - each.low) / (each.high - each.low) if each.name in wanted else 0.5
            for each in controller.genes.values
        ]
    )


def targets(controller, genome, ticks=1, senses=(), start=100.0):
    """Each motor's angle from the drawn pose, rad, and the clock's phase, long after the start."""
    parameters = controller.decode(genome[None]).parameters[0]
    memory, commands = np.zeros(controller.memory_size), np.zeros(len(controller.motors))
    inputs, rows, phases = np.zeros(len(controller.observations)), [], []
    inputs[: len(senses)] = senses
    for tick in range(ticks):
        act(parameters, memory, inputs, commands, start + tick * TICK, TICK)
        rows.append(commands.copy())
        phases.append(memory[0])
    angles = {
        motor.actuator.label: (column - motor.drawn) / motor.per_radian
        for motor, column in zip(controller.motors, np.array(rows).T, strict=True)
    }
    return angles, np.array(phases)


def rate_of(hertz, creature="person"):
    return hertz * math.sqrt(gait_length(evogait.load_creature(creature)) / GRAVITY)


def test_a_target_is_two_harmonics_of_the_clock_around_the_drawn_pose():
    controller = rhythm()
    genome = genome_with(controller, rate=rate_of(1), phase=0, rest=0.1, cos=0.3, sin_2=-0.2)
    hip = targets(controller, np.clip(genome, 0, 1), 120)[0]["left-hip"]
    turn = 2 * np.pi * np.arange(120) / 120
    assert hip == pytest.approx(0.1 + 0.3 * np.cos(turn) - 0.2 * np.sin(2 * turn), abs=1e-9)


def test_it_starts_from_the_drawn_pose():
    controller = rhythm("dog")
    angles = targets(controller, controller.genes.sketch, start=0.0)[0]
    assert np.abs(list(angles.values())).max() < 1e-12


@settings(max_examples=20)
@given(st.integers(0, 10**6))
def test_a_pair_does_the_same_half_a_stride_apart(seed):
    controller = rhythm()
    genome = np.random.default_rng(seed).random(controller.genes.size)
    genome[0] = genome_with(controller, rate=rate_of(1))[0]
    angles = targets(controller, genome, 180)[0]
    for joint in ("hip", "knee", "ankle", "shoulder", "elbow"):
        assert angles[f"right-{joint}"][:120] == pytest.approx(angles[f"left-{joint}"][60:])


def test_a_pair_that_need_not_alternate_can_move_together():
    controller = rhythm("raptor", alternate=False)
    angles = targets(controller, genome_with(controller, offset=0, cos=0.1), 60)[0]
    assert np.ptp(angles["left-hip"]) > 0.1
    assert angles["right-hip"] == pytest.approx(angles["left-hip"])


def test_reflexes_change_with_the_foot_of_their_own_leg():
    controller = rhythm()
    genome = genome_with(controller, swing_lean=-1, stance_lean=2)
    angles = targets(controller, genome, 120, senses=[0.1, 0, 0, 1, 0])[0]
    assert (angles["left-hip"][-1], angles["right-hip"][-1]) == pytest.approx((0.2, -0.1))


def test_the_speed_reflex_is_silent_at_the_speed_that_the_genome_wants():
    controller, unit = rhythm(), math.sqrt(GRAVITY * 0.92)
    genome = genome_with(controller, speed=0.5, swing_speed=0.4)
    hips = [targets(controller, genome, senses=[0, 0, v * unit])[0]["left-hip"] for v in (0.5, 1)]
    assert np.ravel(hips) == pytest.approx([0, 0.2], abs=1e-9)


def test_a_foot_on_the_ground_hurries_the_clock():
    controller = rhythm()
    genome = genome_with(controller, rate=rate_of(1), phase=0, touch_cos=0.5)
    free, held = (targets(controller, genome, 20, [0, 0, 0, down])[1][-1] for down in (0, 1))
    assert free == pytest.approx(20 / 120) and held > 1.2 * free


def scaled(name, factor):
    body = evogait.load_creature(name).plain()
    for part in [*body["links"], *body["joints"], *(s for k in body["links"] for s in k["shapes"])]:
        for key in {"from", "to", "at", "radius"} & set(part):
            part[key] = np.multiply(part[key], factor).tolist()
    return body


def test_a_body_four_times_the_size_takes_twice_as_long_over_a_stride():
    small, large = (rhythm(scaled("dog", factor)) for factor in (1, 4))
    genome = small.genes.sketch
    quick, slow = (each.decode(genome[None]).parameters[0, 1] for each in (small, large))
    assert quick == pytest.approx(2 * slow)


def test_a_stored_anatomy_decides_the_genes():
    body = evogait.load_creature("dog").plain()
    paired, unpaired = rhythm(body), rhythm(body | {"anatomy": {"pairs": []}})
    assert unpaired.genes.size > 1.7 * paired.genes.size
    assert evogait.load_config("sprint", creature=body).creature.anatomy.pairs


@pytest.mark.parametrize("method", ["random", "ga", "ascent", "anneal", "cma"])
def test_every_optimiser_breeds_it(method):
    stages = f"search.stages=[{{method: {method}, population: 32, trials: 1}}]"
    overrides = [*QUICK, stages, "task.duration=1", "trials.varied=false"]
    run = evogait.evolve("dog", generations=6, overrides=overrides, audit=False)
    assert run.champion.controller.type == "rhythm" and run.champion.speed > 0.3


@pytest.mark.parametrize(("body", "gait", "speed"), [("raptor", "run", 2), ("fish", "swim", 0.1)])
def test_a_few_generations_of_sprint_find_a_gait(body, gait, speed):
    overrides = ["search.finals=0.05", "trials.report=3"]
    run = evogait.evolve("sprint", creature=body, generations=40, overrides=overrides, audit=False)
    result = evogait.evaluate(run.champion)
    assert result.gait.name == gait and result.speed > speed


@pytest.mark.parametrize("controller", ["rhythm", "leap", "agile"])
def test_a_range_of_all_but_no_width_gives_parameters_that_the_lanes_can_hold(controller):
    body = complete(evogait.load_creature("dog")).plain()
    body["actuators"][0]["range"] = [0, 1e-100]
    config = evogait.load_config("san", creature=body, overrides={"controller": controller})
    fitted = config.controller.build(config.creature)
    genomes = fitted.genes.random(np.random.default_rng(0), 4)
    assert np.abs(fitted.decode(genomes).parameters).max() < np.finfo(np.float32).max
