"""Keeping score after each tick, and noticing that a trial is over."""

import math

from creatures.geometry import GRAVITY
from numerics.compiled import compiled
from numerics.records import Floats
from worlds import standards
from worlds.loop.actuation import read_forces
from worlds.loop.frames import bend, centre_of_mass, norm, past_limit
from worlds.loop.ground import clearance, feel_ground, lay_ground
from worlds.loop.tables import Model, State

PATH_RATE = 20  # points a second in a target's path
JUMP_WINDOW = 2.0  # s: the best leap in each counts
SUPPORT_BITS = 62
_FAR_AHEAD = 1e9  # m: where eyes look when there is no target
_STILL_SPEED = 1e-3  # body lengths a second
_STILL_TIME = 0.25  # s
_LEAST_SWING = 0.04  # s off the ground, for the next touch to be a new footfall
_SUPPORT_SHARE = 0.04  # of the time on the ground makes an end a support


@compiled
def move_target(model: Model, state: State, path: Floats) -> None:
    """`path` has a row of x and y from the start for each 1/PATH_RATE s, or none."""
    run, tally = state.run[0], state.tally[0]
    if run.target_held:
        return
    if not len(path):
        tally.target_x, tally.target_y = _FAR_AHEAD, 0.0
        return
    place = min(tally.time * PATH_RATE, len(path) - 1.0)
    row = min(int(place), len(path) - 2)
    share = place - row
    tally.target_x = run.start_x + path[row, 0] + share * (path[row + 1, 0] - path[row, 0])
    tally.target_y = run.start_y + path[row, 1] + share * (path[row + 1, 1] - path[row, 1])


@compiled
def _count_following(model: Model, state: State, duration: float) -> None:
    run, tally, size = state.run[0], state.tally[0], model.scene[0].size
    dx, dy = tally.target_x - run.start_x, tally.target_y - run.start_y
    distance = norm(dx - tally.x, dy - tally.y)
    tally.target_distance_sum += distance * duration
    tally.closeness_sum += (size / (size + distance) - size / (size + norm(dx, dy))) * duration
    tally.farthest = max(tally.farthest, norm(tally.x, tally.y))


@compiled
def _count_contacts(model: Model, state: State, least_gap: float) -> None:
    scene, run, tally = model.scene[0], state.run[0], state.tally[0]
    for index in range(len(state.ends)):
        link, end = state.links[index // 2], state.ends[index]
        if link.to_down if index % 2 else link.from_down:
            if tally.ticks - end.last_down > _LEAST_SWING * scene.control_rate:
                end.footfalls += 1
            end.down_ticks += 1
            end.last_down = tally.ticks
        if link.down and model.links[index // 2].fragile:
            tally.fell = True
    if (tally.ticks - 1) % max(int(JUMP_WINDOW * scene.control_rate), 1) == 0:
        run.window_leap = 0.0
    tally.deepest = max(tally.deepest, -least_gap)
    if least_gap < scene.touch_gap:
        run.landed = True
    elif run.landed:
        tally.air_time += 1 / scene.control_rate
        tally.jump_sum += max(least_gap - run.window_leap, 0.0)
        run.window_leap = max(run.window_leap, least_gap)


@compiled
def _count_swings(model: Model, state: State) -> None:
    tally = state.tally[0]
    for joint in model.joints:
        tally.furthest_past = max(tally.furthest_past, past_limit(joint, state.links))
    for index in range(len(model.actuators)):
        actuator, sums = model.actuators[index], state.actuators[index]
        angle = bend(actuator, state.links)
        spin = state.links[actuator.child].spin - state.links[actuator.parent].spin
        sums.angle_sum += angle
        sums.angle_squares += angle * angle
        sums.spin_squares += spin * spin


@compiled
def _tempo(state: State) -> float:
    """For a sine wave, the root mean square speed over the spread of the angle is 2π × its Hz."""
    ticks = max(state.tally[0].ticks, 1)
    spin_squares, variance = 0.0, 1e-9
    for sums in state.actuators:
        mean = sums.angle_sum / ticks
        variance += max(sums.angle_squares / ticks - mean * mean, 0.0)
        spin_squares += sums.spin_squares / ticks
    return math.sqrt(spin_squares / variance) / (2 * math.pi)


@compiled
def _is_still(model: Model, state: State) -> bool:
    size = model.scene[0].size
    fastest = 0.0
    for link in state.links:
        fastest = max(fastest, abs(link.vx) + abs(link.vy) + abs(link.spin) * size)
    return fastest < _STILL_SPEED * size


@compiled
def count_tick(model: Model, state: State, path: Floats, thinking: bool) -> None:
    scene, run, tally = model.scene[0], state.run[0], state.tally[0]
    tick = 1 / scene.control_rate
    tally.ticks += 1
    tally.time = tally.ticks / scene.control_rate
    x, y = centre_of_mass(model.links, state.links, scene.mass)
    tally.x, tally.y = x - run.start_x, y - run.start_y
    if 2 * tally.ticks <= state.trial[0].ticks:
        tally.halfway_x = tally.x
    run.height = tally.y
    if model.ground[0].present:
        shift = state.trial[0].ground_shift
        run.height = clearance(model.ground[0], model.profile, shift, (x, y), 0.0)
        _count_contacts(model, state, feel_ground(model, state))
        lay_ground(model, state, x)
    _count_swings(model, state)
    run.effort = read_forces(model, state)
    tally.height_sum += run.height * tick
    tally.effort_sum += run.effort * tick
    if len(path):
        move_target(model, state, path)
        _count_following(model, state, tick)
    elif not thinking and not run.endless and _is_still(model, state):
        run.still_ticks += 1
        tally.rested = run.still_ticks > _STILL_TIME * scene.control_rate
    else:
        run.still_ticks = 0


@compiled
def close_tally(model: Model, state: State) -> None:
    """Credit a resting creature with the time that it would have stood, and sign the gait."""
    scene, run, tally = model.scene[0], state.run[0], state.tally[0]
    if tally.rested:
        left = (state.trial[0].ticks - tally.ticks) / scene.control_rate
        tally.height_sum += run.height * left
        tally.effort_sum += run.effort * left
    tally.tempo = _tempo(state) / math.sqrt(GRAVITY / scene.size)
    sink = tally.deepest / (standards.MOST_SINK * max(scene.size, 1.0))
    overshoot = tally.furthest_past * (180 / math.pi / standards.MOST_OVERSHOOT)
    # Both happen within one step, so they shrink with it.
    tally.strain = max(sink, overshoot) / max(run.dt * standards.RATE, 1.0)
    tally.turn = state.links[scene.root].angle
    for index in range(len(state.ends)):
        end = state.ends[index]
        if end.down_ticks > _SUPPORT_SHARE * tally.ticks:
            tally.supports |= 1 << (index % SUPPORT_BITS)
        tally.footfalls = max(tally.footfalls, end.footfalls)
