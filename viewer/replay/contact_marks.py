"""Draws what a creature leaves on the ground: its shadow, its touches, and what it watches."""

import numpy as np

from creatures.parts import GroundSensor
from numerics.records import Floats
from viewer import theme
from viewer.clip import Clip
from viewer.drawing.camera import Camera
from viewer.drawing.canvas import Canvas
from viewer.landscape import nearest_of_each_link, touches_on_course

_EVEN = np.linspace(-1, 1, 17)
_SHADOW_DEPTHS = theme.SHADOW_DEPTH * np.sqrt(1 - _EVEN**2)  # half an ellipse


def draw_contact_marks(canvas: Canvas, camera: Camera, clip: Clip, time: float) -> None:
    """Draw a shadow that fades with height, and a mark where each link touches the ground."""
    surface, pose, down = clip.surface, clip.pose(time), clip.trace.contacts[clip.row(time)]
    assert surface
    points, owners = clip.figure.lowest_points(pose)
    left, right, under = points[:, 0].min(), points[:, 0].max(), surface.height(points[:, 0])
    across = (left + right) / 2 + _EVEN * ((right - left) / 2 + 0.06 * clip.size)
    outline, gaps = surface.outline(across), points[:, 1] - under
    edge, depths = camera.place(outline), np.interp(outline[:, 0], across, _SHADOW_DEPTHS)
    fading = 1 + max(gaps.min(), 0) / (theme.SHADOW_HALVED * clip.size)
    shade = theme.fade(theme.INK, theme.SHADOW_OPACITY / fading)
    canvas.polygon(np.vstack([edge, (edge + depths[:, None] * (0, 1))[::-1]]), shade)
    wide = float(np.clip(theme.TOUCH_SIZE * clip.size * camera.scale, *theme.TOUCH_BOUNDS))
    if surface.is_course:
        places, on_wall = touches_on_course(surface, clip.figure, pose, down, clip.size)
        _draw_touches(canvas, camera.place(places[~on_wall]), wide)
        _draw_touches(canvas, camera.place(places[on_wall]), wide, upright=True)
    else:
        touching = nearest_of_each_link(gaps, owners, down, clip.size)
        _draw_touches(canvas, camera.place(np.column_stack([points[:, 0], under])[touching]), wide)


def _draw_touches(canvas: Canvas, places: Floats, wide: float, upright: bool = False) -> None:
    """Draw a flat mark of radius `wide`, with a halo, at each place. On a wall it is upright."""
    halo, mark = (1.7 * wide, 0.65 * wide, 0.22), (wide, theme.TOUCH_FLATNESS * wide, 1.0)
    for long, short, opacity in (halo, mark):
        radii = (short, long) if upright else (long, short)
        canvas.discs(places, radii, theme.fade(theme.ACCENT, opacity))


def draw_watched_ground(canvas: Canvas, camera: Camera, clip: Clip, time: float) -> None:
    """Trace the stretch that each ground sensor watches, and light it while the sensor is on."""
    creature, row = clip.experiment.creature, clip.row(time)
    for index, sensor in enumerate(creature.sensors):
        if isinstance(sensor, GroundSensor) and clip.surface:
            x = clip.pose(time).positions[creature.link_index(sensor.link), 0]
            near, far = np.add(x, sensor.ahead)
            half = max((far - near) / 2 - theme.WATCHED_GAP / camera.scale, 0)
            line = camera.place(clip.surface.outline((near + far) / 2 + half * _EVEN))
            on = clip.trace.sensors[row, index] > 0
            canvas.line(line, theme.fade(theme.LIT, 0.95 if on else 0.5), 4.5 if on else 3)
