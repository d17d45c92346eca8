"""Spawning, removing, copying and drawing actors, and what they say of bad input."""

import copy
import gc
import logging
import math
import pickle
import weakref

import numpy as np
import pygame
import pymunk
import pytest

import evogait
from tests.actors.games import DT, add_box, add_crate, mean_velocity, pixels, play, spawn

SETTINGS = "gravity", "iterations", "damping", "collision_slop", "collision_bias", "solver_mode"


@pytest.fixture
def said(caplog, monkeypatch):
    """A function that gives the warnings so far."""
    monkeypatch.setattr(logging.getLogger("evogait"), "propagate", True)
    return lambda: [each.getMessage() for each in caplog.records if each.levelno >= logging.WARNING]


def parts(space):
    return [*space.bodies, *space.shapes, *space.constraints]


def test_a_sound_space_is_left_as_it_was_and_hears_nothing(said):
    space = pixels(gravity=1000)
    before, own = [getattr(space, name) for name in SETTINGS], parts(space)
    actor = spawn("dog", space, at=(300, -50))
    assert actor.position.x == pytest.approx(300)
    assert max(shape.bb.top for shape in actor.shapes) == pytest.approx(-50, abs=0.6)
    assert all(body.space is space for body in actor.bodies.values())
    play(space, [actor], 2)
    actor.remove()
    assert [getattr(space, name) for name in SETTINGS] == before
    assert parts(space) == own and said() == []


@pytest.mark.parametrize(
    ("setting", "dt", "friction", "advice"),
    [
        ({}, 1 / 60, 1, "Set dt = 1 / 240"),
        ({"gravity": (0, 4 * 981)}, DT, 1, "Set dt = 1 / 480"),
        ({"iterations": 4}, DT, 1, "Set space.iterations = 10"),
        ({"collision_slop": 10}, DT, 1, "Set space.collision_slop = 0.05"),
        ({"gravity": (0, 0)}, DT, 1, "Set space.gravity"),
        ({}, DT, 0, "Set shape.friction = 1"),
    ],
)
def test_a_bad_setting_gets_one_message_that_says_what_to_set(said, setting, dt, friction, advice):
    space = pixels(friction)
    for name, value in setting.items():
        setattr(space, name, value)
    play(space, [spawn("dog", space, at=(x, 0)) for x in (0, 300)], 1, dt)
    (message,) = said()
    assert advice in message


@pytest.mark.parametrize(
    ("gravity", "scale", "advice"),
    [(981, 1, "scale=100, or make gravity 9.81."), (9.81, 100, "scale=1, or make gravity 981.")],
)
def test_a_muddle_of_pixels_and_metres_gets_one_message(said, gravity, scale, advice):
    spawn("dog", pixels(gravity=gravity), scale=scale).update(DT)
    (message,) = said()
    assert message.endswith(advice)


def test_a_foot_through_a_thin_floor_gets_a_message(said):
    space = pymunk.Space()
    space.gravity = 0, 981
    space.add(floor := pymunk.Segment(space.static_body, (-1e4, 0), (1e4, 0), 0))
    floor.friction = 1
    play(space, [spawn("dog", space, at=(0, -300))], 1)
    assert "give a segment a radius of 5" in said()[0]


def test_a_blow_up_leaves_it_limp(said):
    space = pixels()
    actor = spawn("dog", space)
    next(iter(actor.bodies.values())).velocity = math.nan, 0
    play(space, [actor], 0.1)
    actor.draw(pygame.Surface((10, 10)))
    actor.remove()
    assert actor.fallen and len(said()) == 1 and not space.constraints


@pytest.mark.parametrize(
    "bad",
    [
        {"scale": 0},
        {"scale": math.nan},
        {"scale": "100"},
        {"facing": 0},
        {"at": (0, math.inf)},
        {"at": 3},
        {"space": None},
        {"champion": 7},
    ],
    ids=str,
)
def test_a_bad_argument_is_named_and_adds_nothing(bad):
    space = pixels()
    with pytest.raises(evogait.InputError, match=f"^{next(iter(bad))} must be"):
        evogait.spawn(**{"champion": "cart", "space": space} | bad)
    assert not space.bodies


def test_a_bad_step_is_refused_and_one_of_no_time_does_nothing():
    actor = spawn("cart", pixels())
    for dt in -DT, math.nan, None:
        with pytest.raises(evogait.InputError, match=r"^dt must be"):
            actor.update(dt)
    actor.update(0)
    assert not actor.fallen


def test_a_champion_without_commands_says_so():
    actor = spawn("dog", pixels())
    assert actor.speed is None and actor.speeds is None
    with pytest.raises(evogait.InputError, match=r"takes no commands.*a speed"):
        actor.speed = 1
    with pytest.raises(evogait.InputError, match=r"takes no commands.*a jump"):
        actor.jump()


def test_a_removed_actor_is_freed_with_what_was_fixed_to_it():
    space = pixels()
    own, actor = parts(space), spawn("dog", space)
    trunk = next(iter(actor.bodies.values()))
    space.add(pymunk.Circle(trunk, 5), pymunk.PinJoint(trunk, space.static_body))
    play(space, [actor], 0.1)
    space.remove(actor.shapes[0])
    watched = [weakref.ref(each) for each in (actor, *parts(space)) if each not in own]
    actor.remove()
    actor.remove()
    actor.update(DT)
    actor.turn()
    assert parts(space) == own
    space.step(DT)  # until then the space keeps the shape that the test removed
    del actor, trunk
    gc.collect()
    assert [each() for each in watched if each()] == []


def test_a_collisions_callback_may_turn_remove_and_spawn():
    space, spawned = pixels(), []
    add_box(space, space.static_body, 200, -300, 300, 0).collision_type = 1
    add_box(space, space.static_body, -300, -300, -200, 0).collision_type = 2
    actor = spawn("dog", space)

    def replace(*_):
        actor.remove()
        if not spawned:
            spawned.append(spawn("cart", space))

    space.on_collision(1, begin=lambda *_: actor.facing == 1 and actor.turn())
    space.on_collision(2, begin=replace)
    play(space, [actor], 8)
    assert actor.facing == -1 and not actor.fallen
    assert set(space.bodies) == set(spawned[0].bodies.values())


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_copy_of_a_game_plays_on_by_itself(clone):
    space = pixels()
    actor = spawn("person", space)
    add_crate(space, 1, (-200, -15))
    play(space, [actor], 2)
    actor.draw(pygame.Surface((10, 10)))
    bare, (other_space, other) = space.copy(), clone((space, actor))
    speed = mean_velocity(space, actor, 3).x
    actor.remove()
    del space, actor
    gc.collect()
    play(bare, [], 0.2)
    assert mean_velocity(other_space, other, 3).x == pytest.approx(speed, rel=0.05)


@pytest.mark.parametrize("facing", [1, -1])
@pytest.mark.parametrize("gravity", [(0, 9.81), (0, -9.81), (7, 7)])
def test_it_is_drawn_over_its_shapes(gravity, facing):
    space, surface = pymunk.Space(), pygame.Surface((400, 400), pygame.SRCALPHA)
    space.gravity, space.collision_slop = gravity, 0.0005
    actor = spawn("dog", space, scale=1, facing=facing, at=(1, 1))
    play(space, [actor], 0.2)
    actor.draw(surface, (20, 10), zoom=150)
    drawn = pygame.surfarray.array_alpha(surface)[::5, ::5] > 128

    def solid(u, v):
        x, y = u + 0.5 - 20, v + 0.5 - 10
        point = x / 150, (400 - y if gravity[1] < 0 else y) / 150
        return space.point_query_nearest(point, 0.012, pymunk.ShapeFilter()) is not None

    shapes = np.array([[solid(u, v) for v in range(0, 400, 5)] for u in range(0, 400, 5)])
    assert (drawn & shapes).sum() > 0.85 * (drawn | shapes).sum() > 100
