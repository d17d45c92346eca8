"""Finds when a foot lands, from whether it touches the ground in each row. Times are in rows."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from numerics.records import Floats

Flags = NDArray[np.bool_]
Rows = NDArray[np.intp]

_BOUNCE = 0.07  # strides: a shorter time off the ground is part of one stance
_SCUFF = 0.3  # of the usual stance: a shorter touch is part of one swing
_LESSER = 0.75  # of the usual swing: a shorter one ends in no main touchdown
_APART = 0.6  # strides between one foot's main touchdowns, at least


def any_down(contacts: Flags, links: Sequence[int] | Flags | slice = slice(None)) -> Flags:
    """Tell for each row whether any of these links is on the ground."""
    return np.asarray(contacts[:, links].any(axis=1))


def spells(flags: Flags) -> tuple[Rows, Rows]:
    """Find where each run of true values starts, and the row after its end."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return edges[::2], edges[1::2]


def stances(down: Flags, stride: float) -> tuple[Rows, Rows]:
    """Find where a foot's stances start and end, with bounces closed up and scuffs left out."""
    starts, ends = spells(down)
    if not len(starts):
        return starts, ends
    is_swing = starts[1:] - ends[:-1] >= _BOUNCE * stride
    starts, ends = starts[np.r_[True, is_swing]], ends[np.r_[is_swing, True]]
    lengths = ends - starts
    usual = np.median(np.repeat(lengths, lengths))  # weighted by length, so scuffs barely count
    real = lengths >= _SCUFF * min(usual, stride)
    return starts[real], ends[real]


def touchdowns(down: Flags, stride: float) -> Rows:
    """Find the rows at which a foot's stances start, except one under way from the first."""
    starts = stances(down, stride)[0]  # [1] is where they end
    return starts[starts > _BOUNCE * stride]


def main_touchdowns(down: Flags, stride: float) -> Rows:
    """Find the rows at which a foot lands, with one landing for each stride.

    Of a foot that lands twice in a stride, the landing that ends its longer swing is kept.
    """
    starts, ends = stances(down, stride)
    starts, swings = starts[1:], starts[1:] - ends[:-1]
    kept = np.zeros(len(starts), bool)
    for index in np.argsort(-swings, kind="stable"):
        kept[index] = not (np.abs(starts[kept] - starts[index]) < _APART * stride).any()
    # Near either end of the rows, the main one may be out of sight.
    unsure = np.minimum(starts - ends[:1], len(down) - starts) < _APART * stride
    usual = np.median(swings[kept]) if kept.any() else 0
    return starts[kept & ~(unsure & (swings < _LESSER * usual))]


def phase(landings: Rows, first: Rows) -> float | None:
    """Return the circular mean of how far through a stride these landings come, from 0 to 1.

    `first` is the rows at which strides start. None if no landing is within a whole stride.
    """
    if len(first) < 2:
        return None
    within = landings[(landings >= first[0]) & (landings <= first[-1])]
    if not len(within):
        return None
    strides: Floats = np.interp(within, first, np.arange(len(first))) % 1
    mean = np.angle(np.exp(2j * np.pi * strides).sum()) / (2 * np.pi)
    return round(float(mean), 9) % 1  # or a rounding error below 0 would become 1
