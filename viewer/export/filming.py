"""A replay as a file: an animation, or a strobe figure."""

from pathlib import Path

from PIL import Image

from viewer.drawing.canvas import Canvas
from viewer.export import strobe
from viewer.export.pictures import write_animation, write_png
from viewer.replay.player import ReplayView
from viewer.replay.programme import Programme
from viewer.window import SIZE, canvas_for

_GIF_SIZE, _GIF_SIZE_WITH_PANELS = (800, 360), (960, 540)
_STROBE_SCALE = 1.6


def film_size(path: Path, size: tuple[int, int] | None, details: bool) -> tuple[int, int]:
    """As given, or else the usual for this kind of file."""
    if size is None and path.suffix.lower() == ".gif":
        return _GIF_SIZE_WITH_PANELS if details else _GIF_SIZE
    return size or SIZE


def export_replay(
    programme: Programme, path: Path, size: tuple[int, int] | None = None, details: bool = False
) -> None:
    """`details` adds the brain and the footfalls to an animation."""
    if path.suffix.lower() == ".png":
        write_png(path, strobe_figure(programme, size).image())
        return
    width, height = film_size(path, size, details)
    plain = Canvas((width, height), min(width / 880, height / 380))
    canvas = canvas_for((width, height)) if details else plain
    view, tour = ReplayView(programme, controls=False, details=details), programme.tour()

    def frame(time: float) -> Image.Image:
        for number, seconds in tour.items():
            if time < seconds or number == programme.last:
                view.go_to(number)
                break
            time -= seconds
        view.seek(time)
        view.draw(canvas)
        return canvas.image()

    write_animation(path, frame, sum(tour.values()))


def strobe_figure(programme: Programme, size: tuple[int, int] | None = None) -> Canvas:
    *earlier, finale = map(programme.scene, programme.tour())
    rows = [(scene.actors[0], scene.title, scene.caption) for scene in earlier]
    rows += [(a, a.name, str(f)) for a, f in zip(finale.actors, programme.figures, strict=True)]
    width, height = strobe.ROW[0], strobe.ROW[1] * len(rows)
    size = size or (round(width * _STROBE_SCALE), round(height * _STROBE_SCALE))
    canvas = Canvas(size, min(size[0] / width, size[1] / (0.7 * height)))
    strobe.draw_strobes(canvas, rows)
    return canvas
