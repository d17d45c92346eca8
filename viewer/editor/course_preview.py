"""Draws a body where its trials will start: on its course, in the air, or in water."""

import cmath
import math

import numpy as np

from creatures import geometry
from evolution.config import Config
from viewer import theme
from viewer.drawing import scenery
from viewer.drawing.camera import Camera
from viewer.drawing.canvas import Box, Canvas
from viewer.drawing.creature_art import draw_figure
from viewer.figure import CreatureFigure, Pose, own_colour
from worlds.ground.course_layout import lay_out
from worlds.ground.surface import Surface
from worlds.ground.terrain import make_ground

_BEHIND, _AHEAD = 1.0, 4.0  # body lengths in view, at least
_SAMPLES = 400  # along the ground's outline
_PATH_SECONDS = 8  # of a moving target's path


def draw_preview(canvas: Canvas, box: Box, config: Config) -> None:
    """Draw the config's creature in its world, with the first obstacles in view."""
    body, world, figure = config.creature, config.world, CreatureFigure(config.creature)
    size = geometry.body_length(body)
    ground, profile, edges = make_ground(world, body)
    surface, layout = Surface(ground[0], profile, 0, edges), lay_out(world.terrain, body)
    pose = _starting_pose(config, figure, surface)
    x = np.array([-_BEHIND * size, max(_AHEAD * size, layout.start + layout.period + size / 2)])
    sights = np.vstack([figure.bounds(pose), np.column_stack([x, surface.height(x)])])
    camera = Camera.fitting(box, box.inset(10, 16, 10, 34), sights)
    with canvas.clipped(box):
        if world.medium == "water":
            scenery.draw_water(canvas, camera, None)
        else:
            canvas.gradient(box, *theme.SKY)
            top = camera.place(surface.outline(np.linspace(*camera.span(0), _SAMPLES)))
            below = max(box.bottom, top[:, 1].max()) + 2
            canvas.polygon([*top, (box.right, below), (box.x, below)], theme.GROUND)
            canvas.line(top, theme.GROUND_LINE, 2)
        path = config.task.path(np.random.default_rng(0), _PATH_SECONDS, size, world)
        if len(path):
            spots = camera.place(path + np.array([0, pose.positions[:, 1].mean()]))
            canvas.line(spots, theme.fade(theme.ALERT, 0.5), 1.5, dashed=True)
            scenery.draw_target(canvas, tuple(spots[0]))
        draw_figure(canvas, camera, figure, pose, own_colour(body))


def _starting_pose(config: Config, figure: CreatureFigure, surface: Surface) -> Pose:
    """Centre the drawn pose on x = 0, tilt it with any slope, and lift it to its start height."""
    body, terrain = config.creature, config.world.terrain
    tilt = 0.0 if terrain.course else terrain.slope
    masses = [geometry.link_mass(link) for link in body.links]
    arms = (figure.centres - np.average(figure.centres, axis=0, weights=masses)) @ (1, 1j)
    arms = arms * cmath.rect(1, math.radians(tilt))
    pose = Pose(np.column_stack([arms.real, arms.imag]), np.full(len(arms), tilt))
    if config.world.medium == "water":
        return pose
    soles, _links = figure.lowest_points(pose)
    height, _launch_speed = config.task.release(geometry.body_length(body))
    lift = (surface.height(soles[:, 0]) - soles[:, 1]).max() + height
    return pose._replace(positions=pose.positions + np.array([0, lift]))
