"""Following a point that moves along a random spline."""

import math
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from numerics.records import Floats
from storage.schema import Number
from worlds.settings import World
from worlds.tables.tally import PATH_RATE
from worlds.tasks.task import Task

_LEAD = 0.75  # body lengths ahead of the centre of mass, at the start
_LEG = 1.5  # body lengths between the spline's knots
_POINTS_IN_A_LEG = 16
_CATMULL_ROM = np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2


class Follow(Task):
    """The score is mean closeness to the target, less that of a creature that stays put.

    Closeness is L / (L + distance), where L is the body length. Each trial has its own path.
    """

    measure: ClassVar[str] = "closeness"
    unit: ClassVar[str] = ""
    goes_one_way: ClassVar[bool] = False

    type: Literal["follow"] = "follow"
    """Selects this kind. A network needs eye sensors for it."""
    speed: Annotated[Number, Field(gt=0, le=10)] = 0.25
    """Of the target, in body lengths a second."""
    turn: Annotated[Number, Field(ge=0, le=150)] = 70.0
    """The most that the path turns at a knot, °. On land the target keeps to the ground's line."""

    def progress(self, tallies: Any) -> Floats:
        return tallies["closeness_sum"]

    def travel(self, tallies: Any) -> Floats:
        return tallies["farthest"]

    def path(self, rng: np.random.Generator, duration: float, size: float, world: World) -> Floats:
        """Draw a random spline, and place the target along it at a steady speed."""
        legs = math.ceil(self.speed * duration / _LEG) + 3  # some spare, so the curve outlasts it
        headings = np.cumsum(np.radians(self.turn) * rng.uniform(-1, 1, legs))
        steps = _LEG * np.column_stack([np.cos(headings), np.sin(headings)])
        curve = _spline(np.vstack([[-_LEG, 0], [0, 0], np.cumsum(steps, axis=0)]))
        along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(curve, axis=0).T))])
        reached = self.speed * np.arange(math.ceil(duration * PATH_RATE) + 1) / PATH_RATE
        x = size * (_LEAD + np.interp(reached, along, curve[:, 0]))
        y = size * np.interp(reached, along, curve[:, 1])
        if world.medium != "water":
            y = x * math.tan(math.radians(world.terrain.slope))
        return np.column_stack([x, y])


def _spline(knots: Floats) -> Floats:
    """Points on the Catmull-Rom spline through all knots but the first and the last."""
    t = np.arange(_POINTS_IN_A_LEG)[:, None] / _POINTS_IN_A_LEG
    blend = sum(t**power * row for power, row in enumerate(_CATMULL_ROM))
    fours = np.lib.stride_tricks.sliding_window_view(knots, 4, axis=0)
    return np.einsum("pk,lak->lpa", blend, fours).reshape(-1, 2)  # leg, point, axis, knot
