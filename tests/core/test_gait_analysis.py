"""Made-up motions get the right names and measures."""

import dataclasses
import json
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from evolution.analysis import footsteps
from evolution.analysis.gait import Foot, Gait
from evolution.analysis.measuring import Analysis
from evolution.analysis.period import find_period
from tests.core.puppets import BONE, HIP, RADIUS, RATE, Step, bird, cart, four, on_legs, two, worm
from tests.support import ROOT

HZ, STRIDE = 1.25, 1.2  # the puppets' usual ones
SIX = [f"{place}-{side}" for place in ("hind", "middle", "fore") for side in ("far", "near")]
TRIPODS = 0, 0.5, 0.5, 0, 0, 0.5
CARRIED = Step(0, 0)
DRAGGED = Step(0, 1, lift=0, skid=1)


def legs(names, phases, duty):
    return {name: Step(phase, duty) for name, phase in zip(names, phases, strict=True)}


def pair(phases, duty):
    return legs(["far", "near"], phases, duty)


def quad(phases, duty):
    return legs(["hind-far", "hind-near", "fore-far", "fore-near"], phases, duty)


ON_LEGS = {
    "walk on two": pair([0, 0.5], 0.6),
    "walk with a limp": pair([0, 0.35], 0.7),
    "walk on a hind and a fore leg": legs(["hind", "fore"], [0, 0.5], 0.6),
    "walk on four": quad([0, 0.5, 0.25, 0.75], 0.75),
    "walk on six": legs(SIX, TRIPODS, 0.6),
    "run on two": pair([0, 0.5], 0.3),
    "run on the hind legs": quad([0, 0.5, 0, 0], 0.3) | {"fore-far": CARRIED, "fore-near": CARRIED},
    "run on six": legs(SIX, TRIPODS, 0.35),
    "walk on six with short stances": legs(SIX, [0, 0.5, 0.17, 0.67, 0.33, 0.83], 0.22),
    "hop on one": {"only": Step(0, 0.4)},
    "hop on two": pair([0, 0.03], 0.4),
    "hop on one of two": {"far": CARRIED, "near": Step(0, 0.4)},
    "hop on four": quad([0, 0.02, 0.97, 0], 0.4),
    "skip unevenly": pair([0, 0.25], 0.3),
    "skip with one foot ahead": {"far": Step(0, 0.3, lead=0.3), "near": Step(0.5, 0.3, lead=-0.3)},
    "trot with flight": quad([0, 0.5, 0.5, 0], 0.35),
    "trot without flight": quad([0, 0.5, 0.55, 0.05], 0.6),
    "pace": quad([0, 0.5, 0, 0.5], 0.4),
    "bound on four": quad([0, 0, 0.5, 0.5], 0.3),
    "bound on a hind and a fore leg": legs(["hind", "fore"], [0, 0.45], 0.3),
    "gallop transverse": quad([0, 0.15, 0.35, 0.5], 0.25),
    "gallop rotary": quad([0, 0.15, 0.65, 0.5], 0.22),
    "canter": quad([0, 0.3, 0.3, 0.6], 0.32),
    "crawl dragging a foot": {"far": DRAGGED, "near": Step(0, 0.5)},
}
every_legged_gait = pytest.mark.parametrize("case", ON_LEGS)


def rough(motion, seed=0):
    """As physics gives it: joints tremble, feet bounce as they land, and scuff in mid-swing."""
    random, trace = np.random.default_rng(seed), motion.trace
    contacts = trace.contacts.copy()
    for down in contacts.T:
        starts, ends = footsteps.spells(down.copy())
        for start in starts[random.random(len(starts)) < 0.6]:
            down[start + 2 : start + 5] = False
        for middle in (ends[:-1] + starts[1:]) // 2:
            down[middle : middle + 2] = random.random() < 0.3
    angles, bends = (a + random.normal(0, 1, a.shape) for a in (trace.angles, trace.joint_angles))
    return motion.changed(contacts=contacts, angles=angles, joint_angles=bends)


def apart(first, second):
    return abs((first - second + 0.5) % 1 - 0.5)


# Names


@every_legged_gait
@pytest.mark.parametrize(
    "options",
    [{}, {"stride": -STRIDE}, {"size": 0.04}, {"size": 9}, {"terrain": {"slope": 20}}],
    ids=["plain", "backwards", "tiny", "huge", "uphill"],
)
def test_a_gait_on_legs_is_named_and_timed(case, options):
    gait, size = on_legs(ON_LEGS[case], **options).gait(), options.get("size", 1)
    assert gait.name == case.split()[0]
    assert gait.stride_rate == approx(HZ / math.sqrt(size), rel=0.005)
    assert gait.stride_length == approx(STRIDE * size, rel=0.005)
    assert gait.froude == approx((HZ * STRIDE) ** 2 / (9.81 * HIP), rel=0.005)


@every_legged_gait
def test_noise_bounces_scuffs_and_a_wavering_pace_change_no_name(case):
    gait = rough(on_legs(ON_LEGS[case], waver=0.08)).gait()
    assert gait.name == case.split()[0]
    assert gait.stride_rate == approx(HZ, rel=0.02)
    for name, step in ON_LEGS[case].items():
        if 0 < step.duty < 1:
            assert gait.feet[name].footfalls == approx(1, abs=0.1)


def step_and_hop(seconds):
    """Each foot lands twice running, as a child's does, and the two take turns evenly."""
    motion = two(0, 0.5, 0.42, hz=0.8, seconds=seconds)
    through = (0.8 * motion.trace.time + 1e-6) % 1
    for foot, phase in (("far", 0), ("near", 0.5)):
        motion = motion.touching(foot, np.abs((through - phase) % 1 - 0.21) < 0.06, False)
    return motion


@pytest.mark.parametrize("seconds", [11, 11.5, 12, 12.5, 13, 13.5, 14])
def test_a_step_and_a_hop_on_each_foot_is_a_skip_and_one_stride(seconds):
    gait = step_and_hop(seconds).gait()
    assert (gait.name, gait.stride_rate) == ("skip", approx(0.8, rel=0.005))
    assert [foot.footfalls for foot in gait.feet.values()] == approx([2, 2], abs=0.25)
    assert gait.feet["near"].phase == approx(0.5, abs=0.01)


@pytest.mark.parametrize(("hz", "name"), [(1.15, "walk"), (2.5, "run")])
def test_short_stances_with_no_flight_are_a_run_only_at_speed(hz, name):
    gait = four([0, 0.5, 0.25, 0.75], 0.35, hz=hz).gait()
    assert (gait.name, gait.flight) == (name, 0)


@pytest.mark.parametrize(("hz", "name"), [(1.15, "walk"), (2.5, "gallop")])
def test_uneven_short_stances_with_no_flight_are_a_gallop_only_at_speed(hz, name):
    gait = four([0, 0.25, 0.5, 0.75], 0.35, hz=hz).gait()
    assert (gait.name, gait.flight) == (name, 0)


def on_its_knees(motion, keeps_feet):
    """Each thigh is down whenever its foot was, with that foot or in its place."""
    for foot in motion.gait().feet:
        down = motion.trace.contacts[:, motion.trace.links.index(foot)]
        motion = motion.touching(f"{foot}-thigh", down).touching(foot, down, keeps_feet)
    return motion


@pytest.mark.parametrize("keeps_feet", [True, False])
@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("trot", lambda: four([0, 0.5, 0.5, 0], 0.3)),
        ("run", lambda: two(0, 0.5, 0.44)),
        ("hop", lambda: two(0, 0, 0.4)),
        ("crawl", lambda: four([0, 0.5, 0.25, 0.75], 0.75)),
    ],
)
def test_knees_count_as_feet_in_a_gait_with_flight(name, make, keeps_feet):
    assert on_its_knees(make(), keeps_feet).gait().name == name


def test_the_far_side_alone_tells_a_trot_from_a_pace():
    trot = four([0, 0.5, 0.5, 0], 0.4)
    creature = trot.experiment.creature
    crossed = (("hind-far", "hind-near"), ("fore-near", "fore-far"))
    other = creature.model_validate(creature.model_dump() | {"anatomy": {"pairs": crossed}})
    pace = trot._replace(experiment=trot.experiment.replace(creature=other))
    assert (trot.gait().name, pace.gait().name) == ("trot", "pace")


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("crawl", lambda: worm(0.4)),
        ("crawl", lambda: worm(-0.4, leap=0.1)),
        ("crawl", lambda: two(0, 0.5, 0.6).touching("far-shank", slice(None))),
        ("hop", lambda: worm(0.4, leap=0.5)),
        ("hop", lambda: two(0, 0, 0.4, stride=0)),
        ("roll", lambda: worm(2, spin=0.5)),
        ("roll", lambda: cart(1, 1)),
        ("roll", lambda: cart(-1, -1)),
        ("swim", lambda: worm(0.4, habitat="water")),
        ("swim", lambda: worm(0.4j, habitat="water")),
        ("swim", lambda: worm(0, habitat="water", wind=-0.4)),
        ("fly", lambda: worm(0.4, height=3)),
        ("fly", lambda: bird(5 + 1j, beat=60)),
        ("fly", lambda: bird(0, beat=60)),
        ("glide", lambda: bird(5 - 1j, beat=0)),
        ("glide", lambda: bird(5 - 1j, beat=4)),
        ("drift", lambda: bird(1 - 5j, beat=0)),
        ("drift", lambda: bird(5, beat=0, gravity=9.81)),
        ("drift", lambda: worm(0.4, habitat="water", wind=0.4)),
        ("drift", lambda: worm(0.4, bend=0, habitat="water")),
        ("drift", lambda: worm(-0.4, bend=0, terrain={"slope": 30})),
        ("drift", lambda: cart(1, 0)),
        ("stand", lambda: worm(0, bend=0)),
        ("stand", lambda: worm(0)),
        ("stand", lambda: two(0, 0.5, 0.6, stride=0)),
        ("stand", lambda: cart(0, 1)),
    ],
)
def test_other_ways_of_moving_and_of_not_moving_are_named(name, make):
    assert make().gait().name == name


def test_an_early_fall_is_no_gait_and_a_late_one_leaves_the_gait_before_it():
    walk = two(0, 0.5, 0.6)
    assert walk.touching("trunk", slice(2 * RATE, None)).gait().name == "fall"
    angles = walk.trace.angles.copy()
    angles[9 * RATE :, 0] = 80
    late = walk.changed(angles=angles).touching("trunk", slice(10 * RATE, None)).gait()
    assert (late.name, late.greatest_lean, late.other_contacts) == ("walk", 0, {})


# Measures


UNEVEN = {
    "hind-far": Step(0.1, 0.7, lift=0.05),
    "hind-near": Step(0.55, 0.6, lift=0.2, skid=0.5),
    "fore-far": Step(0.3, 0.4, lift=0.12, skid=-0.25, lead=0.2),
    "fore-near": Step(0.9, 0.5, lift=0.02, skid=1, lead=-0.3),
}


@pytest.mark.parametrize(
    ("size", "slope", "way"), [(1, 0, 1), (0.05, 0, 1), (1, 0, -1), (1, 25, 1), (6, -15, -1)]
)
def test_each_foot_has_its_own_duty_slip_lift_and_phase(size, slope, way):
    gait = on_legs(UNEVEN, stride=way * STRIDE, size=size, terrain={"slope": slope}).gait()
    assert list(gait.feet) == list(UNEVEN)
    assert gait.speed == approx(HZ * STRIDE * math.sqrt(size), rel=1e-3)
    for name, step in UNEVEN.items():
        foot = gait.feet[name]
        assert foot.duty == approx(step.duty, abs=0.01)
        assert foot.slip == approx(step.duty * abs(step.skid), abs=0.01)
        assert foot.lift == approx(step.lift * size, rel=0.01)
        assert foot.phase == approx((step.phase - 0.1) % 1, abs=0.01)
        assert foot.footfalls == approx(1, abs=0.05)
    assert (gait.feet["fore-far"].ahead, gait.feet["fore-near"].ahead) == (way > 0, way < 0)


@pytest.mark.parametrize(("duty", "flight"), [(0.6, 0), (0.45, 0.1), (0.2, 0.6)])
def test_flight_is_the_time_that_neither_foot_covers(duty, flight):
    gait = two(0, 0.5, duty).gait()
    assert gait.flight == approx(flight, abs=0.01)
    assert gait.name == ("run" if flight else "walk")
    assert [foot.ahead for foot in gait.feet.values()] == approx([0.5, 0.5], abs=0.01)


def test_a_foot_that_takes_no_steps_has_no_phase_and_the_next_one_counts_from_zero():
    steps = {"hind": DRAGGED, "far": Step(0.2, 0.6), "near": Step(0.6, 0.6), "fore": CARRIED}
    feet = on_legs(steps).gait().feet
    assert [foot.phase for foot in feet.values()] == [None, 0, approx(0.4, abs=0.01), None]
    assert (feet["hind"].slip, feet["hind"].lift, feet["hind"].ahead) == approx((1, 0, None))
    assert (feet["fore"].duty, feet["fore"].slip, feet["fore"].footfalls) == (0, 0, 0)


def test_the_slowest_foot_sets_the_stride():
    gait = on_legs({"hind": Step(0, 0.6, beats=2), "fore": Step(0.1, 0.6)}).gait()
    assert gait.stride_rate == approx(HZ, rel=0.005)
    assert [foot.footfalls for foot in gait.feet.values()] == approx([2, 1], abs=0.1)


def test_a_slow_sway_over_several_strides_is_not_the_stride():
    walk = two(0, 0.5, 0.6, seconds=20)
    angles = walk.trace.angles.copy()
    angles[:, 0] = 40 * np.sin(2 * np.pi * HZ / 4 * walk.trace.time)
    assert walk.changed(angles=angles).gait().stride_rate == approx(HZ, rel=0.005)


@pytest.mark.parametrize(("turning", "slip"), [(1, 0), (0, 1), (1.5, 0.5), (-1, 2)])
def test_rolling_is_no_slip_but_skidding_and_spinning_are(turning, slip):
    assert [f.slip for f in cart(1, turning).gait().feet.values()] == approx([slip] * 2, abs=1e-6)


def test_a_wheels_stride_is_one_turn():
    assert cart(1, 1).gait().stride_length == approx(2 * math.pi * 0.25, rel=0.005)


def test_a_joint_that_goes_round_has_turns_and_no_swing():
    gait = cart(1, 1).gait()
    assert gait.turns == approx(dict.fromkeys(["rear", "front"], -1 / (2 * math.pi * 0.25)))
    assert gait.swings == {}


def test_a_flyers_stride_is_one_wingbeat_and_it_has_no_feet():
    gait = bird(4 + 3j, beat=60).gait()
    assert str(gait) == "fly, stride 1.67 m, 3.00 Hz"
    assert (gait.speed, gait.swings["wing"]) == approx((5, 60), rel=0.005)
    assert (gait.froude, gait.feet) == (None, {})


def test_on_stairs_a_foot_is_measured_from_its_own_step():
    """Each foot lands in the middle of every second step, and the body climbs as a ramp does."""
    rise, run = 0.1, STRIDE / 2
    level = two(
        0, 0.5, 0.6, terrain={"stairs": {"rise": rise, "run": run, "start": 1.8, "vary": 0}}
    )
    trace, surface = level.trace, level.trace._surface
    positions = trace.positions.copy()
    positions[..., 0] += 1.8 + run / 2 - positions[0, trace.links.index("far"), 0]
    positions[..., 1] += positions[:, :1, 0] * rise / run
    for foot in map(trace.links.index, ("far", "near")):
        down = np.flatnonzero(trace.contacts[:, foot])
        under = np.interp(trace.time, trace.time[down], surface.height(positions[down, foot, 0]))
        positions[:, foot, 1] = trace.positions[:, foot, 1] + under
    gait = level.changed(positions=positions, centre=positions[:, 0]).gait()
    assert (gait.name, gait.stride_rate) == ("walk", approx(HZ, rel=0.005))
    assert gait.stride_length == approx(2 * math.hypot(run, rise), rel=0.005)
    for foot, phase in zip(gait.feet.values(), (0, 0.5), strict=True):
        measured = foot.duty, foot.slip, foot.phase, foot.footfalls
        assert measured == approx((0.6, 0, phase, 1), abs=0.05)
        assert 0.1 - rise / 2 < foot.lift < 0.1 + rise


@pytest.mark.parametrize(("lean", "reads"), [(0, 0), (25, 25), (-25, 25), (350, 10)])
def test_lean_is_the_trunks_angle_either_way(lean, reads):
    gait = two(0, 0.5, 0.6, lean=lean).gait()
    assert (gait.lean, gait.greatest_lean) == approx((reads, reads))


def test_a_swing_is_the_range_of_the_median_stride():
    crawl = worm(0.4, bend=50)
    bends = crawl.trace.joint_angles.copy()
    bends[7 * RATE] = 170  # one jolt
    assert crawl.changed(joint_angles=bends).gait().swings == {"front": approx(50, abs=0.1)}
    # Stepping on the spot, a knee bends by just what the lift takes from the leg's span.
    bends = [2 * math.degrees(math.acos((HIP - RADIUS - up) / 2 / BONE)) for up in (0, 0.1)]
    swings = two(0, 0.5, 0.6, stride=0).gait().swings
    assert swings["far-knee"] == approx(bends[1] - bends[0], abs=0.05)


def test_other_links_on_the_ground_are_listed_with_their_shares():
    walk = two(0, 0.5, 0.6)
    gait = walk.touching("near-thigh", (HZ * walk.trace.time + 1e-6) % 1 < 0.2).gait()
    assert (gait.name, gait.other_contacts) == ("walk", {"near-thigh": approx(0.2, abs=0.01)})
    assert "also on the ground: near-thigh 20%" in gait.details()


def test_regularity_falls_as_strides_differ():
    steady, wavering, ragged = (two(0, 0.5, 0.6, waver=w).gait().regularity for w in (0, 0.1, 0.2))
    assert steady == approx(1, abs=1e-3) and steady - 0.01 > wavering > ragged + 0.01


def test_the_start_up_is_left_out():
    walk, hop = two(0, 0.5, 0.6), two(0, 0, 0.3, hz=3, stride=0.1, lean=40)
    first = slice(3 * RATE)
    keys = "angles", "joint_angles", "contacts", "positions", "centre"
    arrays = {key: getattr(walk.trace, key).copy() for key in keys}
    for key, values in arrays.items():
        values[first] = getattr(hop.trace, key)[first]
    assert walk.changed(**arrays).gait() == walk.gait()


def test_a_body_that_turns_back_keeps_its_speed():
    swim = worm(0.4, habitat="water")
    centre = swim.trace.centre.copy()
    centre[:, 0] = 0.4 * np.abs(swim.trace.time - 6.5)
    assert swim.changed(centre=centre).gait().speed == approx(0.4, rel=0.01)


def test_a_leap_adds_nothing_to_the_speed_and_a_legless_froude_uses_half_the_length():
    gait = worm(0.4, leap=0.5, gravity=2).gait()
    assert (gait.speed, gait.flight, gait.feet) == (approx(0.4), approx(0.5, abs=0.01), {})
    assert gait.froude == approx(0.4**2 / (2 * (1 + RADIUS)))


def test_a_swimmer_is_measured_through_the_water_and_has_no_weight_or_flight():
    gait = worm(0.1 + 0.4j, hz=1.6, habitat="water", wind=-0.2).gait()
    assert (gait.speed, gait.stride_rate) == approx((0.5, 1.6), rel=0.005)
    assert gait.stride_length == approx(0.5 / 1.6, rel=0.005)
    assert (gait.froude, gait.flight, gait.feet, gait.other_contacts) == (None, None, {}, {})


def test_what_cannot_be_measured_is_none():
    gait = cart(0, 0).gait()
    assert (gait.stride_length, gait.stride_rate, gait.regularity) == (None, None, None)
    assert gait.feet["rear"] == Foot(1, None, approx(0), None, None, None)
    assert worm(0.4, gravity=0).gait().froude is None


@pytest.mark.parametrize("rows", [1, 2, 3, 5, 40])
def test_a_trace_of_a_moment_gives_finite_figures(rows):
    gait = four([0, 0.5, 0.5, 0], 0.4, seconds=(rows - 1) / RATE).gait()
    json.dumps(dataclasses.asdict(gait), allow_nan=False)
    assert gait.stride_rate is None


def test_the_typical_stride_starts_at_a_touchdown_and_is_not_the_odd_one():
    run = two(0, 0.5, 0.3)
    odd = slice(round(5 * RATE / HZ), round(6 * RATE / HZ))
    run = run.touching("near", odd, False)
    first, last = Analysis(*run).strides.typical(run.trace.contacts)
    far = run.trace.contacts[:, run.trace.links.index("far")]
    assert far[first] and not far[first - 1] and last - first == RATE / HZ and first > odd.start


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.floats(0, 1), st.floats(0.2, 0.8)), min_size=4, max_size=4),
    st.floats(0.6, 3),
    st.floats(0.03, 20),
    st.sampled_from([1, -1]),
)
def test_any_steady_footfalls_are_read_back(timings, hz, size, way):
    steps = {name: Step(*timing) for name, timing in zip(UNEVEN, timings, strict=True)}
    gait = on_legs(steps, hz=hz, size=size, stride=way * STRIDE).gait()
    assert gait.stride_length == approx(STRIDE * size, rel=0.01)
    for name, step in steps.items():
        assert gait.feet[name].duty == approx(step.duty, abs=0.02)
        assert apart(gait.feet[name].phase, step.phase - timings[0][0]) < 0.02


@given(st.floats(12, 150), st.floats(0, 1), st.floats(0, 1))
def test_a_period_is_found_between_rows_and_is_no_harmonic(period, overtone, shift):
    turn = 2 * np.pi * np.arange(700) / period
    angles = 20 * np.column_stack([np.sin(turn), overtone * np.sin(2 * turn + 6 * shift)])
    assert find_period(angles) == approx(period, rel=0.01)


def test_stillness_noise_and_a_steady_drift_have_no_period():
    assert find_period(np.full((500, 2), 30.0)) is None
    assert find_period(np.random.default_rng(0).normal(0, 20, (500, 3))) is None
    assert find_period(np.linspace(0, 90, 500)[:, None]) is None


# Words


def test_a_gait_is_put_in_words():
    gait = on_legs({"far": Step(0, 0.3), "near": Step(0.5, 0.3, lift=0.25)}, lean=5).gait()
    assert str(gait) == "run, stride 1.20 m, 1.25 Hz, Froude 0.23, flight 40%"
    far, near, swings, whole = gait.details()
    assert far == "far: duty 0.30, slip 0.00, lift 0.100 m, phase 0.00, ahead 50%"
    assert near == "near: duty 0.30, slip 0.00, lift 0.250 m, phase 0.50, ahead 50%"
    assert swings.startswith("swings: far-hip ")
    assert whole == "lean 5°, at most 5°, regularity 1.00"
    assert str(worm(0.4, habitat="water").gait()) == "swim, stride 0.20 m, 2.00 Hz"
    assert str(worm(0).gait()) == "stand"


def test_a_millipede_gets_a_few_lines():
    foot = Foot(0.5, 0, 0.1, 0.999, None, 1)
    many = {f"leg-{number}": foot for number in range(30)}
    gait = dataclasses.replace(worm(0.4).gait(), feet=many, swings=dict.fromkeys(many, 20))
    lines = gait.details()
    assert lines[0] == "leg-0: duty 0.50, slip 0.00, lift 0.100 m, phase 0.00"
    assert lines[7] == "and 23 more feet" and lines[-2].endswith("leg-7 20° and 22 more")


def test_every_measure_and_name_is_in_the_docs():
    page = (ROOT / "docs" / "gaits.md").read_text("utf-8")
    keys = [field.name for kind in (Gait, Foot) for field in dataclasses.fields(kind)]
    names = [case.split()[0] for case in ON_LEGS] + [
        "roll",
        "swim",
        "fly",
        "glide",
        "stand",
        "drift",
        "fall",
    ]
    assert [word for word in keys + names if f"`{word}`" not in page] == []
