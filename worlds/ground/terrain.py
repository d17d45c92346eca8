"""From terrain settings to the ground's tables."""

import math

import numpy as np

from creatures.creature import Creature
from creatures.geometry import body_length
from numerics.records import Floats, Table
from worlds.ground.course_layout import lay_out, most_columns
from worlds.settings import Terrain, World
from worlds.tables.model import COURSE, GROUND, HEIGHTFIELD, NO_GROUND, PLANE, Ground, Model

_EVEN_SPACING = 2000.0  # m
_POINTS_IN_A_HILL = 24
_PROFILE_POINTS = 4096  # at least, before the ground repeats
_MOST_SEGMENTS_IN_A_BODY = 100
_FASTEST = 30.0  # m/s


def make_ground(world: World, creature: Creature) -> tuple[Table[Ground], Floats, Floats]:
    """The ground under a creature, with its profile and the edges of its course."""
    terrain = Terrain() if world.medium == "water" else world.terrain
    kind, size = _kind_of_ground(world), body_length(creature)
    spacing, profile, radius = max(_EVEN_SPACING, size), np.zeros(0), max(size, 0.5)
    if kind == HEIGHTFIELD:
        spacing, profile = _profile(terrain, size)
        radius = max(0.1, size / 10)  # thin ground lets fast links through
    slope = math.radians(terrain.slope)
    row = {"kind": kind, "friction": world.friction, "spacing": spacing, "radius": radius}
    row |= {"top": profile.max(initial=0), "sin": math.sin(slope), "cos": math.cos(slope)}
    course = lay_out(terrain, creature)._asdict()
    edges, climb = course.pop("edges"), course["rise"] / (course["period"] or 1)
    incline = math.atan2(row["sin"] + climb * row["cos"], row["cos"])
    row |= {"incline": incline, "incline_sin": math.sin(incline), "incline_cos": math.cos(incline)}
    return Ground.table([row | course]), profile, edges


def _kind_of_ground(world: World) -> int:
    if world.medium == "water":
        return NO_GROUND
    if world.terrain.course:
        return COURSE
    return HEIGHTFIELD if world.terrain.hill_height or world.terrain.roughness else PLANE


def greatest_reach(model: Model) -> float:
    """A distance from its centre of mass that the creature stays within in any pose, m."""
    stretched = sum(math.hypot(s.bx - s.ax, s.by - s.ay) + 2 * s.radius for s in model.shapes)
    return float(max(stretched, 2 * model.scene[0].body_length))


def columns_in_view(model: Model) -> int:
    """The most columns of a course that the creature can touch or see in one tick."""
    views = [max(-each.x, each.y) for each in model.sensors if each.kind == GROUND]
    tick = _FASTEST / model.scene[0].control_rate
    span = 2 * (greatest_reach(model) + max(views, default=0) + tick)
    return most_columns(model.course, model.ground[0].period, span)


def _profile(terrain: Terrain, size: float) -> tuple[float, Floats]:
    """A heightfield's spacing, m, and its heights: hills with random bumps on them."""
    spacing = terrain.bump_length if terrain.roughness else math.inf
    if terrain.hill_height:
        spacing = min(spacing, terrain.hill_length / _POINTS_IN_A_HILL)
    spacing = max(spacing, size / _MOST_SEGMENTS_IN_A_BODY)
    in_a_hill = 1  # points
    if terrain.hill_height:  # refit the spacing to a whole number of points in a hill
        in_a_hill = max(round(terrain.hill_length / spacing), 1)
        spacing = max(terrain.hill_length / in_a_hill, spacing / 2)
    index = np.arange(in_a_hill * math.ceil(_PROFILE_POINTS / in_a_hill))
    hills = terrain.hill_height / 2 * (1 - np.cos(2 * math.pi * index / in_a_hill))
    knots = index[:: max(round(terrain.bump_length / spacing), 1)]
    heights = np.random.default_rng(terrain.seed).uniform(0, terrain.roughness, len(knots))
    return spacing, hills + np.interp(index, knots, heights, period=len(index))
