"""Keeping score after each tick, and noticing that a trial is over."""

from numerics.branching import any_lane, maximum, negated, where
from numerics.compiled import compiled
from numerics.records import Floats
from worlds.ground.queries import clearance, update_contacts
from worlds.loop.actuation import read_forces
from worlds.loop.exertion import close_exertion, count_swings
from worlds.loop.following import count_following, move_target
from worlds.loop.manners import close_manners, count_manners
from worlds.loop.signature import close_signature, count_footfalls
from worlds.tables.model import FROM_END, NO_GROUND, TO_END, Model
from worlds.tables.state import State
from worlds.tables.tally import JUMP_WINDOW

_STILL_SPEED = 1e-3  # body lengths a second
_STILL_TIME = 0.25  # s
_UP_AGAIN = 0.3  # s with no fragile link on the ground, after which a stumble is over
_OVERTURNED = 0.1  # the cosine of the trunk's lean, beyond which it does not try to get up


@compiled
def _is_down(model: Model, state: State) -> bool:
    """Whether a fragile link is on the ground by anything but its heel."""
    any_down = model.scene[0].touch_gap < 0  # false, but as wide as the trial's numbers
    for index in range(len(model.links)):
        spec, link = model.links[index], state.links[index]
        if not spec.fragile:
            continue
        down = link.down
        if spec.heel == FROM_END:
            down = where(link.from_down, link.to_down, down)
        elif spec.heel == TO_END:
            down = where(link.to_down, link.from_down, down)
        any_down = any_down | down
    return any_down


@compiled
def _notice_fall(model: Model, state: State) -> None:
    """Time any stumble (a fragile link down). It is a fall if it is overturned or too long."""
    scene, run, down = model.scene[0], state.run[0], _is_down(model, state)
    tick = 1 / scene.control_rate
    run.fragile_clear_time = where(down, 0.0, run.fragile_clear_time + tick)
    stumbling = down | ((run.stumble_time > 0) & (run.fragile_clear_time < _UP_AGAIN))
    run.stumble_time = where(stumbling, run.stumble_time + tick, 0.0)
    overturned = state.links[scene.trunk].cos < _OVERTURNED
    state.tally[0].fell |= down & (overturned | (run.stumble_time > state.trial[0].recovery_time))


@compiled
def _count_flight(model: Model, state: State, least_gap: float) -> None:
    """Tally air time, each jump window's best leap and the worst sink, from the body's least gap.

    The drop at the start is not flight. In a trial that starts aloft, any touch is a fall.
    """
    scene, run, tally = model.scene[0], state.run[0], state.tally[0]
    window = maximum(int(JUMP_WINDOW * scene.control_rate), 1)
    best_leap = where((tally.ticks - 1) % window == 0, 0.0, run.best_leap_in_window)
    tally.tick_sink = maximum(tally.tick_sink, -least_gap)
    touching = least_gap < scene.touch_gap
    tally.fell |= touching & state.trial[0].starts_aloft
    run.landed |= touching | state.trial[0].starts_aloft
    flying = run.landed & negated(touching)
    tally.air_time += where(flying, 1 / scene.control_rate, 0.0)
    tally.jump_sum += where(flying, maximum(least_gap - best_leap, 0.0), 0.0)
    run.best_leap_in_window = where(flying, maximum(best_leap, least_gap), best_leap)


@compiled
def _count_rest(model: Model, state: State, controller_active: bool) -> None:
    """Set `rested`, which ends the trial, once body and controller have been still for a while."""
    scene, run, tally = model.scene[0], state.run[0], state.tally[0]
    still = negated(controller_active) & (not run.endless)
    for index in range(len(state.links)):
        if not any_lane(still):
            break
        link = state.links[index]
        speed = abs(link.vx) + abs(link.vy) + abs(link.angular_velocity) * scene.body_length
        still &= speed < _STILL_SPEED * scene.body_length
    run.still_ticks = where(still, run.still_ticks + 1, 0)
    tally.rested |= run.still_ticks > _STILL_TIME * scene.control_rate


@compiled
def count_travel(model: Model, state: State, x: float, y: float) -> None:
    """Tally the tick's time, travel, touches and any fall. The centre of mass is now at (x, y)."""
    scene, run, tally = model.scene[0], state.run[0], state.tally[0]
    tally.ticks += 1
    tally.time = tally.ticks / scene.control_rate
    tally.x, tally.y = x - run.start_x, y - run.start_y
    tally.halfway_x = where(2 * tally.ticks <= state.trial[0].ticks, tally.x, tally.halfway_x)
    run.height = tally.y
    ground = model.ground[0]
    if ground.pitted:  # a centre of mass below the line of the gaps' rims has fallen in
        tally.fell |= (y + run.origin_y) * ground.cos < (x + run.origin_x) * ground.sin
    if ground.kind != NO_GROUND:
        run.height = clearance(model, state, (x, y), 0.0)
        run.least_gap = update_contacts(model, state)
        _count_flight(model, state, run.least_gap)
        count_footfalls(model, state)
        _notice_fall(model, state)


@compiled
def count_behaviour(model: Model, state: State, paths: Floats, controller_active: bool) -> None:
    """Tally the rest of the tick: its swings, effort and manners, and its following or resting."""
    scene, run, tally = model.scene[0], state.run[0], state.tally[0]
    tick = 1 / scene.control_rate
    count_swings(model, state)
    run.effort = read_forces(model, state)
    if scene.counts_manners:
        count_manners(model, state)
    tally.height_sum += run.height * tick
    tally.effort_sum += run.effort * tick
    if paths.shape[1]:  # the task has a target
        move_target(model, state, paths)
        count_following(model, state, tick)
    elif not scene.gives_commands:  # a later command or push could set a still creature moving
        _count_rest(model, state, controller_active | (state.trial[0].push_speed > 0))


@compiled
def close_tally(model: Model, state: State) -> None:
    """Credit a resting creature with the time that it would have stood, and sum up its gait.

    A lane whose trial is not over goes on unchanged.
    """
    scene, run, tally = model.scene[0], state.run[0], state.tally[0]
    left = (state.trial[0].ticks - tally.ticks) / scene.control_rate
    tally.height_sum += where(tally.rested, run.height * left, 0.0)
    tally.effort_sum += where(tally.rested, run.effort * left, 0.0)
    close_exertion(model, state)
    close_signature(model, state)
    close_manners(model, state)
