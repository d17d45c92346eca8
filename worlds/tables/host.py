"""A creature in a user's own pymunk space, its *host*, whose lengths and times may be any."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from numerics.branching import F, by_type
from numerics.records import Record, Table
from numerics.references import by_reference

MOST_FOUND = 63  # shapes that one query reports


class Placement(Record):
    """How a creature's own frame lies in its host.

    Its own frame is the one of its trials: metres, its own seconds, x ahead and y up.
    """

    x: float  # of the frame's origin, in the host's units
    y: float
    ahead_x: float  # a unit vector
    ahead_y: float
    up_x: float  # likewise
    up_y: float
    sign: float  # of its angles in the host: −1 if it is mirrored there
    angle: float  # of its bodies in the drawn pose, once gravity has turned
    scale: float  # the host's units in a metre
    pace: float  # its own seconds in one of the host's
    floor_vx: float  # of what it last stood on, in the host. Its velocities count from that.
    floor_vy: float


class Host(Record):
    """The host space, what the creature has felt there, and how far its tick has come."""

    address: int
    note_shape: int  # the address of the function that a query calls for each shape
    floor_tilt: float  # rad by which what it last stood on rises ahead
    slipped: bool  # it has stood on a shape with no friction
    pierced: bool  # a link has gone through a thin floor
    lying_time: float  # s for which it has touched something as a fallen creature would
    standing_height: float  # of its centre of mass over its lowest point, as drawn
    started: bool
    leading: bool  # the last step was a tick's first
    wait: float  # s until the next tick


class PointHit(Record):
    """The place on a shape that is nearest to a point, as pymunk lays it out."""

    shape: int
    x: float
    y: float
    distance: float  # below 0 within the shape
    normal_x: float
    normal_y: float


class RayHit(Record):
    """The place where a ray meets a shape, as pymunk lays it out."""

    shape: int
    x: float
    y: float
    normal_x: float
    normal_y: float
    share: float  # of the ray's length


@by_reference
class HostTables(NamedTuple):
    """What `State.solver` holds for a creature in a host."""

    host: Table[Host]  # one row
    placement: Table[Placement]  # one row
    bodies: NDArray[np.int64]  # addresses
    shapes: NDArray[np.int64]
    constraints: NDArray[np.int64]  # of the actuators
    found: NDArray[np.int64]  # by the last query: how many shapes, and then their addresses
    point_hit: Any  # one row of `PointHit`
    ray_hit: Any  # one row of `RayHit`


def by_host(usual: F, hosted: Callable[..., Any]) -> F:
    """A function that calls `hosted` if it is given a hosted creature's state, and else `usual`."""

    def is_hosted(argument: Any) -> bool:
        return isinstance(getattr(argument, "solver", None), HostTables)

    def is_hosted_type(kind: Any) -> bool:
        parts = getattr(kind, "types", ())
        return any(getattr(part, "instance_class", None) is HostTables for part in parts)

    return by_type(usual, hosted, is_hosted, is_hosted_type)
