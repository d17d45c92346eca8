"""An actor moves in a user's space as its champion does in its own trials."""

import math

import numpy as np
import pymunk
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pymunk import Vec2d

import evogait
from tests.actors.games import DT, add_box, add_crate, champion, mean_velocity, pixels, play, spawn

# One of each controller, actuator and drive, and a linkage.
KINDS = "dog", "person-run", "raptor", "walker", "biped", "biped-ppo", "jansen", "snake", "luxo"
FAST = "kangaroo", "horse-gallop", "dog-gallop"
FROM_OTHER_GROUND = "dog-stairs", "dog-hurdles", "bounder-hill"


@pytest.mark.parametrize("facing", [1, -1])
@pytest.mark.parametrize("name", [*KINDS, *FAST, *FROM_OTHER_GROUND])
def test_on_a_flat_floor_it_makes_its_own_speed_either_way(name, facing):
    space, trials = pixels(), champion(name).trials
    space.iterations = trials.iterations
    actor = spawn(name, space, facing=facing)
    speed = mean_velocity(space, actor, 10, 1 / min(trials.rates)).x
    assert not actor.fallen
    assert speed == pytest.approx(facing * champion(name).speed, rel=0.15)


@pytest.mark.parametrize("name", ["dog", "car", "crawler", "fish", "bird"])
def test_its_first_second_is_that_of_its_own_trial(name):
    plain = {"trials.varied": False, "world.terrain": {}, "task.duration": 1}
    if name == "crawler":  # it has pistons, and on land its gait is chaotic
        plain |= {"world.medium": "water"}
    own = evogait.load_champion(name, overrides=plain)
    trace = evogait.trace(own)
    space = pymunk.Space()
    space.gravity, space.collision_slop = (0, -9.81), 0.0005
    if name in ("dog", "car"):
        add_box(space, space.static_body, -50, 0, 50, -1)
    actor = evogait.spawn(own, space)
    start = actor.position
    play(space, [actor], 1)
    places = np.array([body.position - start for body in actor.bodies.values()])
    assert np.abs(trace.centre[-1] - trace.centre[0]).max() > 0.02
    assert places == pytest.approx(trace.positions[-1] - trace.centre[0], abs=0.01)


def places_in_own_frame(name, scale=1.0, pace=1.0, down=-math.pi / 2, facing=1):
    """Where its links are after half a second of its own time, in its own metres."""
    space, up = pymunk.Space(), -Vec2d(1, 0).rotated(down)
    space.gravity = -9.81 * scale * pace**2 * up
    space.collision_slop, space.collision_bias = 0.0005 * scale, space.collision_bias**pace
    along, at = max(up.perpendicular(), -up.perpendicular()), Vec2d(3, -2) * scale
    ends = (at + scale * (reach * along - up) for reach in (-20, 20))
    floor = pymunk.Segment(space.static_body, *ends, scale)
    floor.friction = 1
    if name != "bird":
        space.add(floor)
    actor = evogait.spawn(champion(name), space, at, facing, scale)
    play(space, [actor], 0.5 / pace, DT / pace)
    assert actor.pace == pytest.approx(pace)
    places = [(body.position - at) / scale for body in actor.bodies.values()]
    return np.array([(facing * each.dot(along), each.dot(up)) for each in places])


@settings(max_examples=15)
@given(
    name=st.sampled_from(["dog", "car", "bird", "biped", "crawler"]),
    scale=st.floats(0.1, 1000),
    pace=st.floats(0.3, 3),
    down=st.floats(-math.pi, math.pi),
    facing=st.sampled_from([1, -1]),
)
def test_the_motion_is_the_same_in_any_units_gravity_and_facing(name, scale, pace, down, facing):
    moved = places_in_own_frame(name, scale, pace, down, facing)
    assert moved == pytest.approx(places_in_own_frame(name), abs=0.01)


def test_steps_that_vary_and_gravity_that_changes_keep_the_gait():
    space, rng = pixels(gravity=900), np.random.default_rng(0)
    actor = spawn("dog", space)
    steps = rng.uniform(0.5, 1, 1500) * DT
    for dt in steps:
        play(space, [actor], dt, dt)
    own = champion("dog").speed
    assert actor.position.x / 100 / steps.sum() == pytest.approx(own * actor.pace, rel=0.15)
    space.gravity = 0, 981 / 4
    assert mean_velocity(space, actor, 10).x == pytest.approx(own / 2, rel=0.15)


@pytest.mark.parametrize("name", ["dog-run", "person", "car", "fish"])
def test_it_turns_round_and_carries_on(name):
    space = pixels()
    actor = spawn(name, space, at=(0, -500 * (name == "fish")))
    play(space, [actor], 3)
    before, bodies = mean_velocity(space, actor, 2).x, list(actor.bodies.values())
    position, velocity = actor.position, actor.velocity
    actor.turn()
    assert actor.facing == -1 and list(actor.bodies.values()) == bodies
    assert actor.position.get_distance(position) < 2
    assert tuple(actor.velocity) == pytest.approx((-velocity.x, velocity.y), abs=1e-3)
    assert mean_velocity(space, actor, 2).x == pytest.approx(-before, rel=0.15)
    assert not actor.fallen


def test_a_car_that_turns_on_a_slope_lies_along_it():
    space, tilt = pymunk.Space(), math.radians(8)
    space.gravity = 0, 981
    way = Vec2d(1, 0).rotated(-tilt)
    slope = pymunk.Segment(space.static_body, -2000 * way + (0, 20), 2000 * way + (0, 20), 20)
    slope.friction = 1
    space.add(slope)
    actor = spawn("car", space)
    assert not any(each.contact_point_set.points[0].distance < -0.5 for each in hits(space, actor))
    play(space, [actor], 3)
    trunk = next(iter(actor.bodies.values()))
    assert actor.position.y < -55 and trunk.angle == pytest.approx(-tilt, abs=0.1)
    actor.turn()
    assert trunk.angle == pytest.approx(-tilt, abs=0.1)
    assert mean_velocity(space, actor, 3).x < -0.5 and not actor.fallen


def hits(space, actor):
    return [hit for shape in actor.shapes for hit in space.shape_query(shape)]


@pytest.mark.parametrize("belt", [False, True])
def test_its_speed_counts_from_a_platform_or_a_belt(belt):
    space, platform = pymunk.Space(), pymunk.Body(body_type=pymunk.Body.KINEMATIC)
    space.gravity = 0, 981
    space.add(platform)
    top = add_box(space, platform, -5000, 0, 5000, 100)
    actor = spawn("person", space)
    if belt:
        top.surface_velocity = -200, 0
    else:
        platform.velocity = -200, 0
    for body in actor.bodies.values():
        body.velocity = -200, 0
    speed = mean_velocity(space, actor, 10).x + 2
    assert speed == pytest.approx(champion("person").speed, rel=0.15)


def test_its_ground_sensors_see_the_users_hurdles():
    def distance(seen):
        space = pixels()
        hurdles = [
            add_box(space, space.static_body, x, -16, x + 5, 0) for x in range(450, 6000, 600)
        ]
        actor = spawn("dog-hurdles", space)
        for hurdle in hurdles:
            hurdle.sensor = not seen
        heights = []
        for _ in range(80):
            play(space, [actor], 0.1)
            heights.append(-actor.position.y)
        return actor.position.x / 100, max(heights), actor.fallen

    (far, high, fell), (_, flat, _) = distance(True), distance(False)
    assert not fell and far > 20 and high > flat + 3


def test_sensors_and_filtered_shapes_are_not_felt():
    plain, busy = pixels(), pixels()
    add_box(busy, busy.static_body, -500, -30, 500, 0).sensor = True
    add_box(busy, busy.static_body, -500, -40, 500, 0).filter = pymunk.ShapeFilter(group=7)
    actors = [spawn("person", space, at=(-600, 0)) for space in (plain, busy)]
    for space, actor in zip((plain, busy), actors, strict=True):
        for shape in actor.shapes:
            shape.filter = pymunk.ShapeFilter(group=7)
        play(space, [actor], 5)
    assert actors[0].position.x > -300
    assert actors[0].position.get_distance(actors[1].position) < 5


def test_it_trades_momentum_with_a_crate_and_another_actor():
    space = pymunk.Space()
    space.gravity = 0, 981
    dog, other = spawn("dog", space), spawn("dog", space, at=(130, 0), facing=-1)
    crate = add_crate(space, 20, dog.position - (100, 0), velocity=(500, 0))
    play(space, [dog, other], 1)
    momentum = 20 * crate.velocity.x + dog.mass * (dog.velocity.x + other.velocity.x)
    assert momentum == pytest.approx(20 * 500)
    assert crate.velocity.x < 400 and other.velocity.x > 10


def test_a_crate_on_its_back_is_no_fall_but_being_bowled_over_is():
    space = pixels()
    dog, person = spawn("dog", space), spawn("person", space, at=(1000, 0))
    add_crate(space, 0.5, dog.position - (0, 40), size=20)
    add_crate(space, 70, (1100, -130), size=50, velocity=(-800, 0))
    play(space, [dog, person], 4)
    assert not dog.fallen and person.fallen and person.position.y > -30


def test_a_limp_creature_collapses():
    space = pixels()
    actor = spawn("horse", space)
    play(space, [actor], 1)
    standing = actor.position.y
    actor.limp()
    play(space, [actor], 3)
    assert actor.fallen and actor.position.y > 0.8 * standing


def test_a_fish_floats_and_chases_its_target():
    for way in -1, 1:
        space = pymunk.Space()
        space.gravity = 0, 981
        fish = spawn("fish-chase", space)
        fish.target = target = Vec2d(50, 150 * way)
        nearest = math.inf
        for _ in range(40):
            play(space, [fish], 0.5)
            nearest = min(nearest, fish.position.get_distance(target))
        assert nearest < 40
