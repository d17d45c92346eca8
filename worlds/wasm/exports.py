"""The way into the step loop in a browser: the functions that the WebAssembly module exports.

Places are from the lane's own origin, which follows the creature, unless they are "the world's".
"""

import math

from controllers.base import act_signature
from creatures.geometry import GRAVITY
from numerics.branching import in_lane, minimum
from numerics.elementary import sqrt, tiny
from numerics.records import Floats
from numerics.webassembly import linked_later
from worlds.frames import centre_of_mass, centre_velocity, norm, rotated
from worlds.ground import course, queries
from worlds.loop import ticks
from worlds.loop.pushes import shove
from worlds.solvers import interface as solver
from worlds.tables.model import HEIGHTFIELD, Model
from worlds.tables.state import Phenotype, State

WIDTH = 1
ACT = "act"
_GRIP = 25.0  # 1/s: how soon a held body takes on the speed that the hand wants
_REACH = 10.0  # 1/s: that speed, for each metre between the hand and the point that it holds
_FASTEST_THROW = 4.0  # × √(g × body length)
_LINK_GAIN = 1 / 15  # × the controller's rate: a held point's change of speed, over the body's
_MOST_GAIN_RATE = 120  # Hz: a faster controller raises that gain no further
_SURFACE_STEPS = 4

Tables = tuple[Model, State, Phenotype, Floats, Floats]
"""The loop's own, the target's paths, and three numbers in which `find_edge` answers."""

_act = linked_later(ACT, act_signature(WIDTH))


def begin(tables: Tables) -> None:
    """Start the trial from nothing."""
    model, state, phenotype, paths, _ = tables
    ticks.begin(model, state, phenotype, paths, None)


def tick(tables: Tables) -> None:
    """Run the controller once, and the physics until its next turn."""
    model, state, phenotype, paths, _ = tables
    ticks.tick(model, state, _act, phenotype, paths, None)


def set_physics(tables: Tables, substeps: int, iterations: int) -> None:
    """Go on with this many physics steps in a tick, and this many of the solver's iterations."""
    model, state, phenotype, _, _ = tables
    state.trial[0].substeps, state.trial[0].iterations = substeps, iterations
    state.run[0].dt = 1 / (model.scene[0].control_rate * substeps)
    solver.build(model, state, phenotype.servos)


def push(tables: Tables, link: int, dvx: float, dvy: float) -> None:
    """Change the whole body's velocity by this much, m/s, with an impulse on one link."""
    zero = 0 * tables[0].scene[0].body_length  # makes a lane of an ordinary number
    shove(tables[0], tables[1], link, zero + dvx, zero + dvy)


def pull(tables: Tables, link: int, u: float, v: float, x: float, y: float) -> None:
    """Give one tick's impulse of a hand at (x, y), which holds the point (u, v) of a link's frame.

    A light link cannot pass a whole body's impulse on without tearing its joints. So it takes what
    it can bear, which is enough for the body to dangle, and all the links share the rest.
    """
    model, state = tables[0], tables[1]
    scene, held, spec = model.scene[0], state.links[link], model.links[link]
    zero, duration = 0 * scene.body_length, 1 / scene.control_rate
    arm_x, arm_y = rotated(held, zero + u, zero + v)
    gap_x, gap_y = x - held.x - arm_x, y - held.y - arm_y
    fastest = _FASTEST_THROW * sqrt(GRAVITY * scene.body_length)
    # The wanted speed for each metre of gap: never over `fastest`, or half the gap in a tick.
    reach = minimum(fastest / (norm(gap_x, gap_y) + tiny(zero)), minimum(_REACH, 0.5 / duration))
    vx, vy = centre_velocity(model.links, state.links, scene.mass)
    grip = minimum(_GRIP * duration, 1.0)
    dvx, dvy = (reach * gap_x - vx) * grip, (reach * gap_y - vy) * grip + scene.gravity * duration

    gain = scene.mass * (1 / spec.mass + (u * u + v * v) / spec.inertia)
    share = minimum(_LINK_GAIN * minimum(scene.control_rate, _MOST_GAIN_RATE) / gain, 1.0)
    shove(model, state, link, share * dvx, share * dvy)
    held.angular_velocity += share * scene.mass * (arm_x * dvy - arm_y * dvx) / spec.inertia
    for index in range(len(state.links)):
        state.links[index].vx += (1 - share) * dvx
        state.links[index].vy += (1 - share) * dvy


def tilt(tables: Tables, slope: float) -> None:
    """Give the ground this slope, rad. The creature keeps its height over it."""
    model, state = tables[0], tables[1]
    ground, run = model.ground[0], state.run[0]
    change = math.tan(slope) - ground.sin / ground.cos
    ground.sin, ground.cos = math.sin(slope), math.cos(slope)
    ground.incline = math.atan(math.tan(ground.incline) + change)
    ground.incline_sin, ground.incline_cos = math.sin(ground.incline), math.cos(ground.incline)
    lift = change * centre_of_mass(model.links, state.links, model.scene[0].mass)[0]
    for index in range(len(state.links)):
        state.links[index].y += lift
    run.origin_y += change * run.origin_x
    run.start_y += change * run.start_x


def surface_at(tables: Tables, x: float) -> float:
    """The y of the top of a plane or a heightfield at x."""
    model, state = tables[0], tables[1]
    ground, along = model.ground[0], x + 0 * model.scene[0].body_length
    y = queries.height_at(model, state, along)
    if ground.kind == HEIGHTFIELD:  # its line is thick, so close in on its top
        y += ground.radius
        for _ in range(_SURFACE_STEPS):
            y -= queries.clearance(model, state, (along, y), 0.0)
    return in_lane(y, 0)


def column_under(tables: Tables, x: float) -> float:
    """The number of a course's column that lies under the world's x."""
    model, layout = tables[0], tables[1].trial[0].ground_shift
    return in_lane(course.column_under(model.ground[0], model.course, layout, x + 0 * layout), 0)


def find_edge(tables: Tables, number: int) -> None:
    """Note the world's x at which a column begins, and the heights around it, less the slope."""
    model, layout, found = tables[0], tables[1].trial[0].ground_shift, tables[4]
    edge = course.edge(model.ground[0], model.course, layout, number + 0 * layout)
    found[0], found[1], found[2] = edge


EXPORTS = begin, tick, set_physics, push, pull, tilt, surface_at, column_under, find_edge
