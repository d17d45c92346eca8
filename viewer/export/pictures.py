"""Writing pictures and animations. None of it needs a display."""

import re
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from PIL import Image

from storage.errors import InputError, missing_extra, quoted
from storage.writing import atomic_file, write_error

Frame = Callable[[float], Image.Image]
"""The picture at a time, s."""

FORMATS = (".gif", ".mp4", ".png")
GIF_RATE, MP4_RATE = 25, 60  # a GIF's delays come in steps of 10 ms
_PALETTE_FRAMES, _COLOURS = 6, 127
_MOST_GIF_PIXELS = 1e9  # Pillow holds all frames in memory
_SIDES = 200, 4096


def check_target(path: Path, formats: Sequence[str] = FORMATS) -> None:
    """Refuse a file that cannot be written, before any work is done for it."""
    if path.suffix.lower() not in formats:
        raise InputError(f"unknown format; end the name in {', '.join(formats)}", file=path)
    if path.suffix.lower() == ".mp4":
        try:
            import imageio_ffmpeg  # noqa: F401
        except ImportError:
            raise missing_extra("MP4 export", "video") from None
    try:
        if path.is_dir():
            raise InputError("this is a folder, not a file", file=path)
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise write_error(path, error) from None


def parse_size(given: str | Sequence[int]) -> tuple[int, int]:
    text = given if isinstance(given, str) else "x".join(map(str, given))
    match = re.fullmatch(r"\s*(\d{1,6})\s*[x×,]\s*(\d{1,6})\s*", text.lower())
    if not match or not all(_SIDES[0] <= int(side) <= _SIDES[1] for side in match.groups()):
        raise InputError(
            f"--size must be like 1280x720, each from {_SIDES[0]} to {_SIDES[1]};"
            f" got {quoted(text)}"
        )
    return int(match[1]), int(match[2])


def write_png(path: Path, image: Image.Image) -> None:
    with atomic_file(path) as file:
        image.save(file, "PNG")


def write_animation(path: Path, frame: Frame, duration: float) -> None:
    """A looping GIF or an MP4, by the name's ending. It plays in real time."""
    if path.suffix.lower() == ".mp4":
        _write_mp4(path, frame, duration)
    else:
        _write_gif(path, frame, duration)


def _frames(frame: Frame, duration: float, rate: int) -> Iterator[Image.Image]:
    return (frame(index / rate) for index in range(max(round(duration * rate), 1)))


def palette_for(image: Image.Image, colours: int) -> Image.Image:
    """Some colours go by area, so that the sky is smooth, and the rest cover small details."""
    broad = image.resize((64, image.height), Image.Resampling.NEAREST).quantize(colours // 4)
    fine = image.quantize(colours - colours // 4, Image.Quantize.MAXCOVERAGE, kmeans=1)
    palette = Image.new("P", (1, 1))
    palette.putpalette([level for part in (broad, fine) for level in part.getpalette() or ()])
    return palette


def _write_gif(path: Path, frame: Frame, duration: float) -> None:
    """One palette for all frames keeps still parts from flickering, and the file small."""
    shares = [(index + 0.5) / _PALETTE_FRAMES for index in range(_PALETTE_FRAMES)]
    samples = [frame(duration * share) for share in shares]
    width, height = samples[0].size
    if duration > (longest := _MOST_GIF_PIXELS / (width * height * GIF_RATE)):
        problem = f"a GIF of this size holds {longest:.0f} s at most; shorten it, or write an .mp4"
        raise InputError(problem, file=path)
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


def _write_mp4(path: Path, frame: Frame, duration: float) -> None:
    import imageio_ffmpeg

    width, height = (side - side % 2 for side in frame(0).size)  # H.264 needs even sides
    with atomic_file(path) as file, tempfile.TemporaryDirectory() as folder:
        film = Path(folder, "film.mp4")  # the encoder seeks in its output, so it needs a name
        encoder = imageio_ffmpeg.write_frames(
            str(film),
            (width, height),
            fps=MP4_RATE,
            quality=None,
            macro_block_size=2,
            output_params=["-crf", "20", "-preset", "veryfast", "-movflags", "+faststart"],
        )
        try:
            encoder.send(None)
            for image in _frames(frame, duration, MP4_RATE):
                encoder.send(image.crop((0, 0, width, height)).tobytes())
        finally:
            encoder.close()
        with film.open("rb") as finished:
            shutil.copyfileobj(finished, file)
