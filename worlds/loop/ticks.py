"""The one step loop. Training, evaluation, replay and Gymnasium all run `advance`."""

from controllers.base import Act
from numerics.compiled import compiled
from numerics.primitives import zero
from numerics.records import Floats
from worlds.loop.actuation import drive, end_lead
from worlds.loop.fluid import apply_drag
from worlds.loop.frames import centre_of_mass, read_links
from worlds.loop.gauges import mechanical_energy, read_gauges
from worlds.loop.ground import feel_ground
from worlds.loop.senses import sense
from worlds.loop.tables import Brain, Model, Recording, State
from worlds.loop.tally import count_tick, move_target
from worlds.solvers import chipmunk
from worlds.solvers.space import build_space, free_space


@compiled
def begin(model: Model, state: State, brain: Brain, path: Floats, recording: Recording) -> None:
    """Start the trial in `state.trial` from nothing."""
    free_space(state)
    _clear(state)
    build_space(model, state, brain.servos)
    read_links(state.links)
    feel_ground(model, state)
    run = state.run[0]
    run.start_x, run.start_y = centre_of_mass(model.links, state.links, model.scene[0].mass)
    move_target(model, state, path)
    sense(model, state, brain.bands)
    _record(model, state, recording)


@compiled
def advance(
    model: Model,
    state: State,
    act: Act,
    brain: Brain,
    path: Floats,
    recording: Recording,
    ticks: int,
) -> None:
    """Run up to `ticks` more ticks of the controller. Stopping and going on changes nothing."""
    tally, tick = state.tally[0], 1 / model.scene[0].control_rate
    for _ in range(ticks):
        if is_over(state):
            return
        thinking = act(
            brain.parameters, state.memory, state.inputs, state.commands, tally.time, tick
        )
        drive(model, state, brain.servos)
        if not _step_physics(model, state, len(recording.tallies) > 0):
            tally.blew_up = True
            return
        count_tick(model, state, path, thinking)
        sense(model, state, brain.bands)
        _record(model, state, recording)


@compiled
def is_over(state: State) -> bool:
    tally = state.tally[0]
    ended = tally.fell or tally.rested or tally.ticks >= state.trial[0].ticks
    return tally.blew_up or (ended and not state.run[0].endless)


@compiled
def _step_physics(model: Model, state: State, gauged: bool) -> bool:
    """Take one tick's steps. False if the simulation blew up."""
    run, scene = state.run[0], model.scene[0]
    in_fluid = scene.density > 0 or scene.viscosity > 0
    last = state.trial[0].substeps - 1
    for step in range(last + 1):
        if in_fluid:
            apply_drag(model, state)
        chipmunk.space_step(run.space, run.dt)
        state.tally[0].steps += 1
        if step == 0:
            end_lead(model, state)
        if (in_fluid or gauged or step == last) and not read_links(state.links):
            return False
        if gauged:
            read_gauges(model, state)
    return True


@compiled
def _record(model: Model, state: State, recording: Recording) -> None:
    if not len(recording.tallies):
        return
    tally = state.tally[0]
    row = tally.ticks % len(recording.tallies)
    tally.energy = mechanical_energy(model, state.links)
    recording.tallies[row] = tally
    links, signals = recording.links[row], recording.signals[row]
    for index in range(len(links)):
        links[index] = state.links[index]
    column = 0
    for values in (state.inputs, state.memory, state.commands):
        for value in values:
            signals[column] = value
            column += 1
    for index in range(len(state.actuators)):
        signals[column + index] = state.actuators[index].force


@compiled
def _clear(state: State) -> None:
    zero(state.run)
    zero(state.tally)
    zero(state.links)
    zero(state.ends)
    zero(state.actuators)
    zero(state.memory)
    zero(state.commands)
