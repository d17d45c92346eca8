"""Draws a grid of tiles, in each of which a creature moves in its own world."""

import math
from typing import NamedTuple, Self

from evolution.runs.zoo import ZooMember
from viewer import labels, theme
from viewer.clip import Clip
from viewer.drawing import scenery, sky
from viewer.drawing.camera import Camera
from viewer.drawing.canvas import Box, Canvas
from viewer.drawing.creature_art import draw_figure
from viewer.landscape import ground_level, to_keep_in_view
from viewer.portrait import short_clip

LOOP = 8.0  # s
_GAP, _CAPTION, _GROUND = 10, 42, 16  # canvas units
_WIDTHS = 1.3  # of the body, across a tile
_SHAPE = 1.35  # the width of a tile over its height, at best
_STEADYING = 0.3  # s each way: the camera follows the mean place over these


class Tile(NamedTuple):
    """Holds a clip, and the words under it."""

    clip: Clip
    title: str
    score: str
    note: str

    @classmethod
    def of_member(cls, member: ZooMember) -> Self:
        """Record a zoo member's tile. A fall is shown only if its typical trial has one too."""
        if (clip := short_clip(member.champion, LOOP)).mishap(LOOP):
            clip = short_clip(member.champion, LOOP, typical=True)
        return cls(clip, member.name, labels.score(member.champion), labels.member_note(member))

    @property
    def length(self) -> float:
        """Return the seconds after which it starts again. One that falls does so sooner."""
        return min(self.clip.trial.duration, self.clip.ends_at + 1)


def cells(box: Box, count: int, gap: float = _GAP, shape: float = _SHAPE) -> list[Box]:
    """Split a box into rows of equal cells, each as near to the `shape` as can be."""

    def room(columns: int) -> float:
        return min(box.width / columns, shape * box.height / math.ceil(count / columns))

    columns = max(range(1, count + 1), key=room)
    rows, inner = math.ceil(count / columns), box.padded(gap / 2)
    width, height = inner.width / columns, inner.height / rows
    corners = ((n % columns * width, n // columns * height) for n in range(count))
    return [Box(inner.x + x, inner.y + y, width, height).padded(gap / 2) for x, y in corners]


def draw_tile(canvas: Canvas, box: Box, tile: Tile, time: float, framed: bool = False) -> None:
    """Draw a tile's world as it is at this time, over its caption. `framed` adds a border."""
    view, caption = box.split_y(-_CAPTION)
    with canvas.clipped(view):
        _draw_world(canvas, view, tile.clip, time)
    canvas.fill(caption, theme.PAPER)
    left, right, y = caption.x + 10, caption.right - 10, caption.y + 13
    score = canvas.text(tile.score, (right, y), theme.SMALL + 1, theme.ACCENT, "right", True)
    canvas.text(tile.title, (left, y), theme.SMALL + 1, bold=True, max_width=score.x - left - 6)
    mishap = tile.clip.mishap(time)
    ink = theme.ALERT if mishap else theme.MUTED
    canvas.text(mishap or tile.note, (left, y + 17), theme.SMALL - 1, ink, max_width=right - left)
    if framed:
        corners = (box.x, box.y), (box.right, box.y), (box.right, box.bottom), (box.x, box.bottom)
        canvas.polygon(corners, None, theme.ACCENT, 2.5)


def _draw_world(canvas: Canvas, box: Box, clip: Clip, time: float) -> None:
    """Draw a clip's creature in its water, or on a strip of ground with no labels."""
    camera = _camera(box, clip, time)
    if clip.surface is None:
        scenery.draw_water(canvas, camera, None, clip.experiment.world.wind * time)
    else:
        if clip.flies:
            level = ground_level(clip.surface, camera.centre[0], clip.size)
            sky.draw_high_sky(canvas, camera, level, clip.size, clip.experiment.world.wind * time)
        else:
            canvas.gradient(box, *theme.SKY)
        scenery.draw_strip_of_ground(canvas, camera, clip.surface)
    target = clip.target(time)
    draw_figure(canvas, camera, clip.figure, clip.pose(time), clip.colour, target, pins=False)
    if target is not None:
        scenery.draw_target(canvas, camera.spot(target))


def _camera(box: Box, clip: Clip, time: float) -> Camera:
    """Aim a tile's camera at the creature, with no easing: a picture depends only on the time."""
    inner = box.inset(8, 10, 8, _GROUND if clip.surface else 10)
    scale = min(
        inner.width / min(clip.framing.across, _WIDTHS * clip.width),
        inner.height / clip.framing.tall,
    )
    x, y = clip.steady_centre(time, min(clip.ends_at - time, _STEADYING))
    if clip.surface:
        ground = ground_level(clip.surface, x, clip.size * (1 if clip.surface.is_course else 0.3))
        spare = inner.height - clip.framing.tall * scale
        y_on_ground = ground + (box.height / 2 - _GROUND - 0.15 * spare) / scale
        y = max(y, y_on_ground) if clip.flies else y_on_ground
    body = to_keep_in_view(clip.surface, clip.figure.bounds(clip.pose(time)), clip.size)
    return Camera(box, (x, y), scale).keeping(box.padded(4), body)
