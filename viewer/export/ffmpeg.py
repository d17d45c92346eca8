"""Encodes frames as an H.264 film, by the ffmpeg that imageio-ffmpeg brings.

That library's own writer ignores ffmpeg's exit status, and so takes half a film for a whole one.
"""

import contextlib
import re
import signal
import subprocess
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


class EncodingError(Exception):
    """Reports that ffmpeg did not finish the film. The message gives its reason."""


def encode(frames: Iterable[bytes], size: tuple[int, int], rate: int, film: Path) -> None:
    """Write RGB frames to `film`, which must be a plain file, since ffmpeg seeks in it."""
    import imageio_ffmpeg

    try:
        command = [
            *(imageio_ffmpeg.get_ffmpeg_exe(), "-loglevel", "error", "-xerror", "-y"),
            *("-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{size[0]}x{size[1]}"),
            *("-r", str(rate), "-i", "-", "-vcodec", "libx264", "-pix_fmt", "yuv420p"),
            *("-crf", "20", "-preset", "veryfast", "-movflags", "+faststart", f"file:{film}"),
        ]
        ffmpeg = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
    except (RuntimeError, OSError) as error:
        raise EncodingError(f"it would not start: {error}") from None
    assert ffmpeg.stdin and ffmpeg.stderr
    with ffmpeg, ThreadPoolExecutor(1) as listener:
        complaints, fed = listener.submit(ffmpeg.stderr.read), False
        try:
            with contextlib.suppress(OSError), ffmpeg.stdin:  # the pipe breaks if ffmpeg stops
                ffmpeg.stdin.writelines(frames)
                fed = True
            status = ffmpeg.wait()
        finally:
            ffmpeg.kill()
    lines = complaints.result().decode(errors="replace").strip().splitlines()
    if status < 0:
        raise EncodingError(signal.strsignal(-status))
    if lines:  # older versions exit with 0 though the film's index could not be written
        raise EncodingError(re.sub(r"^(\[.*?\] )+", "", lines[0]))
    if status or not fed:
        raise EncodingError(f"it stopped early, with exit status {status}")
