"""The way into the step loop for an actor: all that happens between two of its host's steps."""

import functools
import math
from typing import Any

import numba
from numba import types
from numba.experimental.function_type import _get_wrapper_address

from controllers.base import Act, act_signature
from numerics.compiled import Entry, compiled
from numerics.records import Floats
from worlds.frames import Vector, centre_of_mass, is_sound, world_point, wrapped
from worlds.ground.hosted import note_shape
from worlds.loop.actuation import end_lead
from worlds.loop.fluid import apply_drag
from worlds.loop.ticks import before_first_tick, close_tick, open_tick
from worlds.solvers.hosted import add_force, read_links
from worlds.tables.model import Model
from worlds.tables.state import Phenotype, State

_LONGEST_STEP = 0.1  # s: the controller does not catch up with more at once
_SLUMPED = 0.7  # of its standing height
_TIPPED = math.radians(60)
_LYING_TIME = 0.1  # s


@compiled
def height_of_centre(model: Model, state: State) -> float:
    """How far the centre of mass is above the creature's lowest point, m."""
    lowest = math.inf
    for index in range(len(model.shapes)):
        shape = model.shapes[index]
        link = state.links[shape.link]
        a, b = world_point(link, shape.ax, shape.ay), world_point(link, shape.bx, shape.by)
        lowest = min(lowest, min(a[1], b[1]) - shape.radius)
    return centre_of_mass(model.links, state.links, model.scene[0].mass)[1] - lowest


@compiled
def _has_fallen(model: Model, state: State, touching: bool) -> bool:
    """Whether it has lain for a while, slumped or tipped over, with a fragile link `touching`.

    In a trial the touch alone is a fall. In a host it may be a crate that hit a standing creature.
    """
    host, scene = state.solver.host[0], model.scene[0]
    slumped = height_of_centre(model, state) < _SLUMPED * host.standing_height
    if not slumped and abs(wrapped(state.links[scene.root].angle)) < _TIPPED:
        host.lying_time = 0.0
    elif touching:
        host.lying_time += 1 / scene.control_rate
    return host.lying_time >= _LYING_TIME


@compiled
def _next_tick(model: Model, state: State, act: Act, phenotype: Phenotype, paths: Floats) -> None:
    """Close the tick that is running, and open the next."""
    host, tally = state.solver.host[0], state.tally[0]
    if host.started:
        # `close_tick` sets `fell` at a fragile link's touch, which in a host is not yet a fall.
        fell, tally.fell = tally.fell, False
        close_tick(model, state, phenotype, paths, None, True)  # no recording; never at rest
        tally.fell = fell or _has_fallen(model, state, tally.fell)
    else:
        before_first_tick(model, state, phenotype, paths, None)
    open_tick(model, state, act, phenotype)
    host.started = host.leading = True


def _update(
    model: Model,
    state: State,
    act: Act,
    phenotype: Phenotype,
    paths: Floats,
    dt: float,
    gravity: Vector,
) -> bool:
    """Run the ticks that are due, and apply any drag, before a step of `dt` host's seconds.

    A tick begins at the step that is nearest to its time, so it need not be a whole number of them.
    Returns True after a blow-up, or on meeting a floor that is frictionless or too thin.
    """
    host, scene, run = state.solver.host[0], model.scene[0], state.run[0]
    run.dt = dt * state.solver.placement[0].pace
    if host.leading:
        end_lead(model, state)
        host.leading = False
    step, in_fluid = min(run.dt, _LONGEST_STEP), scene.density > 0 or scene.viscosity > 0
    if in_fluid or host.wait < step / 2:
        read_links(state)
        if not is_sound(state.links):
            state.tally[0].blew_up = True
            return True
    while host.wait < step / 2:
        run.lateness = min(-host.wait / step, 0.5)
        _next_tick(model, state, act, phenotype, paths)
        host.wait += 1 / scene.control_rate
    host.wait -= step
    if in_fluid:
        apply_drag(model, state)
    if scene.gravity == 0:  # it was bred weightless, so cancel the host's gravity
        for index in range(len(model.links)):
            mass = model.links[index].mass
            add_force(state.solver.bodies[index], -mass * gravity[0], -mass * gravity[1])
    return host.slipped or host.pierced


_update_entry = Entry(_update, "the step loop for actors", ("worlds", "controllers"))
_note_entry = Entry(note_shape, "the actors' sense of touch")


@functools.cache
def address_of_note_shape() -> int:
    """The address at which pymunk can call `note_shape`."""
    signature = types.void(types.int64, *[types.CPointer(types.int64)] * 4)
    return _get_wrapper_address(_note_entry.native(signature), signature)


def updater(model: Model, state: State, act: Entry, phenotype: Phenotype, paths: Floats) -> Any:
    """`_update` for one creature, compiled, as a function of `dt` and `gravity`."""

    def signature() -> tuple[Any, ...]:
        """numba's types for the arguments of `_update`, which are the same for every creature."""
        model_type, state_type, *others = map(numba.typeof, (model, state, phenotype, paths))
        act_type, vector = types.FunctionType(act_signature()), types.UniTuple(types.float64, 2)
        return model_type, state_type, act_type, *others, types.float64, vector

    update, act_code = _update_entry.unchecked(signature), act.as_argument(act_signature())
    return functools.partial(update, model, state, act_code, phenotype, paths)
