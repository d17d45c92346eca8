"""Draws a creature over whatever a user's own pygame surface holds."""

import functools

import numpy as np
import pygame

from numerics.records import Floats
from storage.errors import InputError
from viewer.drawing.camera import Camera
from viewer.drawing.canvas import Canvas, Point
from viewer.drawing.creature_art import draw_figure
from viewer.figure import CreatureFigure, Pose, own_colour

_MARGIN = 0.15  # of the creature's extent: room for feathers, pistons and outlines
_SIZE_STEP = 64  # pixels by which the sizes of the canvases that are kept differ


def check_surface(surface: object) -> None:
    """Raise `InputError` unless this is a pygame surface."""
    if not isinstance(surface, pygame.Surface):
        kind = type(surface).__name__
        raise InputError(f"surface must be a pygame.Surface; got a value of type {kind}")


def stamp(
    surface: pygame.Surface,
    figure: CreatureFigure,
    centres: Floats,
    turns: Floats,
    axes: tuple[Point, Point],
    scale: float,
) -> None:
    """Draw a creature whose links' centres are at these pixels, at `scale` pixels to the metre.

    `turns` are the links' angles from the drawn pose, rad. `axes` are the ways in which the
    creature's own x and y point on the surface, so they may turn it and mirror it.
    """
    (ahead_x, ahead_y), (up_x, up_y) = axes
    mirrored = ahead_x * up_y > ahead_y * up_x  # it is drawn facing right, and then flipped
    to_world = np.array([-1.0 if mirrored else 1.0, -1.0]) / scale
    tilt = np.arctan2(ahead_y * to_world[1], ahead_x * to_world[0])
    pose = Pose(centres * to_world, np.degrees(turns + tilt))
    area = _area_around(figure.bounds(pose) / to_world, surface.get_clip())
    if not area:
        return
    canvas = _canvas(area.size)
    canvas.surface.fill((0, 0, 0, 0))
    x, y = np.add(area.topleft, canvas.box.centre) * to_world
    draw_figure(
        canvas, Camera(canvas.box, (x, y), scale), figure, pose, own_colour(figure.creature)
    )
    surface.blit(pygame.transform.flip(canvas.surface, bool(mirrored), False), area)


def _area_around(corners: Floats, clip: pygame.Rect) -> pygame.Rect | None:
    """Return an area that covers the box between two corners, as far as that is within `clip`."""
    margin = _MARGIN * np.ptp(corners, axis=0).max() + 4
    low = np.maximum(np.floor(corners.min(axis=0) - margin), clip.topleft)
    high = np.minimum(corners.max(axis=0) + margin, clip.bottomright)
    if not (low < high).all():
        return None
    width, height = (np.ceil((high - low) / _SIZE_STEP) * _SIZE_STEP).astype(int).tolist()
    return pygame.Rect(int(low[0]), int(low[1]), width, height)


@functools.lru_cache(16)
def _canvas(size: tuple[int, int]) -> Canvas:
    """Return the scratch canvas of this size, which still holds what was last drawn on it."""
    return Canvas(size)
