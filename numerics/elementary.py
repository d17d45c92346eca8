"""Mathematical functions of floats and of lanes.

A float gets the maths library's function. That has no vector form with the same bits on every
processor, so lanes get polynomials, which are good to a few parts in ten million.
"""

import math
from typing import Any

import numpy as np

from numerics.branching import by_number, emitted, maximum, minimum, where
from numerics.compiled import compiled
from numerics.lane_types import llvm_function
from numerics.lanes import Lanes

_TURN = 6.28125  # 2π in two parts. This one has so few bits that its multiples are exact.
_TURN_REMAINDER = 2 * math.pi - _TURN
_TANH_SATURATES = 9.0  # tanh rounds to 1 in float32 from here on


def _exactly_rounded(name: str) -> Any:
    """The lanes' form of the numpy function `name`, which compiles to LLVM's of that name."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return llvm_function(builder, name, values[0])

    @emitted(lambda context, number: number(number), emit)
    def function(number: Lanes) -> Lanes:
        return Lanes(getattr(np, name)(number.values))

    return function


sqrt = by_number(math.sqrt, _exactly_rounded("sqrt"))
floor = by_number(math.floor, _exactly_rounded("floor"))


@compiled
def clamp(value: float, low: float, high: float) -> float:
    """The value, brought within `low` to `high`, lane by lane."""
    return minimum(maximum(value, low), high)


@compiled
def _library_sin_cos(angle: float) -> tuple[float, float]:
    return math.sin(angle), math.cos(angle)


@compiled
def _series_sin_cos(angle: float) -> tuple[float, float]:
    """The sine and the cosine, by Taylor series for half the angle, which is then doubled."""
    turns = floor(angle * (0.5 / math.pi) + 0.5)
    half = (angle - turns * _TURN - turns * _TURN_REMAINDER) * 0.5
    square = half * half
    sine = 1 / 362880 - square * (1 / 39916800)
    sine = half - half * square * (1 / 6 - square * (1 / 120 - square * (1 / 5040 - square * sine)))
    cosine = 1 / 40320 - square * (1 / 3628800 - square * (1 / 479001600))
    cosine = 1 - square * (1 / 2 - square * (1 / 24 - square * (1 / 720 - square * cosine)))
    return 2 * sine * cosine, cosine * cosine - sine * sine


@compiled
def _series_sin(angle: float) -> float:
    return _series_sin_cos(angle)[0]


@compiled
def _series_atan2(y: float, x: float) -> float:
    """`atan2` by its Taylor series, once the angle has been folded to within 22.5° of 0."""
    small, large = minimum(abs(x), abs(y)), maximum(abs(x), abs(y))
    wide = small > large * (math.sqrt(2) - 1)
    ratio = where(wide, small - large, small) / maximum(where(wide, small + large, large), 1e-37)
    square = ratio * ratio
    series = 1 / 7 - square * (1 / 9 - square * (1 / 11 - square * (1 / 13)))
    angle = ratio - ratio * square * (1 / 3 - square * (1 / 5 - square * series))
    angle = where(wide, angle + math.pi / 4, angle)
    angle = where(abs(y) > abs(x), math.pi / 2 - angle, angle)
    angle = where(x < 0, math.pi - angle, angle)
    return where(y < 0, -angle, angle)


@compiled
def _fraction_tanh(value: float) -> float:
    """`tanh` by Lambert's continued fraction for a quarter of the value, then doubled twice."""
    quarter = clamp(value, -_TANH_SATURATES, _TANH_SATURATES) * 0.25
    square = quarter * quarter
    top = quarter * (10395 + square * (1260 + square * 21))
    bottom = 10395 + square * (4725 + square * (210 + square))
    top, bottom = 2 * top * bottom, top * top + bottom * bottom
    return 2 * top * bottom / (top * top + bottom * bottom)


sin_cos = by_number(_library_sin_cos, _series_sin_cos)
sin = by_number(math.sin, _series_sin)
atan2 = by_number(math.atan2, _series_atan2)
tanh = by_number(math.tanh, _fraction_tanh)


@compiled
def _double_tiny(number: float) -> float:
    """`tiny` for a float64. The argument is there only so that its type picks this form."""
    return 1e-300


@compiled
def _single_tiny(number: float) -> float:
    """`tiny` for lanes, in whose float32 the other form would round to 0."""
    return 1e-30


tiny = by_number(_double_tiny, _single_tiny)
"""What to add to a divisor of this kind of number, so that 0 / 0 comes to 0."""
