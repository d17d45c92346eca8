"""The agile controller, its guides, and the run that makes one."""

from types import SimpleNamespace

import numpy as np
import pytest

import evogait
from controllers.agile_act import FEATURES, OF_MOTOR, STATE
from evolution.analysis.measuring import measure_gait
from evolution.learning.drills import practice_worlds
from evolution.learning.guides import guided_genome
from evolution.learning.networks import DenseNetwork
from evolution.optimisers.jump_search import JumpSearch
from evolution.optimisers.strides import stride_experiments
from evolution.workers.threads import Workers
from storage.errors import InputError
from storage.shipped import shipped
from tests.support import QUICK_AGILE
from worlds.lane_group import LaneGroup, StartPool
from worlds.lane_simulator import LaneSimulator
from worlds.live import LiveTrial
from worlds.simulator import Simulator


def live(name, speed, seconds=5):
    champion = evogait.load_champion(name)
    sim = Simulator(champion)
    trial = LiveTrial(sim, champion.values, sim.trials([0], count=1, rates=(480,)))
    trial.ask_speed(speed)
    trial.advance(120 * seconds)
    return champion, trial


def test_guides_keep_the_speed_rate_and_symmetry_of_their_gaits():
    names = "dog", "dog-gallop"
    config = evogait.load_config("agile", overrides=["controller.gaits=[walk, gallop]"])
    champions, agile = list(map(evogait.load_champion, names)), Simulator(config).controller
    genome = guided_genome(agile, [(Simulator(each), each.values[None]) for each in champions])
    values = dict(zip(agile.genes.names, agile.genes.scale(genome), strict=True))
    guides = [evogait.evaluate(each, trials=1, duration=8).gait for each in champions]
    for number, gait in enumerate(guides, 2):
        assert values[f"guide {number}: speed"] * agile.unit == pytest.approx(gait.speed, rel=0.1)
        rate = values[f"guide {number}: rate"] / agile.time
        assert rate == pytest.approx(gait.stride_rate, rel=0.05)
        assert values[f"guide {number}: symmetric"] == (gait.name != "gallop")
    # With a silent network, the walk's guide alone carries a dog along.
    sim = Simulator(config.with_sections(task={"type": "steer", "speed": guides[0].speed}))
    results = sim.run(genome[None], sim.trials([0], 8, count=1))
    assert results.late_speed[0, 0] == pytest.approx(guides[0].speed, rel=0.2)


def test_the_slower_strides_must_keep_up_a_speed_and_the_sprint_only_has_a_ceiling():
    tasks = [each.task for each in stride_experiments(evogait.load_config("agile"))]
    assert [task.froude for task in tasks] == pytest.approx([0.2, 1.2, 6.5])
    assert [task.fitness.dawdle > 0 for task in tasks] == [True, True, False]


@pytest.mark.parametrize(("name", "order"), [("agile", [2, 1, 0]), ("ppo", [0, 2, 1])])
def test_the_newest_steered_policy_leads_and_any_other_only_if_it_tested_best(name, order):
    config = evogait.load_config(name)
    sim = Simulator(config)
    ppo = config.search.stages[-1].build(sim.controller.genes, np.zeros((0, 1)))
    ppo.workers = SimpleNamespace(simulator=sim)
    for number, fitness in enumerate([3.0, 2.0, 1.0]):
        ppo.tell(np.array([[number]]), np.array([fitness]), None)
    assert ppo.leaders()[:, 0].tolist() == order


def test_the_learner_sees_and_does_what_the_champion_does():
    champion = evogait.load_champion("dog-agile")
    sim = Simulator(champion)
    lanes, agile = LaneSimulator(sim), sim.controller
    trials = sim.trials([3], 40 * agile.ticks / 120, count=4, rates=(240,))
    whole = lanes.run(champion.values[None], trials).tallies[0]
    weights = np.concatenate([each.ravel() for each in agile.layers(champion.values)], dtype="f4")
    policy = DenseNetwork(agile.widths, True, weights)
    group = LaneGroup(
        lanes, 4, champion.values, (240,), StartPool(lanes, 0, 1), ("network", "tally.x")
    )
    group.begin(np.arange(4), lanes.start_values(trials))
    for _ in range(40):
        group.actions[:] = policy(group.seen[:, :-1])
        group.step()
    assert np.abs(whole["x"]).max() > 0.2
    assert group.seen[:, -1] == pytest.approx(whole["x"], abs=0.01)


@pytest.mark.parametrize(("body", "tucked"), [("person", "knee"), ("dog", None)])
def test_the_search_for_a_jump_begins_with_locked_knees_tucked(body, tucked):
    sim = Simulator(evogait.load_config("agile", creature=body))
    with Workers(sim, 1, physics="lanes") as workers:
        search = JumpSearch(workers, sim.controller.genes.guess, {})
        (jump,) = search._jumps(search._genes.guess[None])
    for motor, angles in zip(sim.controller.motors, jump, strict=True):
        farthest = motor.drawn + motor.per_radian * angles[np.abs(angles).argmax()]
        if motor.role.split("-")[-1] == tucked:
            assert -1 < farthest < 0 < motor.drawn and angles[0] == angles[-1] == 0
        else:
            assert not angles.any()


def test_one_drill_is_mostly_jumps_at_a_run():
    champion = evogait.load_champion("person-agile")
    (drill,) = (each for each in practice_worlds(champion.bare()) if each.task.commands)
    sim = Simulator(drill)
    trace, _ = sim.record(champion.values, sim.trials([0], 12, count=1))
    commands = np.flatnonzero(np.diff(trace._tallies["jumps_asked"]))
    assert len(commands) >= 5
    assert (trace._memory[commands, STATE.smoothed_speed] > 2 * champion.speeds.walk).all()


def test_one_network_serves_both_sides_of_a_walk():
    champion, trial = live("person-agile", 1.2, 12)
    agile, memory = Simulator(champion).controller, trial.trace(600)._memory
    decided = memory[memory[:, STATE.ticks_to_decision] == agile.ticks - 1]
    hip = decided[:, agile.first_node + len(FEATURES) + OF_MOTOR.angle]
    phase, swapped = decided[:, STATE.phase], decided[:, STATE.swapped] > 0
    order = np.argsort(phase[~swapped] % 0.5)
    first_half = np.interp(
        phase[swapped] % 0.5, (phase[~swapped] % 0.5)[order], hip[~swapped][order]
    )
    assert np.median(np.abs(hip[swapped] - first_half)) < 0.15 * np.ptp(hip)


def test_the_horse_walks_trots_and_gallops_as_it_speeds_up():
    speeds = evogait.load_champion("horse-agile").speeds
    names = []
    for speed in (speeds.walk, 3.5, speeds.run):
        champion, trial = live("horse-agile", speed, 16)
        names.append(measure_gait(champion, trial.trace(1200)).name)
    assert names == ["walk", "trot", "gallop"]


def test_a_run_repeats_on_any_workers_and_goes_on_without_new_strides(tmp_path):
    how = {"creature": "person", "overrides": QUICK_AGILE, "generations": 3, "audit": False}
    run = evogait.evolve("agile", out=tmp_path / "run", workers=1, **how)
    assert [row.method for row in run.history] == ["strides", "rising", "ppo"]
    assert evogait.evolve("agile", workers=4, **how).champion.genome == run.champion.genome
    assert evogait.load_champion(run.folder) == run.champion
    assert run.blew_up == 0 and evogait.evaluate(run.champion).fitness == run.champion.fitness
    longer = evogait.resume(run.folder, generations=1, audit=False)
    started = evogait.evolve("agile", start=run.champion, **how)
    assert [row.method for row in (longer.history[-1], *started.history)] == ["ppo"] * 4
    agile = Simulator(run.champion).controller
    rising = np.char.startswith(agile.genes.names, "rising ")
    assert np.ptp(run.champion.values[rising]) > 0.01
    assert (started.champion.values[rising] == run.champion.values[rising]).all()
    assert longer.champion.speeds == started.champion.speeds == run.champion.speeds


def test_the_stage_rising_needs_a_network_to_train():
    with pytest.raises(InputError, match=r"the stage rising needs .* network for `rising`"):
        evogait.load_config("agile", overrides=["controller.rising=null"])


def test_a_trial_of_changing_commands_has_no_gait_to_name():
    few = {"trials": 1, "duration": 6}
    assert evogait.evaluate("dog-agile", **few).gait is None
    assert evogait.evaluate("dog-agile", overrides=["task.speed=1"], **few).gait.name == "walk"


@pytest.mark.parametrize(
    ("body", "why"),
    [
        ("snake", "has no legs"),
        ("car", "has a wheel"),
        ("fish", "lives in water"),
        ("jansen", "has a wheel or a crank"),
    ],
)
def test_a_body_with_no_legs_is_refused(body, why):
    with pytest.raises(InputError, match=f"needs a body that stands on legs, and '{body}' {why}"):
        evogait.load_config("agile", creature=body)


@pytest.mark.parametrize(("body", "offered"), [("dog", True), ("snake", False)])
def test_check_offers_agile_for_a_body_that_can_learn_it(cli, body, offered):
    assert ("evogait evolve agile" in cli("check", shipped("creature")[body]).out) == offered


def test_a_body_in_the_place_of_a_champion_is_told_how_to_become_one():
    with pytest.raises(InputError, match=r"is a body.*evolve agile --creature"):
        evogait.load_champion(shipped("creature")["dog"])


def test_commands_for_another_task_are_said_to_be_steers():
    with pytest.raises(InputError, match="it is a key of steer, but not of run"):
        evogait.load_champion("person", overrides=["task.commands=[{speed: 1}]"])


def test_a_gait_that_the_body_cannot_have_is_refused():
    with pytest.raises(InputError, match=r"gaits.*2 legs cannot trot"):
        evogait.load_config("agile", creature="person", overrides=["controller.gaits=[walk, trot]"])


@pytest.mark.parametrize(
    ("task", "key"),
    [
        ("speed=40", "speed"),
        ("commands=[{jump: true}, {at: 1, speed: -3}]", "commands.1.speed"),
        ("speeds=[0, 40]", "speeds"),
    ],
)
def test_a_command_out_of_its_range_is_refused(task, key):
    with pytest.raises(
        InputError,
        match=rf"^overrides, task\.{key}: .*m/s is out of its range, which is -0\.\d+ to \d",
    ):
        evogait.load_champion("dog-agile", overrides=[f"task.{task}"])
