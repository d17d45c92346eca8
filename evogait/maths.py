"""What a plug-in's `act` computes with. Each function takes plain numbers and lanes alike."""

from numerics.branching import any_lane, maximum, minimum, negated, where
from numerics.compiled import compiled
from numerics.elementary import atan2, clamp, floor, sin, sin_cos, sqrt, tanh

__all__ = [
    "atan2",
    "clamp",
    "compiled",
    "cos",
    "floor",
    "least",
    "most",
    "negated",
    "sin",
    "some",
    "sqrt",
    "tanh",
    "where",
]

least, most, some = minimum, maximum, any_lane  # their names for plug-ins


@compiled
def cos(angle: float) -> float:
    """The cosine of an angle in radians."""
    return sin_cos(angle)[1]
