"""Writes motions as a see-through sprite sheet, with an atlas in Aseprite's JSON layout."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from storage.errors import InputError
from storage.outputs import check_output
from storage.versions import CURRENT
from storage.writing import json_text, write_text
from viewer.drawing.camera import Camera, fitting_scale
from viewer.drawing.canvas import Box, Canvas
from viewer.drawing.creature_art import draw_figure
from viewer.export.motion import Motion
from viewer.export.pictures import write_png
from viewer.figure import Pose

SMALLEST_FRAME = 16  # pixels
_USUAL_SIDE = 256  # pixels along a frame's longer side
_LARGEST_SHEET = 8192  # pixels each way, which most graphics cards can hold
_FRAME_RATE, _FRAME_COUNTS = 30, (12, 48)  # each second; the least and the most in one motion
_MARGIN = 1.5, 0.01  # left clear on each side of a frame: pixels, and a share of its longer side


class _SpriteFrame(NamedTuple):
    """Describes one picture of a motion."""

    pose: Pose
    milliseconds: int
    footfalls: list[str]  # the links that land while it shows


def check_sprites(path: Path) -> None:
    """Refuse a sheet whose atlas cannot be written, or would replace a file of another kind."""
    check_output(atlas := _atlas_path(path))
    if atlas.exists() and not _is_atlas(atlas):
        problem = "the sheet's atlas would overwrite this file; give the sheet another name"
        raise InputError(problem, file=atlas)


def _atlas_path(sheet: Path) -> Path:
    return sheet.with_suffix(".json")


def _is_atlas(path: Path) -> bool:
    """Tell whether a file looks like a sprite sheet's atlas: JSON that has "frames"."""
    try:
        return path.is_file() and "frames" in json.loads(path.read_bytes())
    except (OSError, ValueError, TypeError, RecursionError):
        return False


def write_sprites(path: Path, motions: Sequence[Motion], size: tuple[int, int] | None) -> None:
    """Write the sheet, and its atlas beside it. `size` is one frame's, in pixels."""
    by_motion, clip = list(map(_frames, motions)), motions[0].clip
    frames = [frame for each in by_motion for frame in each]
    camera = _framing(np.vstack([clip.figure.bounds(frame.pose) for frame in frames]), size)
    width, height = int(camera.box.width), int(camera.box.height)
    columns = _columns(len(frames), width, height)
    sheet = Image.new("RGBA", (columns * width, math.ceil(len(frames) / columns) * height))
    corners = [(i % columns * width, i // columns * height) for i in range(len(frames))]
    # Lines and eyes have a least size, so a small frame is drawn large and then scaled down.
    oversampling = math.ceil(_USUAL_SIDE / max(width, height))
    canvas = Canvas((oversampling * width, oversampling * height))
    enlarged = Camera(canvas.box, camera.centre, oversampling * camera.scale)
    for frame, corner in zip(frames, corners, strict=True):
        canvas.rgba[:] = 0
        draw_figure(canvas, enlarged, clip.figure, frame.pose, clip.colour)
        sheet.paste(Image.fromarray(canvas.rgba).reduce(oversampling), corner)
    x, y = camera.place((0, 0)).round().astype(int).tolist()
    whole = {"x": 0, "y": 0, "w": width, "h": height}
    entries = {
        str(index): {
            "frame": whole | {"x": left, "y": top},
            "rotated": False,
            "trimmed": False,
            "spriteSourceSize": whole,
            "sourceSize": {"w": width, "h": height},
            "duration": frame.milliseconds,
            "pivot": {"x": x / width, "y": y / height},
            "footfalls": frame.footfalls,
        }
        for index, (frame, (left, top)) in enumerate(zip(frames, corners, strict=True))
    }
    pivot = {"frame": 0, "bounds": whole, "pivot": {"x": x, "y": y}}
    meta = {
        "app": "evogait",
        "version": str(CURRENT["atlas"]),
        "image": path.name,
        "format": "RGBA8888",
        "size": {"w": sheet.width, "h": sheet.height},
        "scale": "1",
        "pixelsPerMetre": round(camera.scale, 4),
        "frameTags": _tags(motions, by_motion, camera.scale),
        "slices": [{"name": "pivot", "color": "#0000ffff", "keys": [pivot]}],
    }
    write_png(path, sheet)
    write_text(_atlas_path(path), json_text({"frames": entries, "meta": meta}) + "\n")


def _frames(motion: Motion) -> list[_SpriteFrame]:
    """Divide a motion into frames. A loop's end is its start, so that gets no frame of its own."""
    count = int(np.clip(round(motion.duration * _FRAME_RATE), *_FRAME_COUNTS))
    ends = np.linspace(0, 1000 * motion.duration, count + 1).round().astype(int)
    # A landing in the last half frame shows in a loop's first frame, or else in the last.
    late = 0 if motion.loops else count - 1
    landings = [(round(share * count), link) for share, link in motion.footfalls()]
    return [
        _SpriteFrame(
            motion.pose(motion.duration * index / count),
            max(milliseconds, 1),
            [link for frame, link in landings if index == (frame if frame < count else late)],
        )
        for index, milliseconds in enumerate(np.diff(ends).tolist())
    ]


def _framing(points: np.ndarray, size: tuple[int, int] | None) -> Camera:
    """Make one camera for all frames, with these points in view and (0, 0) on a whole pixel."""
    points = np.vstack([points, (0, 0)])
    if size is None:  # take the points' shape, with sides that are multiples of 8 pixels
        spans = np.ptp(points, axis=0)
        width, height = (8 * np.ceil(_USUAL_SIDE / 8 * spans / spans.max())).astype(int).tolist()
        size = max(width, SMALLEST_FRAME), max(height, SMALLEST_FRAME)
    box = Box(0, 0, *size)
    inner = box.padded(_MARGIN[0] + _MARGIN[1] * min(max(size), 8 * min(size)))
    scale = fitting_scale(inner, points)
    middle, bottom = (points[:, 0].min() + points[:, 0].max()) / 2, points[:, 1].min()
    x, y = round(size[0] / 2 - middle * scale), round(inner.bottom + bottom * scale)
    return Camera(box, ((size[0] / 2 - x) / scale, (y - size[1] / 2) / scale), scale)


def _columns(count: int, width: int, height: int) -> int:
    """Choose how many frames go in a row, for a sheet that is about square."""
    most_columns, most_rows = _LARGEST_SHEET // width, _LARGEST_SHEET // height
    if count > most_columns * most_rows:
        raise InputError(
            f"{count} frames of {width}x{height} do not fit a sheet of {_LARGEST_SHEET} pixels"
            " each way; lower --size, which is one frame's"
        )
    square = math.ceil(math.sqrt(count * height / width))
    return min(max(square, math.ceil(count / most_rows)), most_columns, count)


def _tags(
    motions: Sequence[Motion], frames: Sequence[Sequence[_SpriteFrame]], scale: float
) -> list[dict[str, Any]]:
    """Give each motion's frames, and the speed at which to move its sprite, in pixels a second."""
    tags, first = [], 0
    for motion, own in zip(motions, frames, strict=True):
        velocity = motion.travel / (sum(frame.milliseconds for frame in own) / 1000)
        tag = {
            "name": motion.name,
            "from": first,
            "to": first + len(own) - 1,
            "direction": "forward",
            "speed": round(velocity.real * scale, 2),
            "climb": round(velocity.imag * scale, 2),
            "metresPerSecond": round(velocity.real, 4),
        }
        tags.append(tag if motion.loops else tag | {"repeat": "1"})
        first += len(own)
    return tags
