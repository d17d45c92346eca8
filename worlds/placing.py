"""Points and vectors, between a creature's own frame and its host space."""

from numerics.compiled import compiled
from worlds.tables.host import Placement

Vector = tuple[float, float]


@compiled
def vector_to_host(place: Placement, vector: Vector, unit: float) -> Vector:
    """A vector of the creature's, in the host. `unit` is what 1 of that quantity is there."""
    x, y = vector[0] * unit, vector[1] * unit
    return x * place.ahead_x + y * place.up_x, x * place.ahead_y + y * place.up_y


@compiled
def vector_from_host(place: Placement, vector: Vector, unit: float) -> Vector:
    """The inverse of `vector_to_host`."""
    x, y = vector[0] / unit, vector[1] / unit
    return x * place.ahead_x + y * place.ahead_y, x * place.up_x + y * place.up_y


@compiled
def point_to_host(place: Placement, point: Vector) -> Vector:
    """Where a point of the creature's frame is in the host."""
    x, y = vector_to_host(place, point, place.scale)
    return place.x + x, place.y + y


@compiled
def point_from_host(place: Placement, point: Vector) -> Vector:
    """Where a point of the host is in the creature's frame, m."""
    return vector_from_host(place, (point[0] - place.x, point[1] - place.y), place.scale)


@compiled
def force_unit(place: Placement) -> float:
    """One of the creature's newtons, in the host's units. Masses are the same in both."""
    return place.scale * place.pace * place.pace
