"""Shoves: impulses from outside, which a trial's settings, a mouse or a finger may give."""

from numerics.branching import any_lane, where
from numerics.compiled import compiled
from worlds.loop.chance import PUSH_TIME, PUSH_WAY, chance
from worlds.solvers import interface as solver
from worlds.tables.model import Model
from worlds.tables.state import State


@compiled
def shove(model: Model, state: State, link: int, dvx: float, dvy: float) -> None:
    """Change the whole body's velocity by this much, m/s, with an impulse on one link."""
    struck, mass = state.links[link], model.scene[0].mass
    gain = mass / model.links[link].mass
    mean_vx, mean_vy = struck.vx + gain * dvx / 2, struck.vy + gain * dvy / 2
    state.tally[0].work += mass * (dvx * mean_vx + dvy * mean_vy)  # the kinetic energy it adds
    solver.set_velocity(state, link, struck.vx + gain * dvx, struck.vy + gain * dvy)


@compiled
def give_pushes(model: Model, state: State) -> None:
    """Shove the trunk if the trial's next push is due, and set the time of the one after it."""
    trial, run, ticks = state.trial[0], state.run[0], state.tally[0].ticks
    due = (trial.push_speed > 0) & (ticks >= run.next_push_tick)
    if not any_lane(due):
        return
    way = where(chance(trial.seed, run.pushes_given, PUSH_WAY) < 0.5, -1.0, 1.0)
    change = where(due & (ticks > 0), way * trial.push_speed, 0.0)  # tick 0 only sets the time
    shove(model, state, model.scene[0].trunk, change, 0 * change)
    state.tally[0].pushed += change
    wait = trial.push_ticks * (0.5 + chance(trial.seed, run.pushes_given, PUSH_TIME))
    run.next_push_tick = where(due, ticks + wait, run.next_push_tick)
    run.pushes_given += where(due, 1, 0)
