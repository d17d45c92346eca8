"""The one step loop. The search, evaluation, replay and Gymnasium all run it, on either solver.

Its numbers are floats on pymunk, and hold many trials at once in the lanes. So nothing that it
calls may branch on a value that belongs to a trial: `numerics.branching` has what to use instead.

An actor's physics is its host's `space.step`, so it calls the two halves of `tick` itself.
"""

from controllers.base import Act
from numerics.branching import any_lane, by_number, in_lane, negated
from numerics.compiled import compiled, compiled_apart
from numerics.primitives import zero
from numerics.records import Floats
from worlds.frames import centre_of_mass, is_sound
from worlds.ground.queries import find_nearby_ground, update_contacts
from worlds.loop.actuation import count_work, drive, end_lead, hold_pose
from worlds.loop.commands import give_commands
from worlds.loop.counting import count_behaviour, count_travel
from worlds.loop.fluid import apply_drag
from worlds.loop.following import move_target
from worlds.loop.gauges import mechanical_energy, read_gauges
from worlds.loop.pushes import give_pushes
from worlds.loop.senses import sense
from worlds.loop.starts import pose, set_down
from worlds.solvers import interface as solver
from worlds.tables.model import NO_GROUND, Model
from worlds.tables.state import Phenotype, Recording, State


@compiled
def begin(
    model: Model, state: State, phenotype: Phenotype, paths: Floats, recording: Recording | None
) -> None:
    """Start the trial in `state.trial` and `state.start_angles` from nothing."""
    _clear(state)
    state.run[0].dt = 1 / (model.scene[0].control_rate * state.trial[0].substeps)
    pose(model, state)
    if model.ground[0].kind != NO_GROUND:
        set_down(model, state)
    solver.build(model, state, phenotype.servos)
    before_first_tick(model, state, phenotype, paths, recording)


@compiled
def before_first_tick(
    model: Model, state: State, phenotype: Phenotype, paths: Floats, recording: Recording | None
) -> None:
    """Note where the creature starts, and read its sensors. The solver has its links by now."""
    run, scene = state.run[0], model.scene[0]
    update_contacts(model, state)
    hold_pose(model, state)
    run.start_x, run.start_y = centre_of_mass(model.links, state.links, scene.mass)
    move_target(model, state, paths)
    if scene.gives_commands:
        give_commands(model, state, phenotype.parameters)
    sense(model, state, phenotype.bands)
    if recording is not None and len(recording.tallies):
        _record(model, state, recording)


@compiled
def tick(
    model: Model,
    state: State,
    act: Act,
    phenotype: Phenotype,
    paths: Floats,
    recording: Recording | None,
) -> None:
    """Run the controller once, and the physics until its next turn."""
    controller_active = open_tick(model, state, act, phenotype)
    _step_physics(model, state, recording)
    if not _is_beyond_saving(state.tally[0].blew_up):
        close_tick(model, state, phenotype, paths, recording, controller_active)


@compiled
def open_tick(model: Model, state: State, act: Act, phenotype: Phenotype) -> bool:
    """Run the controller, aim the servos and give any push. Returns whether `act` is active."""
    tally, duration = state.tally[0], 1 / model.scene[0].control_rate
    controller_active = act(
        phenotype.parameters, state.memory, state.inputs, state.commands, tally.time, duration
    )
    find_nearby_ground(model, state)
    drive(model, state, phenotype.servos)
    give_pushes(model, state)
    return controller_active


@compiled
def close_tick(
    model: Model,
    state: State,
    phenotype: Phenotype,
    paths: Floats,
    recording: Recording | None,
    controller_active: bool,
) -> None:
    """After a tick's physics: tally what has happened, and read the sensors for the next."""
    x, y = centre_of_mass(model.links, state.links, model.scene[0].mass)
    count_travel(model, state, x, y)
    solver.follow_creature(model, state, x, y)
    count_behaviour(model, state, paths, controller_active)
    if model.scene[0].gives_commands:
        give_commands(model, state, phenotype.parameters)
    sense(model, state, phenotype.bands)
    if recording is not None and len(recording.tallies):
        _record(model, state, recording)


@compiled
def is_over(state: State) -> bool:
    """Whether the trial has blown up or, unless endless, fallen, rested or run its time."""
    tally = state.tally[0]
    ended = tally.fell | tally.rested | (tally.ticks >= state.trial[0].ticks)
    return tally.blew_up | (ended & (not state.run[0].endless))


@compiled
def _never(blew_up: bool) -> bool:
    """The lanes' form of `_is_beyond_saving`: False, so a blow-up never cuts a tick short."""
    return False


# pymunk must not go on from a blow-up. Lanes do, or one would depend on what the others did.
_is_beyond_saving = by_number(any_lane, _never)


@compiled
def _step_physics(model: Model, state: State, recording: Recording | None) -> None:
    """Take one tick's physics steps, with any drag, work and gauges, and note a blow-up."""
    tally, scene = state.tally[0], model.scene[0]
    in_fluid = scene.density > 0 or scene.viscosity > 0
    gauged = False if recording is None else len(recording.tallies) > 0
    counts_work = scene.counts_manners or gauged
    last = state.trial[0].substeps - 1
    for step in range(last + 1):
        if in_fluid:
            apply_drag(model, state)
        solver.step(model, state)
        tally.steps += 1
        if step == 0:
            end_lead(model, state)
        if in_fluid or counts_work or step == last:
            solver.read_links(state)
        if counts_work:
            count_work(model, state)
        if in_fluid or gauged or step == last:
            sound = is_sound(state.links)
            if in_fluid or step == last:  # and not for the gauges, which must change no result
                tally.blew_up |= negated(sound)
                if _is_beyond_saving(tally.blew_up):
                    return
            if recording is not None and gauged and any_lane(sound):
                read_gauges(model, state)


@compiled_apart
def _record(model: Model, state: State, recording: Recording) -> None:
    """Copy the tally, the links and the signals into this tick's row of the recording."""
    tally = state.tally[0]
    row = int(in_lane(tally.ticks, 0)) % len(recording.tallies)
    tally.energy = mechanical_energy(model, state.links)
    recording.tallies[row] = tally
    links, signals = recording.links[row], recording.signals[row]
    for index in range(len(links)):
        links[index] = state.links[index]
    column = 0
    for values in (state.inputs, state.memory, state.commands):
        for index in range(len(values)):
            signals[column + index] = values[index]
        column += len(values)
    for index in range(len(state.actuators)):
        signals[column + index] = state.actuators[index].force


@compiled
def _clear(state: State) -> None:
    zero(state.run)
    zero(state.tally)
    zero(state.links)
    zero(state.ends)
    zero(state.legs)
    zero(state.actuators)
    zero(state.memory)
    zero(state.commands)
