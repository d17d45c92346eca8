"""Draws a creature on a canvas, in any pose."""

import functools
import math
from collections.abc import Sequence

import numpy as np

from numerics.records import Floats
from viewer import theme
from viewer.drawing.camera import Camera
from viewer.drawing.canvas import Canvas, capsule_outline
from viewer.figure import CreatureFigure, Eye, Piston, Pose, outline_colour
from viewer.theme import Colour

_SMALLEST_PIN = 1.2  # canvas units


def link_outlines(figure: CreatureFigure, link: int) -> Floats:
    """Return the outlines of a link's capsules, as drawn."""
    return np.array([capsule_outline(*capsule) for capsule in figure.capsules[link]])


def draw_ghosts(
    canvas: Canvas, camera: Camera, figure: CreatureFigure, poses: Sequence[Pose], colour: Colour
) -> None:
    """Draw the creature's links in each of these poses, in one see-through colour."""
    together = Pose(*map(np.array, zip(*poses, strict=True)))
    canvas.shade(camera.place(figure.ends(together)), figure.widths * camera.scale, colour)


def draw_figure(
    canvas: Canvas,
    camera: Camera,
    figure: CreatureFigure,
    pose: Pose,
    colour: Colour,
    looking_at: Floats | None = None,
    pins: bool = True,
) -> None:
    """Draw the creature in a pose, with its eyes on `looking_at`.

    Without the `pins` of its hinges, a small picture is clearer and quicker.
    """
    smallest = _SMALLEST_PIN / camera.scale if pins else math.inf
    thinnest = float(figure.radii.min()) * camera.scale
    stroke = float(np.clip(theme.OUTLINE_SHARE * thinnest, *theme.OUTLINE_BOUNDS))
    for piston in figure.pistons:
        _draw_piston(canvas, camera, figure, pose, piston, outline_colour(colour))
    outlines, first = camera.place(figure.moved(pose, *_outlines(figure, colour))), 0
    for piece in figure.pieces(colour):
        shapes, first = outlines[first : first + len(piece.capsules)], first + len(piece.capsules)
        if piece.cutout:
            corners = figure.moved(pose, piece.cutout.corners[None], np.array([piece.link]))[0]
            canvas.picture(piece.cutout.mipmaps, camera.place(corners))
        elif piece.role == "link":
            canvas.capsules(shapes, None, piece.edge, stroke)  # the fill covers its inner half
            canvas.capsules(shapes, piece.fill)
        elif piece.role == "panel":
            canvas.polygon(shapes[:, 0], piece.fill)
        elif piece.role != "pin" or piece.capsules[0].radius > smallest:
            canvas.capsules(shapes, piece.fill, piece.edge, theme.PIN_OUTLINE * stroke)
    for eye in figure.eyes:
        _draw_eye(canvas, camera, figure, pose, eye, looking_at)


@functools.lru_cache(64)
def _outlines(figure: CreatureFigure, colour: Colour) -> tuple[Floats, np.ndarray]:
    """Return the outlines of every piece's capsules, as drawn, and the link that carries each."""
    shapes = [(piece.link, each) for piece in figure.pieces(colour) for each in piece.capsules]
    outlines = np.array([capsule_outline(*capsule) for _, capsule in shapes] or np.empty((0, 1, 2)))
    return outlines, np.array([link for link, _ in shapes], int)


def _draw_piston(
    canvas: Canvas, camera: Camera, figure: CreatureFigure, pose: Pose, piston: Piston, dark: Colour
) -> None:
    """Draw a linear actuator as a rod that slides in a barrel, with a pin at each end."""
    ends = zip(piston.links, piston.ends, strict=True)
    a, b = (camera.place(figure.carry(pose, *end)) for end in ends)
    width = piston.width * camera.scale
    for link, end in zip(piston.links, (a, b), strict=True):  # a bracket, where it is off the link
        canvas.line([camera.place(pose.positions[link]), end], dark, theme.PISTON_BRACKET * width)
    mouth = a + min(piston.barrel * camera.scale / max(math.dist(a, b), 1e-9), 1) * (b - a)
    canvas.capsules(capsule_outline(a, b, theme.PISTON_ROD * width), theme.WELL, dark)
    canvas.capsules(capsule_outline(a, mouth, theme.PISTON_BARREL * width), theme.STEEL, dark)
    canvas.discs([a, b], theme.PISTON_PIN * width, theme.PAPER, dark)


def _draw_eye(
    canvas: Canvas,
    camera: Camera,
    figure: CreatureFigure,
    pose: Pose,
    eye: Eye,
    target: Floats | None,
) -> None:
    """Draw an eye whose pupil looks at the target, or else ahead."""
    place = figure.carry(pose, eye.link, eye.at)
    if target is None:
        target = figure.carry(pose, eye.link, (eye.at[0] + eye.gaze[0], eye.at[1] + eye.gaze[1]))
    gaze = (target - place) * (1, -1)
    at, radius = camera.place(place), max(eye.radius * camera.scale, 2.5)
    canvas.discs(at, radius, theme.PAPER, theme.INK, min(radius / 4, 1.3))
    pupil = at + theme.PUPIL_SHIFT * radius * gaze / max(np.hypot(*gaze), 1e-12)
    canvas.discs(pupil, theme.PUPIL * radius, theme.INK)
    canvas.discs(
        pupil + radius * np.multiply(theme.GLINT_AT, (1, -1)), theme.GLINT * radius, theme.PAPER
    )
