"""Stairs, hurdles, gaps and drawn ground: their layouts, their solidity, and the ground sensor."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evogait
from creatures import geometry
from evogait.config_warnings import warnings_about
from storage.errors import InputError
from tests.core.lane_rig import record_in_lanes
from tests.core.rigs import BOTH_SOLVERS, link, record, simulator, sled, steady
from worlds.ground.surface import Surface
from worlds.ground.terrain import make_ground
from worlds.simulator import Simulator


def surface(terrain, layout=0):
    config = evogait.load_config("dog", overrides={"world.terrain": terrain})
    ground, profile, course = make_ground(config.world, config.creature)
    return Surface(ground[0], profile, layout, course)


@given(st.floats(-0.3, 0.3).filter(lambda rise: abs(rise) > 0.01), st.integers(0, 10**6))
def test_stairs_keep_their_rise_and_vary_their_run_within_bounds(rise, layout):
    stairs = {"rise": rise, "run": 0.5, "start": 2, "vary": 0.4}
    x, before, after = surface({"stairs": stairs}, layout).edges(0, 101.9).T
    assert after - before == pytest.approx(rise) and before == pytest.approx(rise * np.arange(200))
    moved = x - (2 + 0.5 * np.arange(200))
    assert moved.min() > -1e-9 and moved.max() < 0.4 * 0.5


def test_each_trial_has_its_own_hurdles_and_the_audit_has_others():
    sim = Simulator(evogait.load_config("dog-hurdles"))
    genome = sim.controller.genes.random(np.random.default_rng(0), 1)[0]
    trials = [sim.trials([seed], 0.1, count=8).only(n) for seed in (1, 2) for n in range(8)]
    layouts = [sim.record(genome, trial)[0]._surface.edges(0, 60)[:16] for trial in trials]
    assert len({layout.tobytes() for layout in layouts}) == 16
    for edges in layouts:
        assert edges[::2, 2] == pytest.approx(0.16) and np.ptp(np.diff(edges[::2, 0])) > 0.1


def test_drawn_ground_passes_through_its_points_and_is_level_beyond():
    points = [[2, 0], [3, 0.5], [3, 0.2], [5, 0.4]]
    heights = surface({"points": points}).height(np.array([-50, 2.5, 2.999, 3.001, 4, 90]))
    assert heights == pytest.approx([0, 0.25, 0.5, 0.2, 0.3, 0.4], abs=1e-3)


def buggy(terrain, speed=720, **more):
    """A low bar on two wheels of 0.05 m, with a thin lance in front."""
    links = [
        link("bar", [-0.15, 0.05], [0.4, 0.05], 1.0) | {"radius": 0.003},
        *(link(name, [x, 0.05], [x, 0.05]) | {"radius": 0.05} for name, x in HUBS.items()),
    ]
    joints = [{"parent": "bar", "child": name} for name in HUBS]
    motor = {"type": "speed", "range": [-speed, speed], "max_torque": 0.15}
    motors = [motor | {"joint": name} for name in HUBS]
    return simulator(links, joints, motors, world={"terrain": terrain}, **more)


HUBS = {"rear": -0.15, "front": 0.15}


@BOTH_SOLVERS
@pytest.mark.parametrize("speed", [720, 4000])
def test_a_thin_link_does_not_pass_through_a_thin_wall(solver, speed):
    sim = buggy({"hurdles": {"height": 0.6, "width": 0.03, "spacing": 9, "start": 4}}, speed)
    trace = record(sim, steady(sim, -1), 8, rate=240, solver=solver)
    tip = trace.positions[:, 0, 0] + 0.275 * np.cos(np.radians(trace.angles[:, 0]))
    assert tip.max() == pytest.approx(4, abs=0.02)


@BOTH_SOLVERS
@pytest.mark.parametrize("rise", [0.08, -0.08])
def test_wheels_stay_on_a_course_that_falls_away_or_climbs(solver, rise):
    sim = buggy({"points": [[1, 0], [2, rise], [3, rise], [4, 3 * rise]], "slope": -3})
    trace = record(sim, steady(sim, -1), 7, rate=240, solver=solver)
    x, y = trace.positions[60:, 1].T
    assert x[-1] > 4 and y - trace._surface.height(x) == pytest.approx(0.05, abs=0.004)


@BOTH_SOLVERS
@pytest.mark.parametrize(
    ("terrain", "knocks_at"),
    [
        ({"hurdles": {"height": 0.3, "spacing": 9, "start": 2}}, {"tip": 2}),
        ({"hurdles": {"height": 0.01, "spacing": 9, "start": 2}}, {"front": 2, "rear": 2}),
        ({"points": [[1, 0], [2, 0.05], [3, 0]]}, {}),
        ({"points": [[2, 0], [2, 0.3], [2.1, 0.3], [2.1, 0]]}, {"tip": 2}),
        ({"points": [[2, 0], [2.001, 0.3], [2.1, 0.3], [2.101, 0]]}, {"tip": 2}),
        ({"points": [[2, 0], [2.01, 0.1], [2.02, 0.2], [2.03, 0.3], [2.1, 0]]}, {"tip": 2}),
    ],
)
def test_a_knock_is_a_touch_of_a_wall_and_of_nothing_else(solver, terrain, knocks_at):
    sim = buggy(terrain, task={"fitness": {"knock": 1}})
    trace = record(sim, steady(sim, -1), 6, rate=240, solver=solver)
    knocking = np.diff(trace._tallies["knock_time"], prepend=0) > 0
    bar, rear, front = trace.positions[:, :, 0].T
    places = {"tip": bar + 0.275, "front": front, "rear": rear}
    at_a_wall = [np.abs(places[part] - x) < 0.04 for part, x in knocks_at.items()]
    assert all(knocking[near].any() for near in at_a_wall)
    assert not (knocking & ~np.any(at_a_wall, axis=0)).any()


@pytest.mark.parametrize("lean", [0, 0.001, 0.1])
@pytest.mark.parametrize("pieces", [1, 100])
@pytest.mark.parametrize(
    ("x", "height", "words"), [(5, 3, "too high"), (0, 0.5, "under the start")]
)
def test_a_wall_is_refused_however_it_leans_or_is_drawn(lean, pieces, x, height, words):
    points = np.linspace([x, 0], [x + lean, height], pieces + 1).tolist()
    with pytest.raises(InputError, match=words):
        surface({"points": points})


@BOTH_SOLVERS
@pytest.mark.parametrize(("width", "falls"), [(0.02, False), (1.0, True)])
def test_falling_into_a_gap_is_a_fall(solver, width, falls):
    sim = buggy({"gaps": {"width": width, "spacing": 9, "start": 1}})
    trace = record(sim, steady(sim, -1), 5, rate=240, solver=solver)
    assert trace.fell == falls and (trace.centre[-1, 0] > 2) != falls


@BOTH_SOLVERS
def test_a_ground_sensor_is_on_while_a_rise_is_in_its_stretch(solver):
    sensor = {"type": "ground", "link": "bar", "ahead": [0.6, 0.9], "range": [0.1, 1]}
    sim = buggy(
        {"hurdles": {"height": 0.2, "width": 0.1, "spacing": 9, "start": 2}}, sensors=[sensor]
    )
    trace = record(sim, steady(sim, -1), 5, rate=240, solver=solver)
    seen_from = trace.positions[trace.sensors[:, 0] > 0, 0, 0]
    assert (seen_from.min(), seen_from.max()) == pytest.approx((2 - 0.9, 2.1 - 0.6), abs=0.02)


@pytest.mark.parametrize("controller", ["san", "rhythm", "mlp"])
def test_a_controller_acts_on_a_hurdle_before_it_touches_it(controller):
    def commands(height):
        hurdles = {"height": height, "spacing": 9, "start": 0.62}
        settings = {"controller": {"type": controller}, "world.terrain": {"hurdles": hurdles}}
        sim = Simulator(evogait.load_config("dog-hurdles", overrides=settings | {"search": {}}))
        genomes = np.random.default_rng(0).random((12, sim.controller.genes.size))
        return np.array([record(sim, genome, 0.06, 240).commands[:5] for genome in genomes])

    assert np.abs(commands(0.16) - commands(0.001)).max() > 0.01


@pytest.mark.parametrize("name", ["dog-stairs", "dog-hurdles", "car"])
@pytest.mark.parametrize(("rate", "depth"), [(960, 0.0), (240, 0.015)])
def test_no_link_of_a_shipped_champion_passes_through_the_ground(name, rate, depth):
    """At 240 Hz a paw moves by more than its radius in a step, so its axis may dip in."""
    champion = evogait.load_champion(name, overrides={"trials.rates": [rate], "trials.report": 1})
    body, trace = champion.creature, evogait.trace(champion)
    for index, part in enumerate(body.links):
        centre = complex(*geometry.mass_properties(body, part).centre)
        axis = np.linspace(complex(*part.from_), complex(*part.to), 30) - centre
        turns = np.exp(1j * np.radians(trace.angles[:, index]))
        points = ((trace.positions[:, index] @ (1, 1j))[:, None] + np.outer(turns, axis)).ravel()
        ground = np.minimum(*(trace._surface.height(points.real + x) for x in (-depth, depth)))
        assert (points.imag > ground - depth).all(), part.name


@pytest.mark.parametrize(
    ("terrain", "message"),
    [
        ({"stairs": {"rise": 9, "run": 1}}, r"stairs\.rise: a step of 9 m is too high"),
        ({"hurdles": {"height": 5, "spacing": 9}}, r"hurdles\.height: a step of 5 m is too high"),
        ({"points": [[0, 0], [3, 0], [3, 40]]}, r"points: a step of 40 m is too high"),
        ({"points": [[0, 0], [3, 1], [2, 1]]}, r"points\.2: runs backwards"),
        ({"gaps": {"width": 0.3, "spacing": 3, "start": 0}}, r"start: puts a gap under the start"),
        ({"gaps": {"width": 3, "spacing": 2}}, r"spacing: must be more than their width"),
        (
            {"points": [[-0.2, 0], [-0.2, -1], [0.3, -1], [0.3, 0]]},
            r"points\.1: .* under the start",
        ),
        ({"points": [[0.2, 0], [0.2, 0.3], [0.3, 0.3]]}, r"points\.1: ends a wall under the start"),
        ({"points": [[-3, 1], [-0.8, 1], [-0.7, 0]]}, r"points\.2: ends a wall under the start"),
        ({"roughness": 0.1, "stairs": {"rise": 0.1, "run": 1}}, r"cannot be added to 'stairs'"),
    ],
)
def test_a_course_that_cannot_be_run_is_refused(terrain, message):
    with pytest.raises(InputError, match=message):
        evogait.load_config("dog", overrides={"world.terrain": terrain})


@pytest.mark.parametrize(("x", "warned"), [(2, False), (200, True)])
def test_a_course_that_looks_typed_in_centimetres_is_warned_of(x, warned):
    config = evogait.load_config("dog", overrides={"world.terrain.points": [[x, 0], [2 * x, 1]]})
    assert any("level for 200 m" in each for each in warnings_about(config)) == warned


@BOTH_SOLVERS
@pytest.mark.parametrize(
    "terrain",
    [{"slope": 10}, {"hill_height": 3, "hill_length": 60}, {"points": [[5, 0], [5, 0.5], [99, 9]]}],
)
def test_a_trial_may_start_anywhere_along_the_ground(terrain, solver):
    sim = sled(world={"terrain": terrain})
    trial, genome = sim.trials([0], 0.5, varied=False), steady(sim, 0)
    trial.table["start_x"] = 43.0
    run = sim.record if solver == "pymunk" else lambda *given: record_in_lanes(sim, *given)
    trace = run(genome, trial)[0]
    x, y = trace.centre[[0, -1]].T
    assert x == pytest.approx(43, abs=0.03) and trace.contacts[-1].any()
    assert y == pytest.approx(sim.surface(trial).height(x), abs=0.06)
