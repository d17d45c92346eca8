"""Writes a replay as a file: an animation, a strobe figure, a grid, or the phases of a stride."""

import math
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from viewer import labels, theme
from viewer.clip import Clip
from viewer.drawing.canvas import Canvas
from viewer.export import phases, strobe
from viewer.export.pictures import write_animation, write_png
from viewer.portrait import clearest_time
from viewer.replay.grid import LOOP, Tile, cells, draw_tile
from viewer.replay.lineage import LineagePlaylist
from viewer.replay.player import ReplayView
from viewer.replay.playlist import Playlist
from viewer.window import SIZE, canvas_for

_GIF_SIZE, _GIF_SIZE_WITH_PANELS = (800, 360), (960, 540)
_STROBE_SCALE = 1.6
_TILE, _COLUMNS = (250, 190), 4  # canvas units, and tiles in a row


def film_size(path: Path, size: tuple[int, int] | None, details: bool) -> tuple[int, int]:
    """Return the size that was given, or else the usual one for this kind of file."""
    if size is None and path.suffix.lower() == ".gif":
        return _GIF_SIZE_WITH_PANELS if details else _GIF_SIZE
    return size or SIZE


def export_replay(
    playlist: Playlist, path: Path, size: tuple[int, int] | None = None, details: bool = False
) -> None:
    """Write a playlist as a picture or a film. `details` adds the panels to a film."""
    if path.suffix.lower() == ".png" and isinstance(playlist, LineagePlaylist) and playlist.last:
        export_tiles(_ancestors(playlist), path, size)
        return
    if path.suffix.lower() == ".png":
        write_png(path, strobe_figure(playlist, size).image())
        return
    width, height = film_size(path, size, details)
    plain = Canvas((width, height), min(width / 880, height / 380))
    canvas = canvas_for((width, height)) if details else plain
    view, tour = ReplayView(playlist, controls=False, details=details), playlist.tour()

    def frame(time: float) -> Image.Image:
        """Draw the scene of the tour that is playing at this time of the film."""
        for number, seconds in tour.items():
            if time < seconds or number == playlist.last:
                view.go_to(number)
                break
            time -= seconds
        view.seek(time)
        view.draw(canvas)
        return canvas.image()

    write_animation(path, frame, sum(tour.values()))


def export_tiles(
    tiles: Sequence[Tile], path: Path, size: tuple[int, int] | None = None, seconds: float = LOOP
) -> None:
    """Write a grid of creatures: in mid-stride for a .png, or else moving for so many seconds."""
    columns, still = min(len(tiles), _COLUMNS), path.suffix.lower() == ".png"
    width, height = _TILE[0] * columns, _TILE[1] * math.ceil(len(tiles) / columns)
    scale = _STROBE_SCALE if still else 0.85
    size = size or (round(width * scale), round(height * scale))
    canvas = Canvas(size, math.sqrt(size[0] * size[1] / (width * height)))

    def picture(times: Sequence[float]) -> Image.Image:
        canvas.clear(theme.WELL)
        for cell, tile, time in zip(cells(canvas.box, len(tiles)), tiles, times, strict=True):
            draw_tile(canvas, cell, tile, time)
        return canvas.image()

    if still:
        write_png(path, picture([clearest_time(tile.clip) for tile in tiles]))
    else:
        write_animation(path, lambda time: picture([time % k.length for k in tiles]), seconds)


def _ancestors(lineage: LineagePlaylist) -> list[Tile]:
    """Make a tile for each body of the tour, from the first ancestor to the champion."""
    tiles = []
    for number in lineage.tour():
        ancestor, scene = lineage.line[number], lineage.scene(number)
        title = "Champion" if number == lineage.last else f"Ancestor {number + 1}"
        tiles.append(
            Tile(scene.clips[0], title, lineage.shown_score(number), labels.birth(ancestor))
        )
    return tiles


def strobe_figure(playlist: Playlist, size: tuple[int, int] | None = None) -> Canvas:
    """Draw a playlist's strobe figure, with a row for each generation or champion shown."""
    rows = _rows(playlist)
    canvas = _still_canvas(strobe.ROW[1] * len(rows), size, least_share=0.7)
    strobe.draw_strobes(canvas, rows)
    return canvas


def stride_figure(playlist: Playlist, size: tuple[int, int] | None = None) -> Canvas:
    """Draw the phases of one stride, for each generation or champion shown."""
    rows = [phases.StrideRow(clip, title) for clip, title, _ in _rows(playlist)]
    for row in rows:
        row.caption = playlist.scene(playlist.last).with_changes(row.caption)
    canvas = _still_canvas(sum(row.height for row in rows), size, least_share=1)
    phases.draw_strides(canvas, rows)
    return canvas


def _rows(playlist: Playlist) -> list[tuple[Clip, str, str]]:
    """List a clip, title and caption for a few of a run's generations, and for each champion."""
    *earlier, final = map(playlist.scene, playlist.tour())
    rows: list[tuple[Clip, str, str]] = [(s.clips[0], s.title, s.caption) for s in earlier]
    for clip, figures in zip(final.clips, playlist.figures, strict=True):
        rows.append((clip, clip.name, final.with_changes(str(figures))))
    return rows


def _still_canvas(height: float, size: tuple[int, int] | None, least_share: float) -> Canvas:
    """Make a canvas for rows `height` tall in all. A low `size` may cut that to `least_share`."""
    width = strobe.ROW[0]
    size = size or (round(width * _STROBE_SCALE), round(height * _STROBE_SCALE))
    return Canvas(size, min(size[0] / width, size[1] / (least_share * height)))
