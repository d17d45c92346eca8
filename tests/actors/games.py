"""The spaces that a game's maker would build."""

import functools

import pymunk
from pymunk import Vec2d

import evogait

DT = 1 / 240
champion = functools.cache(evogait.load_champion)


def add_box(space, body, left, top, right, bottom, friction=1.0):
    shape = pymunk.Poly(body, [(left, top), (right, top), (right, bottom), (left, bottom)])
    shape.friction = friction
    space.add(shape)
    return shape


def pixels(friction=1.0, gravity=981.0):
    """A space of 100 pixels to the metre, with y down and a floor at y = 0."""
    space = pymunk.Space()
    space.gravity = 0, gravity
    add_box(space, space.static_body, -5e4, 0, 5e4, 100, friction)
    return space


def add_crate(space, mass, at, size=30, velocity=(0, 0)):
    body = pymunk.Body(mass, pymunk.moment_for_box(mass, (size, size)))
    body.position, body.velocity = at, velocity
    space.add(body)
    add_box(space, body, -size / 2, -size / 2, size / 2, size / 2, 0.5)
    return body


def spawn(name, space, **arguments):
    return evogait.spawn(champion(name), space, **{"scale": 100} | arguments)


def play(space, actors, seconds, dt=DT):
    for _ in range(round(seconds / dt)):
        for actor in actors:
            actor.update(dt)
        space.step(dt)


def mean_velocity(space, actor, seconds, dt=DT) -> Vec2d:
    """The actor's, over this much more play, in m/s at 100 pixels to the metre."""
    start = actor.position
    play(space, [actor], seconds, dt)
    return (actor.position - start) / 100 / seconds
