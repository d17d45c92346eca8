"""Asking for a gait by name: its order of footfalls, its genes, its charge and its messages."""

import dataclasses
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evogait
from creatures.body_plans import body_plan
from creatures.footfalls import FOUR_LEGGED, apart, gaits_of, mismatch, pattern_of
from evogait.commands.gait_flag import Request, with_gait
from evolution.analysis.asked_gait import why_another_gait
from evolution.runs.input_files import read_config
from storage.errors import InputError
from tests.core.puppets import Step, on_legs
from tests.core.test_rhythm import genome_with, rate_of, rhythm, targets
from tests.support import QUICK_FLAGS, ROOT
from worlds.lane_simulator import LaneSimulator
from worlds.simulator import Simulator

BEETLE = ROOT / "benchmarks/animals/beetle.yaml"
FEET = "hind-far", "hind-near", "fore-far", "fore-near"


def phases_of(name, gait):
    creature = evogait.load_creature(name)
    return [pattern_of(creature, gait).phases[leg] for leg in body_plan(creature).legs]


@pytest.mark.parametrize(
    ("body", "fast", "slow"),
    [
        ("dog", "gallop", "walk"),
        ("person", "run", "walk"),
        ("snake", "crawl", "crawl"),
        ("car", "run", "run"),
        ("fish", "run", "run"),
    ],
)
def test_sprint_and_stroll_choose_what_the_animal_would_do(body, fast, slow):
    configs = (evogait.load_config(name, creature=body) for name in ("sprint", "stroll"))
    assert [each.controller.footfall_pattern(each.creature).name for each in configs] == [
        fast,
        slow,
    ]


@pytest.mark.parametrize(
    ("setting", "gait"),
    [
        ("world.terrain.stairs={rise: 0.05, run: 0.3}", "run"),
        ("world.medium=water", "run"),
        ("task=jump", "run"),
        ("task.speed=2", "run"),
        ("task.speed=4", "auto"),
    ],
)
def test_a_sprint_leaves_the_order_free_where_a_dog_would_not_gallop(setting, gait):
    config = evogait.load_config("dog", overrides=[setting])
    assert config.controller.gait == gait
    assert bool(config.task.fitness.stray) == (gait == "auto")


@pytest.mark.parametrize("body", ["kangaroo", "raptor", "person"])
def test_the_first_guess_at_a_hop_leaves_the_ground(body):
    sim = Simulator(evogait.load_config("sprint", creature=body, overrides=["controller.gait=hop"]))
    genomes = sim.controller.genes.random(np.random.default_rng(0), 32)
    tallies = sim.run(genomes, sim.trials([0], 2, count=1)).tallies
    assert np.sort(tallies["air_time"].ravel())[-3] > 0.6


def test_a_horse_gallops_across_and_a_dog_in_a_circle():
    horse, dog = (np.argsort(phases_of(name, "gallop")).tolist() for name in ("horse", "dog"))
    assert (horse, dog) == ([0, 1, 2, 3], [0, 1, 3, 2])


def test_six_legs_have_a_tripod_and_a_wave():
    assert phases_of(BEETLE, "walk") == phases_of(BEETLE, "tripod") == [0, 0.5, 0.5, 0, 0, 0.5]
    assert phases_of(BEETLE, "wave") == pytest.approx(np.array([0, 3, 1, 4, 2, 5]) / 6)


@given(
    st.sampled_from(sorted(FOUR_LEGGED)),
    st.booleans(),
    st.lists(st.floats(-0.02, 0.02), min_size=4, max_size=4),
)
def test_each_order_in_the_table_gets_its_own_name_on_either_lead(gait, mirrored, errors):
    order = np.array(FOUR_LEGGED[gait])[[1, 0, 3, 2] if mirrored else slice(None)] + errors
    duty = 0.7 if gait == "walk" else 0.2
    steps = {foot: Step(phase % 1, duty) for foot, phase in zip(FEET, order, strict=True)}
    assert on_legs(steps).gait().name == gait


@pytest.mark.parametrize("gait", sorted(set(FOUR_LEGGED) - {"walk"}))
def test_the_middle_of_the_genes_swings_the_legs_in_the_gaits_order(gait):
    controller = rhythm("horse", gait=gait)
    genome = genome_with(controller, rate=rate_of(1, "horse"), cos=0.3)
    angles = targets(controller, genome, 120)[0]
    hips = [
        next(m for m in controller.motors if m.link == leg.name) for leg in controller.plan.legs
    ]
    foremost = [np.argmax(angles[hip.actuator.label]) / 120 for hip in hips]
    assert mismatch(foremost, FOUR_LEGGED[gait]) < 0.01


def test_phases_may_be_given_outright():
    config = evogait.load_config("dog", overrides=["controller.phases=[0, 0.1, 0.7, 0.5]"])
    assert list(config.controller.footfall_pattern(config.creature).phases.values()) == [
        0,
        0.1,
        0.7,
        0.5,
    ]
    assert config.task.fitness.stray > 0
    with pytest.raises(InputError, match=r"has 2 values; .* left-hind-paw, right-hind-paw, left-f"):
        evogait.load_config("dog", overrides=["controller.phases=[0, 0.5]"])


def test_a_back_with_a_joint_may_flex_in_a_gallop_and_not_in_a_trot():
    def reach(gait):
        values = rhythm(ROOT / "tests/core/bodies/hound.yaml", gait=gait).genes.values
        return next(v.high for v in values if (v.gene, v.name) == ("actuator back", "cos"))

    assert reach("gallop") == reach("bound") > math.radians(30) > 2 * reach("trot")


@pytest.mark.parametrize("in_lanes", [False, True], ids=["pymunk", "lanes"])
@pytest.mark.parametrize("asked", ["trot", "pace", "canter", "bound"])
def test_stray_is_the_mean_distance_of_the_measured_footfalls_from_the_order(asked, in_lanes):
    champion = evogait.load_champion("horse-run")
    measured = [foot.phase for foot in evogait.evaluate(champion, trials=1).gait.feet.values()]
    simulator = Simulator(champion)
    simulator.model.scene[0].has_footfall_order = True  # its genes stay those of the trot
    np.asarray(simulator.model.legs)["phase"] = FOUR_LEGGED[asked]
    solver = LaneSimulator(simulator) if in_lanes else simulator
    stray = solver.run(champion.values[None], simulator.trials([0], count=1)).term("stray")[0, 0]
    misses = np.array(list(map(apart, measured, FOUR_LEGGED[asked])))
    assert stray == pytest.approx(np.maximum(misses - 0.04, 0).mean(), abs=0.015)


def test_stretch_is_the_mean_squared_way_of_the_joints_to_their_limits():
    champion = evogait.load_champion("dog-run")
    simulator = Simulator(champion)
    trace, tally = simulator.record(champion.values, simulator.trials([0], 2, count=1))
    low, high = np.array([joint.limits for joint in champion.creature.joints]).T
    angles = trace.joint_angles[1:]
    expected = np.mean(np.where(angles > 0, angles / high, angles / low) ** 2)
    assert tally.stretch_sum / tally.time == pytest.approx(expected)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["person", "--gait", "trot"], "2 legs cannot trot; it can walk, run, hop"),
        (["person", "--set", "controller.gait=gallop"], "2 legs cannot gallop; it can walk, run"),
        (["snake", "--gait", "walk"], "no legs cannot walk; it can crawl"),
        (["fish", "--gait", "trot"], "a body that swims, rolls or flies cannot trot"),
        (["dog", "--gait", "galop"], "did you mean 'gallop'"),
        (["luxo", "--gait", "hop"], "needs the controller rhythm, and this config has san"),
        (["bodies", "--set", "controller.gait=hop"], "controller.gait"),
    ],
)
@pytest.mark.parametrize("command", ["evolve", "study"])
def test_a_gait_that_cannot_be_had_is_refused(cli, tmp_path, command, words, message):
    done = cli(command, *words)
    assert done.status == 2 and message in done.err
    assert not list(tmp_path.iterdir())


def test_check_lists_the_gaits_that_a_body_can_be_asked_for(cli):
    assert "--gait with one of: walk, run, hop." in cli("check", "kangaroo").out


@pytest.mark.parametrize(("gait", "froude"), [("Walk", 0.2), ("pace", None)])
def test_the_flag_holds_a_search_and_the_summary_says_if_it_got_away(cli, gait, froude):
    flags = "--generations", 1, "--no-audit", "--out", "run", *QUICK_FLAGS
    done = cli("evolve", "dog", "--gait", gait, *flags)
    champion = evogait.load_champion("run")
    assert (champion.controller.gait, champion.task.froude) == (gait.lower(), froude)
    assert champion.task.fitness.stray > 0
    assert f"It was asked for a {gait.lower()}, and" in done.out  # a second is too short for any


def test_a_champion_is_compared_with_the_gait_that_was_asked_for():
    champion = evogait.load_champion("horse-gallop")
    gait = evogait.evaluate(champion, trials=1).gait
    assert why_another_gait(champion, gait) is None
    assert "ended in a trot" in why_another_gait(champion, dataclasses.replace(gait, name="trot"))
    name, foot = list(gait.feet.items())[-1]
    late = gait.feet | {name: dataclasses.replace(foot, phase=foot.phase + 0.2)}
    assert "out of turn" in why_another_gait(champion, dataclasses.replace(gait, feet=late))


@pytest.mark.parametrize(("start", "gait"), [("dog-run", "run"), ("dog-gallop", "gallop")])
@pytest.mark.parametrize("config", ["sprint", "reshape"])
def test_a_search_that_names_no_gait_takes_that_of_its_starting_champion(config, start, gait):
    loaded = read_config(config, ["search.budget=null"], "dog", [start])
    assert loaded.controller.gait == gait


def test_every_gait_that_a_body_lists_can_be_built():
    for body in ("dog", "person", "kangaroo", "snake", "bounder", "luxo", "star", BEETLE):
        for gait in gaits_of(evogait.load_creature(body)):
            controller = rhythm(body, gait=gait)
            assert np.isfinite(controller.decode(controller.genes.guess[None]).parameters).all()


def test_a_start_of_another_gait_is_warned_of(caplog):
    read_config("horse", ["controller.gait=canter"], start=["horse-gallop"])
    assert "evolved to gallop, so it may be no help to canter" in caplog.text


def test_the_flag_keeps_phases_that_are_set_and_takes_a_shipped_champion():
    config, creature, settings = with_gait(
        Request("dog-gallop", None, ["controller.phases=[0, 0, 0.4, 0.6]"]), "bound"
    )
    controller = read_config(config, settings, creature).controller
    assert (controller.gait, controller.phases) == ("bound", (0, 0, 0.4, 0.6))
