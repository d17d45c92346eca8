"""Champions as actors in a game's space, at 100 pixels to the metre with y down.

python benchmarks/actors.py [speeds] [agile] [pack] [memory]

`speeds` sets each land champion beside trials under the audit's physics. `agile` gives commands, a
plank and a crate. `pack` times twenty dogs, and `memory` spawns and removes a thousand.
"""

import gc
import itertools
import statistics
import sys
import time

import numpy as np
import psutil
import pygame
import pymunk

import evogait
from storage.shipped import shipped
from worlds import standards
from worlds.settings import Terrain
from worlds.simulator import Simulator

SCALE = 100
AUDIT_TRIALS = 3  # of the audit's 32, which would take a quarter of an hour
DROPS = 0, 0.2, 0.4  # pixels: an actor's starts differ by the height that it falls
DOGS = 20


def add_box(space, body, left, top, right, bottom):
    box = pymunk.Poly(body, [(left, top), (right, top), (right, bottom), (left, bottom)])
    box.friction = 1
    space.add(box)


def flat_space():
    space = pymunk.Space()
    space.gravity = 0, 9.81 * SCALE
    add_box(space, space.static_body, -1e5, 0, 1e5, 100)
    return space


def play(space, actors, seconds, rate=240):
    """Step the space, and return the first actor's mean speed the way that it faces, m/s."""
    start = actors[0].position.x
    for _ in range(round(seconds * rate)):
        for actor in actors:
            actor.update(1 / rate)
        space.step(1 / rate)
    return (actors[0].position.x - start) * actors[0].facing / SCALE / seconds


def own_space(champion, facing):
    """A space with the ground that a champion was bred on, mirrored if it faces left."""
    space, simulator = pymunk.Space(), Simulator(champion)
    space.gravity = 0, 9.81 * SCALE
    surface = simulator.surface(simulator.trials([0], count=1))
    outline = surface.outline(np.array([-5.0, 250.0])) * (facing * SCALE, -SCALE)
    for (left, y), (right, end_y) in itertools.pairwise(outline.tolist()):
        if left != right:  # a wall is the side of a column
            corners = (left, y), (right, end_y), (right, end_y + 200), (left, y + 200)
            column = pymunk.Poly(space.static_body, corners)
            column.friction = 1
            space.add(column)
    return space


def shares_of_audit(champion, audited, own_ground):
    """The cells of a row of `speeds`, at the coarsest step and iterations that its trials had."""
    rate, iterations = min(champion.trials.rates), champion.trials.iterations
    shares, falls = [], 0
    for facing in 1, -1:
        made = []
        for drop in DROPS:
            space = own_space(champion, facing) if own_ground else flat_space()
            space.iterations = iterations
            actor = evogait.spawn(champion, space, (0, -drop), facing, SCALE)
            made.append(play(space, [actor], standards.DURATION, rate))
            falls += actor.fallen
        shares.append(f"{statistics.median(made) / audited:.0%}")
    return rate, iterations, *shares, f"{falls} of {2 * len(DROPS)}"


def speeds():
    """Print each land champion's median speed as an actor, as a share of its audited one.

    One that was bred on other ground gets a second row, on that ground.
    """
    print("| Champion | Ground | Audited, m/s | Rate, Hz | Iterations | Right | Left | Falls |")
    print("| --- " * 8 + "|")
    physics = {"rate": standards.RATE, "iterations": standards.ITERATIONS}
    for name in shipped("champion"):
        champion = evogait.load_champion(name)
        if champion.task.type not in ("run", "climb"):  # it swims, flies or takes commands
            continue
        audited = evogait.evaluate(
            champion, trials=AUDIT_TRIALS, duration=standards.DURATION, workers=1, **physics
        ).speed
        for ground in ["flat"] if champion.world.terrain == Terrain() else ["flat", "its own"]:
            cells = shares_of_audit(champion, audited, own_ground=ground != "flat")
            row = name, ground, f"{audited:.2f}", *cells
            print("|", " | ".join(map(str, row)), "|", flush=True)


def under_way(champion, speed, facing, seconds):
    """A space, and an actor in it that has been asked for this speed for so long."""
    space = flat_space()
    actor = evogait.spawn(champion, space, facing=facing, scale=SCALE)
    actor.speed = speed
    play(space, [actor], seconds)
    return space, actor


def crosses_a_plank(champion, facing, start):
    """Whether it walks over a fixed plank, 4 cm thick and 30 cm wide, that begins at this x.

    To go down and get up again is a failure too.
    """
    space, actor = under_way(champion, champion.speeds.walk, facing, 0.1)
    add_box(space, space.static_body, facing * start, -4, facing * (start + 30), 0)
    standing, lowest = -actor.position.y, -actor.position.y
    for _ in range(round(20 * (6 / champion.speeds.walk + 2))):
        play(space, [actor], 0.05)
        lowest = min(lowest, -actor.position.y)
    return lowest > 0.8 * standing and actor.position.x * facing > start + 150


def takes_a_crate(champion, speed, way, seconds):
    """Whether it stays up when a crate of a tenth of its mass hits it at 3 m/s."""
    space, actor = under_way(champion, speed, 1, seconds)
    mass, side = actor.mass / 10, 25
    crate = pymunk.Body(mass, pymunk.moment_for_box(mass, (side, side)))
    beside = actor.position - (way * 300, 0), actor.position
    hit = space.segment_query_first(*beside, side * 0.75, pymunk.ShapeFilter())
    crate.position = beside[0].interpolate_to(beside[1], hit.alpha)
    crate.velocity = actor.velocity.x + way * 3 * SCALE, 0
    space.add(crate)
    add_box(space, crate, -side / 2, -side / 2, side / 2, side / 2)
    play(space, [actor], 0.5)
    space.remove(crate, *crate.shapes)  # the blow is the test, and not a crate under its feet
    play(space, [actor], 3)
    return not actor.fallen


def agile():
    """Print how each agile champion holds its commands, crosses a plank and takes a crate."""
    print("| Champion | Asked, m/s | Held, facing right; left | Planks | Crates |")
    print("| --- | --- | --- | --- | --- |")
    for name in (name for name in shipped("champion") if name.endswith("-agile")):
        champion = evogait.load_champion(name)
        back, walk, run = champion.speeds
        asked, held = (back, 0, walk, (walk + run) / 2, run), []
        for facing in 1, -1:
            games = (under_way(champion, speed, facing, 4) for speed in asked)
            held.append(", ".join(f"{play(space, [actor], 6):.2f}" for space, actor in games))
        planks = [crosses_a_plank(champion, f, x) for f in (1, -1) for x in range(200, 320, 15)]
        blows = [(v, way, 3 + i / 5) for v in (0, walk) for way in (1, -1) for i in range(4)]
        crates = [takes_a_crate(champion, *blow) for blow in blows]
        counts = (f"{sum(each)} of {len(each)}" for each in (planks, crates))
        row = name, ", ".join(f"{speed:.2f}" for speed in asked), "; ".join(held), *counts
        print("|", " | ".join(row), "|", flush=True)


def seconds_of(job):
    start = time.process_time()
    job()
    return time.process_time() - start


def pack():
    """Print how many times real time twenty dogs run at, and the share that is pymunk's step."""
    print("| Dogs | Steps a second | Times real time | In `space.step` | Drawing, ms a frame |")
    print("| --- | --- | --- | --- | --- |")
    for name in "dog", "dog-agile":
        for rate in 240, 480:
            print(f"| {DOGS} of {name} | {rate} | {time_a_pack(name, rate)} |", flush=True)


def time_a_pack(name, rate, seconds=5):
    """The last three cells of a row of `pack`."""
    champion, space = evogait.load_champion(name), flat_space()
    dogs = [evogait.spawn(champion, space, (150 * i, 0), scale=SCALE) for i in range(DOGS)]
    for dog in dogs if champion.speeds else ():
        dog.speed = dog.speeds.walk
    play(space, dogs, 1, rate)
    updating = stepping = 0.0
    for _ in range(seconds * rate):
        updating += seconds_of(lambda: [dog.update(1 / rate) for dog in dogs])
        stepping += seconds_of(lambda: space.step(1 / rate))
    assert not any(dog.fallen for dog in dogs)
    screen, whole = pygame.Surface((4200, 200)), updating + stepping
    frames = [seconds_of(lambda: [dog.draw(screen, (0, 150)) for dog in dogs]) for _ in range(9)]
    return f"{seconds / whole:.1f} | {stepping / whole:.0%} | {1e3 * statistics.median(frames):.0f}"


def memory():
    """Print what a thousand spawns and removals leave in the space, and in memory, once warm."""
    champion, space = evogait.load_champion("dog"), flat_space()

    def churn(count):
        for _ in range(count):
            actor = evogait.spawn(champion, space, scale=SCALE)
            play(space, [actor], 0.02)
            actor.remove()
        gc.collect()
        return psutil.Process().memory_info().rss / 1e6

    before, start = churn(1000), time.process_time()
    after = churn(1000)
    left = len(space.bodies) + len(space.constraints) + len(space.shapes) - 1  # but the floor
    print(f"1,000 spawns and removals: {time.process_time() - start:.0f} ms each,")
    print(f"{left} parts left, and {before:.1f} MB before and {after:.1f} MB after")


if __name__ == "__main__":
    parts = {job.__name__: job for job in (speeds, agile, pack, memory)}
    for part in sys.argv[1:] or parts:
        parts[part]()
