"""Writes pictures and animations to files. None of it needs a display."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from PIL import Image

from storage.errors import ArgumentError, InputError, missing_extra, quoted
from storage.outputs import check_output
from storage.writing import atomic_file
from viewer.export import ffmpeg

DrawFrame = Callable[[float], Image.Image]
"""The picture at a time, s."""

FORMATS = (".gif", ".mp4", ".png")
GIF_RATE, MP4_RATE = 25, 60  # a GIF's delays come in steps of 10 ms
_PALETTE_FRAMES, _COLOURS = 6, 127
_MOST_GIF_PIXELS = 1e9  # Pillow holds all frames in memory
_SIDES = 200, 4096


def check_target(path: Path, formats: Sequence[str] = FORMATS) -> None:
    """Refuse a file that cannot be written, before any work is done for it."""
    check_output(path, formats)
    if path.suffix.lower() == ".mp4":
        try:
            import imageio_ffmpeg  # noqa: F401
        except ImportError:
            raise missing_extra("MP4 export", "video") from None


def check_length(path: Path, size: tuple[int, int], duration: float) -> None:
    """Refuse a GIF that would not fit in memory. `duration` is in s."""
    longest = _MOST_GIF_PIXELS / (size[0] * size[1] * GIF_RATE)
    if path.suffix.lower() in (".gif", "") and duration > longest:
        raise InputError(
            f"a GIF of {size[0]}x{size[1]} holds {math.floor(longest * 10) / 10:g} s at most;"
            " lower --duration or --size, or write an .mp4",
            file=path,
        )


def parse_size(given: str | Sequence[int], min_side: int = _SIDES[0]) -> tuple[int, int]:
    """Read a size such as "1280x720", or a pair of numbers, as a width and a height in pixels."""
    text = given if isinstance(given, str) else "x".join(map(str, given))
    match = re.fullmatch(r"\s*(\d{1,6})\s*[x×,]\s*(\d{1,6})\s*", text.lower())
    if not match or not all(min_side <= int(side) <= _SIDES[1] for side in match.groups()):
        raise ArgumentError(
            "size",
            f"must be like 1280x720, each from {min_side} to {_SIDES[1]}; got {quoted(text)}",
        )
    return int(match[1]), int(match[2])


def write_png(path: Path, image: Image.Image) -> None:
    with atomic_file(path) as file:
        image.save(file, "PNG")


def write_animation(path: Path, frame: DrawFrame, duration: float) -> None:
    """Write a looping GIF or an MP4, by the name's ending. It plays in real time."""
    if path.suffix.lower() == ".mp4":
        width, height = (side - side % 2 for side in frame(0).size)  # H.264 needs even sides
        frames = (each.crop((0, 0, width, height)) for each in _frames(frame, duration, MP4_RATE))
        ffmpeg.write_mp4(path, (each.tobytes() for each in frames), (width, height), MP4_RATE)
    else:
        _write_gif(path, frame, duration)


def _frames(frame: DrawFrame, duration: float, rate: int) -> Iterator[Image.Image]:
    """Draw `duration` seconds of frames at `rate` a second, on demand. There is at least one."""
    return (frame(index / rate) for index in range(max(round(duration * rate), 1)))


def palette_for(image: Image.Image, colours: int) -> Image.Image:
    """Choose a GIF palette of this many colours for an image.

    Some colours go by area, so that the sky is smooth, and the rest cover small details.
    """
    broad = image.resize((64, image.height), Image.Resampling.NEAREST).quantize(colours // 4)
    fine = image.quantize(colours - colours // 4, Image.Quantize.MAXCOVERAGE, kmeans=1)
    palette = Image.new("P", (1, 1))
    palette.putpalette([level for part in (broad, fine) for level in part.getpalette() or ()])
    return palette


def _write_gif(path: Path, frame: DrawFrame, duration: float) -> None:
    """Write a looping GIF with one palette for all its frames.

    That keeps still parts from flickering, and the file small.
    """
    width, height = frame(0).size
    check_length(path, (width, height), duration)
    shares = [(index + 0.5) / _PALETTE_FRAMES for index in range(_PALETTE_FRAMES)]
    samples = [frame(duration * share) for share in shares]
    sheet = Image.new("RGB", (width, height * len(samples)))
    for index, sample in enumerate(samples):
        sheet.paste(sample, (0, index * height))
    palette = palette_for(sheet, _COLOURS)
    frames = (
        each.quantize(palette=palette, dither=Image.Dither.NONE)
        for each in _frames(frame, duration, GIF_RATE)
    )
    with atomic_file(path) as file:
        next(frames).save(
            file, "GIF", save_all=True, append_images=frames, duration=1000 // GIF_RATE, loop=0
        )
